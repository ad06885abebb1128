//! The experiments of Greg Holt's "Building a Consistent Hashing Ring" (2011).

use super::Settings;
use serde::{Deserialize, Serialize};

/// A named starting point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// 65,536 nodes, 2^23 partitions, 1 replica, 100M keys
    HoltPartitions,
    /// 256 nodes in 16 zones, 3 replicas, unshuffled and zone-blind, 10M keys
    HoltReplicas,
    /// The same, shuffled and zone-aware
    HoltZones,
    /// The same cluster on an anchor ring, 1 anchor a node, zone-blind
    HoltAnchors,
}

impl Preset {
    pub(super) fn settings(self) -> Settings {
        let text = match self {
            Self::HoltPartitions => include_str!("../../assets/presets/holt-partitions.toml"),
            Self::HoltReplicas => include_str!("../../assets/presets/holt-replicas.toml"),
            Self::HoltZones => include_str!("../../assets/presets/holt-zones.toml"),
            Self::HoltAnchors => include_str!("../../assets/presets/holt-anchors.toml"),
        };
        toml::from_str(text).expect("presets are tested")
    }
}
