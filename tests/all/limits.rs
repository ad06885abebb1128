//! At each limit there is an answer, within 4 GB.

use crate::screens::{assert_shows, open};
use crate::support::{PROGRAM, succeeded};
use std::process::Command;

#[track_caller]
fn assert_answers(options: &str, words: &str) {
    // Each thread reserves address space that it never uses, so their number is fixed.
    let script = format!("ulimit -v 4000000 && RAYON_NUM_THREADS=4 exec \"$0\" run {options}");
    let report = succeeded(Command::new("sh").args(["-c", &script, PROGRAM]).output().unwrap());
    assert!(report.contains(words), "{report}");
}

#[test]
fn a_million_nodes_at_power_24() {
    assert_answers("--nodes 999999 --add-nodes 1 --partition-power 24 --fail-zone 0", "1,000,000 nodes in 4 zones");
}

#[test]
fn twenty_million_anchors() {
    assert_answers("--model anchor --nodes 1000 --vnodes 20000", "20,000 anchors a node");
}

#[test]
fn thirty_two_replicas() {
    assert_answers("--nodes 1001 --zones 7 --replicas 32 --partition-power 20", "32 replicas");
}

#[test]
fn a_bound_on_the_largest_table_with_every_replica() {
    let huge = "--nodes 1001 --replicas 32 --partition-power 24 --keys 2000";
    assert_answers(&format!("{huge} --bound 1.1 --fail-node 1 --add-nodes 1 --format csv"), "overflow");
    // Few keys are looked up by the plain rule, and many by the fast way.
    let [all, one] = ["", "1999"].map(|key| crate::support::json(&format!("where {key} {huge}")));
    assert_eq!(all[1999], one[0]);
}

#[test]
fn overload_on_a_million_nodes() {
    assert_answers("--nodes 1M --partition-power 20 --keys 2M --bound 1.5 --fail-node 1", "displaced");
    assert_answers("--nodes 1M --model modulo --choices 16 --replicas 1", "16 lookups");
}

#[test]
fn the_dashboard_stops_at_the_same_limits_and_says_why() {
    assert_shows(&mut open("nodes = 1_000_000\nmodel = 'modulo'\nkeys = 9"), "c Right", &["use 1 to 1,000,000"]);
    assert_shows(&mut open("nodes = 1_000_000\nmodel = 'modulo'\nkeys = 9"), "4 +", &["limit of 1,000,000 nodes"]);
    assert_shows(&mut open("partition-power = 24\nnodes = 1\nkeys = 9"), "v", &["use 0 to 24"]);
    assert_shows(&mut open("partition-power = 0"), "V", &["can go no further"]);
    assert_shows(
        &mut open("model = 'anchor'\nnodes = 1000\nkeys = 9"),
        "c Down Down Down Down Down Down Down Down Down 2 1 k Enter",
        &["limit of 20,000,000 anchors"],
    );
    assert_shows(&mut open(""), "c Up Up Up 2 T Enter", &["1,000,000,000,000"]);
}
