//! A run in progress, which can be advanced, read and pointed at another scenario.

use super::counts::{Slicer, SlotCounts};
use super::crossing::Crossing;
use super::fold::Fold;
use super::per_key::KeyTally;
use super::pools::Pools;
use super::stream::Source;
use super::{Copysets, Outcome, cost_of_a_key};
use crate::placement::{Model, Placement, Plan, Ring, Table};
use crate::{Scenario, Stop, Stopped};
use fearless_simd::Level;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A step aims to take about this long, so that callers can show progress.
const STEP_TIME: Duration = Duration::from_millis(20);

enum Counter {
    Slots(Arc<Table>, SlotCounts),
    Keys(KeyTally),
}

/// A scenario with some of its keys counted.
pub struct Simulation {
    scenario: Scenario,
    ring: Ring,
    pools: Pools,
    counter: Counter,
    crossing: Option<Crossing>,
    /// What `hash mod N` would move in the same change.
    modulo: Option<Crossing>,
    /// Those of a Swift ring, which do not depend on the keys.
    listed_copysets: Option<Copysets>,
    level: Level,
    keys_a_step: u64,
}

impl Simulation {
    /// Builds the tables, with no key counted yet.
    pub fn new(scenario: &Scenario, stop: Stop) -> Result<Self, Stopped> {
        Ok(Self::assemble(scenario, scenario.ring(stop)?, Vec::new(), Level::new()))
    }

    /// Uses this SIMD level instead of the machine's best. Results are the same at every level.
    pub fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Leaves out what `hash mod N` would move, which takes a pass over the keys of its own.
    pub fn without_modulo(self) -> Self {
        Self { modulo: None, ..self }
    }

    fn assemble(scenario: &Scenario, ring: Ring, mut spare: Vec<SlotCounts>, level: Level) -> Self {
        let pools = Pools::new(scenario, &ring);
        let cost = cost_of_a_key(scenario);
        let counter = match (&ring.now, &ring.before) {
            (Placement::Table(table), _) => {
                let slicer = Slicer { cut: table.cut().clone(), crossed_with: None };
                Counter::Slots(table.clone(), SlotCounts::reusing(&mut spare, slicer, scenario.zipf.is_some(), cost))
            }
            (Placement::Ranking(now), Some(Placement::Ranking(before))) => {
                Counter::Keys(KeyTally::new(scenario, &pools, &**now, Some(&**before)))
            }
            (Placement::Ranking(now), _) => Counter::Keys(KeyTally::new(scenario, &pools, &**now, None)),
        };
        let crossing = Crossing::of(scenario, &ring, &mut spare);
        let modulo = (scenario.cluster.weights_before.is_some()
            && scenario.plan.model != Model::Modulo
            && scenario.swift.is_none())
        .then(|| Stop::never(|stop| Plan { model: Model::Modulo, ..scenario.plan }.build(&scenario.cluster, stop)))
        .and_then(|ring| Crossing::of(scenario, &ring, &mut spare));
        let keys_a_step = (4_000_000 / cost).max(128);
        Self {
            scenario: scenario.clone(),
            ring,
            pools,
            counter,
            crossing,
            modulo,
            listed_copysets: None,
            level,
            keys_a_step,
        }
    }

