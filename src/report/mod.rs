//! Results as words, text, JSON and CSV.

pub(crate) mod answers;
mod cause;
pub mod compare;
mod edit;
pub(crate) mod figure;
pub mod json;
pub mod locations;
pub(crate) mod overload;
mod run;
pub mod sweep;
pub mod trace;

/// What to say in place of any figure about loss, while it is unknown how many copies a key needs.
pub(crate) const POLICY_REQUEST: &str = "Its rows may be erasure-coded: give --needs, or the policy's --swift-conf.";

pub use cause::{cause, cure, failure_cause, movement_cause, shortage};
pub use edit::effect;
pub use run::{chance_of_loss, write_run};

/// How a command prints its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// For programs
    Json,
    /// For spreadsheets
    Csv,
}
