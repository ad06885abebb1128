//! The settings that make the cluster, and those that say what happens to it.

use super::{SHAPE, Setting, Steps, default, names};
use crate::cluster::Layout;
use crate::limits;

const SIZES: Steps = Steps::Counts(&[
    1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100, 256, 1_000, 4_096, 16_384, 65_536, 250_000, 1_000_000,
]);

pub static NODES: Setting = Setting::new(SHAPE, "nodes", "N")
    .help("Nodes, 1 to 1,000,000 (default 24)")
    .row("Nodes", SIZES)
    .replacing(&[&CLUSTER, &crate::systems::POOL, &super::by_hand::PLACE])
    .settled_by(|draft| NODES.within(*draft.all.nodes.get_or_insert(24), 1..=limits::NODES));

pub static ZONES: Setting = Setting::new(SHAPE, "zones", "N")
    .help("Zones, at most one a node (default 4)")
    .row("Zones", SIZES)
    .settled_by(|draft| {
        let nodes = draft.all.nodes.unwrap_or(1);
        let zones = draft.given.zones.unwrap_or(draft.implied.zones.or(draft.all.zones).unwrap_or(4).min(nodes));
        ZONES.at_most_one_a_node(*draft.all.zones.insert(zones), limits::NODES, nodes)
    });

pub static LAYOUT: Setting = Setting::new(SHAPE, "layout", "LAYOUT")
    .help("How nodes are put into zones (default racks)")
    .row("Layout", Steps::Names(names::<Layout>))
    .settled_by(|draft| default(&mut draft.all.layout, Layout::Racks));

pub static WEIGHTS: Setting = Setting::new(SHAPE, "weights", "LIST")
    .help("Weights, repeated over the nodes, such as 1,2")
    .row("Weights", Steps::Words(&["1", "1,2", "1,1,4"]));

pub static CLUSTER: Setting = Setting::new(SHAPE, "cluster", "FILE")
    .help(
        "Take the nodes from a table, nodetool ring, CLUSTER NODES, nginx.conf or nutcracker.yml; - reads a pipe \
         (try sample:cluster.csv)",
    )
    .deciding(|other| other.heading == SHAPE && ![&CLUSTER, &crate::systems::POOL].contains(&other));

pub static FAIL_NODE: Setting = Setting::new("Events", "fail-node", "NAME").help("Fail a node (repeatable)");
pub static FAIL_ZONE: Setting =
    Setting::new("Events", "fail-zone", "NAME").help("Fail every node of a zone (repeatable)");
pub static CHANGES: Setting = Setting::new("Events", "changes", "");
