//! How the dashboard shows a result, as plain data that lessons and the command line can name.

use crate::sim::sweep::Setting;
use serde::Deserialize;

/// A tab of the dashboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    /// Zone by zone.
    #[default]
    Zone,
    /// As in the cluster.
    Node,
    /// The fullest first.
    Load,
}

/// Choices that change the picture and never the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Look {
    /// The tab.
    pub view: View,
    /// Bars start at the fair share instead of at zero.
    pub deviation: bool,
    /// Show the exact shares at infinitely many keys.
    pub exact: bool,
    /// Show how many nodes have each load, instead of each node.
    pub distribution: bool,
    /// The order of the bars.
    pub order: Order,
    /// Colour the ring by node instead of by zone.
    pub by_node: bool,
    /// In the Failure view, give all the room to the chance of losing data.
    pub risk: bool,
    /// In the Compare view, sweep this setting instead of comparing the models.
    pub sweep: Option<Setting>,
    /// A sweep looks for a fullest node within this many percent of its fair share.
    pub within: Option<u16>,
}

impl Look {
    /// [`Self::within`], or its default.
    pub fn within_pct(self) -> f64 {
        self.within.unwrap_or(5).max(1).into()
    }
}
