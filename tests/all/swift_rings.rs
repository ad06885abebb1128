//! Swift's rings against what Swift itself reports for them.

use crate::screens::{after, assert_shows, open};
use crate::support::*;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use proptest::prelude::*;
use ringlab::sim::trace::Trace;
use ringlab::{Scenario, Settings, Stop};
use serde_json::{Value, json};
use std::io::{Read, Write};

const SAMPLE: &str =
    "--swift-ring sample:object.ring.gz --previous-ring sample:previous.ring.gz --swift-conf sample:swift.conf";

fn ring(name: &str) -> String {
    format!("tests/data/swift/{name}.ring.gz")
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn inflated(path: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    GzDecoder::new(std::fs::File::open(path).unwrap()).read_to_end(&mut bytes).unwrap();
    bytes
}

/// A v1 ring of four partitions on three devices, of which 0 and 1 share a zone.
fn tiny_ring(weight: f64, rows: usize, cells: &[u16]) -> Vec<u8> {
    let device = |id: u32| json!({ "id": id, "zone": id / 2, "ip": "192.0.2.1", "device": "d", "weight": weight });
    let header =
        json!({ "part_shift": 30, "replica_count": rows, "devs": [device(0), device(1), device(2), null] }).to_string();
    let table: Vec<u8> = cells.iter().flat_map(|cell| cell.to_le_bytes()).collect();
    gzip(&[b"R1NG\0\x01", &(header.len() as u32).to_be_bytes()[..], header.as_bytes(), &table].concat())
}

#[track_caller]
fn assert_same(ours: &Value, swifts: &Value, fields: &[(&str, &str)]) {
    assert_eq!(ours.as_array().unwrap().len(), swifts.as_array().unwrap().len());
    for (ours, swifts) in ours.as_array().unwrap().iter().zip(swifts.as_array().unwrap()) {
        for (ours, swifts) in fields.iter().map(|(our_name, their_name)| (&ours[our_name], &swifts[their_name])) {
            assert!(ours == swifts || (number(ours) - number(swifts)).abs() < 1e-9, "{ours} is not {swifts}");
        }
    }
}

#[test]
fn all_thirteen_rings_match_what_swift_reports() {
    let files =
        std::fs::read_dir("tests/data/swift").unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let names: Vec<String> = files.filter_map(|file| file.strip_suffix(".ring.gz").map(String::from)).collect();
    assert_eq!(names.len(), 13);
    for name in names {
        let expected: Value =
            serde_json::from_slice(&std::fs::read(format!("tests/data/swift/{name}.expected.json")).unwrap()).unwrap();
        let swift = &json(&format!("run --keys 9 --swift-ring {}", ring(&name)))["swift"];
        assert_same(
            &json!([swift]),
            &json!([expected]),
            &["balance", "dispersion", "replicas", "worst_tier"].map(|field| (field, field)),
        );
        assert_same(&swift["devices"], &expected["devices"], &["id", "parts", "balance"].map(|field| (field, field)));
        let tier_fields = [
            ("tier", "tier"),
            ("max_replicas", "max_replicas"),
            ("parts", "placed_parts"),
            ("dispersion", "dispersion"),
        ];
        // The expected files leave out the devices' own tiers.
        let tiers =
            swift["tiers"].as_array().unwrap().iter().filter(|tier| !tier["tier"].as_str().unwrap().contains('/'));
        assert_same(&tiers.cloned().collect(), &expected["tiers"], &tier_fields);

        let folder = Folder::new();
        let [prefix, suffix] =
            ["hash_path_prefix", "hash_path_suffix"].map(|secret| expected[secret].as_str().unwrap());
        let conf = folder.write(
            "swift.conf",
            format!(
                "[swift-hash]\r\n  # note\r\nswift_hash_path_prefix = {prefix}\r\nSWIFT_HASH_PATH_SUFFIX: {suffix}\r\n"
            ),
        );
        for lookup in expected["lookups"].as_array().unwrap() {
            let path: String = ["account", "container", "object"]
                .iter()
                .filter_map(|part| Some(format!("/{}", lookup[part].as_str()?)))
                .collect();
            let trace = json(&format!(
                "trace {} --swift-ring {} --swift-conf {conf}",
                shlex::try_quote(&path).unwrap(),
                ring(&name)
            ));
            assert_same(
                &json!([trace]),
                &json!([lookup]),
                &[("md5", "md5"), ("partition", "partition"), ("device_ids", "primary_ids")],
            );
        }
    }
}

#[test]
fn a_previous_ring_shows_what_the_rebalance_moved() {
    let report =
        json(&format!("run --swift-ring {} --previous-ring {}", ring("add-device-after"), ring("add-device-before")));
    assert_eq!(
        (&report["swift"]["part_replicas_moved"], &report["nodes"][24]["state"]),
        (&json!(844), &json!("added"))
    );
    assert!((number(&report["change"]["copies_moved_pct"]) - 100.0 * 844.0 / 12_288.0).abs() < 0.1);
    let backwards =
        json(&format!("run --swift-ring {} --previous-ring {}", ring("add-device-before"), ring("add-device-after")));
    assert_eq!(
        (&backwards["swift"]["part_replicas_moved"], &backwards["nodes"][24]["state"]),
        (&json!(844), &json!("removed"))
    );
    assert_refused(
        &format!("run --swift-ring {} --previous-ring {}", ring("ec-14"), ring("format-v2")),
        &["power is 11, not 10"],
    );
}

#[test]
fn our_safety_covers_the_partitions_that_swift_and_the_keys_miss() {
    // Only partition 0 has a third replica, and only partition 3 is wholly in one zone.
    let folder = Folder::new();
    let path = folder.write("tiny.ring.gz", tiny_ring(1.0, 3, &[0, 0, 1, 0, 2, 2, 2, 1, 1]));
    let report = json(&format!("run --keys 1 --swift-ring {path}"));
    let safety = &report["safety"];
    assert_eq!(
        [&safety["partitions_sharing_a_zone"], &safety["partitions_in_one_zone"], &safety["copysets"]],
        [2, 1, 4]
    );
    assert_eq!((number(&report["swift"]["dispersion"]), number(&safety["chance_of_loss_pct"])), (0.0, 100.0));

    let failed = json(&format!("run --keys 100k --swift-ring {path} --fail-zone r1z0"));
    let failure = &failed["exact"]["failure"];
    assert_eq!([&failure["keys_hit"], &failure["keys_lost"], &failure["nodes_taking_over"]], [100_000, 25_000, 1]);
}

#[test]
fn paths_in_a_key_file_go_where_swift_puts_them() {
    let scenario = scenario(
        "swift-ring = 'sample:object.ring.gz'\nswift-conf = 'sample:swift.conf'\nkeys-file = 'sample:keys.txt'",
    );
    let (ring, mut loads) = (Stop::never(|stop| scenario.ring(stop)), vec![0.0; scenario.cluster.node_count()]);
    for path in String::from_utf8(sample("keys.txt")).unwrap().lines() {
        Trace::new(&scenario, &ring, path).unwrap().replicas.iter().for_each(|&node| loads[node as usize] += 1.0);
    }
    assert_eq!(ringlab::run(&scenario).counted.nodes.load, loads);
}

#[test]
fn the_secrets_are_never_shown_saved_or_exported() {
    let commands =
        ["run", "run --format json", "trace /a/c/o", "trace /a/c/o --format json", "svg --view ring", "svg --press C"];
    let scenario = scenario("swift-ring = 'sample:object.ring.gz'\nswift-conf = 'sample:swift.conf'");
    let folder = Folder::new();
    let broken = folder.write("swift.conf", "[swift-hash]\nswift_hash_path_suffix sample-suffix");
    let error =
        command(&format!("run --swift-ring sample:object.ring.gz --swift-conf {broken}")).output().unwrap().stderr;
    let others = [scenario.to_toml(), format!("{scenario:?}"), String::from_utf8(error).unwrap()];
    for output in commands.map(|command| stdout(&format!("{command} {SAMPLE}"))).into_iter().chain(others) {
        assert!(
            !output.is_empty() && !output.contains("sample-prefix") && !output.contains("sample-suffix"),
            "{output}"
        );
    }
}

#[test]
fn swift_conf_is_read_as_python_reads_it() {
    use md5::Digest;
    let folder = Folder::new();
    let trace = |conf: &str| {
        format!("trace /a --swift-ring sample:object.ring.gz --swift-conf {}", folder.write("swift.conf", conf))
    };
    for (conf, hashed) in [
        ("[swift-hash]\nswift_hash_path_prefix = p\\\nswift_hash_path_suffix = \"s\" ;t%%", "p\\/a\"s\" ;t%"),
        ("[DEFAULT]\nswift_hash_path_prefix = p\n[swift-hash]\nswift_hash_path_suffix = é", "p/aé"),
        ("[swift-hash]\nswift_hash_path_suffix =\n  s\n[storage-policy:0]\naliases = x,\n  y", "/a\ns"),
    ] {
        assert_eq!(
            json(&trace(conf))["md5"],
            format!("{:032x}", u128::from_be_bytes(md5::Md5::digest(hashed).into())),
            "{conf}"
        );
    }
    assert_refused(&trace("[swift-hash]\nstray\nswift_hash_path_prefix = p"), &["line 2"]);
    assert_refused(
        &trace("[swift-hash]\nswift_hash_path_prefix = p\nswift_hash_path_prefix = q"),
        &["line 3", "twice"],
    );
}

#[test]
fn a_draining_device_is_not_called_fine() {
    assert_shows(&mut open(&format!("swift-ring = '{}'", ring("zero-weight"))), "", &["✗ node 5 has no weight"]);
}

#[test]
fn what_the_file_fixes_is_shown_as_fixed() {
    assert_refused(&format!("run {SAMPLE} --replicas 2"), &["--replicas 2", "fixed"]);
    assert_refused(&format!("run {SAMPLE} --add-nodes 2"), &["--add-nodes 2", "fixed"]);
    assert_refused(&format!("compare {SAMPLE}"), &["fixes the placement"]);
    assert_refused("trace /a/c/o --swift-ring sample:object.ring.gz", &["--swift-conf"]);
    assert_refused(&format!("trace /v1/AUTH_a/c {SAMPLE}"), &["/v1"]);
    assert_refused(&format!("trace /a//o {SAMPLE}"), &["no container"]);
    let mut app = open(&format!("swift-ring = '{}'", ring("two-regions-uneven")));
    assert_shows(
        &mut app,
        "s",
        &["Swift ring: 2,048 partitions", "file fixes that", "Swift's figures", "66.70", "25.75", "r1z1"],
    );
    assert_shows(&mut app, "3 F", &["Keys lost", "Who takes over"]);
}

#[test]
fn what_is_no_ring_is_refused_with_the_cause() {
    let folder = Folder::new();
    let whole = std::fs::read(ring("even-4zones")).unwrap();
    for (bytes, cause) in [
        (b"\x80\x02}q\x00(X".to_vec(), "builder file"),
        (gzip(b"\x80\x02}q\x00(X"), "old pickle ring"),
        (whole[..whole.len() - 4].to_vec(), "truncated"),
        (tiny_ring(1.0, 3, &[0; 7]), "truncated"),
        (tiny_ring(1.0, 1, &[0, 1, 3, 2]), "partition 2 names device 3"),
        (tiny_ring(1.0, 1, &[0, 65_535, 1, 2]), "names device 65535"),
        (tiny_ring(1.0, 0, &[]), "rebalance"),
        (tiny_ring(-1.0, 1, &[0; 4]), "negative"),
        (gzip(b"R1NG\0\x03"), "version 3"),
        (gzip(&vec![0; ringlab::limits::FILE_BYTES as usize + 1]), "inflates past the limit of 256 MiB"),
        (Vec::new(), "not gzip"),
    ] {
        assert_refused(&format!("run --swift-ring {}", folder.write("bad.gz", bytes)), &["bad.gz", cause]);
    }
}

#[test]
fn a_ring_without_weight_has_no_balance() {
    let folder = Folder::new();
    let path = folder.write("tiny.ring.gz", tiny_ring(0.0, 2, &[0, 0, 1, 0, 2, 2, 2, 0]));
    assert_eq!(json(&format!("run --swift-ring {path}"))["swift"]["balance"], 0.0);
    let mut app = open(&format!("swift-ring = '{path}'"));
    for keys in ["", "d", "g", "h", "2", "3 f", "4", "5", "Left", "Left Left"] {
        assert!(!after(&mut app, keys).contains("NaN"), "{keys}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_damaged_ring_runs_or_is_refused(
        bytes in prop_oneof![
            damaged(sample("object.ring.gz")),
            damaged(inflated("assets/samples/object.ring.gz")).prop_map(|bytes| gzip(&bytes)),
            damaged(inflated(&ring("format-v2"))).prop_map(|bytes| gzip(&bytes)),
        ],
        conf in damaged(sample("swift.conf")),
    ) {
        let folder = Folder::new();
        let [ring, conf] = [("object.ring.gz", bytes), ("swift.conf", conf)].map(|(name, bytes)| Some(folder.write(name, bytes).into()));
        assert_runs_or_is_refused(Scenario::new(Settings { swift_ring: ring, ..Settings::default() }));
        assert_runs_or_is_refused(Scenario::new(Settings { swift_ring: Some("sample:object.ring.gz".into()), swift_conf: conf, ..Settings::default() }));
    }
}

#[test]
fn a_reused_device_id_is_another_disk() {
    let folder = Folder::new();
    let before = folder.write("before.ring.gz", tiny_ring(1.0, 1, &[0, 1, 2, 0]));
    let mut bytes = inflated(&before);
    let disk = bytes.windows(3).position(|text| text == b"\"d\"").unwrap();
    bytes[disk + 1] = b'e';
    let report =
        json(&format!("run --swift-ring {} --previous-ring {before}", folder.write("now.ring.gz", gzip(&bytes))));
    assert_eq!(
        json!([report["swift"]["part_replicas_moved"], column(&report["nodes"], "name")]),
        json!([2, ["0-old", "1", "2", "0"]])
    );
    assert_eq!(report["change"]["copies_moved"], report["nodes"][3]["load"]);
}

#[test]
fn a_secret_may_name_another_setting() {
    let folder = Folder::new();
    let trace = |conf: &str| {
        format!("trace /a/c/o --swift-ring sample:object.ring.gz --swift-conf {}", folder.write("swift.conf", conf))
    };
    let plain = json(&trace("[swift-hash]\nswift_hash_path_suffix = one%%two\n"));
    assert_eq!(
        json(&trace("[DEFAULT]\nsalt = one%%\n[swift-hash]\nswift_hash_path_suffix = %(Salt)stwo\n"))["md5"],
        plain["md5"]
    );
    assert_refused(
        &trace("[swift-hash]\nswift_hash_path_suffix = %(swift_hash_path_suffix)s\n"),
        &["missing, or itself"],
    );
}
