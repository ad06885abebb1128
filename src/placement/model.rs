//! The list of models, and what each can honour.

use super::{Ring, anchor, modulo, partition};
use crate::cluster::Cluster;
use crate::{Stop, Stopped};
use serde::{Deserialize, Serialize};

/// A way to order the nodes for a hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Model {
    /// A table of equal partitions, dealt to the nodes (OpenStack Swift)
    Partition,
    /// Nodes hashed to points on a ring, with virtual nodes (Karger et al.)
    Anchor,
    /// hash mod N
    Modulo,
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
        }
    }

    /// Whether it has a table that can be shuffled.
    pub fn shuffles(self) -> bool {
        self == Self::Partition
    }

    /// Whether it gives a heavier node more keys.
    pub fn honours_weights(self) -> bool {
        matches!(self, Self::Partition | Self::Anchor)
    }
}

/// A model with its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The model.
    pub model: Model,
    /// The partition table has two to this power partitions.
    pub partition_power: u32,
    /// Anchors for a node of mean weight.
    pub vnodes: u32,
    /// Whether the partition table is shuffled.
    pub shuffle: bool,
    /// The seed of the shuffle and of hand-overs.
    pub seed: u64,
}

impl Plan {
    /// Builds the model's tables for `cluster`.
    pub fn build(&self, cluster: &Cluster, stop: Stop) -> Result<Ring, Stopped> {
        match self.model {
            Model::Partition => partition::build(self, cluster, stop),
            Model::Anchor => anchor::build(self.vnodes, cluster, stop),
            Model::Modulo => modulo::build(cluster),
        }
    }
}
