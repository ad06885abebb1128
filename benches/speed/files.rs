//! Reading users' files, from the page cache.

use crate::rivals::{add, holt_walk, md5_hash};
use crate::{median, rate, scenario, seconds};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use std::io::{BufWriter, Write};
use std::path::Path;

const URLS: u64 = 10_000_000;

/// They are 40 to 170 bytes long, so that they take one, two or three blocks of MD5.
fn write_urls(path: &Path) {
    let (mut out, mut random) =
        (BufWriter::new(std::fs::File::create(path).unwrap()), rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1));
    for number in 0..URLS {
        let folders = "photos/".repeat(random.random_range(0..5usize).pow(2));
        writeln!(
            out,
            "https://cdn{}.example.org/{folders}{number}.jpg?v={}",
            number % 97,
            random.random_range(0..99_999)
        )
        .unwrap();
    }
}

fn write_ring(path: &Path, devices: u16, power: u32) {
    let device = |id: u16| serde_json::json!({ "zone": id % 5, "ip": format!("192.0.2.{}", id / 10), "device": "d", "weight": 100 });
    let header = serde_json::json!({ "part_shift": 32 - power, "replica_count": 3, "devs": (0..devices).map(device).collect::<Vec<_>>() }).to_string();
    let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let table: Vec<u8> = (0..3 << power).flat_map(|_| random.random_range(0..devices).to_le_bytes()).collect();
    let mut out = flate2::write::GzEncoder::new(std::fs::File::create(path).unwrap(), flate2::Compression::best());
    out.write_all(&[b"R1NG\0\x01", &(header.len() as u32).to_be_bytes()[..], header.as_bytes(), &table].concat())
        .unwrap();
}

pub fn reading() {
    let folder = tempfile::tempdir().unwrap();
    let [urls, ring, table] = ["urls.txt", "object.ring.gz", "nodes.csv"].map(|name| folder.path().join(name));
    write_urls(&urls);
    let ours =
        || ringlab::run(&scenario(&format!("preset = 'holt-replicas'; keys-file = {urls:?}"))).counted.nodes.load;
    // The rival is spared the reading.
    let (text, place) = (std::fs::read_to_string(&urls).unwrap(), holt_walk());
    let count = |mut loads: Vec<u64>, key: &str| {
        place(md5_hash(key.as_bytes()), &mut loads);
        loads
    };
    let theirs = || text.par_lines().fold(|| vec![0; 256], count).reduce(|| vec![0; 256], add);
    assert!(ours().into_iter().eq(theirs().into_iter().map(|load| load as f64)), "the rival must do the same job");
    let (ours, theirs) = (rate(URLS, ours), rate(URLS, theirs));
    println!(
        "10M URLs, {} MB: {ours:.1} M keys/s, md-5 + rayon {theirs:.1}, {:.1}x",
        text.len() / 1_000_000,
        ours / theirs
    );

    let whole_run = |settings: String| 1e3 * median(5, || seconds(|| ringlab::run(&scenario(&settings))));
    write_ring(&ring, 600, 18);
    println!("Swift ring, 600 devices at power 18: {:.0} ms", whole_run(format!("swift-ring = {ring:?}")));
    let rows: String = (0..100_000).map(|node| format!("host-{node};rack {};{},5\n", node % 40, node % 7)).collect();
    std::fs::write(&table, format!("name;zone;weight\n{rows}")).unwrap();
    println!(
        "table of 100,000 nodes, read: {:.0} ms",
        1e3 * median(5, || seconds(|| scenario(&format!("cluster = {table:?}"))))
    );
}
