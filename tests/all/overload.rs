//! Cascades, bounded loads and several choices, against a plain key-by-key reference.

use crate::reference::{self, Side};
use crate::screens::{after, assert_shows, open, text};
use crate::support::{Folder, assert_refused, column, command, json, number, seeded, stdout, succeeded};
use proptest::{prelude::*, sample::select};
use ringlab::Scenario;
use ringlab::sim::trace::Trace;
use serde_json::json;
use std::collections::BTreeSet;

const DEMO: &str = "--no-shuffle --no-zone-aware --capacity 1.25 --fail-node 7";

/// Each key's nodes and each node's load. A key's last nodes stand for it if its requests spill.
fn plainly(
    scenario: &Scenario,
    side: &Side,
    weights: &[f64],
    failed: &[bool],
    requests: &[u64],
) -> (Vec<Vec<u32>>, Vec<u64>) {
    let is_out = |node: u32| failed[node as usize];
    // Every weight and factor in these tests is a whole number of hundredths.
    let hundredths = |value: f64| (100.0 * value).round() as u64;
    let live = |node: usize| if failed[node] { 0 } else { hundredths(weights[node]) };
    let all = requests.iter().sum::<u64>() * side.replicas(0, is_out).len() as u64;
    let ceiling = |node| {
        scenario.in_force.bound.map_or(u64::MAX, |bound| {
            (hundredths(bound) * all * live(node)).div_ceil(100 * (0..weights.len()).map(live).sum::<u64>().max(1))
        })
    };
    let (ceilings, mut loads): (Vec<u64>, _) = ((0..weights.len()).map(ceiling).collect(), vec![0; weights.len()]);
    let place = |(key, &requests): (usize, &u64)| {
        let (hash, mut nodes) = (reference::hash(key.to_string()), Vec::new());
        let choices = (0..scenario.in_force.choices.unwrap_or(1) as u32)
            .map(|choice| if choice == 0 { hash } else { reference::drawn(hash, 1024 + 4 * choice) });
        let fullest = |hash: &u32| {
            side.replicas(*hash, is_out)
                .iter()
                .map(|&node| loads[node as usize] as f64 / weights[node as usize])
                .fold(0.0, f64::max)
        };
        let hash = choices.min_by(|a, b| fullest(a).total_cmp(&fullest(b))).unwrap();
        for _ in 0..requests {
            nodes = side.replicas(hash, |node| is_out(node) || loads[node as usize] == ceilings[node as usize]);
            nodes.iter().for_each(|&node| loads[node as usize] += 1);
        }
        nodes
    };
    (requests.iter().enumerate().map(place).collect(), loads)
}

