//! Streams keys, counts them, and derives balance, safety, failure and movement. It knows nothing of terminals.

pub(crate) mod cascade;
pub mod causes;
pub mod compare;
mod copies;
mod copysets;
mod counts;
mod deaths;
mod figures;
mod fold;
pub(crate) mod in_order;
pub(crate) mod locate;
pub mod luck;
mod outcome;
mod per_key;
pub mod risk;
mod shares;
mod simulation;
mod states;
mod stream;
pub(crate) mod study;
pub(crate) mod suspects;
pub mod sweep;
mod tally;
pub mod theory;
pub mod trace;

pub use cascade::Cascade;
pub use copysets::Copysets;
pub(crate) use deaths::{tries_every_death, victim_chosen_as};
pub use figures::{Balance, Figures, Safety, Shares, Takeover};
pub use in_order::bound::Bounded;
pub use outcome::{HotKey, Movement, Outcome};
pub use simulation::Simulation;
pub use suspects::Suspect;

use crate::{Scenario, Stop};

/// Runs a scenario to its end, on every core.
pub fn run(scenario: &Scenario) -> Outcome {
    Stop::never(|stop| Simulation::new(scenario, stop)?.finish(stop, |_| ()))
}
