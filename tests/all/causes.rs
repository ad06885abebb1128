//! What ringlab says about why, against running the counterfactual.

use crate::properties::scenarios;
use crate::screens::{assert_shows, open};
use crate::support::*;
use proptest::prelude::*;
use ringlab::Settings;
use serde_json::json;

/// The number in "with 6,400 anchors a node".
fn count_in(words: &str) -> u64 {
    ringlab::count::parse(words.split(' ').nth(1).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_named_cause_gives_the_figure_of_its_counterfactual(scenario in scenarios(), zipf in proptest::option::weighted(0.2, 0.5..2.0)) {
        let scenario = scenario.with(|s| (s.keys, s.zipf) = (Some(20_000), zipf)).unwrap();
        let outcome = ringlab::run(&scenario).explained();
        let (cause, balance) = (&outcome.causes.as_ref().unwrap().imbalance, outcome.counted.nodes.balance);
        prop_assert_eq!(cause.is_in_band, outcome.is_in_luck_band());
        prop_assert!(!cause.is_in_band || cause.suspect.name == "luck");
        for trial in cause.trials.iter().filter(|trial| trial.suspect.name != "luck") {
            let undo = |s: &mut Settings| match trial.suspect.name {
                "hot-key" => s.zipf = None,
                "failure" => (s.fail_node, s.fail_zone) = (None, None),
                "change" => {
                    s.changes = None;
                    s.fail_node.iter_mut().for_each(|names| names.retain(|name| name.parse::<u64>().ok() < s.nodes));
                }
                "zone-rule" => s.zone_aware = Some(false),
                "no-shuffle" => s.shuffle = Some(true),
                "few-anchors" => s.vnodes = Some(count_in(&trial.undone)),
                "few-partitions" => s.partition_power = Some(count_in(&trial.undone).ilog2().into()),
                "few-probes" => s.probes = Some(count_in(&trial.undone)),
                "many-replicas" => (s.replicas, s.needs) = (Some(1), None),
                "weights-ignored" => {
                    let level = |weight: &mut f64| *weight = f64::from(*weight > 0.0);
                    s.weights.iter_mut().flatten().for_each(level);
                    s.changes.iter_mut().flatten().for_each(|change| if let ringlab::cluster::Change::Reweight(_, weight) = change { level(weight) });
                }
                other => panic!("{other} has no counterfactual"),
            };
            let without = ringlab::run(&scenario.with(undo).unwrap());
            // Levelled weights can send an added node to another zone.
            if without.scenario.cluster.zone_of.iter().zip(&scenario.cluster.zone_of).all(|(one, other)| one == other) {
                prop_assert_eq!(without.counted.nodes.balance, trial.balance, "{}", trial.suspect.name);
            }
            let now = if cause.is_of_emptiest { balance.under_pct } else { balance.over_pct };
            prop_assert!(trial.figure < now, "{} lowers nothing", trial.suspect.name);
        }
    }
}

#[test]
fn known_faults_get_their_names() {
    for (options, name) in [
        ("--keys 5k", "luck"),
        ("--model anchor --vnodes 1", "few-anchors"),
        ("--nodes 40 --partition-power 6 --replicas 1", "few-partitions"),
        ("--model jump --weights 1,2", "weights-ignored"),
        ("--model modulo --weights 1,1.01 --no-shuffle --zones 6", "no-shuffle"),
        ("--zipf 1.2", "hot-key"),
        ("--no-shuffle --zones 3 --layout striped --weights 2,1,1", "zone-rule"),
        ("--nodes 3 --zones 1 --weights 1,2,3", "many-replicas"),
        ("--swift-ring sample:object.ring.gz --keys 20M", "given-placement"),
    ] {
        assert_eq!(json(&format!("run {options}"))["cause"]["name"], name, "{options}");
    }
    let both = &json("run --no-shuffle")["cause"];
    assert_eq!(json!([both["name"], both["also"]]), json!(["zone-rule", "no-shuffle"]));
    assert_eq!(both["fullest_without_pct"], json("run --no-shuffle --no-zone-aware")["node_balance"]["over_pct"]);
}

#[test]
fn a_key_that_is_half_of_a_file_is_hot_whether_repeated_or_counted() {
    let [repeated, counted] = ["repeated-keys.txt", "counted-keys.csv"]
        .map(|file| json(&format!("run --keys-file tests/data/tables/{file}")));
    assert_eq!(column(&repeated["nodes"], "load"), column(&counted["nodes"], "load"));
    for report in [repeated, counted] {
        let hot = &report["hot_key"];
        assert_eq!(
            json!([report["cause"]["name"], hot["key"], hot["requests_pct"]]),
            json!(["hot-key", "/products/hot", 50.0])
        );
    }
    let piped = command("run --keys-file -")
        .stdin(std::fs::File::open("tests/data/tables/repeated-keys.txt").unwrap())
        .output();
    assert!(succeeded(piped.unwrap()).contains("Hot key \"/products/hot\" draws 50.0%"));
}

#[test]
fn sentences_about_movement_say_what_was_measured() {
    assert!(stdout("run --model jump --add-nodes 1 --replicas 1").contains("no node both gave and got"));
    assert!(stdout("run --model jump --remove-node 3").contains("A gap renumbers"));
    assert!(
        stdout("run --model modulo --nodes 10 --replicas 1 --add-nodes 10")
            .contains("50.0% of copies moved, and no node both gave and got")
    );
    assert!(
        stdout("run --no-shuffle --no-zone-aware --fail-zone 1").contains("with zones on 0% of keys would be lost")
    );
    let by_modulo = json("run --add-nodes 1")["change"]["modulo_would_move"].clone();
    assert_eq!(by_modulo, json("run --add-nodes 1 --model modulo")["change"]["copies_moved"]);
}

#[test]
fn a_press_is_answered_with_what_it_changed() {
    assert_shows(&mut open(""), "z", &["Zones are now ignored: keys sharing a zone", "was 0%"]);
    assert_shows(&mut open(""), "r", &["Now 4 copies of each key"]);
    assert_shows(&mut open("model = 'anchor'"), "N", &["A new draw, seed 2"]);
    assert_shows(&mut open("model = 'jump'"), "N", &["Nothing here is drawn from the seed"]);
}

#[test]
fn the_luck_band_holds_in_19_runs_of_20_with_few_keys_a_node() {
    // One partition a node is perfectly fair, and a slice of the numbered keys is a fresh sample.
    let folder = Folder::new();
    let outside = (0..200u32).filter(|run| {
        let keys = folder.write("keys.txt", (0..8_000).map(|key| format!("{run}.{key}\n")).collect::<String>());
        !ringlab::run(&scenario(&format!("nodes = 2048\npartition-power = 11\nreplicas = 1\nkeys-file = '{keys}'")))
            .is_in_luck_band()
    });
    assert!((1..=14).contains(&outside.count()));
}
