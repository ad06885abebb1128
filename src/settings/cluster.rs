//! The settings that make the cluster, and those that say what happens to it.

use super::{SHAPE, Setting, Steps, default, names};
use crate::cluster::Layout;
use crate::limits;

const SIZES: Steps = Steps::Counts(&[
    1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100, 256, 1_000, 4_096, 16_384, 65_536, 250_000, 1_000_000,
]);

pub static NODES: Setting = Setting {
    row: Some(("Nodes", SIZES)),
    settle: |draft| NODES.within(*draft.all.nodes.get_or_insert(24), 1..=limits::NODES),
    replaces: &[&CLUSTER, &crate::systems::POOL, &super::by_hand::PLACE],
    ..Setting::new(SHAPE, "nodes", "N", "Nodes, 1 to 1,000,000 (default 24)")
};

pub static ZONES: Setting = Setting {
    row: Some(("Zones", SIZES)),
    settle: |draft| {
        let nodes = draft.all.nodes.unwrap_or(1);
        let zones = draft.given.zones.unwrap_or(draft.implied.zones.or(draft.all.zones).unwrap_or(4).min(nodes));
        ZONES.at_most_one_a_node(*draft.all.zones.insert(zones), limits::NODES, nodes)
    },
    ..Setting::new(SHAPE, "zones", "N", "Zones, at most one a node (default 4)")
};

pub static LAYOUT: Setting = Setting {
    row: Some(("Layout", Steps::Words(names::<Layout>))),
    settle: |draft| default(&mut draft.all.layout, Layout::Racks),
    ..Setting::new(SHAPE, "layout", "LAYOUT", "How nodes are put into zones (default racks)")
};

pub static WEIGHTS: Setting = Setting {
    row: Some(("Weights", Steps::Words(|| ["1", "1,2", "1,1,4"].map(String::from).into()))),
    ..Setting::new(SHAPE, "weights", "LIST", "Weights, repeated over the nodes, such as 1,2")
};

pub static CLUSTER: Setting = Setting {
    decides: |other| other.heading == SHAPE && ![&CLUSTER, &crate::systems::POOL].contains(&other),
    ..Setting::new(
        SHAPE,
        "cluster",
        "FILE",
        "Take the nodes from a table, nodetool ring, CLUSTER NODES, nginx.conf or nutcracker.yml; - reads a pipe \
        (try sample:cluster.csv)",
    )
};

pub static FAIL_NODE: Setting = Setting::new("Events", "fail-node", "NAME", "Fail a node (repeatable)");
pub static FAIL_ZONE: Setting = Setting::new("Events", "fail-zone", "NAME", "Fail every node of a zone (repeatable)");
pub static CHANGES: Setting = Setting::new("Events", "changes", "", "");
