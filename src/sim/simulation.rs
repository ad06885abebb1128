//! A run in progress, which can be advanced, read and pointed at another scenario.

use super::counts::SlotCounts;
use super::deaths::{Deaths, Victims, tries_every_death};
use super::fold::Fold;
use super::in_order::InOrder;
use super::per_key::KeyTally;
use super::states::{State, States};

use super::tally::Extras;
use super::{Copysets, Outcome};
use crate::cluster::NodeId;
use crate::placement::{Placements, Table};
use crate::{Scenario, Stop, Stopped, Watch};
use fearless_simd::Level;

use std::time::{Duration, Instant};

/// A step aims to take about this long, so that callers can show progress.
const STEP_TIME: Duration = Duration::from_millis(10);

/// How much a run finds out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Full,
    /// No copysets, and nothing about a node that might die.
    Brief,
}

enum Counter {
    Slots(SlotCounts),
    Keys(KeyTally),
    InOrder(Box<InOrder>),
}

/// A scenario with some of its keys counted.
pub struct Simulation {
    scenario: Scenario,
    ring: Placements,
    states: States,
    counter: Counter,
    extras: Extras,
    detail: Detail,
    /// Those of a Swift ring, which do not depend on the keys.
    listed_copysets: Option<Copysets>,
    level: Level,
    keys_a_step: u64,
}

