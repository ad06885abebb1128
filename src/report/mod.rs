//! Results as words, text, JSON and CSV.

pub mod answers;
mod cause;
pub mod compare;
mod edit;
pub mod json;
mod run;
mod sheet;
pub mod sweep;
pub mod swift;
pub mod trace;

pub use cause::{cause, failure_cause, movement_cause, shortage};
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
