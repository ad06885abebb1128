//! Named starting points: a teacher's drawing, and the experiments of Greg Holt's "Building a Consistent Hashing Ring" (2011).

use super::{Setting, Settings, Steps, names};

pub(crate) struct Entry {
    name: &'static str,
    summary: &'static str,
    text: &'static str,
}

macro_rules! preset {
    ($name:literal, $summary:literal) => {
        Entry { name: $name, summary: $summary, text: include_str!(concat!("../../assets/presets/", $name, ".toml")) }
    };
}

crate::registry::registry! {
    /// A named starting point.
    Preset: Entry, std::convert::identity;
    Blackboard => preset!("blackboard", "3 nodes and 8 keys, by hand on a ring of 64"),
    HoltPartitions => preset!("holt-partitions", "65,536 nodes, 2^23 partitions, 1 replica, 100M keys"),
    HoltReplicas => preset!("holt-replicas", "256 nodes in 16 zones, 3 replicas, unshuffled and zone-blind, 10M keys"),
    HoltZones => preset!("holt-zones", "The same, shuffled and zone-aware"),
    HoltAnchors => preset!("holt-anchors", "The same cluster on an anchor ring, 1 anchor a node, zone-blind"),
}

impl Preset {
    pub(crate) fn settings(self) -> Settings {
        toml::from_str(self.entry().text).expect("presets are tested")
    }
}

pub static PRESET: Setting = Setting::new("Start from", "preset", "NAME")
    .help("Start from the blackboard, or from one of Greg Holt's experiments; other options override it")
    .row("Preset", Steps::Names(|| [vec!["none".into()], names::<Preset>()].concat()));
