//! The settings that can be changed from the keyboard, and the values that the arrows step through.

use super::{cycled, name_of};
use crate::cluster::Layout;
use crate::scenario::spelling::typed;
use crate::tui::command::Way;
use crate::words::grouped;
use crate::{Model, Preset, Scenario};
use clap::ValueEnum;
use serde_json::Value;

enum Steps {
    Ones,
    Tenths,
    Counts(&'static [u64]),
    Words(fn() -> Vec<String>),
}

pub struct Field {
    /// Its option, whose parser reads what is typed.
    pub option: &'static str,
    pub label: &'static str,
    steps: Steps,
}

fn names<T: ValueEnum>() -> Vec<String> {
    T::value_variants().iter().map(name_of).collect()
}

fn words(words: &str) -> Vec<String> {
    words.split(' ').map(String::from).collect()
}

const SIZES: &[u64] =
    &[1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100, 256, 1_000, 4_096, 16_384, 65_536, 250_000, 1_000_000];
const POWERS_OF_TEN: [u64; 13] = {
    let (mut powers, mut at) = ([1; 13], 1);
    while at < powers.len() {
        powers[at] = 10 * powers[at - 1];
        at += 1;
    }
    powers
};

pub const REPLICAS: Field = Field { option: "replicas", label: "Replicas", steps: Steps::Ones };
pub const SEED: Field = Field { option: "seed", label: "Seed", steps: Steps::Ones };
pub const POWER: Field = Field { option: "partition-power", label: "Partition power", steps: Steps::Ones };
pub const VNODES: Field = Field { option: "vnodes", label: "Anchors a node", steps: Steps::Counts(&POWERS_OF_TEN) };

pub const PROBES: Field =
    Field { option: "probes", label: "Probes a key", steps: Steps::Counts(&[1, 2, 5, 21, 100, 1_000]) };

pub const ALL: &[Field] = &[
    Field { option: "nodes", label: "Nodes", steps: Steps::Counts(SIZES) },
    Field { option: "zones", label: "Zones", steps: Steps::Counts(SIZES) },
    Field { option: "layout", label: "Layout", steps: Steps::Words(names::<Layout>) },
    Field { option: "weights", label: "Weights", steps: Steps::Words(|| words("1 1,2 1,1,4")) },
    Field { option: "model", label: "Model", steps: Steps::Words(names::<Model>) },
    REPLICAS,
    Field { option: "needs", label: "Copies needed", steps: Steps::Ones },
    POWER,
    VNODES,
    PROBES,
    SEED,
    Field { option: "keys", label: "Keys", steps: Steps::Counts(&POWERS_OF_TEN) },
    Field { option: "zipf", label: "Hot keys (zipf)", steps: Steps::Tenths },
    Field { option: "preset", label: "Preset", steps: Steps::Words(|| [words("none"), names::<Preset>()].concat()) },
];

impl Field {
    fn in_force(&self, scenario: &Scenario) -> Option<Value> {
        if self.option == "preset" { scenario.given.by_name() } else { scenario.all_settings() }.remove(self.option)
    }

    /// The option whose file decides it, if one does.
    pub fn fixer(&self, scenario: &Scenario) -> Option<&'static str> {
        scenario.in_force.fixer_of(self.option)
    }

    /// Its value, as it would be typed.
    pub fn value(&self, scenario: &Scenario) -> String {
        let value = self.in_force(scenario).map(|value| value.as_u64().map_or_else(|| typed(&value), grouped));
        match (value, &self.steps) {
            (value, _) if self.fixer(scenario).is_some() => {
                format!("{} fixed", value.unwrap_or_default()).trim().into()
            }
            (None, Steps::Words(words)) => words().remove(0),
            (value, _) => value.unwrap_or("0".into()),
        }
    }

    /// The next value this way. Past the last it gives one that is refused with the limit.
    pub fn next(&self, scenario: &Scenario, way: Way) -> Option<String> {
        let now = self.in_force(scenario).and_then(|value| value.as_u64()).unwrap_or(1);
        let listed = match self.steps {
            Steps::Words(words) => {
                let words = words();
                return Some(cycled(&words.iter().collect::<Vec<_>>(), &self.value(scenario), way).clone());
            }
            Steps::Tenths => {
                let now = self.in_force(scenario).and_then(|value| value.as_f64()).unwrap_or(0.0);
                return Some((((10.0 * now).round() + f64::from(way)) / 10.0).to_string());
            }
            Steps::Ones => None,
            Steps::Counts(counts) if way > 0 => counts.iter().find(|&&count| count > now),
            Steps::Counts(counts) => counts.iter().rfind(|&&count| count < now),
        };
        listed.copied().or(now.checked_add_signed(way.into())).map(|count| count.to_string())
    }
}
