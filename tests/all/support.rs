//! Ways to run ringlab that several test files share.

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use std::process::{Command, Output};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_ringlab");

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2011), failure_persistence: None, ..Config::default() }
}

/// `RINGLAB_PROGRAM` names another build to test, with its emulator.
pub fn command(line: &str) -> Command {
    let words = std::env::var("RINGLAB_PROGRAM").map_or(vec![PROGRAM.into()], |words| shlex::split(&words).unwrap());
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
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

/// A folder for one test's files.
pub struct Folder(pub tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Writes a file, and gives its path.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        let path = self.0.path().join(name);
        std::fs::write(&path, contents).unwrap();
        // Commands are split as a Unix shell would, and Windows takes either slash.
        path.to_str().unwrap().replace('\\', "/")
    }
}

pub fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("assets/samples/{name}")).unwrap()
}

/// `bytes` with a few of them overwritten, inserted or removed, and perhaps cut short.
pub fn damaged(bytes: Vec<u8>) -> impl proptest::strategy::Strategy<Value = Vec<u8>> {
    use proptest::{prelude::*, sample::Index};
    let byte = prop_oneof![any::<u8>(), proptest::sample::select(&b"\"\n,;=[]{}.-09e"[..])];
    let edits = proptest::collection::vec((any::<Index>(), 0..4usize, proptest::option::of(byte)), 1..5);
    (edits, proptest::option::weighted(0.2, any::<Index>())).prop_map(move |(edits, cut)| {
        let mut bytes = bytes.clone();
        for (at, removed, inserted) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + removed), inserted);
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        bytes
    })
}

/// Whatever was in a file, it either runs and draws or is refused in one clean line.
#[track_caller]
pub fn assert_runs_or_is_refused(scenario: ringlab::Result<ringlab::Scenario>) {
    match scenario.and_then(|scenario| scenario.with_key_count(scenario.keys.count().min(500))) {
        Ok(scenario) => {
            let mut app = ringlab::tui::Headless::new(ringlab::tui::Start::new(scenario));
            for keys in ["Right", "2", "3 f", "4"] {
                assert!(!crate::screens::after(&mut app, keys).replace('\n', "").contains(char::is_control));
            }
        }
        Err(error) => assert!(!error.to_string().is_empty() && !error.to_string().contains(char::is_control)),
    }
}
