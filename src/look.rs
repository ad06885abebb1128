//! How the dashboard shows a result, as plain data that lessons and the command line can name.

use crate::Scenario;
use crate::scenario::spelling::{fields_of, options_for};
use crate::sim::risk;
use crate::sim::study::Study;
use crate::sim::sweep::Setting;
use crate::words::printable;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU16;

/// A tab of the dashboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum View {
    /// Load per node and per zone
    #[default]
    Load,
    /// The hash space and one key's journey
    Ring,
    /// Failed nodes and who takes over
    Failure,
    /// Added, removed and reweighted nodes
    Growth,
    /// All models, and sweeps of one setting
    Compare,
}

impl View {
    /// Whether its keys act on the node at the cursor.
    pub fn needs_cursor(self) -> bool {
        matches!(self, Self::Failure | Self::Growth)
    }
}

/// The pages of the Compare view: the models, then each sweep.
pub const PAGES: [Option<Setting>; 6] = [
    None,
    Some(Setting::Vnodes),
    Some(Setting::PartitionPower),
    Some(Setting::Keys),
    Some(Setting::Nodes),
    Some(Setting::Replicas),
];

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
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[command(about = None, long_about = None, next_help_heading = "Screen")]
pub struct Look {
    /// The tab to open
    #[arg(long, default_value = "load", ignore_case = true)]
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
    /// In the Failure view, plot the chance of losing data
    #[arg(long, hide_short_help = true)]
    pub risk: bool,
    /// In the Compare view, sweep this setting instead of comparing the models
    #[arg(long, value_name = "SETTING", ignore_case = true, hide_short_help = true)]
    pub sweep: Option<Setting>,
    /// A sweep looks for a fullest node within this many percent of fair
    #[arg(long, value_name = "PERCENT", default_value_t = WITHIN_PCT, hide_short_help = true)]
    pub within: NonZeroU16,
}

const WITHIN_PCT: NonZeroU16 = NonZeroU16::new(5).unwrap();

impl Default for Look {
    fn default() -> Self {
        let (view, order) = Default::default();
        Self {
            view,
            deviation: false,
            exact: false,
            distribution: false,
            order,
            by_node: false,
            risk: false,
            sweep: None,
            within: WITHIN_PCT,
        }
    }
}

impl Look {
    /// [`Self::within`] as a percentage.
    pub fn within_pct(self) -> f64 {
        self.within.get().into()
    }

    /// Whether the main picture is a study of many runs, beside which a pinned result has no place.
    pub fn shows_study(self) -> bool {
        self.view == View::Compare || (self.view == View::Failure && self.risk)
    }

    /// The options that open the dashboard on this look of `scenario`, each with its value and quoted for a shell.
    /// `followed` is the key of the Ring view.
    pub fn options_with(self, scenario: &Scenario, followed: &str) -> Vec<String> {
        let (mut fields, usual) = (scenario.given.by_name(), fields_of(&Self::default()));
        fields.extend(fields_of(&self).into_iter().filter(|(name, value)| usual.get(name) != Some(value)));
        if self.view == View::Ring && followed != scenario.example_key() {
            fields.insert("follow".into(), followed.into());
        }
        options_for(fields).iter().map(|option| printable(option).into_owned()).collect()
    }

    /// The parts of its screen that a lesson can point at.
    pub fn spots(self, scenario: &Scenario, is_pinned: bool) -> Vec<Spot> {
        use Spot::*;
        let (is_swift, spreads) =
            (scenario.swift.is_some(), scenario.rule.replicas > 1 && scenario.cluster.zones.count() > 1);
        let own: &[(Spot, bool)] = match (self.view, is_pinned && !self.shows_study()) {
            (View::Load, true) => &[(Balance, true), (Sharing, true)],
            (View::Load, false) => &[(Zones, true), (Swift, is_swift), (Sharing, spreads), (Balance, !spreads)],
            (View::Ring, pinned) => &[(Journey, !pinned)],
            (View::Failure, pinned) => &[(Lost, true), (Takeover, pinned || !is_swift), (Copysets, true)],
            (View::Growth, pinned) => {
                &[(Moved, pinned || scenario.cluster.weights_before.is_some()), (Balance, pinned)]
            }
            (View::Compare, _) => &[Balance, Moved, Takeover, Copysets, Cost].map(|spot| (spot, self.sweep.is_none())),
        };
        [Chart, Even, Safe, NodeDies]
            .into_iter()
            .chain(own.iter().filter(|(_, has)| *has).map(|(spot, _)| *spot))
            .collect()
    }

    /// The work that this look needs besides the scenario's own result.
    pub fn study(self, scenario: &Scenario) -> Option<Study> {
        match (self.view, self.sweep) {
            (View::Failure, _) => Some(Study::Risk(risk::subject(scenario))),
            (View::Compare, None) => Some(Study::Compare(scenario.clone())),
            (View::Compare, Some(setting)) => Some(Study::Sweep(scenario.clone(), setting)),
            _ => None,
        }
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
