//! Plays the rounds of a cascade. What is shown is a function of the result and the time, unless it is paused.

use crate::tui::motion::eased;
use crate::tui::prelude::*;

/// A round takes this long, unless there are so many that the class would wait too long.
const SECONDS: f64 = 0.9;
const MOST_SECONDS: f64 = 10.0;

/// A moment of a cascade. The last round's load lands, and then the nodes that it has overloaded flash.
#[derive(Clone)]
pub struct Round {
    /// From 1. The end counts as one more.
    pub number: usize,
    pub of: usize,
    pub earlier: Option<Arc<Outcome>>,
    pub falling: Vec<NodeId>,
    part: f64,
}

impl Round {
    /// How far the load has landed, from 0 to 1.
    pub fn landed(&self) -> f64 {
        eased(self.part, 0.0, 0.4)
    }

    pub fn is_lit(&self) -> bool {
        self.part > 0.4 && !(0.6..0.75).contains(&self.part)
    }
}

impl Session {
    fn stages(&self) -> &[Arc<Outcome>] {
        self.results.live.as_ref().and_then(|live| live.cascade.as_ref()).map_or(&[], |cascade| &cascade.stages)
    }

    fn seconds_a_round(&self) -> f64 {
        SECONDS.min(MOST_SECONDS / self.stages().len() as f64)
    }

    /// How long the rounds take to play.
    pub fn cascade_seconds(&self) -> f64 {
        if self.stages().is_empty() { 0.0 } else { (self.stages().len() + 1) as f64 * self.seconds_a_round() }
    }

    /// The round to show in place of the result, if there is one.
    pub fn round_at(&self, seconds: f64) -> Option<Charted> {
        let (live, stages, time) =
            (&self.results.live.as_ref()?.outcome, self.stages(), seconds / self.seconds_a_round());
        let (at, part) = self.paused_round.map_or((time as usize, time.fract()), |at| (at, time.min(1.0)));
        let (rounds, shown) =
            (&live.cascade.as_ref()?.rounds, stages.get(at).or((at == stages.len() && at > 0).then_some(live))?);
        let (earlier, falling) =
            (at.checked_sub(1).map(|before| stages[before].clone()), rounds.get(at).cloned().unwrap_or_default());
        let mut charted = Charted::new(shown.clone(), self.view_settings);
        charted.round = Some(Round { number: at + 1, of: rounds.len(), earlier, falling, part });
        Some(charted)
    }

    /// The round at which the last key found the cascade, if it was still playing.
    fn interrupted_round(&self) -> Option<usize> {
        let playing = self.clock.cut_at.map(|seconds| (seconds / self.seconds_a_round()) as usize);
        self.paused_round.or(playing).filter(|&at| at < self.stages().len())
    }

    /// These three say whether there was a cascade to control.
    pub fn pause_cascade(&mut self) -> bool {
        let Some(at) = self.interrupted_round() else { return false };
        match self.paused_round.take() {
            Some(_) => self.clock.start_at((at + 1) as f64 * self.seconds_a_round()),
            None => self.paused_round = Some(at),
        }
        true
    }

    pub fn step_cascade(&mut self) -> bool {
        self.paused_round = Some(self.interrupted_round().map_or(0, |at| at + 1)).filter(|_| !self.stages().is_empty());
        self.paused_round.inspect(|_| self.clock.start()).is_some()
    }

    pub fn replay_cascade(&mut self) -> bool {
        self.paused_round = None;
        (!self.stages().is_empty()).then(|| self.clock.start()).is_some()
    }
}
