//! Streams keys, counts them, and derives balance, safety, failure and movement. It knows nothing of terminals.

pub mod causes;
pub mod compare;
mod copysets;
mod counts;
mod deaths;
mod figures;
mod fold;
pub mod luck;
mod outcome;
mod per_key;
mod pools;
pub mod risk;
mod simulation;
mod stream;
pub mod study;
mod suspects;
pub mod sweep;
mod tally;
pub mod theory;
pub mod trace;

pub use copysets::Copysets;
pub use deaths::tries_every_death;
pub use figures::{Balance, Figures, Safety, Shares, Takeover};
pub use outcome::{HotKey, Movement, Outcome};
pub use simulation::Simulation;

use crate::placement::Model;
use crate::{Scenario, Stop};

/// Runs a scenario to its end, on every core.
pub fn run(scenario: &Scenario) -> Outcome {
    Stop::never(|stop| Simulation::new(scenario, stop)?.finish(stop, |_| ()))
}

/// Roughly the work for one key, in units of one hash. It sizes batches and never changes a result.
pub fn cost_of_a_key(scenario: &Scenario) -> u64 {
    match scenario.plan.model {
        Model::Modulo | Model::Maglev | Model::Jump if scenario.plan.shuffle => 6 + 3 * scenario.rule.replicas as u64,
        Model::Partition | Model::Anchor | Model::Modulo | Model::Maglev => 1,
        Model::Jump => 5,
        Model::MultiProbe => 6 + 3 * scenario.rule.replicas as u64 + u64::from(scenario.plan.probes) / 2,
        Model::Rendezvous => {
            let (nodes, replicas) = (scenario.cluster.node_count() as u64, scenario.rule.replicas as u64);
            5 + replicas + nodes * (8 + replicas) / 200
        }
    }
}
