//! Overload that spreads: every node over its capacity fails, round after round.

use super::{Outcome, Simulation, shares};
use crate::cluster::NodeId;
use crate::error::refuse;
use crate::settings::{OVERLOAD, Setting, Steps};
use crate::{Stop, Stopped, limits};
use std::sync::Arc;

pub static CAPACITY: Setting = Setting::new(OVERLOAD, "capacity", "C")
    .help("A node carries C times its fair share with no node down, and fails above that")
    .row("Capacity", Steps::Words(&["none", "1.05", "1.1", "1.25", "1.5", "2", "3"]))
    .settled_by(|draft| match (draft.all.capacity, draft.system.as_ref().and_then(|own| own.about().no_takeover)) {
        (Some(_), Some(reason)) => refuse!(CAPACITY.name => " has no meaning here. {}", reason.trim_end_matches('.')),
        (Some(factor), _) if !(1e-3..=limits::FACTOR).contains(&factor) => {
            refuse!(CAPACITY.name => " {factor} is out of range; use a multiple of the fair share, such as 1.25")
        }
        _ => Ok(()),
    });

/// The rounds of a cascade are kept for watching while they have this many nodes in all.
const MOST_KEPT: usize = 500_000;

/// What followed the given failures.
#[derive(Clone)]
pub struct Cascade {
    /// The nodes that fell in each round.
    pub rounds: Vec<Vec<NodeId>>,
    /// Whether it was still going when it reached [`limits::CASCADE_WORK`].
    pub is_cut_short: bool,
    /// The result before each round, unless those are too many to keep.
    pub stages: Vec<Arc<Outcome>>,
}

impl Cascade {
    /// How many nodes fell.
    pub fn fallen(&self) -> usize {
        self.rounds.iter().map(Vec::len).sum()
    }
}

impl Outcome {
    fn load_with_none_down(&self) -> f64 {
        let shifts = self.counted.failure.iter().flat_map(|failure| &failure.shift);
        self.counted.nodes.load.iter().sum::<f64>() - shifts.sum::<f64>()
    }

    /// How many nodes a cascade has brought down.
    pub(crate) fn fallen(&self) -> usize {
        self.cascade.as_ref().map_or(0, Cascade::fallen)
    }

    /// What each node can carry, if there is a limit.
    pub fn capacities(&self) -> Option<Vec<f64>> {
        let factor = self.scenario.in_force.capacity?;
        Some(self.counted.fair_with_none_down.iter().map(|fair| factor * fair).collect())
    }

    fn overloaded(&self, factor: f64) -> Vec<NodeId> {
        // Only the loads under a Zipf law are not whole numbers.
        let most = self.capacities().filter(|_| self.scenario.zipf.is_some()).unwrap_or_else(|| {
            let exact = shares::times_fair(factor, self.load_with_none_down() as u64, &self.scenario.cluster.weights);
            exact.into_iter().map(|[down, _]| down as f64).collect()
        });
        (0..most.len() as NodeId).filter(|&node| self.counted.nodes.load[node as usize] > most[node as usize]).collect()
    }
}

/// The end of the cascade that begins with `outcome`, which is that of `simulation` on all its keys.
pub(super) fn play(mut outcome: Outcome, simulation: &Simulation, stop: Stop) -> Result<Outcome, Stopped> {
    let Some(factor) = outcome.scenario.in_force.capacity else { return Ok(outcome) };
    let (mut rounds, mut stages, nodes) = (Vec::new(), Vec::new(), outcome.scenario.cluster.node_count());
    let most_rounds = (limits::CASCADE_WORK / simulation.work_of_a_failure()).max(32) as usize;
    loop {
        let falling = outcome.overloaded(factor);
        if falling.is_empty() || rounds.len() == most_rounds {
            stages.truncate(if stages.len() == rounds.len() { rounds.len() } else { 0 });
            let cascade = Some(Cascade { rounds, stages, is_cut_short: !falling.is_empty() });
            return Ok(Outcome { cascade, ..outcome });
        }
        let next = simulation.after_failures(&outcome.scenario.with_failed(&falling), stop)?;
        stages
            .extend(Some(Arc::new(std::mem::replace(&mut outcome, next))).filter(|_| rounds.len() * nodes < MOST_KEPT));
        rounds.push(falling);
    }
}

/// With no node left there are no loads, which a table of balances would show as perfectly even.
pub(super) fn require_survivors(scenario: &crate::Scenario, study: &str) -> crate::Result<()> {
    if scenario.in_force.capacity.is_some() {
        refuse!(CAPACITY.name => " has no place in {study}, since a cascade may leave no loads to measure; leave it out");
    }
    if !(0..scenario.failed.len()).any(|node| scenario.is_up(node)) {
        refuse!("every node is down, so {study} has no loads to measure");
    }
    Ok(())
}
