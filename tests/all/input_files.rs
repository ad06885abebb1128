//! Cluster tables and key files, as people save them and as they get damaged.

use crate::screens::{after, assert_shows, open};
use crate::support::*;
use proptest::prelude::*;
use ringlab::{Scenario, Settings};
use serde_json::{Value, json};
use std::process::Stdio;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

fn nodes_of(table: impl AsRef<[u8]>) -> Value {
    let folder = Folder::new();
    let nodes = &json(&format!("run --keys 99 --cluster {}", folder.write("nodes.csv", table)))["nodes"];
    json!(["name", "zone", "weight"].map(|field| column(nodes, field)))
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = "name,zone,weight\n東京,east,1.5\nb c,east,1200\nÅs,west,0\n";
    let expected = json!([["東京", "b c", "Ås"], ["east", "east", "west"], [1.5, 1200.0, 0.0]]);
    for table in [
        clean,
        "\u{feff}Name;Zone;Weight\r\n東京;east;1,5\r\nb c;east;1.200\r\nÅs;west;0",
        "WEIGHT\tnotes\tNAME\tZone\n1,5\tnew, fast\t東京\teast\n\n1 200\t\tb c\teast\n\t\t\t\n0\t\tÅs\twest\n",
        "Name,Our cluster\nexported; today\n\nname, zone, Weight (TB),\n東京, east ,\"1,5\",\n\"b c\", \"east\", 1200,\nÅs,west,0\n# to do\nTotal,,1202\n",
        "sep=;\rname;zones;weights\r東京;east;1.5\rname;zones;weights\rb c;east;1,200.00\rÅs;west;0.0\r",
    ] {
        assert_eq!(nodes_of(table), expected, "{table}");
    }
    assert_eq!(nodes_of(utf16(clean, u16::to_le_bytes)), expected);
    assert_eq!(nodes_of("name,zone\na,é\nb,e\u{301}")[1], json!(["é", "é"]));
    assert_eq!(nodes_of("name\na\nb\n"), json!([["a", "b"], ["0", "0"], [1.0, 1.0]]));
}

#[test]
fn tables_as_people_have_them_are_read_rightly_or_refused_with_a_line() {
    let expected: serde_json::Map<String, Value> =
        serde_json::from_str(include_str!("../data/tables/expected.json")).unwrap();
    for (file, expected) in &expected {
        let line = format!("run --keys 9 --cluster tests/data/tables/{file}");
        if expected.get("or_refused_naming_the_line").is_some() && !command(&line).output().unwrap().status.success() {
            assert_refused(&line, &[": line "]);
            continue;
        }
        let report = json(&line);
        let weight = |node: &Value| (node["name"].as_str().unwrap().to_owned(), json!(number(&node["weight"]) as u64));
        assert_eq!(
            report["nodes"].as_array().unwrap().iter().map(weight).collect::<Value>(),
            expected["weights"],
            "{file}"
        );
        assert_eq!(report["zones"].as_array().unwrap().len(), expected["zones"], "{file}");
    }
}

#[test]
fn their_like_are_read_by_the_same_rules() {
    let expected = json!([["node-a", "node-b", "node-c"], ["zone-x", "zone-x", "zone-y"], [4.0, 4.0, 8.0]]);
    let rows = "node-a,zone-x,4\nnode-b,zone-x,4\nnode-c,zone-y,8\n";
    for table in [
        rows.to_owned(),
        format!("Our nodes\n\nServer Name,Rack,Capacity (TB)\n{rows}Sum,,16\n"),
        format!("# hostname,az,ram_gb\n#node-d,zone-y,2\n{}", rows.replace(",8", ",8 #new, fast")),
        format!(
            "id,hostName,failure domain zone,weight,used size\n{}",
            rows.replace("node", "7,node").replace('\n', ",3\n").replacen('7', "5", 1)
        ),
        format!(
            "+--+\n| Host | Data Center | Size |\n+==+\n{}+--+\n",
            rows.replace("node", "|node").replace(',', " | ").replace('\n', "TB |\n")
        ),
        format!("Node name   Zone name   Weight\n---------   ---   ---\n{}", rows.replace(',', "    ")),
        rows.replace(',', " "),
    ] {
        assert_eq!(nodes_of(&table), expected, "{table}");
    }
    assert_eq!(nodes_of("name,zone\nnode 1,rack #1\nnode 2,rack #2\n")[1], json!(["rack #1", "rack #2"]));
    let report = stdout("run --cluster tests/data/tables/region-and-size.csv");
    assert!(report.contains("name from \"name\", zone from \"region\", weight from \"size_tb\""), "{report}");
    let folder = Folder::new();
    assert_eq!(
        json(&format!("run --cluster {}", folder.write("n.csv", "name,notes\na,x\n")))["columns"]["unused"],
        json!(["notes"])
    );
}

