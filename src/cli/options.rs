//! The options that every command shares.

use crate::{Result, Scenario, Settings};

#[derive(clap::Args)]
pub struct Options {
    /// Start from a saved scenario; other options override it (try sample:scenario.toml)
    #[arg(long, value_name = "FILE", conflicts_with = "preset", help_heading = "Start from")]
    scenario: Option<camino::Utf8PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

impl Options {
    pub fn scenario(self) -> Result<Scenario> {
        self.load(true)
    }

    pub fn load(self, reads_keys: bool) -> Result<Scenario> {
        Scenario::load(self.scenario.as_deref(), self.settings, reads_keys)
    }
}
