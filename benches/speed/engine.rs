//! Whole simulations through the library, from settings to figures.

use crate::{rate, rivals, scenario};
use ringlab::sim::Simulation;
use ringlab::{Stop, keys};

const KEYS: u64 = 500_000_000;

fn whole_run(settings: &str, keys: u64, level: fearless_simd::Level) -> f64 {
    rate(keys, || {
        let scenario = scenario(&format!("{settings}; keys = {keys}"));
        Stop::never(|stop| Simulation::new(&scenario, stop)?.at_level(level).finish(stop, |_| ()))
    })
}

pub fn against_md5_libraries() {
    let walked = rivals::simulate(10_000_000, 256, rivals::holt_walk());
    assert_eq!(walked.iter().max(), Some(&118_133), "the rival must do the same job");

    let plain = rate(KEYS / 10, || rivals::simulate(KEYS / 10, 256, rivals::holt_walk()));

    println!("{:<44}{plain:>7.1} M keys/s", "md-5 + rayon, a walk a key");
    for (name, level) in keys::simd_levels().into_iter().take(2) {
        let many = rate(KEYS / 2, rivals::md5_many_only(KEYS / 2, name == "AVX2"));
        println!("{:<44}{many:>7.0} M keys/s", format!("{name} md5-many, hashing alone"));
        let replicas = whole_run("preset = 'holt-replicas'", KEYS, level);
        let (over_many, over_plain) = (replicas / many, replicas / plain);
        println!(
            "{:<44}{replicas:>7.0} M keys/s  {over_many:.2}x md5-many  {over_plain:.0}x md-5",
            format!("{name} holt-replicas")
        );
        for (label, settings) in [
            ("100 anchors a node", "preset = 'holt-anchors'; vnodes = 100"),
            ("holt-partitions", "preset = 'holt-partitions'"),
        ] {
            let other = whole_run(settings, KEYS, level);
            println!("{:<44}{other:>7.0} M keys/s  {:.2}x holt-replicas", format!("{name} {label}"), other / replicas);
        }
    }
}