fn assert_matches_reference(scenario: &Scenario, requests: &[u64]) {
    let (cluster, none) = (&scenario.cluster, vec![false; scenario.failed.len()]);
    let (now, outcome) = (Side::now(scenario), ringlab::run(scenario));
    let (live, loads) = plainly(scenario, &now, &cluster.weights, &scenario.failed, requests);
    assert_eq!(outcome.counted.nodes.load, loads.iter().map(|&load| load as f64).collect::<Vec<_>>(), "{scenario:?}");
    assert!(outcome.exact.is_none() && outcome.counted.drill.is_none());
    let set = |nodes: &[u32]| nodes.iter().copied().collect::<BTreeSet<_>>();
    if let Some(bound) = &outcome.bound {
        let own = |key: usize| now.replicas(reference::hash(key.to_string()), |node| scenario.failed[node as usize]);
        assert_eq!(
            bound.keys_displaced,
            (0..live.len()).filter(|&key| set(&own(key)) != set(&live[key])).count() as u64,
            "{scenario:?}"
        );
        assert!(
            (bound.longest_walk == 0) >= (bound.keys_displaced == 0) && bound.longest_walk <= bound.full_nodes,
            "{scenario:?}"
        );
    }
    for key in [0, live.len() / 2, live.len() - 1].into_iter().filter(|&key| requests[key] == 1) {
        assert_eq!(Trace::new(scenario, &outcome.ring, &key.to_string()).unwrap().replicas, live[key], "{scenario:?}");
    }
    let (intact, _) = plainly(scenario, &now, &cluster.weights, &none, requests);
    if let Some(failure) = &outcome.counted.failure {
        assert_eq!(
            failure.keys_hit,
            intact.iter().filter(|nodes| nodes.iter().any(|&node| scenario.failed[node as usize])).count() as f64
        );
    }
    if let Some(before) = Side::before(scenario) {
        let (before, _) = plainly(scenario, &before, cluster.starting_weights(), &none, requests);
        let moved = intact.iter().zip(&before).map(|(now, before)| set(now).difference(&set(before)).count() as u64);
        assert_eq!(outcome.change.unwrap().copies_moved, moved.sum::<u64>(), "{scenario:?}");
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    /// The longer runs have stretches that are counted without ordering.
    #[test]
    fn the_fast_path_equals_the_plain_one(
        scenario in crate::properties::scenarios(),
        (bound, choices) in select(&[(Some(1.0), None), (Some(1.1), None), (Some(1.25), None), (Some(2.0), None), (None, Some(2)), (None, Some(3))][..]),
        (times, is_counted) in (prop_oneof![7 => Just(1), 1 => Just(60)], prop::bool::weighted(0.3)),
    ) {
        let (keys, folder) = (scenario.keys.count() * times, Folder::new());
        let requests: Vec<u64> = (0..keys).map(|key| if is_counted && key % 97 == 3 { 1 + keys / (key + 2) } else { 1 }).collect();
        let rows = requests.iter().enumerate().map(|(key, requests)| format!("{key},{requests}\n"));
        let file = is_counted.then(|| folder.write("keys.csv", "key,count\n".to_owned() + &rows.collect::<String>()).into());
        let in_order = scenario.with(|s| (s.bound, s.choices, s.keys, s.keys_file) = (bound, choices, (!is_counted).then_some(keys), file));
        assert_matches_reference(&in_order.unwrap(), &requests);
    }

    #[test]
    fn a_cascade_is_failure_after_failure(scenario in crate::properties::scenarios(), capacity in select(&[1.0, 1.25, 2.0][..])) {
        let (outcome, names) = (ringlab::run(&scenario.with(|s| s.capacity = Some(capacity)).unwrap()), &scenario.cluster.nodes);
        let fair = ringlab::run(&scenario.with(|s| (s.fail_node, s.fail_zone) = (None, None)).unwrap()).counted.nodes.fair;
        let mut plain = scenario.clone();
        for round in outcome.cascade.unwrap().rounds.into_iter().chain([Vec::new()]) {
            let loads = ringlab::run(&plain).counted.nodes.load;
            prop_assert_eq!(&round, &(0..fair.len() as u32).filter(|&node| loads[node as usize] > capacity * fair[node as usize] + 1e-9).collect::<Vec<_>>());
            prop_assert!(!round.is_empty() || loads == outcome.counted.nodes.load);
            plain = plain.with(|s| s.fail_node.get_or_insert_default().extend(names.names_of(&round))).unwrap();
        }
    }
}

#[test]
fn shuffling_or_a_bound_stops_the_cascade() {
    let cascade = |options: &str| json(&format!("run {DEMO} {options}"))["cascade"].clone();
    assert_eq!([&cascade("")["round_count"], &cascade("")["survivors"]], [8, 0]);
    assert_eq!([&cascade("--shuffle")["survivors"], &cascade("--bound 1.1")["survivors"]], [23, 23]);
    assert!(stdout(&format!("run {DEMO}")).contains("shuffled, none would fall"));
    assert_eq!(json(&format!("where a {DEMO}"))[0]["replicas"], json!([]));
}

#[test]
fn the_least_capacity_is_just_enough() {
    for options in
        ["--no-shuffle --no-zone-aware", "--model anchor --vnodes 8", "--model rendezvous --weights 1,2 --keys 50k"]
    {
        let death = &json(&format!("run {options}"))["if_a_node_dies"];
        let falls = |capacity: f64| {
            json(&format!("run {options} --capacity {capacity} --fail-node {}", death["node"]))["cascade"]["fallen"]
                != 0
        };
        let least = number(&death["least_capacity"]);
        assert!(
            !falls(least) && falls(least - 2e-4) && number(&death["least_capacity_for_any_death"]) >= least,
            "{options}"
        );
    }
    assert!(stdout("run --capacity 1.25").contains("the others survive; least capacity 1.1"));
    assert!(
        stdout("run --capacity 1.25 --no-shuffle --no-zone-aware").contains("takes others down; least capacity 1.3")
    );
}

#[test]
fn a_bound_tames_a_hot_key_and_names_its_price() {
    for model in ["partition", "anchor", "jump"] {
        let report = json(&format!("run --zipf 1.3 --bound 1.25 --model {model} --keys 2M"));
        assert!((24.99..25.001).contains(&number(&report["node_balance"]["over_pct"])), "{model}");
        assert!(
            report.get("exact").is_none()
                && report.get("if_a_node_dies").is_none()
                && report["bound"]["longest_walk"].as_u64() > Some(3)
        );
    }
    let ring = "--ring-size 64 --place A=8,B=24,C=50 --key a=1,b=2,c=3,d=4,e=5,f=6 --bound 1";
    assert_eq!(column(&json(&format!("where {ring}")), "replicas"), json!([["A"], ["A"], ["B"], ["B"], ["C"], ["C"]]));
    let bound = &json(&format!("run {ring}"))["bound"];
    assert_eq!([&bound["keys_displaced"], &bound["full_nodes"], &bound["longest_walk"]], [4, 3, 2]);
    assert_eq!(stdout(&format!("trace e {ring}")).matches("skip: full").count(), 2);
    let [bounded, plain] =
        ["--bound 1.05", ""].map(|bound| json(&format!("run --model anchor --vnodes 4 --add-nodes 1 {bound}")));
    assert_eq!(
        number(&bounded["bound"]["extra_copies_moved"]),
        number(&bounded["change"]["copies_moved"]) - number(&plain["change"]["copies_moved"])
    );
    let rows = json("sweep bound --model anchor --vnodes 2 --keys 100k --values 1.05,1.25,2");
    assert_eq!(column(&rows, "value"), json!([1.05, 1.25, 2]));
    assert!(
        rows.as_array()
            .unwrap()
            .is_sorted_by(|a, b| number(&a["keys_displaced_pct"]) > number(&b["keys_displaced_pct"]))
    );
}

/// The figures of Mitzenmacher's survey for as many balls as bins.
#[test]
fn two_choices_more_than_halve_the_fullest_node() {
    let fullest = |choices| {
        number(
            &json(&format!("run --model modulo --nodes 10k --keys 10k --replicas 1 --choices {choices}"))["node_balance"]
                ["max"],
        )
    };
    assert!((6.0..=8.0).contains(&fullest(1)) && fullest(2) == 3.0);
    assert!(stdout("trace 99 --choices 2 --keys 100").contains("choice 2: node"));
}

#[test]
fn the_thread_count_changes_nothing() {
    for options in [
        "--bound 1.02 --model anchor --vnodes 3 --fail-node 1",
        "--bound 1.1 --zipf 1.1 --model maglev",
        "--choices 2 --add-nodes 1",
    ] {
        let on = |threads: &str| {
            succeeded(
                command(&format!("run {options} --format json")).env("RAYON_NUM_THREADS", threads).output().unwrap(),
            )
        };
        assert_eq!(on("1"), on("5"), "{options}");
    }
}

#[test]
fn where_follows_a_files_order() {
    let options = "--keys-file sample:keys.txt --bound 1.05 --model anchor --vnodes 1";
    let rows = json(&format!("where {options}"));
    let last = rows.as_array().unwrap().last().unwrap();
    assert_eq!(&json(&format!("where {} {options}", last["key"]))[0], last);
    let held = rows.as_array().unwrap().iter().filter(|row| row["replicas"].as_array().unwrap().contains(&json!("0")));
    assert_eq!(json(&format!("run {options}"))["nodes"][0]["load"], held.count());
}

#[test]
fn what_has_no_meaning_is_refused() {
    assert_refused("run --bound 1.1 --choices 2", &["--choices", "--bound"]);
    assert_refused("compare --capacity 1.1", &["--capacity", "no loads"]);
    assert_refused("sweep vnodes --nodes 1 --fail-node 0", &["every node is down"]);
    assert_refused("run --bound 0.9", &["--bound", "from 1"]);
    assert_refused("run --capacity 0", &["--capacity"]);
    assert_refused("run --choices 17", &["--choices", "16"]);
    assert_refused("run --system kafka --bound 1.1", &["--bound", "kafka"]);
    assert_refused("run --system cassandra --capacity 1.5", &["--capacity", "nothing takes over"]);
    assert_shows(&mut open("bound = 1.1"), "i", &["no exact shares"]);
}

#[test]
fn the_rounds_play_and_can_be_stepped_and_replayed() {
    let mut app = open("shuffle = false\nzone-aware = false\nfail-node = 7");
    let frames: Vec<String> = app.press("3 O").unwrap().film(80, 24).iter().map(|(frame, _)| text(frame)).collect();
    let first = |words: &str| frames.iter().position(|frame| frame.contains(words)).unwrap();
    assert!(
        first("Round 1 of 8: nodes 8, 9, 10 are over") < first("Round 8 of 8")
            && first("Round 8 of 8") < first("all 24 nodes are down")
    );
    assert_shows(&mut app, "n n", &["Round 2 of 8: nodes 11, 12, 13", "4 nodes down, capacity 1.25"]);
    assert!(!after(&mut app, "b").contains("Round"));
    assert_shows(&mut app, "s", &["No node falls: the 23 left need a capacity of 1.0"]);
    assert_shows(&mut open("shuffle = false"), "L", &["+ overflow", "20 nodes full", "of keys displaced"]);
    assert_shows(&mut open("preset = 'blackboard'\nfail-node = 'C'"), "2 O n", &["Round 1 of 2: node A is over"]);
}

#[test]
fn neither_a_bound_nor_one_heavy_key_is_called_luck() {
    let (folder, cause) = (Folder::new(), |options: &str| json(&format!("run {options}"))["cause"].clone());
    let uneven = "--keys 20k --zones 2 --weights 1,3 --layout striped";
    let bounded = cause(&format!("{uneven} --bound 1.05"));
    assert_eq!(bounded["name"], "bound");
    assert_eq!(bounded["fullest_without_pct"], json(&format!("run {uneven}"))["node_balance"]["over_pct"]);
    let keys = folder.write("keys.csv", "key,count\na,1000\nb,1\nc,1\n");
    assert_eq!(cause(&format!("--keys-file {keys} --nodes 4 --replicas 1"))["name"], "hot-key");
}

#[test]
fn nothing_is_said_of_survivors_where_there_are_none() {
    assert!(!stdout("run --keys 20k --bound 1.01 --fail-node 0 --capacity 1.02").contains("No key has met"));
    assert!(!stdout("run --nodes 1 --keys 10 --capacity 2").contains("surviv"));
    assert_eq!(stdout("where --preset blackboard --fail-node A").matches("lost, was on A").count(), 3);
}