    /// The scenario being run.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// Points `running` at `scenario`, keeping the tables and counts that still hold. If it is stopped,
    /// `running` is as it was.
    pub fn switch<'a>(running: &'a mut Option<Self>, scenario: &Scenario, stop: Stop) -> Result<&'a mut Self, Stopped> {
        let ring = match &*running {
            Some(old) if old.scenario.has_ring_of(scenario) => old.ring.clone(),
            _ => scenario.ring(stop)?,
        };
        let switched = match running.take() {
            Some(mut old) if old.scenario == *scenario => {
                old.scenario = scenario.clone();
                old
            }
            Some(old) => {
                let level = old.level;
                let same_keys = old.scenario.keys.agree_with(&scenario.keys) && old.scenario.zipf == scenario.zipf;
                let mut spare = old.into_counts();
                spare.retain(|counts| same_keys && counts.counted() <= scenario.keys.count());
                Self::assemble(scenario, ring, spare, level)
            }
            None => Self::assemble(scenario, ring, Vec::new(), Level::new()),
        };
        Ok(running.insert(switched))
    }

    /// Forgets the keys counted so far.
    pub fn restart(&mut self) {
        let fresh = Self::assemble(&self.scenario, self.ring.clone(), Vec::new(), self.level);
        *self = Self { listed_copysets: self.listed_copysets, ..fresh };
    }

    fn into_counts(self) -> Vec<SlotCounts> {
        let own = match self.counter {
            Counter::Slots(_, counts) => Some(counts),
            Counter::Keys(_) => None,
        };
        own.into_iter()
            .chain([self.crossing, self.modulo].into_iter().flatten().filter_map(Crossing::into_counts))
            .collect()
    }

    fn positions(&self) -> impl Iterator<Item = u64> {
        let own = match &self.counter {
            Counter::Slots(_, counts) => counts.counted(),
            Counter::Keys(tally) => tally.counted(),
        };
        self.crossing.iter().chain(&self.modulo).map(Crossing::counted).chain([own])
    }

    /// How many keys every counter has seen.
    pub fn counted(&self) -> u64 {
        self.positions().min().unwrap_or(0)
    }

    /// How many keys the furthest counter has seen. After a switch the others may have to catch up.
    pub fn furthest(&self) -> u64 {
        self.positions().max().unwrap_or(0)
    }

    /// Counts on towards `goal` keys for about a frame's time.
    pub fn step(&mut self, goal: u64, stop: Stop) -> Result<(), Stopped> {
        let (began, full_step) = (Instant::now(), self.counted() + self.keys_a_step);
        let target = goal.min(full_step).min(self.scenario.keys.count());
        let source = Source { keys: &self.scenario.keys, zipf: self.scenario.zipf, level: self.level };
        match &mut self.counter {
            Counter::Slots(_, counts) => counts.advance(source, target, stop)?,
            Counter::Keys(tally) => tally.advance(source, target, stop)?,
        }
        self.crossing
            .iter_mut()
            .chain(&mut self.modulo)
            .try_for_each(|crossing| crossing.advance(source, target, stop))?;
        if began.elapsed() > 2 * STEP_TIME {
            self.keys_a_step = (self.keys_a_step / 2).max(128);
        } else if began.elapsed() < STEP_TIME / 2 && target == full_step {
            self.keys_a_step *= 2;
        }
        Ok(())
    }

    /// Counts the remaining keys, telling `progress` how many are done, and gives the result.
    pub fn finish(&mut self, stop: Stop, mut progress: impl FnMut(u64)) -> Result<Outcome, Stopped> {
        let all = self.scenario.keys.count();
        while self.counted() < all {
            self.step(all, stop)?;
            progress(self.counted());
        }
        self.outcome(stop)
    }

    /// The result for the first [`Self::furthest`] keys.
    pub fn outcome(&mut self, stop: Stop) -> Result<Outcome, Stopped> {
        while self.counted() < self.furthest() {
            self.step(self.furthest(), stop)?;
        }
        let Self { scenario, ring, pools, .. } = self;
        let folded;
        let tally = match &mut self.counter {
            Counter::Slots(table, counts) => {
                if table.is_listed() && self.listed_copysets.is_none() {
                    self.listed_copysets = Some(Copysets::of_listed(table, &pools.live, stop)?);
                }
                let before = ring.before.as_ref().and_then(Placement::table).filter(|_| self.crossing.is_none());
                folded = Fold { scenario, pools, table, before: before.map(|table| &**table), counts }.run(stop)?;
                &folded
            }
            Counter::Keys(tally) => tally.tally(pools),
        };
        let [moved, by_modulo] = [&self.crossing, &self.modulo].map(|crossing| crossing.as_ref().map(Crossing::flow));
        let by_modulo = if scenario.plan.model == Model::Modulo { &moved } else { &by_modulo };
        let outcome = Outcome::new(scenario, ring, pools, tally, moved.as_ref(), by_modulo.as_ref());
        Ok(Outcome { copysets: self.listed_copysets.unwrap_or(outcome.copysets), ..outcome })
    }
}
