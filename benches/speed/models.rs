//! Each model's whole simulation beside the same one on `md-5`, rayon and the usual crate for the scheme.

use crate::rivals::simulate;
use crate::{rate, scenario};
use maglev::ConsistentHasher;
use std::hash::{BuildHasherDefault, Hasher};

const NODES: usize = 256;
const KEYS: u64 = 10_000_000;
const REPLICAS: usize = 3;

/// Keys arrive hashed already, so the rivals get the cheapest hasher that still mixes.
#[derive(Default, Clone)]
struct Mix(u64);

impl Hasher for Mix {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u32(byte.into()));
    }

    fn write_u32(&mut self, word: u32) {
        let mixed = (self.0 ^ u64::from(word)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = mixed ^ (mixed >> 29);
    }

    fn finish(&self) -> u64 {
        self.0.wrapping_mul(0xbf58_476d_1ce4_e5b9)
    }
}

type Mixer = BuildHasherDefault<Mix>;
/// A model, its rival's name, as many keys as that needs for a fair timing, and its run.
type Rival<'a> = (&'a str, &'a str, u64, &'a dyn Fn(u64) -> Vec<u64>);

/// The rivals are spared the replica rule: their further copies just go to the following nodes.
fn following(first: usize, loads: &mut [u64]) {
    (first..first + REPLICAS).for_each(|node| loads[node % NODES] += 1);
}

pub fn against_crates() {
    let nodes = || 0..NODES as u32;
    let rivals: [Rival; 7] = [
        ("partition", "a plain table", KEYS, &|keys| simulate(keys, NODES, crate::rivals::holt_walk())),
        ("anchor", "hashring", KEYS, &|keys| {
            let mut ring = hashring::HashRing::with_hasher(Mixer::default());
            ring.batch_add(nodes().flat_map(|node| (0..100u32).map(move |anchor| (node, anchor))).collect());
            simulate(keys, NODES, |hash, loads| following(ring.get(&hash).unwrap().0 as usize, loads))
        }),
        ("modulo", "the % operator", KEYS, &|keys| {
            simulate(keys, NODES, |hash, loads| following(hash as usize % NODES, loads))
        }),
        ("jump", "jumphash", KEYS, &|keys| {
            let jump = jumphash::CustomJumpHasher::new(Mix::default());
            simulate(keys, NODES, |hash, loads| following(jump.slot(&hash, NODES as u32) as usize, loads))
        }),
        ("rendezvous", "hrw-hash", KEYS / 50, &|keys| {
            let all = hrw_hash::HrwNodes::with_build_hasher(Mixer::default(), nodes());
            simulate(keys, NODES, |hash, loads| {
                all.sorted(&hash).take(REPLICAS).for_each(|&node| loads[node as usize] += 1)
            })
        }),
        ("maglev", "maglev", KEYS, &|keys| {
            let table = maglev::Maglev::with_capacity_and_hasher(nodes(), 100 * NODES, Mixer::default());
            simulate(keys, NODES, |hash, loads| following(*table.get(&hash).unwrap() as usize, loads))
        }),
        ("multi-probe", "a binary search", KEYS / 10, &|keys| {
            let mut anchors: Vec<u32> =
                nodes().map(|node| crate::rivals::md5_hash(node.to_string().as_bytes())).collect();
            anchors.sort_unstable();
            let reach = |probe: u32| {
                let anchor = anchors.partition_point(|&position| position < probe) % NODES;
                (anchors[anchor].wrapping_sub(probe), anchor)
            };
            let probes = |hash: u32| (0..21u32).map(move |probe| (hash ^ probe).wrapping_mul(0x9e37_79b9));
            simulate(keys, NODES, |hash, loads| following(probes(hash).map(reach).min().unwrap().1, loads))
        }),
    ];
    println!("256 nodes, 3 replicas, 10M keys; M keys/s");
    for (model, rival, keys, run) in rivals {
        let ours = rate(KEYS, || ringlab::run(&scenario(&format!("preset = 'holt-zones'; model = '{model}'"))));
        let theirs = rate(keys, || run(keys));
        println!("{model:<12}{ours:>7.0}   {rival:<16}{theirs:>6.1}  {:>5.0}x", ours / theirs);
    }
}
