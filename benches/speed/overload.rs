//! Bounds and choices beside the same run without them, and beside a plain loop on `md-5`.

use crate::{median, rate, rivals, scenario, seconds};

const KEYS: u64 = 10_000_000;

/// A bounded run of Holt's table, which cannot use a second core.
fn plain_loop(keys: u64) -> Vec<u64> {
    let (mut loads, ceiling) = (vec![0; 256], (3 * keys * 5).div_ceil(4 * 256));
    for key in 0..keys {
        let first = rivals::md5_hash(itoa::Buffer::new().format(key).as_bytes()) as usize >> 16;
        let open: [usize; 3] = {
            let mut open = (first..).map(|partition| partition % 256).filter(|&node| loads[node] < ceiling);
            std::array::from_fn(|_| open.next().unwrap())
        };
        open.into_iter().for_each(|node| loads[node] += 1);
    }
    loads
}

pub fn against_plain_runs() {
    let plain = rate(KEYS / 5, || plain_loop(KEYS / 5));
    println!("a plain md-5 loop: {plain:.0} M keys/s");
    println!("{:<52}{:>10}{:>16}{:>16}", "", "M keys/s", "times the time", "times the loop");
    for (base, own) in [
        ("preset = 'holt-zones'", "bound = 1.25"),
        ("preset = 'holt-zones'", "bound = 1.01"),
        ("preset = 'holt-anchors'", "bound = 1.25"),
        ("model = 'anchor'; nodes = 256", "bound = 1.25"),
        ("model = 'anchor'; nodes = 256", "bound = 1.05"),
        ("shuffle = false", "bound = 1.1"),
        ("zipf = 1.3", "bound = 1.25"),
        ("model = 'jump'; nodes = 256", "bound = 1.005"),
        ("preset = 'holt-zones'", "choices = 2"),
        ("model = 'anchor'; replicas = 1", "choices = 2"),
    ] {
        let [without, with] = ["", own]
            .map(|own| scenario(&format!("{base}; keys = {KEYS}; {own}")))
            .map(|scenario| rate(KEYS, || ringlab::run(&scenario)));
        println!("{:<52}{with:>10.0}{:>16.1}{:>16.1}", format!("{base}; {own}"), without / with, with / plain);
    }
    let whole = "preset = 'holt-replicas'; fail-node = 7";
    let [calm, falling] = [2.0, 1.25].map(|capacity| scenario(&format!("{whole}; capacity = {capacity}")));
    let [without, with] = [&calm, &falling].map(|scenario| median(3, || seconds(|| ringlab::run(scenario))));
    let rounds = ringlab::run(&falling).cascade.unwrap().rounds.len();
    println!("a cascade at Holt's size: {:.1} ms for each of {rounds} rounds", 1e3 * (with - without) / rounds as f64);
}
