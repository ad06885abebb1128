//! How the dashboard shows a result, as plain data that lessons and the command line can name.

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
}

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
}
