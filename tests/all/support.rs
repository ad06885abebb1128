//! Ways to run ringlab that several test files share.

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use std::process::{Command, Output};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_ringlab");

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2011), failure_persistence: None, ..Config::default() }
}

pub fn command(line: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(shlex::split(line).unwrap()).env_remove("NO_COLOR");
    command
}

pub fn succeeded(output: Output) -> String {
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn stdout(line: &str) -> String {
    succeeded(command(line).output().unwrap())
}

pub fn json(line: &str) -> Value {
    serde_json::from_str(&stdout(&format!("{line} --format json"))).unwrap()
}

/// Checks that the command exits with 2 and one line that holds every one of `words`.
#[track_caller]
pub fn assert_refused(line: &str, words: &[&str]) {
    let output = command(line).output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), error.lines().count(), output.stdout.len()), (Some(2), 1, 0), "{line}: {error}");
    assert!(words.iter().all(|word| error.contains(word)), "{line}: {error}");
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

pub fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

pub fn scenario(settings: &str) -> ringlab::Scenario {
    ringlab::Scenario::new(toml::from_str(settings).unwrap()).unwrap()
}
