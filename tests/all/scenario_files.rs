//! Saved scenarios, and the command line of a screen.

use crate::screens::{after, open};
use crate::support::*;
use proptest::prelude::*;
use ringlab::{Scenario, Settings};
use serde_json::json;

/// As the first release saves it. Every later release must read it the same.
const VERSION_1: &str = r#"version = 1
nodes = 12
zones = 3
layout = "striped"
weights = [1.0, 2.5]
model = "partition"
replicas = 2
partition-power = 9
vnodes = 100
probes = 21
shuffle = true
zone-aware = false
seed = "18446744073709551615"
keys = 5000
zipf = 0.5
fail-node = ["3"]
fail-zone = ["1"]
changes = ["add-nodes 2", "remove-node 5", "reweight 0=4"]
"#;

#[test]
fn a_saved_scenario_equals_its_options_and_saves_as_it_was() {
    let folder = Folder::new();
    let path = folder.write("saved.toml", VERSION_1);
    let options = "--nodes 12 --zones 3 --layout striped --weights 1,2.5 --replicas 2 --partition-power 9 --no-zone-aware \
        --seed 18446744073709551615 --keys 5k --zipf 0.5 --fail-node 3 --fail-zone 1 --add-nodes 2 --remove-node 5 --reweight 0=4";
    let report = json(&format!("run --scenario {path}"));
    assert_eq!(report, json(&format!("run {options} --anchor-label {{name}}{{-i}}")));
    let saved = Scenario::open(path, Settings::default()).unwrap().to_toml();
    assert!(saved.starts_with("version = 2\n") && VERSION_1.lines().skip(1).all(|line| saved.contains(line)));
    assert_eq!(report, json(&format!("run --scenario {}", folder.write("again.toml", saved))));
}

/// The loads are those that the first release gave.
#[test]
fn version_1_files_keep_their_anchors() {
    let folder = Folder::new();
    for (settings, loads) in [
        ("model = 'anchor'\nseed = 5\nvnodes = 7\nreplicas = 1\nnodes = 4\nkeys = 1000", json!([133, 308, 249, 310])),
        ("model = 'multi-probe'\nseed = 5\nreplicas = 1\nnodes = 4\nkeys = 1000", json!([226, 304, 170, 300])),
        (
            "version = 1\nmodel = 'rendezvous'\nweights = [1, 2, 5]\nnodes = 6",
            json!([220284, 440977, 838738, 220660, 440980, 838361]),
        ),
    ] {
        assert_eq!(
            column(&json(&format!("run --scenario {}", folder.write("old.toml", settings)))["nodes"], "load"),
            loads
        );
    }
    for (lesson, figure) in [("ring", "+340%"), ("bugs", "96,096 to 134,148"), ("zones", "16.7% of all keys")] {
        assert!(stdout(&format!("lesson tests/data/version-1/{lesson}.toml")).contains(figure), "{lesson}");
    }
}

#[test]
fn its_paths_are_relative_to_it_and_options_override_it() {
    let in_place = json("run --scenario assets/samples/scenario.toml --replicas 2 --keys 1k");
    let by_options = "run --cluster assets/samples/cluster.csv --model anchor --vnodes 200 --replicas 2 --no-zone-aware --keys 1k --fail-zone north";
    assert_eq!(in_place.to_string().replace("\\\\", "/"), json(by_options).to_string());
    assert_eq!(in_place["nodes"], json("run --scenario sample:scenario.toml --replicas 2 --keys 1k")["nodes"]);
}

#[test]
fn a_hand_written_scenario_may_spell_things_its_own_way() {
    let folder = Folder::new();
    let path = folder.write(
        "typed.toml",
        "\u{feff}Version = 2\r\nModel = 'Multi_Probe'\r\n\r\nPARTITION_POWER = '8'\r\nkeys = '1,000'\r\nfail_node = 7\r\n",
    );
    assert_eq!(
        json(&format!("run --scenario {path}")),
        json("run --model multi-probe --partition-power 8 --keys 1k --fail-node 7")
    );
}

#[test]
fn a_mistake_is_refused_with_its_line() {
    let folder = Folder::new();
    for (text, cause) in [
        ("replcas = 2", "unknown field `replcas`"),
        ("replicas = 99", "replicas 99 is more than"),
        ("model = 'ring'", "`ring`"),
        ("nodes = ", "line 3"),
        ("version = 3", "version 3 is unknown"),
        ("fail-node = ['x']", "no node is named"),
    ] {
        assert_refused(
            &format!("run --scenario {}", folder.write("bad.toml", format!("# A note\n\n{text}\n"))),
            &["bad.toml: line 3", cause],
        );
    }
}

#[test]
fn the_command_line_on_screen_opens_that_screen() {
    let mut app = open("cluster = 'sample:cluster.csv'\nkeys = 5000");
    let screen = after(&mut app, "a z h 4 + 3 F 1 d o C");
    let lines = screen
        .lines()
        .map(str::trim)
        .skip_while(|line| !line.starts_with("ringlab --"))
        .take_while(|line| !line.is_empty());
    let options = lines.map(|line| line.trim_end_matches('\\')).collect::<String>().replace("ringlab ", "");
    assert!(options.ends_with("--deviation --order load"), "{options}");
    let report = json(&format!("run {}", options.replace("--deviation --order load", "")));
    assert_eq!(report["settings"], ringlab::report::json::settings(app.scenario()));
    assert!(stdout(&format!("svg {options}")).contains("Requests"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_damaged_scenario_runs_or_is_refused(bytes in prop_oneof![damaged(sample("scenario.toml")), damaged(VERSION_1.into())]) {
        let folder = Folder::new();
        folder.write("cluster.csv", sample("cluster.csv"));
        assert_runs_or_is_refused(Scenario::open(folder.write("scenario.toml", bytes), Settings::default()));
    }
}
