//! Consistent hashing, simulated exactly and fast. This is the library behind the `ringlab` program.
//!
//! Fill in [`Settings`], check them into a [`Scenario`], and [`run`] it for an [`Outcome`]:
//!
//! ```
//! use ringlab::{Preset, Scenario, Settings};
//!
//! let holts = Scenario::new(Settings { preset: Some(Preset::HoltReplicas), ..Settings::default() })?;
//! assert_eq!(ringlab::run(&holts).counted.nodes.balance.max, 118_133.0);
//!
//! // A scenario never changes; `with` makes an edited one.
//! let broken = holts.with(|settings| settings.fail_node = Some(vec!["7".into()]))?;
//! let failure = ringlab::run(&broken).counted.failure.expect("a node has failed");
//! assert_eq!((failure.nodes_taking_over, failure.keys_lost), (3, 0.0));
//! # Ok::<(), ringlab::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | read loads, safety and takeover | [`Outcome`], [`sim::Figures`] |
//! | follow one key | [`sim::trace::Trace`] |
//! | compare the models, or vary a setting | [`sim::compare`], [`sim::sweep::Sweep`] |
//! | show progress, or cancel | [`sim::Simulation`], [`Stop`] |
//! | write text, JSON or CSV | [`report`] |
//! | press keys and take pictures without a terminal | [`tui::Headless`], [`tui::to_svg`] |
//!
//! `cargo run --release --example anchors` is a whole small program.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod cli;
pub mod cluster;
pub mod count;
mod error;
mod extremes;
mod files;
pub mod keys;
pub mod lesson;
pub mod limits;
mod models;
pub mod placement;
mod registry;
pub mod report;
pub mod scenario;
mod settings;
pub mod sim;
mod source;
mod stop;
mod systems;
mod tabular;
mod text;
pub mod tui;

pub use error::{Error, Result};
pub use models::Model;
pub use scenario::Scenario;
pub use settings::{Preset, RingSize, Settings};
pub use sim::{Outcome, run};
pub use stop::{Stop, Stopped, Watch};
pub use systems::System;