#[test]
fn counted_keys_read_the_same_however_they_were_saved() {
    let folder = Folder::new();
    let loads =
        |text: &str| column(&json(&format!("run --keys-file {}", folder.write("keys.csv", text)))["nodes"], "load");
    let expected = loads(&format!("{}b c\n", "a,1\n".repeat(1_200)));
    for text in
        ["key,count\n\"a,1\",1200\nb c,1\n", "Top keys\r\n\r\nCount;Key\r\n1,200;a,1\r\n;\r\n1;b c\r\n1201;Total\r\n"]
    {
        assert_eq!(loads(text), expected, "{text}");
    }
    assert_refused(
        &format!("run --keys-file {}", folder.write("keys.csv", "key,count\na,1\n\nb,many\n")),
        &["line 4", "many"],
    );
}

#[test]
fn a_bad_table_is_refused_with_its_file_line_and_cause() {
    let folder = Folder::new();
    for (table, line, cause) in [
        (&b"name\r\na\r\n\r\n\r\na\r\n"[..], 5, "duplicate name \"a\""),
        (b"name,weight\na,1\nb,heavy\n", 3, "\"heavy\" is not a number"),
        (b"name,weight\na,-1\n", 2, "negative"),
        (b"name,weight\na,inf\n", 2, "out of range"),
        (b"name,weight\na,\n", 2, "weight is empty"),
        (b"name;weight\na;1,500\n", 2, "could be 1.5 or 1500"),
        (b"name,weight\na,1,5\n", 2, "more cells than the header"),
        (b"\nbox,zone\na,1\n", 2, "no column is headed \"name\""),
        (b"box,room\na,x\nb,x\n", 1, "no column is headed \"name\""),
        (b"name,disk_tb,ram_gb\na,1,2\n", 1, "two columns may be the weight"),
        (b"name,size\na,1 TB\nb,500 GB\n", 3, "one unit"),
        (b"alpha\nhost\ngamma\n", 1, "above the header"),
        (b"name,zone,wieght\na,1,2\n", 1, "may be the weight"),
        (b"name,weight\na,1\nb,1\nTotal:,5\n", 4, "does not add up"),
        (b"name,zone\n\"a,1\nb,1\n\"c,1\nd,1\n", 2, "never closed"),
        (b"name,zone,Zone\na,1,2\n", 1, "two columns"),
        (b"name,zone\na,East\nb,east\n", 3, "letter case"),
        (b"name,zone\na,\n", 2, "no zone"),
        (b"name,notes\na,\"open\nb,x\n", 2, "never closed"),
        (b"name\n", 1, "no node"),
        (b"name\ncaf\xe9\n", 2, "UTF-8"),
    ] {
        assert_refused(
            &format!("run --cluster {}", folder.write("bad.csv", table)),
            &[&format!("bad.csv: line {line}: "), cause],
        );
    }
    assert_refused("run --cluster nowhere.csv", &["nowhere.csv", "os error 2"]);
    assert_refused("run --cluster sample:cluster.csv --zones 2", &["--zones 2", "--cluster"]);
}

#[test]
fn a_table_of_numbered_nodes_equals_the_generated_cluster() {
    let rows: String = (0..12).map(|node| format!("{node},{},{}\n", node % 3, 1 + node % 2)).collect();
    let folder = Folder::new();
    let path = folder.write("nodes.csv", format!("name,zone,weight\n{rows}"));
    for options in ["--model anchor --fail-zone 1", "--preset holt-zones --keys 9k --remove-node 5"] {
        let generated = json(&format!("run {options} --nodes 12 --zones 3 --layout striped --weights 1,2"));
        assert_eq!(json(&format!("run {options} --cluster {path}"))["nodes"], generated["nodes"]);
    }
}

#[test]
fn decimal_weights_stay_equal_and_their_sums_tie() {
    let folder = Folder::new();
    let rows: String = (0..12).map(|node| format!("n{node},10.91\n")).collect();
    let equal = folder.write("equal.csv", format!("name,weight\n{rows}"));
    assert_eq!(json(&format!("run --cluster {equal} --model jump --add-nodes 4"))["settings"]["ignored"], json!([]));
    let tied = folder.write("tied.csv", "name,zone,weight\na,x,0.1\nb,x,0.2\nc,y,0.3\n");
    assert_eq!(json(&format!("run --cluster {tied} --add-nodes 1"))["nodes"][3]["zone"], "x");
}

#[test]
fn names_and_keys_stay_text() {
    let folder = Folder::new();
    let cluster = folder
        .write("nodes.csv", "name,zone\n=1+1,@x\n\x1b[2J<b>&,\u{9b}東京\n東京データセンター第一ラックの一番上,-1\n");
    let keys = folder.write("keys.txt", "\x1b]0;title\x07\nb\n");
    let options = format!("--cluster {cluster} --keys-file {keys} --zipf 2");
    for command in [
        "run",
        "run --format csv",
        "run --format json",
        "trace '\x1b[2J'",
        "trace x --format csv",
        "svg --press 'Right C'",
        "svg --view ring",
    ] {
        let output = stdout(&format!("{command} {options}"));
        assert!(!output.replace('\n', "").contains(char::is_control), "{command}");
        assert!(!(command.starts_with("svg") && output.contains("<b>")), "{command}");
    }
    assert_eq!(json(&format!("run {options}"))["zones"][1]["name"], "\u{9b}東京");
    assert!(stdout(&format!("run --format csv {options}")).contains("\n'=1+1,'@x,"));
    let mut app = open(&format!("cluster = '{cluster}'"));
    assert!(after(&mut app, "Right Left").lines().all(|line| unicode_width::UnicodeWidthStr::width(line) < 80));
}

