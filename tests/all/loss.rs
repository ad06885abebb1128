//! Quorums, erasure codes, and the death of the worst node.

use crate::screens::{assert_shows, open};
use crate::support::*;
use ringlab::Stop;
use ringlab::sim::risk;
use ringlab::sim::trace::Trace;
use serde_json::{Value, json};

#[test]
fn a_node_dies_is_about_the_worst_node_or_in_a_large_cluster_the_fullest() {
    assert_eq!(format!("{:.1}", number(&json("run --weights 1,8")["if_a_node_dies"]["worst_extra_pct"])), "27.7");
    for model in ["partition", "maglev"] {
        let options = format!("run --nodes 1001 --model {model}");
        let report = json(&options);
        let (death, nodes) = (&report["if_a_node_dies"], report["nodes"].as_array().unwrap());
        let node: usize = death["node"].as_str().unwrap().parse().unwrap();
        assert_eq!(json!([death["chosen_as"], nodes[node]["load"]]), json!(["fullest", report["node_balance"]["max"]]));
        assert_eq!(
            death["worst_extra_pct"],
            json(&format!("{options} --fail-node {node}"))["failure"]["worst_extra_pct"]
        );
    }
}

#[test]
fn the_risk_to_a_quorum_agrees_with_trying_every_failure() {
    let scenario = scenario("nodes = 11\nzones = 1\npartition-power = 3\nreplicas = 4\nneeds = 2\nkeys = 999");
    let outcome = ringlab::run(&scenario);
    let nodes_of = |key: u32| Trace::new(&scenario, &outcome.ring, &key.to_string()).unwrap().replicas;
    let sets: Vec<u32> = (0..200).map(|key| nodes_of(key).iter().map(|node| 1 << node).sum()).collect();
    let curve = Stop::never(|stop| risk::curves(&scenario, &outcome, stop)).remove(0);
    for failed in 0..=11 {
        let all: Vec<u32> = (0..1 << 11).filter(|down: &u32| down.count_ones() == failed).collect();
        let chance = all.iter().filter(|&down| sets.iter().any(|set| (set & !down).count_ones() < 2)).count() as f64
            / all.len() as f64;
        assert!((curve.at(failed as usize) - chance).abs() < if failed <= 3 { 1e-12 } else { 0.02 }, "{failed} failed");
    }
    assert_eq!(outcome.chance_of_loss(), Some(curve.at(3)));
    assert_eq!(json("run --zones 1 --fail-zone 0")["safety"]["chance_of_loss_pct"], 100.0);
    assert_refused("run --needs 4", &["--needs 4", "1 to 3"]);
}

#[test]
fn an_erasure_coded_ring_is_judged_by_its_policy_or_not_at_all() {
    let folder = Folder::new();
    let ring = folder.write("object-2.ring.gz", std::fs::read("tests/data/swift/ec-14.ring.gz").unwrap());
    let policy = "[swift-hash]\nswift_hash_path_suffix = s\n[storage-policy:2]\npolicy_type = erasure_coding\nec_num_data_fragments = 10\n";
    let options = format!("run --swift-ring {ring} --keys 9k --fail-zone r1z1 --fail-zone r1z2 --fail-zone r1z3");
    let by_policy = json(&format!("{options} --swift-conf {}", folder.write("swift.conf", policy)));
    assert_eq!(json!([by_policy["settings"]["needs"], by_policy["failure"]["keys_lost"]]), json!([10, 9000]));
    assert_eq!(by_policy["failure"], json(&format!("{options} --needs 10"))["failure"]);

    let unknown = json(&options);
    let about_loss = [
        &unknown["failure"]["keys_lost"],
        &unknown["if_a_node_dies"]["keys_lost"],
        &unknown["safety"]["chance_of_loss_pct"],
    ];
    assert_eq!(about_loss, [&Value::Null; 3]);
    assert!(stdout(&options).contains("an unknown number lost") && stdout(&options).contains("--needs"));
    assert_shows(&mut open(&format!("swift-ring = '{ring}'")), "3 F", &["unknown: give the policy", "erasure-coded"]);
}
