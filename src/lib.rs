//! Consistent hashing, simulated exactly and fast.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod cli;
pub mod cluster;
pub mod count;
mod error;
mod files;
pub mod keys;
pub mod lesson;
pub mod limits;
pub mod look;
pub mod placement;
pub mod report;
pub mod scenario;
pub mod sim;
mod stop;
pub mod swift;
pub mod tui;
mod words;

pub use error::{Error, Result};
pub use placement::Model;
pub use scenario::{Preset, Scenario, Settings};
pub use sim::{Outcome, run};
pub use stop::{Stop, Stopped};
