//! The list of models, and what each can honour.

use super::{Label, Ring, anchor, jump, maglev, modulo, multi_probe, partition, rendezvous};
use crate::cluster::Cluster;
use crate::{Stopped, Watch};
use serde::{Deserialize, Serialize};

/// A way to order the nodes for a hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Model {
    /// Equal partitions dealt to the nodes (OpenStack Swift)
    Partition,
    /// Nodes hashed to points on a ring (Karger et al.)
    Anchor,
    /// The hash modulo the number of nodes
    Modulo,
    /// Jump consistent hash, with no table (Lamping and Veach)
    Jump,
    /// Every node scores every key (Thaler and Ravishankar)
    Rendezvous,
    /// A table that the nodes fill by turns (Eisenbud et al.)
    Maglev,
    /// Many probes a key (Appleton and O'Reilly)
    MultiProbe,
}

impl Model {
    /// Its name in options and files.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What it calls a slot of the hash space.
    pub fn slot_noun(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Partition => ("partition", "partition"),
            Self::Anchor => ("anchor", "anchor"),
            Self::Modulo => ("modulo", "bucket"),
            Self::Jump => ("jump", "bucket"),
            Self::Rendezvous => ("rendezvous", "score"),
            Self::Maglev => ("maglev", "entry"),
            Self::MultiProbe => ("multi-probe", "anchor"),
        }
    }

    /// What it pays for its strengths.
    pub fn weakness(self) -> &'static str {
        match self {
            Self::Partition => "Every client needs the same table, and its size caps the cluster.",
            Self::Anchor => "Arcs are unequal; halving the spread takes four times the anchors.",
            Self::Modulo => "One node more or fewer moves nearly every key.",
            Self::Jump => "Only the last node can leave; any other renumbers the rest.",
            Self::Rendezvous => "A lookup scores every node, so it slows as the cluster grows.",
            Self::Maglev => "A change refills the table and moves more than the minimum.",
            Self::MultiProbe => "It bounds the fullest node, but not the emptiest.",
        }
    }

    /// How it comes to move copies between nodes that a change does not touch, if it can.
    pub fn needless_moves(self) -> Option<&'static str> {
        match self {
            Self::Modulo => Some("a new N gives new remainders"),
            Self::Jump => Some("a gap renumbers the buckets"),
            Self::Maglev => Some("the table is filled anew"),
            _ => None,
        }
    }

    /// Whether shuffling is a choice in it.
    pub fn shuffles(self) -> bool {
        matches!(self, Self::Partition | Self::Modulo | Self::Jump | Self::Maglev)
    }

    /// Whether it hashes labels to anchors.
    pub fn has_anchors(self) -> bool {
        matches!(self, Self::Anchor | Self::MultiProbe)
    }

    /// Whether it gives a heavier node more keys.
    pub fn honours_weights(self) -> bool {
        matches!(self, Self::Partition | Self::Anchor | Self::Rendezvous | Self::Maglev)
    }
}

/// A model with its parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The model.
    pub model: Model,
    /// The partition table has two to this power partitions.
    pub partition_power: u32,
    /// Anchors for a node of mean weight.
    pub vnodes: u32,
    /// Probes a key in the multi-probe model.
    pub probes: u32,
    /// What is hashed for each anchor.
    pub label: Label,
    /// Whether the partition table is shuffled, or further nodes are drawn.
    pub shuffle: bool,
    /// The seed of the shuffle and of hand-overs.
    pub seed: u64,
}

impl Plan {
    /// Builds the model's tables for `cluster`.
    pub fn build(&self, cluster: &Cluster, watch: Watch) -> Result<Ring, Stopped> {
        match self.model {
            Model::Partition => partition::build(self, cluster, watch),
            Model::Anchor => anchor::build(self, cluster, watch),
            Model::Modulo => modulo::build(self.shuffle, cluster),
            Model::Jump => jump::build(self.shuffle, cluster),
            Model::Rendezvous => rendezvous::build(cluster),
            Model::Maglev => maglev::build(self.shuffle, cluster, watch),
            Model::MultiProbe => multi_probe::build(self, cluster, watch),
        }
    }
}
