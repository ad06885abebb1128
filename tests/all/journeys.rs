//! Traces, failures and changes, on the command line and in the dashboard.

use crate::screens::{assert_shows, open};
use crate::support::{column, json, number, scenario, stdout};
use ringlab::Stop;
use ringlab::sim::risk;
use serde_json::json;

#[test]
fn a_trace_gives_the_digest_and_each_reason() {
    // The digest is RFC 1321's for "abc". Partition 0x900 = 2,304 belongs to node 2,304 mod 24 = 0.
    let trace = json("trace abc --no-shuffle --partition-power 12 --fail-node 6");
    assert_eq!(trace["md5"], "900150983cd24fb0d6963f7d28e17f72");
    assert_eq!(
        json!([trace["hash"], trace["partition"], trace["replicas"]]),
        json!([0x9001_5098u32, 2304, ["0", "7", "12"]])
    );
    let kinds = column(&trace["steps"], "kind");
    assert_eq!([&kinds[3], &kinds[4], &kinds[9], &kinds[10]], ["taken", "same_zone", "failed", "taken"]);
    insta::assert_snapshot!(stdout("trace abc --nodes 40 --zones 2 --replicas 2 --no-shuffle"));
}

#[test]
fn the_price_of_shuffling_at_holts_size() {
    let chance =
        |options| number(&json(&format!("run --preset holt-replicas {options}"))["safety"]["chance_of_loss_pct"]);
    assert!((chance("") - 100.0 * 256.0 / 2_763_520.0).abs() < 1e-9);
    assert!((2.25..2.35).contains(&chance("--shuffle")));
}

#[test]
fn the_risk_of_a_model_without_a_table_covers_the_copyset_of_every_key() {
    // Possible sets far outnumber keys, so a skipped key would show. Three copies get bits, and five fingerprints.
    for replicas in [3, 5] {
        let scenario = scenario(&format!("model = 'rendezvous'\nnodes = 301\nkeys = 200003\nreplicas = {replicas}"));
        let outcome = ringlab::run(&scenario);
        let curves = Stop::never(|stop| risk::curves(&scenario, &outcome, stop));
        assert_eq!(curves[0].copysets, outcome.copysets.count, "{replicas} replicas");
    }
}

#[test]
fn sampled_risk_agrees_with_trying_every_failure() {
    // Unshuffled and zone-blind, a copyset is the first three different nodes from a partition on.
    let curves = Stop::never(|stop| {
        let scenario = scenario("nodes = 12\nzone-aware = false\npartition-power = 8\nreplicas = 3");
        risk::curves(&scenario, &ringlab::run(&scenario), stop)
    });
    let table: Vec<u32> = (0..256).map(|partition| partition % 12).collect();
    let copysets: Vec<u32> = (0..256)
        .map(|first| {
            let mut set = 0u32;
            table.iter().cycle().skip(first).find(|&&node| {
                set |= 1 << node;
                set.count_ones() == 3
            });
            set
        })
        .collect();
    for failed in 0..=12 {
        let all: Vec<u32> = (0..1 << 12).filter(|down: &u32| down.count_ones() == failed).collect();
        let losing = all.iter().filter(|&down| copysets.iter().any(|set| set & down == *set)).count();
        let tolerance = if failed <= 3 { 1e-12 } else { 0.02 };
        assert!(
            (curves[1].at(failed as usize) - losing as f64 / all.len() as f64).abs() < tolerance,
            "{failed} failed"
        );
    }
}

#[test]
fn the_two_demos_play_from_the_keyboard() {
    let mut app = open("preset = 'holt-replicas'");
    assert_shows(&mut app, "3 f", &["3 nodes take over", "1 node down"]);
    app.press("s").unwrap();
    let failure = app.outcome().unwrap().counted.failure.as_ref().unwrap();
    assert!(failure.nodes_taking_over > 230 && failure.worst_extra_pct < 2.0);

    let mut app = open("shuffle = false\nzone-aware = false");
    assert_shows(&mut app, "3 F", &["6 nodes down", "16.7%"]);
    assert_shows(&mut app, "z", &["lost 0%"]);
    assert_shows(&mut app, "f", &["5 nodes down"]);
    assert_shows(&mut app, "u x", &["3 nodes down"]);
    assert_shows(&mut app, "x x x x x x x x", &["every key is lost", "Every node is down already"]);
}

#[test]
fn changes_stack_and_undo() {
    let mut app = open("");
    assert_shows(&mut app, "4 - + + w", &["2 nodes added, 1 node removed"]);
    assert_shows(&mut app, "C", &["ringlab --remove-node 0 --add-nodes 2 --reweight 25=2 --view growth"]);
    assert_shows(&mut app, "u u u u", &["Press + to add"]);
    assert_shows(&mut app, "u", &["no change to undo"]);
    assert_shows(&mut open("nodes = 1"), "4 -", &["leaves no node"]);
}

#[test]
fn a_typed_key_is_followed_one_step_at_a_time() {
    let mut app = open("");
    assert_shows(
        &mut app,
        "2 k a b c q Backspace Enter",
        &["Key \"abc\"", "900150983cd24fb0d6963f7d28e17f72", "take: copy 3"],
    );
    assert_shows(&mut app, "Enter", &["next step"]);
    assert!(!crate::screens::after(&mut app, "Enter Enter").contains("take:"));
    assert_shows(&mut app, "Enter", &["partition 36,865", "take: copy 1"]);
}
