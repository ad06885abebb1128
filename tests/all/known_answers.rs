//! Results that come from outside this code: Holt's article, papers, and an independent implementation.

use crate::support::{column, json, number};
use serde_json::{Value, json};

#[test]
fn cases_from_an_independent_implementation_match_exactly() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../data/cases.json")).unwrap();
    assert_eq!(cases.len(), 23);
    for case in &cases {
        let (name, report) = (&case["name"], json(&format!("run {}", case["options"].as_str().unwrap())));
        assert_eq!(column(&report["nodes"], "load"), case["node_loads"], "{name}");
        // The cases about overload have only their own figures.
        let is_whole = case
            .get("zone_loads")
            .inspect(|loads| assert_eq!(&&column(&report["zones"], "load"), loads, "{name}"))
            .is_some();
        for group in ["safety", "failure", "change", "cascade", "bound"] {
            assert!(!is_whole || report.get(group).is_some() == case.get(group).is_some(), "{name}: {group}");
            for (field, expected) in case[group].as_object().into_iter().flatten() {
                assert_eq!(&report[group][field], expected, "{name}: {field}");
            }
        }
    }
}

#[test]
fn presets_give_holts_published_counts() {
    let published = [
        ("holt-partitions", "node_balance", [1_683, 1_360]),
        ("holt-replicas", "node_balance", [118_133, 116_093]),
        ("holt-anchors", "node_balance", [351_282, 15_965]),
        ("holt-anchors", "zone_balance", [2_248_496, 1_378_013]),
    ];
    for (preset, group, counts) in published {
        let balance = &json(&format!("run --preset {preset}"))[group];
        assert_eq!(json!([balance["max"], balance["min"]]), json!(counts), "{preset}");
    }
}

#[test]
fn holts_unenforced_zones_give_his_balance_and_their_known_risk() {
    let report = json("run --preset holt-zones --no-zone-aware");
    assert!((0.8..1.8).contains(&number(&report["node_balance"]["over_pct"])));
    assert!((16.5..17.7).contains(&number(&report["safety"]["keys_sharing_a_zone_pct"])));
    assert!((0.25..0.41).contains(&number(&report["safety"]["keys_in_one_zone_pct"])));
    assert_eq!(json("run --preset holt-zones")["safety"]["keys_sharing_a_zone"], 0);
}

#[test]
fn shuffling_spreads_a_dead_nodes_load() {
    let plain = &json("run --preset holt-replicas --fail-node 7")["failure"];
    assert!(plain["nodes_taking_over"] == 3 && (33.0..34.5).contains(&number(&plain["worst_extra_pct"])));
    let shuffled = &json("run --preset holt-replicas --fail-node 7 --shuffle")["failure"];
    assert!(
        (230.0..=250.0).contains(&number(&shuffled["nodes_taking_over"])) && number(&shuffled["worst_extra_pct"]) < 2.0
    );
}

#[test]
fn a_partition_table_hands_over_little() {
    let change = &json("run --preset holt-zones --add-nodes 3")["change"];
    assert!((number(&change["fewest_possible"]) - 3e7 * 3.0 / 259.0).abs() < 1e-3);
    assert!((0.95..1.3).contains(&number(&change["times_fewest"])));
}

#[test]
fn the_zone_rule_overloads_light_zones_and_the_report_says_so() {
    let over = |options: &str| {
        number(&json(&format!("run --preset holt-zones --weights 1,2 {options}"))["node_balance"]["over_pct"])
    };
    assert!((6.0..10.0).contains(&over("")) && over("--no-zone-aware") < 3.0);
    assert!(crate::support::stdout("run --preset holt-zones --weights 1,2").contains("The zone rule: with zones off"));
}

/// A saved seed must give the same table in every release.
#[test]
fn the_default_shuffle_is_pinned() {
    let report = json("run --preset holt-zones");
    assert_eq!([&report["node_balance"]["max"], &report["safety"]["copysets"]], [122_445, 63_837]);
}