#[test]
fn a_file_of_the_numbered_keys_gives_their_loads_however_it_was_saved() {
    let lines: String = (0..100_000).map(|key| format!("{key}\n")).collect();
    let expected = json("run --keys 100k --zipf 1")["nodes"].clone();
    let folder = Folder::new();
    for bytes in [
        lines.trim_end().into(),
        format!("\u{feff}\r\n{}", lines.replace('\n', "\r\n \t\r\n")).into_bytes(),
        utf16(&lines, u16::to_le_bytes),
        utf16(&lines, u16::to_be_bytes),
    ] {
        let path = folder.write("keys.txt", bytes);
        assert_eq!(json(&format!("run --zipf 1 --keys-file {path}"))["nodes"], expected);
        let piped =
            command("run --zipf 1 --keys-file - --format json").stdin(std::fs::File::open(path).unwrap()).output();
        assert_eq!(serde_json::from_str::<Value>(&succeeded(piped.unwrap())).unwrap()["nodes"], expected);
    }
}

#[test]
fn a_sweep_over_the_keys_of_a_file_takes_its_first_ones() {
    let folder = Folder::new();
    let path = folder.write("keys.txt", (0..5_000).map(|key| format!("{key}\n")).collect::<String>());
    let [listed, numbered] =
        [&format!("--keys-file {path}"), "--keys 5000"].map(|keys| json(&format!("sweep keys {keys} --zipf 0.5")));
    assert_eq!(
        ["node_balance", "over_pct_max"].map(|field| column(&listed, field)),
        ["node_balance", "over_pct_max"].map(|field| column(&numbered, field))
    );
    assert_refused(&format!("sweep keys --keys-file {path} --values 6000"), &["1 to 5000"]);
}

#[test]
fn a_bad_key_file_is_refused() {
    let folder = Folder::new();
    let late_fault = [&"key\n".repeat(2_000_000).into_bytes()[..], b"caf\xe9"].concat();
    assert_refused(
        &format!("run --keys-file {}", folder.write("keys.txt", late_fault)),
        &["keys.txt: line 2000001", "UTF-8"],
    );
    assert_refused(&format!("run --keys-file {}", folder.write("keys.txt", "\n\r\n")), &["no keys"]);
    assert_refused("run --keys-file sample:keys.txt --keys 5", &["--keys 5", "--keys-file"]);
    assert_eq!(command("run --keys-file -").stdin(Stdio::null()).output().unwrap().status.code(), Some(2));
}

#[test]
fn a_hot_key_melts_its_nodes_however_many_anchors_there_are() {
    let share_of_first = 1.0 / (1..=100_000).map(|rank| f64::from(rank).powf(-1.2)).sum::<f64>();
    for vnodes in [100, 10_000] {
        let options = format!("--model anchor --vnodes {vnodes} --replicas 1 --keys 100k --zipf 1.2");
        let report = json(&format!("run {options}"));
        assert!((number(&report["hot_key"]["requests_pct"]) - 100.0 * share_of_first).abs() < 1e-6);
        assert_eq!(report["hot_key"]["nodes"], json(&format!("trace 0 {options}"))["replicas"]);
        assert!(number(&report["node_balance"]["over_pct"]) > 100.0 * (24.0 * share_of_first - 1.0));
    }
    assert_shows(&mut open(""), "h 1", &["Requests per node", "Hot key \"0\"", "+ key \"0\" alone"]);
    assert_shows(&mut open(""), "i h", &["✗ fullest node", "Requests per node"]);
}

#[test]
fn the_dashboard_keeps_what_a_file_fixes() {
    let mut app = open("cluster = 'sample:cluster.csv'\nkeys-file = 'sample:keys.txt'");
    assert_shows(&mut app, "c Right", &["17 fixed", "the cluster file fixes that"]);
    assert_shows(&mut app, "Up Left Esc", &["256 nodes", "1k keys"]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_damaged_table_runs_or_is_refused(bytes in damaged(sample("cluster.csv"))) {
        let folder = Folder::new();
        let cluster = Some(folder.write("nodes.csv", bytes).into());
        assert_runs_or_is_refused(Scenario::new(Settings { cluster, partition_power: Some(6), ..Settings::default() }));
    }

    #[test]
    fn a_damaged_key_file_runs_or_is_refused(bytes in damaged(sample("keys.txt")[..300].into())) {
        let folder = Folder::new();
        let keys_file = Some(folder.write("keys.txt", bytes).into());
        assert_runs_or_is_refused(Scenario::new(Settings { keys_file, zipf: Some(1.0), partition_power: Some(6), ..Settings::default() }));
    }
}
