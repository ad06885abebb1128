//! Ringlab beside its rivals, on the same threads in one run.
//!
//! `cargo bench` runs every section; `cargo bench -- files` runs the one of that name.

mod commands;
mod dashboard;
mod engine;
mod files;
mod models;
mod overload;
#[cfg(target_os = "linux")]
mod process;
#[cfg(target_os = "linux")]
#[path = "../../tests/all/pty.rs"]
#[expect(dead_code, reason = "the tests use more of it")]
mod pty;
mod rivals;
mod systems;

use ringlab::Scenario;
use std::time::Instant;

fn scenario(settings: &str) -> Scenario {
    Scenario::new(toml::from_str(&settings.replace("; ", "\n")).unwrap()).unwrap()
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let began = Instant::now();
    let _kept_until_timed = std::hint::black_box(work());
    began.elapsed().as_secs_f64()
}

fn median(runs: usize, mut measure: impl FnMut() -> f64) -> f64 {
    let mut all: Vec<f64> = (0..runs).map(|_| measure()).collect();
    all.sort_by(f64::total_cmp);
    all[runs / 2]
}

/// Millions of keys a second, the median of three runs.
fn rate<T>(keys: u64, mut work: impl FnMut() -> T) -> f64 {
    keys as f64 / 1e6 / median(3, || seconds(&mut work))
}

fn main() {
    let sections: &[(&str, fn())] = &[
        ("hashing", engine::against_md5_libraries),
        ("models", models::against_crates),
        ("systems", systems::against_plain_loops),
        ("overload", overload::against_plain_runs),
        ("files", files::reading),
        ("commands", commands::from_a_shell),
        ("presses", dashboard::key_presses),
        ("answers", dashboard::first_answers),
        ("units", commands::in_units),
        ("drawing", dashboard::drawing),
        #[cfg(target_os = "linux")]
        ("process", process::on_a_terminal),
    ];
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("{} threads, {}", rayon::current_num_threads(), ringlab::keys::simd_levels()[0].0);
    for (name, section) in sections.iter().filter(|(name, _)| name.contains(&wanted)) {
        println!("\n## {name}");
        section();
    }
}
