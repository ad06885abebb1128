//! How many keys should have been counted by now, so that there is something to watch.

use crate::Scenario;
use std::time::Instant;

const PACED_SECONDS: f64 = 3.0;
/// A run of more work than this, in hashes, is slow enough by itself.
const MOST_PACED_WORK: u64 = 500_000_000;

/// The user's wishes. They are running totals, so that none is lost when a newer request replaces an older.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Playback {
    pub paused: bool,
    pub full_speed: bool,
    pub replays: u64,
    pub steps: u64,
}

#[derive(smart_default::SmartDefault)]
pub struct Pacer {
    playback: Playback,
    goal: f64,
    /// The goal's growth a second, as a logarithm.
    growth: f64,
    /// Or else the keys a second, where nodes fill up only towards the end.
    steady_rate: Option<f64>,
    #[default(Instant::now())]
    since: Instant,
    /// The keys counted when last heard, which a toggle keeps.
    reached: u64,
}

impl Pacer {
    /// Whether `wish` asks to count from the first key again.
    pub fn starts_over(&self, wish: Playback) -> bool {
        wish.replays != self.playback.replays
    }

    pub fn follow(&mut self, wish: Playback, scenario: &Scenario) {
        let all = scenario.keys.count();
        let first = (scenario.cluster.node_count() as u64).min(all) as f64;
        if self.starts_over(wish) || self.goal == 0.0 {
            (self.goal, self.reached) = (if wish.paused { 1.0 } else { first }, 0);
        } else if wish.paused && !self.playback.paused {
            self.goal = self.reached.max(1) as f64;
        }
        self.goal *= 2f64.powi((wish.steps - self.playback.steps).min(64) as i32);
        let needs_no_pace = (all <= 64 && wish.replays == 0) || all.saturating_mul(scenario.cost()) > MOST_PACED_WORK;
        if !wish.paused && (wish.full_speed || needs_no_pace) {
            self.goal = f64::INFINITY;
        }
        self.growth = (all as f64 / first).max(100.0).ln() / PACED_SECONDS;
        self.steady_rate = scenario.in_force.bound.map(|_| all as f64 / PACED_SECONDS);
        (self.playback, self.since) = (wish, Instant::now());
    }

    /// How many of `all` keys are due.
    pub fn goal(&self, all: u64) -> u64 {
        (self.goal as u64).min(all)
    }

    /// Lets the time since the last tick pass.
    pub fn tick(&mut self) {
        let time = std::mem::replace(&mut self.since, Instant::now()).elapsed();
        self.pass(time);
    }

    fn pass(&mut self, time: std::time::Duration) {
        let seconds = time.as_secs_f64();
        self.goal =
            self.steady_rate.map_or(self.goal * (self.growth * seconds).exp(), |rate| self.goal + rate * seconds);
    }

    /// Once a run has ended, whatever follows it is shown whole at once.
    pub fn reach(&mut self, counted: u64, all: u64) {
        self.reached = counted;
        if counted == all && !self.playback.paused {
            self.goal = f64::INFINITY;
        }
    }

    /// The rate in keys a second and the seconds left, if the pace rather than the machine decides them.
    pub fn forecast(&self, counted: u64, all: u64) -> Option<(f64, f64)> {
        let growing = (self.growth * counted as f64, (all as f64 / self.goal).ln().max(0.0) / self.growth);
        (counted >= self.goal(all))
            .then(|| self.steady_rate.map_or(growing, |rate| (rate, (all - counted) as f64 / rate)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn a_run_starts_small_grows_evenly_and_ends_on_time() {
        let (scenario, mut pacer) = (Scenario::new(Default::default()).unwrap(), Pacer::default());
        pacer.follow(Playback::default(), &scenario);
        let goals = [0.0, 1.5, 1.501].map(|seconds| {
            pacer.pass(Duration::from_secs_f64(seconds));
            pacer.goal(1_000_000)
        });
        // Halfway in time is the geometric mean of 24 and a million.
        assert_eq!(goals, [24, 4_898, 1_000_000]);
        pacer.follow(Playback { paused: true, replays: 1, steps: 3, full_speed: false }, &scenario);
        assert_eq!(pacer.goal(1_000_000), 8);
    }
}
