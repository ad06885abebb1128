//! The program as a shell sees it.

use crate::support::{assert_refused, column, command, json, stdout};
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

#[test]
fn the_text_report_reads_well() {
    insta::assert_snapshot!(stdout("run --nodes 6 --zones 3 --keys 10k --fail-node 1 --add-nodes 1"));
}

#[test]
fn without_a_terminal_the_dashboard_prints_the_report() {
    assert_eq!(stdout("--nodes 5"), stdout("run --nodes 5"));
}

#[test]
fn csv_has_a_row_a_node_with_the_loads_of_the_json() {
    let text = stdout("run --nodes 5 --format csv");
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    assert_eq!(&reader.headers().unwrap()[3], "load");
    let loads: Vec<u64> = reader.records().map(|row| row.unwrap()[3].parse().unwrap()).collect();
    assert_eq!(json!(loads), column(&json("run --nodes 5")["nodes"], "load"));
}

#[test]
fn defaults_and_presets_shrink_to_fit() {
    for options in ["--nodes 2", "--nodes 2 --preset holt-zones --keys 9"] {
        let settings = &json(&format!("run {options}"))["settings"];
        assert_eq!([&settings["zones"], &settings["replicas"]], [2, 2]);
    }
}

#[test]
fn the_last_of_two_options_wins() {
    let settings = &json("run --keys 5 --keys 1e3 --no-shuffle --shuffle --zone-aware --no-zone-aware")["settings"];
    assert_eq!(json!([settings["keys"], settings["shuffle"], settings["zone_aware"]]), json!([1000, true, false]));
}

#[test]
fn changes_apply_in_the_order_given() {
    assert_eq!(json("run --remove-node 13 --add-nodes 1")["nodes"][24]["zone"], "2");
    assert_eq!(json("run --add-nodes 1 --remove-node 13")["nodes"][24]["zone"], "0");
}

#[test]
fn bad_settings_get_one_line_with_the_option_and_a_way_out() {
    assert_refused("run --nodes 2 --replicas 3", &["--replicas 3", "--replicas 2"]);
    assert_refused("run --nodes 2 --zones 3", &["--zones 3", "--zones 2"]);
    assert_refused("run --nodes 0", &["--nodes", "1 to"]);
    assert_refused("run --nodes -3", &["--nodes", "whole number"]);
    assert_refused("run --keys 1.5", &["--keys", "10M"]);
    assert_refused("run --model ring", &["--model", "anchor"]);
    assert_refused("run --weights 1,-2", &["--weights", "negative"]);
    assert_refused("run --weights 1,000,2,000", &["--weights", "write 1000"]);
    assert_refused("run --anchor-label {node}", &["--anchor-label", "{name}"]);
    assert_refused("run --weights nan", &["--weights", "out of range"]);
    assert_refused("run --weights 0", &["--weights", "above 0"]);
    assert_refused("run --zipf -1", &["--zipf", "0 to 5"]);
    assert_refused("run --fail-node 24", &["--fail-node", "\"24\"", "\"23\""]);
    assert_refused("run --fail-zone east", &["--fail-zone", "east"]);
    assert_refused("run --nodes 1 --remove-node 0", &["--remove-node 0", "no node"]);
    assert_refused("run --remove-node 3 --fail-node 3", &["--fail-node", "removed"]);
}

#[test]
fn just_past_each_limit_is_refused() {
    assert_refused("run --nodes 1000001", &["--nodes", "1,000,000"]);
    assert_refused("run --nodes 999999 --add-nodes 2", &["--add-nodes", "1 more"]);
    assert_refused("run --partition-power 25", &["--partition-power", "0 to 24"]);
    assert_refused("run --model anchor --nodes 1000 --vnodes 20001", &["--vnodes", "20,000 or fewer"]);
    assert_refused("run --nodes 40 --replicas 33", &["--replicas", "1 to 32"]);
    assert_refused("run --keys 1000000000001", &["--keys", "1,000,000,000,000"]);
}

#[test]
fn failing_everything_loses_every_key() {
    let report = json("run --nodes 2 --zones 1 --keys 100 --fail-zone 0");
    assert_eq!(
        json!([report["failure"]["keys_lost"], report["copies_per_key"], report["node_balance"]["over_pct"]]),
        json!([100, 0, 0.0])
    );
}

#[test]
fn too_few_holders_leave_keys_short_and_the_report_says_so() {
    assert!(stdout("run --partition-power 1").contains("each has 2 of 3 copies"));
    assert_eq!(column(&json("run --nodes 3 --weights 1,0,1 --keys 7")["nodes"], "load"), json!([7, 0, 7]));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    for format in ["json", "csv"] {
        let mut child = command(&format!("run --nodes 20000 --partition-power 15 --format {format}"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
    }
}
