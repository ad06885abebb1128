//! How the dashboard shows a result, as plain data that lessons and the command line can name.

use super::views::View;
use crate::Scenario;
use crate::settings::{option, typed};
use crate::sim::study::Study;
use crate::sim::sweep::Setting;
use crate::text::printable;
use itertools::chain;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU16;

/// The order of the bars.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    /// Zone by zone
    #[default]
    Zone,
    /// As in the cluster
    Node,
    /// The fullest first
    Load,
}

/// Choices that change the picture and never the result.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::Args, smart_default::SmartDefault)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[command(about = None, long_about = None, next_help_heading = "Screen")]
pub struct ViewSettings {
    /// The tab to open
    #[arg(long, default_value = "load", ignore_case = true)]
    #[default(View::ALL[0])]
    pub view: View,
    /// Start the bars at the fair share instead of at zero
    #[arg(long, hide_short_help = true)]
    pub deviation: bool,
    /// Show the exact shares at infinitely many keys
    #[arg(long, hide_short_help = true)]
    pub exact: bool,
    /// Show how many nodes have each load, instead of each node
    #[arg(long, hide_short_help = true)]
    pub distribution: bool,
    /// The order of the bars
    #[arg(long, default_value = "zone", ignore_case = true, hide_short_help = true)]
    pub order: Order,
    /// Colour the ring by node instead of by zone
    #[arg(long, hide_short_help = true)]
    pub by_node: bool,
    /// In the Ring view, hide who holds each key
    #[arg(long, hide_short_help = true)]
    pub quiz: bool,
    /// In the Failure view, plot the chance of losing data
    #[arg(long, hide_short_help = true)]
    pub risk: bool,
    /// In the Failure view, draw the copysets of a small cluster
    #[arg(long, hide_short_help = true)]
    pub copysets: bool,
    /// In the Compare view, sweep this setting instead of comparing the models
    #[arg(long, value_name = "SETTING", ignore_case = true, hide_short_help = true)]
    pub sweep: Option<Setting>,
    /// A sweep looks for a fullest node within this many percent of fair
    #[arg(long, value_name = "PERCENT", default_value_t = WITHIN_PCT, hide_short_help = true)]
    #[default(WITHIN_PCT)]
    pub within: NonZeroU16,
}

const WITHIN_PCT: NonZeroU16 = NonZeroU16::new(5).unwrap();

impl ViewSettings {
    /// A ring that someone has laid out or numbered opens on its drawing.
    pub fn usual_for(scenario: &Scenario) -> Self {
        let all = &scenario.in_force;
        let is_drawn = all.place.is_some() || all.key.is_some() || all.ring_size.is_some();
        Self { view: if is_drawn { View::Ring } else { View::ALL[0] }, ..Self::default() }
    }

    /// [`Self::within`] as a percentage.
    pub fn within_pct(self) -> f64 {
        self.within.get().into()
    }

    /// Whether the main picture is a study of many runs, beside which a pinned result has no place.
    pub(crate) fn shows_study(self) -> bool {
        (self.view.entry().shows_study)(self)
    }

    /// The options that open the dashboard on this picture of `scenario`, each with its value and quoted for a shell.
    pub(crate) fn options_with(self, scenario: &Scenario, followed: Option<&str>) -> Vec<String> {
        let [own, usual] = [self, Self::usual_for(scenario)].map(|settings| serde_json::json!(settings));
        let differing = own.as_object().into_iter().flatten().filter(|(name, value)| usual[name] != **value);
        let own = differing
            .map(|(name, value)| if value.is_boolean() { format!("--{name}") } else { option(name, &typed(value)) });
        let follow = followed.filter(|_| self.view.entry().follows_a_key).map(|key| option("follow", key));
        chain!(scenario.given.options(), own, follow).map(|option| printable(&option).into_owned()).collect()
    }

    /// The parts of its screen that a lesson can point at.
    pub(crate) fn spots(self, scenario: &Scenario, is_pinned: bool) -> Vec<Spot> {
        let own = (self.view.entry().spots)(self, scenario, is_pinned && !self.shows_study());
        [vec![Spot::Chart, Spot::Even, Spot::Safe, Spot::NodeDies], own].concat()
    }

    /// The work that this picture needs besides the scenario's own result.
    pub(crate) fn study(self, scenario: &Scenario) -> Option<Study> {
        (self.view.entry().study)(self, scenario)
    }
}

/// A part of the screen that a lesson can point at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Spot {
    /// The view's main picture.
    Chart,
    /// The load per zone.
    Zones,
    /// The keys that share a zone.
    Sharing,
    /// Swift's balance and dispersion.
    Swift,
    /// Each node with its keys.
    Holdings,
    /// One key's journey.
    Journey,
    /// The keys lost to a failure.
    Lost,
    /// The worst extra load after a failure.
    Takeover,
    /// The number of copysets.
    Copysets,
    /// The copies that a change moves.
    Moved,
    /// The figure of the fullest node.
    Balance,
    /// Table memory and lookup time, in Compare.
    Cost,
    /// The answer to "Even?".
    Even,
    /// The answer to "Safe?".
    Safe,
    /// The answer to "A node dies?".
    NodeDies,
}
