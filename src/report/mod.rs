//! Results as words, text, JSON and CSV.

pub mod answers;
mod cause;
pub mod json;
mod run;
mod sheet;

pub use cause::cause;
pub use run::write_run;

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
