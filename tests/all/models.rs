//! The models against their papers, and the commands that set them side by side.

use crate::screens::{assert_shows, open};
use crate::support::{Folder, assert_refused, column, json, number, scenario, stdout};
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
    ring.now.slot_owners().iter().for_each(|&node| entries[node as usize] += 1);
    assert_eq!(
        (entries.iter().sum::<u32>(), entries.iter().min(), entries.iter().max()),
        (65_537, Some(&1_560), Some(&1_561))
    );
}

#[test]
fn rendezvous_and_maglev_follow_weights() {
    for model in ["rendezvous", "maglev"] {
        let report = json(&format!("run --model {model} --weights 1,2,5 {ONE_COPY}"));
        assert!(number(&report["node_balance"]["over_pct"]).max(number(&report["node_balance"]["under_pct"])) < 2.5);
    }
}

#[test]
fn rendezvous_nodes_whose_names_share_a_hash_both_get_keys() {
    assert_eq!(crate::reference::hash("25302"), crate::reference::hash("82945"));
    let folder = Folder::new();
    let report = json(&format!(
        "run --model rendezvous --replicas 1 --cluster {}",
        folder.write("two.csv", "name\n25302\n82945\n")
    ));
    assert!(number(&report["node_balance"]["over_pct"]) < 1.0);
}

#[test]
fn further_draws_keep_the_opening_scenario_even() {
    let rows = json("compare");
    for row in [2, 3, 5] {
        assert!(
            number(&rows[row]["node_balance"]["over_pct"]) < 3.0
                && number(&rows[row]["node_balance"]["under_pct"]) < 3.0
        );
    }
    assert_eq!(rows[3]["table_bytes"], 0);
    let loads =
        |event: &str| column(&json(&format!("run --model multi-probe --keys 99k --{event}-node 7"))["nodes"], "load");
    assert_eq!(loads("fail"), loads("remove"));
}

#[test]
fn a_change_never_alters_the_default_anchor_count() {
    assert_refused("run --model anchor --nodes 200000 --add-nodes 1", &["after the change", "99 or fewer"]);
}

#[test]
fn a_sweep_over_the_nodes_keeps_the_failures() {
    let rows = json("sweep nodes --values 8,16 --fail-node 7 --no-shuffle --no-zone-aware");
    assert_eq!(
        rows[1]["node_balance"]["max"],
        json("run --nodes 16 --fail-node 7 --no-shuffle --no-zone-aware")["node_balance"]["max"]
    );
    assert_refused("sweep nodes --values 4,16 --fail-node 7", &["--fail-node"]);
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
        times(2, "add") > 20.0 && times(2, "remove") > 20.0 && times(3, "remove") > 10.0 && times(5, "remove") > 1.02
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
    let rows = json("sweep vnodes --values 1000,1,100 --within 25");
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
    assert_shows(&mut open(""), "m Down Down Down Enter", &["[a] jump", "shuffle on"]);
    assert_shows(&mut open(""), "5 Up Enter", &["[a] multi-probe", "Load per node"]);
    assert_shows(&mut open("model = 'jump'\nweights = [1, 2]"), "", &["weights ignored"]);
    for model in ["jump", "rendezvous", "maglev", "multi-probe"] {
        assert_shows(&mut open(&format!("model = '{model}'\nkeys = '20k'")), "3 f 4 + 2", &["25 nodes", "✓ "]);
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

#[test]
fn compare_counts_the_moves_of_a_plain_run_with_that_change() {
    for options in [
        "--keys 20k",
        "--keys 20k --nodes 3 --zones 2",
        "--keys 9k --nodes 9 --weights 1,3 --replicas 2",
        "--keys 9k --fail-node 1",
    ] {
        for row in json(&format!("compare {options}")).as_array().unwrap() {
            let (model, middle) = (row["model"].as_str().unwrap(), row["settings"]["nodes"].as_u64().unwrap() / 2);
            for (column, change) in [("add", "--add-nodes 1".into()), ("remove", format!("--remove-node {middle}"))] {
                if row[column].is_null() {
                    continue;
                }
                let run = json(&format!("run {} --model {model} {change}", options.trim_end_matches("--fail-node 1")));
                for figure in ["copies_moved", "fewest_possible"] {
                    assert_eq!(row[column][figure], run["change"][figure], "{options} {model} {column} {figure}");
                }
            }
        }
    }
}

#[test]
fn every_model_and_system_says_how_large_it_is_and_what_its_weakness_is() {
    let models = ringlab::Model::ALL.iter().map(|model| format!("model = '{}'", model.name()));
    for settings in models.chain(ringlab::System::ALL.iter().map(|system| format!("system = '{}'", system.name()))) {
        let scenario = scenario(&settings);
        assert!(!scenario.describe_model().is_empty(), "{settings}");
        for row in ringlab::sim::compare::plan(&scenario).unwrap() {
            assert!(ringlab::report::compare::remark(&row).ends_with('.'), "{settings}: {}", row.name());
        }
    }
}