impl Simulation {
    /// Builds the tables, with no key counted yet. `watch` can be a plain [`Stop`].
    pub fn new<'a>(scenario: &Scenario, watch: impl Into<Watch<'a>>) -> Result<Self, Stopped> {
        Ok(Self::assemble(scenario, scenario.ring(watch)?, Detail::Full, |_| None))
    }

    pub(super) fn brief(scenario: &Scenario, stop: Stop) -> Result<Self, Stopped> {
        Ok(Self::assemble(scenario, scenario.ring(stop)?, Detail::Brief, |_| None))
    }

    /// Uses this SIMD level instead of the machine's best. Results are the same at every level.
    pub fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// `earlier_counts` gives those that hold for a table, if there are any.
    fn assemble(
        scenario: &Scenario,
        ring: Placements,
        detail: Detail,
        earlier_counts: impl FnOnce(&Table) -> Option<SlotCounts>,
    ) -> Self {
        let (states, cost) = (States::new(scenario, &ring), scenario.cost());
        let is_listed = ring.now.table().is_some_and(|table| table.is_listed());
        let tries_all = detail == Detail::Full && tries_every_death(scenario) && !scenario.is_in_order();
        let victims = if tries_all { Victims::All } else { Victims::None };
        let extras = Extras { victims, copysets: detail == Detail::Full && !is_listed };
        let only_first_nodes = detail == Detail::Brief && scenario.rule.replicas == 1 && !scenario.has_failure();
        let first_nodes = ring.now.first_choices().filter(|_| only_first_nodes && ring.before.is_none());
        let counter = match ring.one_table().or(first_nodes) {
            _ if let Some(counter) = InOrder::new(scenario, &ring, extras.copysets) => Counter::InOrder(counter.into()),
            Some(table) => {
                Counter::Slots(earlier_counts(table).unwrap_or_else(|| SlotCounts::new(scenario, table.slots(), 0)))
            }
            None => Counter::Keys(KeyTally::new(scenario, &states, extras)),
        };
        let (scenario, level, keys_a_step) = (scenario.clone(), Level::new(), (2_000_000 / cost).max(128));
        Self { scenario, ring, states, counter, extras, detail, listed_copysets: None, level, keys_a_step }
    }

    /// The scenario being run.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// Whether its counts can serve `scenario` on `table`.
    fn counts_hold(&self, scenario: &Scenario, table: &Table) -> bool {
        let same_keys = self.scenario.keys.agree_with(&scenario.keys)
            && self.scenario.zipf == scenario.zipf
            && self.scenario.space == scenario.space;
        matches!(&self.counter, Counter::Slots(counts) if same_keys && counts.counted() <= scenario.keys.count() && counts.fit(&**table.slots()))
    }

    fn ring_for(&self, scenario: &Scenario, watch: Watch) -> Result<Placements, Stopped> {
        if self.scenario.has_ring_of(scenario) { Ok(self.ring.clone()) } else { scenario.ring(watch) }
    }

    /// Points `running` at `scenario`, keeping the tables and counts that still hold. If it is stopped,
    /// `running` is as it was.
    pub fn switch<'a, 'w>(
        running: &'a mut Option<Self>,
        scenario: &Scenario,
        watch: impl Into<Watch<'w>>,
    ) -> Result<&'a mut Self, Stopped> {
        let ring = match running {
            Some(old) => old.ring_for(scenario, watch.into())?,
            None => scenario.ring(watch)?,
        };
        let switched = match running.take() {
            Some(old) if old.scenario == *scenario => Self { scenario: scenario.clone(), ..old },
            Some(old) => {
                let level = old.level;
                let counts = |table: &Table| match (old.counts_hold(scenario, table), old.counter) {
                    (true, Counter::Slots(counts)) => Some(counts),
                    _ => None,
                };
                Self::assemble(scenario, ring, Detail::Full, counts).at_level(level)
            }
            None => Self::assemble(scenario, ring, Detail::Full, |_| None),
        };
        Ok(running.insert(switched))
    }

    /// A run of another scenario, with a copy of the tables and counts that hold for it too.
    pub(super) fn fork(&self, scenario: &Scenario, detail: Detail, stop: Stop) -> Result<Self, Stopped> {
        let counts = |table: &Table| match &self.counter {
            Counter::Slots(counts) if self.counts_hold(scenario, table) => Some(counts.clone()),
            _ => None,
        };
        Ok(Self::assemble(scenario, self.ring_for(scenario, stop.into())?, detail, counts).at_level(self.level))
    }

    /// A run of the scenario of `outcome` on its tables, with no key counted yet.
    pub(super) fn again(outcome: &Outcome) -> Self {
        Self::assemble(&outcome.scenario, outcome.ring.clone(), Detail::Brief, |_| None)
    }

    /// Forgets the keys counted so far.
    pub fn restart(&mut self) {
        let fresh = Self::assemble(&self.scenario, self.ring.clone(), self.detail, |_| None);
        *self = Self { listed_copysets: self.listed_copysets, level: self.level, ..fresh };
    }

    /// The part that counts key by key, if there is one.
    pub(super) fn per_key(&mut self) -> Option<&mut KeyTally> {
        if let Counter::Keys(tally) = &mut self.counter { Some(tally) } else { None }
    }

    /// How many keys have been counted.
    pub fn counted(&self) -> u64 {
        match &self.counter {
            Counter::Slots(counts) => counts.counted(),
            Counter::Keys(tally) => tally.stream.counted,
            Counter::InOrder(counter) => counter.placers.placed,
        }
    }

    /// Counts on towards `goal` keys for about a frame's time.
    pub fn step(&mut self, goal: u64, stop: Stop) -> Result<(), Stopped> {
        let (began, full_step) = (Instant::now(), self.counted() + self.keys_a_step);
        let target = goal.min(full_step).min(self.scenario.keys.count());

        match &mut self.counter {
            Counter::Slots(counts) => counts.advance(&self.scenario, self.level, target, stop)?,
            Counter::Keys(tally) => tally.stream.advance(&self.scenario, self.level, target, stop)?,
            Counter::InOrder(counter) => {
                self.keys_a_step = self.keys_a_step.max(4 * counter.shortest_stretch());
                counter.advance(self.level, target, stop)?
            }
        }
        if began.elapsed() > 2 * STEP_TIME {
            self.keys_a_step = (self.keys_a_step / 2).max(128);
        } else if began.elapsed() < STEP_TIME / 2 && target == full_step {
            self.keys_a_step *= 2;
        }
        Ok(())
    }

    /// Counts on to `goal` keys, telling `progress` how many are done.
    pub(super) fn count_to(&mut self, goal: u64, stop: Stop, mut progress: impl FnMut(u64)) -> Result<(), Stopped> {
        while self.counted() < goal {
            self.step(goal, stop)?;
            progress(self.counted());
        }
        Ok(())
    }

    /// Counts the remaining keys, telling `progress` how many are done, and gives the result.
    pub fn finish(&mut self, stop: Stop, progress: impl FnMut(u64)) -> Result<Outcome, Stopped> {
        self.count_to(self.scenario.keys.count(), stop, progress)?;
        let mut outcome = self.outcome(stop)?;
        if self.detail == Detail::Full {
            super::causes::count_other_movement(&mut outcome, self, stop)?;
        }
        Ok(outcome)
    }

    /// The result for the keys counted so far. A cascade waits for the last key, since luck would start it early.
    pub fn outcome(&mut self, stop: Stop) -> Result<Outcome, Stopped> {
        let outcome = self.before_any_cascade(stop)?;
        if outcome.is_whole() { super::cascade::play(outcome, self, stop) } else { Ok(outcome) }
    }

    /// The slots or hashes that it takes to see what one more failure does.
    pub(super) fn work_of_a_failure(&self) -> u64 {
        let work = match self.counter {
            Counter::Slots(_) => self.ring.now.slot_owners().len() as u64,
            _ => self.scenario.keys.count() * self.scenario.cost() / 16,
        };
        work + 8 * self.scenario.cluster.node_count() as u64
    }

    /// The whole result of `scenario`, which has more failed nodes than this one.
    pub(super) fn after_failures(&self, scenario: &Scenario, stop: Stop) -> Result<Outcome, Stopped> {
        let mut next = self.fork(scenario, self.detail, stop)?;
        next.count_to(scenario.keys.count(), stop, |_| ())?;
        next.before_any_cascade(stop)
    }

    fn before_any_cascade(&mut self, stop: Stop) -> Result<Outcome, Stopped> {
        let (scenario, states, extras) = (&self.scenario, &self.states, self.extras);
        let tally = match &mut self.counter {
            Counter::Keys(tally) => tally.tally(scenario, states),
            Counter::InOrder(counter) => {
                let tally = counter.tally();
                let (outcome, all) = (Outcome::new(scenario, &self.ring, states, tally), tally.all);
                return Ok(outcome.placed_in_order(counter, all));
            }
            Counter::Slots(counts) => {
                let (table, needs) = (states.live.table(), scenario.needs.unwrap_or(1));
                if table.is_listed() && self.detail == Detail::Full && self.listed_copysets.is_none() {
                    self.listed_copysets = Some(Copysets::of_listed(table, &states.live.pool, needs, stop)?);
                }
                &Fold { scenario, states, counts, extras }.run(stop)?
            }
        };
        let mut outcome = Outcome::new(scenario, &self.ring, states, tally);
        outcome.copysets = self.listed_copysets.unwrap_or(outcome.copysets);
        if self.detail == Detail::Full && self.extras.victims == Victims::None && outcome.copies > 0 {
            let (all, loads) = (tally.all, tally.loads.clone());
            if let Some(deaths) = self.death_of(outcome.counted.nodes.balance.fullest as NodeId, stop)? {
                outcome.add_worst_death(all, &loads, &deaths);
            }
        }
        self.replay_death(&mut outcome, stop)?;
        Ok(outcome)
    }

    /// Where a death redraws the ring, keys also move between the survivors.
    fn replay_death(&self, outcome: &mut Outcome, stop: Stop) -> Result<(), Stopped> {
        let (Some(ejection), Counter::Slots(counts)) = (&self.ring.ejection, &self.counter) else { return Ok(()) };
        let Some((victim, _)) = outcome.counted.drill else { return Ok(()) };
        let Some(table) = (ejection.without)(victim) else { return Ok(()) };
        let scenario = &self.scenario.with_failed(&[victim]);
        let live = State::whole(scenario, &table.into());
        let states = &States { intact: Some(self.states.live.clone()), ..States::only(live) };
        outcome.set_death(victim, &Fold { scenario, states, counts, extras: Extras::default() }.run(stop)?);
        Ok(())
    }

    /// A pass of its own, since the fullest node is known only afterwards. Without slots it waits for the last key.
    fn death_of(&self, victim: NodeId, stop: Stop) -> Result<Option<Deaths>, Stopped> {
        let (scenario, extras) = (&self.scenario, Extras { victims: Victims::One(victim), copysets: false });
        let states = &States::only(self.states.live.clone());
        let tally = match &self.counter {
            Counter::Slots(counts) => Fold { scenario, states, counts, extras }.run(stop)?,
            Counter::Keys(_) if self.counted() == scenario.keys.count() => {
                KeyTally::new(scenario, states, extras).of_stretch(scenario, self.level, 0..self.counted(), stop)?
            }
            _ => return Ok(None),
        };
        Ok(Some(tally.deaths))
    }
}
