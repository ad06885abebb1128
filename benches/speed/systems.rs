//! Each hash and system beside a plain loop on the same crate, with rayon and a binary search.

use crate::{median, rate, rivals, scenario, seconds};
use crc::Crc;
use rayon::prelude::*;
use ringlab::tui::{Headless, Start};
use std::fmt::Write;

const KEYS: u64 = 100_000_000;
const NODES: usize = 25;

/// Millions of keys a second on a ring of 160 points a node.
fn plain_loop<H: Ord + Sync>(hash: impl Fn(&[u8]) -> H + Sync) -> f64 {
    let mut ring: Vec<(H, usize)> =
        (0..160 * NODES).map(|point| (hash(format!("{}-{point}", point % NODES).as_bytes()), point % NODES)).collect();
    ring.sort_unstable();
    let count = |mut loads: Vec<u64>, key: u64| {
        let hash = hash(itoa::Buffer::new().format(key).as_bytes());
        loads[ring.get(ring.partition_point(|(point, _)| *point < hash)).unwrap_or(&ring[0]).1] += 1;
        loads
    };
    rate(KEYS / 5, || {
        (0..KEYS / 5).into_par_iter().fold(|| vec![0; NODES], count).reduce(|| vec![0; NODES], rivals::add)
    })
}

pub fn against_plain_loops() {
    let (crc32, crc16) = (Crc::<u32>::new(&crc::CRC_32_ISO_HDLC), Crc::<u16>::new(&crc::CRC_16_XMODEM));
    let [md5, crc32, crc16, fnv32, fnv64, murmur2, murmur3, xxh64] = [
        plain_loop(rivals::md5_hash),
        plain_loop(|key| crc32.checksum(key)),
        plain_loop(|key| crc16.checksum(key)),
        plain_loop(|key| const_fnv1a_hash::fnv1a_hash_32(key, None)),
        plain_loop(|key| const_fnv1a_hash::fnv1a_hash_64(key, None)),
        plain_loop(|key| murmur2::murmur2(key, murmur2::KAFKA_SEED)),
        plain_loop(|key| mur3::murmurhash3_x64_128(key, 0).0),
        plain_loop(|key| twox_hash::XxHash64::oneshot(0, key)),
    ];
    let hashes = [
        ("md5", md5),
        ("crc32", crc32),
        ("fnv1a-32", fnv32),
        ("fnv1a-64", fnv64),
        ("murmur2", murmur2),
        ("murmur3", murmur3),
        ("xxh64", xxh64),
    ];
    let systems = [
        ("ketama", md5),
        ("twemproxy", fnv64),
        ("nginx", crc32),
        ("redis", crc16),
        ("cassandra", murmur3),
        ("kafka", murmur2),
    ];
    let of_hashes =
        hashes.map(|(name, plain)| (name, format!("model = 'anchor'; vnodes = 160; hash = '{name}'"), plain));
    println!("{:<12}{:>10}{:>12}{:>8}", "M keys/s", "ringlab", "plain loop", "times");
    for (name, settings, plain) in
        of_hashes.into_iter().chain(systems.map(|(name, plain)| (name, format!("system = '{name}'"), plain)))
    {
        let scenario = scenario(&format!("{settings}; nodes = {NODES}; replicas = 1; keys = {KEYS}"));
        let own = rate(KEYS, || ringlab::run(&scenario));
        println!("{name:<12}{own:>10.0}{plain:>12.0}{:>8.1}", own / plain);
    }
    large_cassandra_ring();
}

fn large_cassandra_ring() {
    let mut tokens: Vec<(i64, u32)> =
        (0..256_000u32).map(|at| (mur3::murmurhash3_x64_128(&at.to_le_bytes(), 0).0 as i64, at % 1000)).collect();
    tokens.sort_unstable();
    let mut text = String::from("Datacenter: dc1\n==========\n");
    for (token, node) in tokens {
        writeln!(text, "10.0.{}.{}  rack{}  Up  Normal  1.2 GiB  0.30%  {token}", node / 250, node % 250, node % 3)
            .unwrap();
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let open = |keys: &str| {
        let mut app =
            Headless::new(Start::new(scenario(&format!("cluster = '{}'; keys = '{keys}'", file.path().display()))));
        app.await_figures().draw(120, 40);
        app
    };
    println!("ms for Cassandra's 1,000 nodes with 256 tokens: opened with 1M keys, then edited with 10M");
    println!("{:<12}{:>10.0}", "open", 1e3 * median(3, || seconds(|| open("1M"))));
    for (name, key) in [("zones", 'z'), ("replicas", 'r'), ("failure", 'f')] {
        let press = || {
            let mut app = open("10M");
            app.press(if key == 'f' { "3" } else { "" }).unwrap();
            seconds(|| {
                app.send(crossterm::event::Event::Key(crossterm::event::KeyCode::Char(key).into()));
                app.await_figures().draw(120, 40)
            })
        };
        println!("{name:<12}{:>10.0}", 1e3 * median(3, press));
    }
}
