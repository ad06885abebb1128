//! Real systems, against the answers of the programs themselves.

use crate::screens::{after, assert_shows, open};
use crate::support::{
    Folder, assert_refused, assert_runs_or_is_refused, column, command, damaged, json, number, sample, seeded, stdout,
    succeeded,
};
use proptest::prelude::*;
use ringlab::{Scenario, Settings};
use serde_json::{Value, json};

const DATA: &str = "tests/data/systems";

fn data(name: &str) -> String {
    std::fs::read_to_string(format!("{DATA}/{name}")).unwrap()
}

fn by_name(report: &Value, field: &str) -> Value {
    report["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|node| (node["name"].as_str().unwrap(), node[field].clone()))
        .collect()
}

fn arguments(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    texts.into_iter().map(|text| shlex::try_quote(text.as_ref()).unwrap().into_owned()).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_case_matches_the_real_program() {
    for case in serde_json::from_str::<Vec<Value>>(&data("cases.json")).unwrap() {
        let options = arguments(case["options"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()));
        let options = options.replace("--cluster ", &format!("--cluster {DATA}/"));
        let report = json(&format!("run {options} --keys-file {DATA}/keys.txt"));
        assert_eq!(by_name(&report, "load"), case["loads"], "{options}");
        for (name, percent) in case["ownership_pct"].as_object().into_iter().flatten() {
            assert!((number(&by_name(&report, "ownership_pct")[name]) - number(percent)).abs() < 1e-5, "{options}");
        }
        let owners = case["owners"].as_object().unwrap();
        let rows: Value =
            serde_json::from_str(&stdout(&format!("where {options} --format json -- {}", arguments(owners.keys()))))
                .unwrap();
        assert_eq!(column(&rows, "replicas"), owners.values().cloned().collect::<Value>(), "{options}");
    }
}

#[test]
fn every_hash_has_its_known_values() {
    for row in serde_json::from_str::<Vec<Value>>(&data("hashes.json")).unwrap() {
        for (name, value) in row.as_object().unwrap().iter().filter(|(name, _)| *name != "text") {
            let option = if name == "crc16" { "--system redis".into() } else { format!("--hash {name}") };
            let text = row["text"].as_str().unwrap();
            if name != "crc16" || !text.contains('{') {
                assert_eq!(&json(&format!("trace {option} {}", arguments([text])))["hash"], value, "{name} of {text}");
            }
        }
    }
}

/// Numbered keys take a faster way through each hash than a file's keys do.
#[test]
fn numbered_keys_land_where_their_text_does() {
    let folder = Folder::new();
    let keys = folder.write("keys.txt", (0..123_456).map(|key| format!("{key}\n")).collect::<String>());
    let hashes = ringlab::keys::Hash::ALL.iter().zip(ringlab::Model::ALL.iter().cycle());
    let of_models = hashes.map(|(hash, model)| format!("--hash {} --model {}", hash.name(), model.name()));
    let of_twemproxy = ["md5", "crc32", "fnv1a_32", "murmur"].map(|hash| format!("--system twemproxy --hash {hash}"));
    for options in of_models
        .chain(ringlab::System::ALL.iter().map(|system| format!("--system {}", system.name())))
        .chain(of_twemproxy)
    {
        let [numbered, listed] = ["--keys 123456".into(), format!("--keys-file {keys}")]
            .map(|keys| stdout(&format!("run {options} {keys} --format csv")));
        assert_eq!(numbered, listed, "{options}");
    }
}

#[test]
fn swift_hands_off_in_its_own_order() {
    let expected: Value =
        serde_json::from_str(&std::fs::read_to_string("tests/data/swift/handoffs.json").unwrap()).unwrap();
    for (ring, partitions) in expected.as_object().unwrap() {
        let options = format!("swift-ring = 'tests/data/swift/{ring}'\nswift-conf = 'sample:swift.conf'");
        let scenario = crate::support::scenario(&options);
        let (ring, mut left) =
            (ringlab::Stop::never(|stop| scenario.ring(stop)), partitions.as_object().unwrap().clone());
        for path in (0..).map(|number| format!("/a/c/{number}")) {
            let trace = ringlab::sim::trace::Trace::new(&scenario, &ring, &path).unwrap();
            let Some(handoffs) = left.remove(&trace.slot.unwrap().to_string()) else { continue };
            let (report, handoffs) = (
                serde_json::to_value(ringlab::report::trace::to_json(&scenario, &trace)).unwrap(),
                handoffs.as_array().unwrap(),
            );
            assert!(report["handoff_ids"].as_array().unwrap().starts_with(handoffs), "{options}: {report}");
            let failed =
                scenario.with(|settings| settings.fail_node = Some(vec![report["device_ids"][0].to_string()])).unwrap();
            let after = ringlab::sim::trace::Trace::new(&failed, &ring, &path).unwrap();
            let stand_ins =
                &serde_json::to_value(ringlab::report::trace::to_json(&failed, &after)).unwrap()["stand_ins"];
            assert_eq!(stand_ins, &json!(Vec::from_iter(handoffs.first().map(Value::to_string))));
            if left.is_empty() {
                break;
            }
        }
    }
}

#[test]
fn failure_and_growth_are_each_systems_own() {
    let run = |options: &str| json(&format!("run --keys 50k {options}"));
    for options in
        ["--system ketama", "--system twemproxy", "--system redis --replicas 2", "--system cassandra", "--system kafka"]
    {
        let (whole, failed) = (run(options), run(&format!("{options} --fail-node 3")));
        assert_eq!(
            column(&whole["nodes"], "load").as_array().unwrap()[4..],
            column(&failed["nodes"], "load").as_array().unwrap()[4..]
        );
        assert_eq!(
            (&failed["failure"]["nodes_taking_over"], &failed["failure"]["keys_hit"]),
            (&json!(0), &whole["nodes"][3]["load"])
        );
        assert!(
            ["nothing takes over", "no new copy"]
                .iter()
                .any(|words| failed["failure"]["text"].as_str().unwrap().contains(words))
        );
    }
    // An ejection counts every server's points anew, just as a removal does.
    let pool = format!("--cluster {DATA}/nutcracker.yml --pool sessions");
    let (whole, ejected) = (run(&pool), run(&format!("{pool} --fail-node delta")));
    assert_eq!(by_name(&ejected, "load"), by_name(&run(&format!("{pool} --remove-node delta")), "load"));
    assert_eq!(whole["if_a_node_dies"]["node"], "delta");
    for figure in ["keys_hit", "keys_lost", "nodes_taking_over", "worst_extra_pct"] {
        assert_eq!(whole["if_a_node_dies"][figure], ejected["failure"][figure], "{figure}");
    }
    assert_eq!(ejected["failure"]["keys_hit"], by_name(&whole, "load")["delta"]);

    let grown = run("--system cassandra --nodes 6 --add-nodes 1");
    assert_eq!(grown["change"]["copies_moved"], grown["nodes"][6]["load"]);
    assert!(number(&run("--system kafka --nodes 12 --add-nodes 1")["change"]["copies_moved_pct"]) > 90.0);
    assert!(stdout("run --cluster sample:cluster-nodes.txt --add-nodes 1").contains("holds nothing until"));
    assert!(
        stdout("run --system nginx --nodes 12 --zones 2 --weights 1,1,1,1,1,1,30,30,30,30,30,30 --fail-zone 1")
            .contains("in turn")
    );
    assert_refused("run --cluster sample:cluster-nodes.txt --remove-node 10.2.0.1:6379", &["slots", "moved first"]);
    assert_refused("run --system kafka --remove-node 1", &["Kafka cannot"]);
}

#[test]
fn generated_nodes_are_placed_the_systems_way() {
    let fullest: Vec<f64> = json("sweep vnodes --system cassandra --values 4,16,256 --replicas 1 --keys 200k")
        .as_array()
        .unwrap()
        .iter()
        .map(|row| number(&row["node_balance"]["cv_pct"]))
        .collect();
    assert!(fullest[0] > fullest[1] && fullest[1] > 2.0 * fullest[2], "{fullest:?}");
    assert_eq!(
        column(&json("sweep nodes --system ketama --values 7,25 --keys 10k"), "settings")[1]["system"],
        "ketama"
    );
    assert!(
        stdout("run --system ketama --nodes 61").contains("9,516 points")
            && stdout("run --system twemproxy --nodes 25").contains("3,900 points")
    );
    // As redis-cli --cluster create deals them.
    let loads = |options: &str| column(&json(&format!("run {options} --keys-file {DATA}/keys.txt"))["nodes"], "load");
    assert_eq!(loads("--system redis --nodes 3"), json!([667, 650, 683]));
    let rows = json("compare --cluster sample:nginx.conf --keys 10k");
    assert_eq!((rows[7]["model"].as_str(), rows[1]["settings"]["replicas"].as_u64()), (Some("nginx"), Some(1)));
}

#[test]
fn a_table_can_list_slots_or_count_anchors() {
    let (folder, table) = (Folder::new(), "--cluster sample:slots.csv --hash none");
    assert_eq!(column(&json(&format!("run {table} --keys 320"))["nodes"], "load"), json!([120, 100, 100, 160, 160]));
    assert_eq!(
        column(&json(&format!("where 99 630 {table}")), "replicas"),
        json!([["shard-a", "copy-a"], ["shard-a", "copy-b"]])
    );
    assert_refused(
        &format!("run --cluster {}", folder.write("gap.csv", "name,slots\na,0-9\nb,12-19\n")),
        &["line 2", "slots 10 to 11"],
    );
    for heading in ["tokens", "num_tokens", "vnodes"] {
        let counted = json(&format!(
            "run --replicas 1 --cluster {}",
            folder.write("counts.csv", format!("name,{heading}\n0,8\n1,24\n"))
        ));
        assert_eq!(
            counted["nodes"][1]["load"],
            json("run --replicas 1 --nodes 2 --weights 1,3 --model anchor --vnodes 16")["nodes"][1]["load"]
        );
    }
}

#[test]
fn the_cause_is_named_and_its_cure_shown() {
    let cause = |options: &str| json(&format!("run {options}"))["cause"].clone();
    let weak = cause("--cluster sample:nutcracker.yml");
    assert_eq!(weak["name"], "weak-hash");
    assert!(weak["text"].as_str().unwrap().contains("crc32"));
    assert_eq!(
        weak["fullest_without_pct"],
        json("run --cluster sample:nutcracker.yml --hash md5")["node_balance"]["over_pct"]
    );
    assert_eq!(cause("--hash fnv1a-64 --keys 10k")["name"], "weak-hash");
    assert_eq!(cause("--cluster sample:nginx.conf")["name"], "few-anchors");
    let ring = cause(&format!("--cluster {DATA}/nodetool-ring-single.txt --replicas 1"));
    assert_eq!(ring["name"], "given-placement");
    assert!(ring["text"].as_str().unwrap().contains(
        "10.0.0.5 has the widest range, 44.6% of the ring, from -4896676631083118858 to 3323634114968830965"
    ));
    let tag = cause("--cluster sample:cluster-nodes.txt --keys-file sample:tagged-keys.txt");
    assert!(tag["name"] == "hot-key" && tag["text"].as_str().unwrap().contains("\"{cart}\" draws 30.0%"), "{tag}");
    let repeated = cause("--system kafka --nodes 6 --keys-file tests/data/tables/repeated-keys.txt");
    assert_eq!(repeated["name"], "hot-key");

    assert_shows(&mut open("cluster = 'sample:nutcracker.yml'"), "", &["[H] crc32", "Press p for a cure"]);
    assert_shows(&mut open("cluster = 'sample:nutcracker.yml'"), "p", &["Pinned hash crc32", "Live hash md5"]);
    assert_shows(
        &mut open("cluster = 'sample:nodetool-ring.txt'\nreplicas = 1"),
        "p",
        &["Pinned 6 tokens", "Live 256 tokens a node"],
    );
    let mut app = open("keys-file = 'sample:keys.txt'");
    assert_shows(&mut app, "H H", &["[H] fnv1a-32"]);
    assert_eq!(
        json!(app.outcome().unwrap().counted.nodes.load[0] as u64),
        json("run --keys-file sample:keys.txt --hash fnv1a-32")["nodes"][0]["load"]
    );
    assert_shows(&mut open("system = 'kafka'"), "H", &["kafka leaves no choice about hash"]);
    assert_shows(&mut open("system = 'ketama'"), "a a", &["[a] ketama: 3,840 points"]);
}

#[test]
fn a_file_that_does_not_decide_the_placement_says_what_is_missing() {
    let folder = Folder::new();
    let refused =
        |text: &str, words: &[&str]| assert_refused(&format!("run --cluster {}", folder.write("paste", text)), words);
    let status = "Datacenter: dc1\n=======\nStatus=Up/Down\n|/ State=Normal/Leaving/Joining/Moving\n--  Address Load Tokens\nUN  10.0.0.1 1 GiB 16\n";
    refused(status, &["nodetool status", "tokens", "nodetool ring"]);
    refused("upstream a {\n  hash $uri;\n  server b;\n}\n", &["line 1", "consistent"]);
    refused(&data("nginx.conf"), &["--pool", "images, sessions"]);
    refused(&data("nutcracker.yml"), &["--pool", "legacy", "tagged"]);
    refused(&data("nginx-upstream.conf")[..200], &["line 2", "cut off"]);
    refused(&data("nodetool-ring.txt").lines().take(20).collect::<Vec<_>>().join("\n"), &["line 20", "cut off"]);
    refused(&data("nodetool-ring.txt")[..2000], &["line 20", "cut off"]);
    refused(&data("cluster-nodes-new.txt").replace("5461-10922", "5461-10900"), &["line 2", "10901 to 10922"]);
    refused(&data("cluster-nodes.txt")[..1000], &["line 7", "cut off"]);
    refused(&data("nutcracker-default.yml").replace("redis: true", "distribution: modula"), &["line 4", "ketama"]);
    assert_refused(
        &format!("run --system ketama --cluster {}", folder.write("cut", data("ketama.servers").trim_end())),
        &["line 10", "newline"],
    );
    assert_refused("run --system redis --cluster sample:nginx.conf", &["--system redis", "nginx"]);
    assert_refused("run --cluster sample:nginx.conf --replicas 2", &["--replicas 2", "nginx"]);
    assert_refused("run --system kafka --model jump", &["--model", "--system"]);
    assert_refused("run --cluster sample:cluster.csv --pool a", &["--pool"]);
}

#[test]
fn a_paste_is_read_from_a_pipe_with_the_shells_lines_around_it() {
    use std::{io::Write, process::Stdio};
    for (name, prompt) in [
        ("cluster-nodes.txt", "redis-cli -a x cluster nodes"),
        ("nodetool-ring.txt", "nodetool ring"),
        ("nginx.conf", "cat site.conf"),
    ] {
        let mut child =
            command("run --cluster - --format csv").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let paste = format!("me@host:~$ {prompt}\n{}me@host:~$ ", String::from_utf8(sample(name)).unwrap())
            .replace('\n', "\r\n");
        child.stdin.take().unwrap().write_all(paste.as_bytes()).unwrap();
        assert_eq!(
            succeeded(child.wait_with_output().unwrap()),
            stdout(&format!("run --cluster sample:{name} --format csv"))
        );
    }
}

#[test]
fn no_secret_is_shown_saved_or_exported() {
    let (folder, pool) =
        (Folder::new(), data("nutcracker-default.yml").replace("  redis: true", "  redis_auth: hunter2"));
    let damaged = [
        pool.replace("auth: ", "auth: \""),
        pool.replace("  redis_auth", "redis_auth"),
        pool.replace("servers", "serverz"),
        pool.replace("auth: ", "auth: *"),
    ];
    for text in [pool.clone(), "requirepass hunter2\nport 6379\n".into()].into_iter().chain(damaged) {
        let options = format!("--keys 1k --cluster {}", folder.write("pool.yml", &text));
        for line in ["run --format json", "run", "trace a", "svg --press C"] {
            let output = command(&format!("{line} {options}")).output().unwrap();
            assert_eq!(output.status.success(), text == pool, "{text}");
            assert!(!String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).contains("hunter2"), "{text}");
        }
    }
    let mut app = open(&format!("cluster = '{}'", folder.write("pool.yml", pool)));
    assert!(!(after(&mut app, "c") + &app.scenario().to_toml()).contains("hunter2"));
}

fn damaged_sample() -> impl Strategy<Value = (&'static str, Vec<u8>)> {
    let names =
        ["nodetool-ring.txt", "cluster-nodes.txt", "nginx.conf", "nutcracker.yml", "ketama.servers", "slots.csv"];
    proptest::sample::select(names.to_vec()).prop_flat_map(|name| (Just(name), damaged(sample(name))))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_cut_or_garbled_file_runs_or_is_refused((name, bytes) in damaged_sample()) {
        let folder = Folder::new();
        let system = (name == "ketama.servers").then_some(ringlab::System::Ketama);
        assert_runs_or_is_refused(Scenario::new(Settings { cluster: Some(folder.write(name, bytes).into()), system, ..Settings::default() }));
    }
}
