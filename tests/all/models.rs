//! The models against their papers, and the commands that set them side by side.

use crate::screens::{assert_shows, open};
use crate::support::{assert_refused, column, json, number, scenario, stdout};
use crossterm::event::{Event, KeyCode};
use ringlab::Stop;
use ringlab::sim::Simulation;
use serde_json::{Value, json};

const ONE_COPY: &str = "--zones 1 --replicas 1";

#[test]
fn anchor_spread_agrees_with_lamping_and_veach() {
    let rows = json(&format!("sweep vnodes --values 1,10,100,1000 --nodes 1000 --keys 20M {ONE_COPY}"));
    for (row, published) in rows.as_array().unwrap().iter().zip([99.8, 31.5, 9.97, 3.16]) {
        assert!((number(&row["node_balance"]["cv_pct"]) / published - 1.0).abs() < 0.1, "{row}");
        assert!((number(&row["theory_cv_pct"]) / published - 1.0).abs() < 0.01, "{row}");
    }
}

#[test]
fn sampling_noise_falls_with_the_root_of_the_keys() {
    for model in ["partition", "jump", "rendezvous"] {
        let rows = json(&format!("sweep keys --values 10k,100k,1M --nodes 512 --model {model} {ONE_COPY}"));
        for (row, keys) in rows.as_array().unwrap().iter().zip([1e4f64, 1e5, 1e6]) {
            assert!(
                (number(&row["node_balance"]["cv_pct"]) / (100.0 / (keys / 512.0).sqrt()) - 1.0).abs() < 0.1,
                "{row}"
            );
        }
    }
}

#[test]
fn twenty_one_probes_bound_the_fullest_node_but_not_the_emptiest() {
    let balance = &json(&format!("run --model multi-probe --nodes 1000 --keys 1 {ONE_COPY}"))["exact"]["node_balance"];
    assert!((4.0..7.0).contains(&number(&balance["over_pct"])) && number(&balance["under_pct"]) > 80.0, "{balance}");
}

#[test]
fn maglev_shares_differ_by_at_most_one_entry() {
    let ring = Stop::never(|stop| scenario("model = 'maglev'\nnodes = 37\nchanges = ['add-nodes 5']").ring(stop));
    let mut entries = [0; 42];
    ring.now.table().unwrap().lap(0).for_each(|(_, node)| entries[node as usize] += 1);
    assert_eq!(
        (entries.iter().sum::<u32>(), entries.iter().min(), entries.iter().max()),
        (3_701, Some(&88), Some(&89))
    );
}

#[test]
fn rendezvous_follows_weights() {
    let report = json(&format!("run --model rendezvous --weights 1,2,5 {ONE_COPY}"));
    assert!(number(&report["node_balance"]["over_pct"]).max(number(&report["node_balance"]["under_pct"])) < 2.5);
}

#[test]
fn compare_shows_each_weakness() {
    let rows = json(&format!("compare {ONE_COPY}"));
    assert_eq!(
        column(&rows, "model"),
        json!(["partition", "anchor", "modulo", "jump", "rendezvous", "maglev", "multi-probe"])
    );
    let times = |row: usize, change: &str| number(&rows[row][change]["times_fewest"]);
    assert!([0, 3, 4].iter().all(|&row| (0.97..1.03).contains(&times(row, "add"))));
    assert!(
        times(2, "add") > 20.0 && times(2, "remove") > 20.0 && times(3, "remove") > 10.0 && times(5, "remove") > 1.1
    );
    for row in rows.as_array().unwrap() {
        let alone = json(&format!("run {ONE_COPY} --model {}", row["settings"]["model"].as_str().unwrap()));
        assert_eq!(row["node_balance"]["max"], alone["node_balance"]["max"]);
    }
    assert_eq!(stdout("compare --nodes 1 --keys 9 --format csv").lines().count(), 8);
    assert!(stdout("compare --keys 9 --vnodes 1M").contains("anchor: --vnodes 1,000,000 passes the limit"));
}

#[test]
fn a_sweep_names_the_smallest_value_that_is_enough() {
    insta::assert_snapshot!(stdout("sweep partition-power --values 8,12,16,18"));
    let rows = json("sweep vnodes --values 1000,1,100 --within 15");
    assert_eq!(
        (column(&rows, "value"), column(&rows, "smallest_within")),
        (json!([1, 100, 1000]), json!([false, true, false]))
    );
    assert!(column(&rows, "settings").as_array().unwrap().iter().all(|settings: &Value| settings["model"] == "anchor"));
    assert!(stdout("sweep replicas --format csv").starts_with("value,max,min,over_pct"));
    assert_refused("sweep replicas --values 1,33 --nodes 40", &["--replicas 33"]);
    assert_refused("sweep keys --within -1", &["--within"]);
}

#[test]
fn settings_that_leave_the_slots_alone_keep_the_counts() {
    let mut running = None;
    Stop::never(|stop| Simulation::switch(&mut running, &scenario("keys = 1000"), stop)?.finish(stop, |_| ()));
    for other in ["replicas = 5", "nodes = 64", "seed = 9", "shuffle = false", "zone-aware = false", "fail-node = 3"] {
        let counted = Stop::never(|stop| {
            Ok(Simulation::switch(&mut running, &scenario(&format!("keys = 2000\n{other}")), stop)?.counted())
        });
        assert_eq!(counted, 1000, "{other}");
    }
}

#[test]
fn models_are_picked_from_a_list_or_from_compare() {
    assert_shows(&mut open(""), "m Down Down Down Enter", &["a jump", "shuffle n/a"]);
    assert_shows(&mut open(""), "5 Up Enter", &["a multi-probe", "Load per node"]);
    assert_shows(&mut open("model = 'jump'\nweights = [1, 2]"), "", &["weights ignored"]);
    for model in ["jump", "rendezvous", "maglev", "multi-probe"] {
        assert_shows(
            &mut open(&format!("model = '{model}'\nkeys = '20k'")),
            "3 f 4 + 2",
            &["25 nodes", "take: copy 3"],
        );
    }
}

#[test]
fn a_huge_comparison_is_cancelled_by_a_change_of_scenario() {
    let mut app = open("keys = '1e12'");
    // Open Compare, then step the preset back to Holt's anchors.
    [KeyCode::Char('5'), KeyCode::Char('c'), KeyCode::Up, KeyCode::Left]
        .into_iter()
        .for_each(|key| app.send(Event::Key(key.into())));
    assert_shows(&mut app, "Esc", &["+200%"]);
}
