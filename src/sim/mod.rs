//! Streams keys, counts them, and derives balance, safety, failure and movement. It knows nothing of terminals.

mod counts;
mod crossing;
mod figures;
mod fold;
mod outcome;
mod per_key;
mod pools;
pub mod risk;
mod simulation;
mod stream;
mod tally;
pub mod theory;
pub mod trace;

pub use figures::{Balance, Figures, Safety, Shares, Takeover};
pub use outcome::{Movement, Outcome};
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
        Model::Partition | Model::Anchor | Model::Modulo => 1,
    }
}
