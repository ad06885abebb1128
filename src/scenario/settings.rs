//! Settings as someone gave them: any of them may be missing, and none has been checked.

use super::Preset;
use crate::cluster::{Change, Layout};
use crate::count;
use crate::placement::Model;
use serde::{Deserialize, Deserializer, Serialize, de};

/// What options, presets, files, lessons and keys all edit. [`Scenario::new`](super::Scenario::new) fills in
/// the defaults and checks the whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[command(about = None, long_about = None)]
pub struct Settings {
    /// Start from one of Greg Holt's experiments; other options override it
    #[arg(long, value_name = "NAME", ignore_case = true, help_heading = "Start from")]
    pub preset: Option<Preset>,

    /// Nodes, 1 to 1,000,000 (default 24)
    #[arg(long, value_name = "N", value_parser = count::parse, help_heading = "Cluster")]
    #[serde(deserialize_with = "typed_count")]
    pub nodes: Option<u64>,
    /// Zones, at most one a node (default 4)
    #[arg(long, value_name = "N", value_parser = count::parse, help_heading = "Cluster")]
    #[serde(deserialize_with = "typed_count")]
    pub zones: Option<u64>,
    /// How nodes are put into zones (default racks)
    #[arg(long, ignore_case = true, help_heading = "Cluster")]
    pub layout: Option<Layout>,
    /// Weights, repeated over the nodes, such as 1,2
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true, help_heading = "Cluster")]
    pub weights: Option<Vec<f64>>,

    /// How a hash finds its nodes (default partition)
    #[arg(long, ignore_case = true, help_heading = "Placement")]
    pub model: Option<Model>,
    /// Copies of each key, 1 to 32 (default 3)
    #[arg(long, value_name = "N", value_parser = count::parse, help_heading = "Placement")]
    pub replicas: Option<u64>,
    /// The table has 2^POWER partitions, 0 to 24 (default: 100 or more a node, and at least 16)
    #[arg(long, value_name = "POWER", value_parser = count::parse, help_heading = "Placement")]
    pub partition_power: Option<u64>,
    /// Anchors a node in the anchor model (default 100)
    #[arg(long, value_name = "N", value_parser = count::parse, help_heading = "Placement")]
    #[serde(deserialize_with = "typed_count")]
    pub vnodes: Option<u64>,
    /// Probes a key in the multi-probe model (default 21)
    #[arg(long, value_name = "N", value_parser = count::parse, help_heading = "Placement")]
    pub probes: Option<u64>,
    /// Whether the partition table is shuffled (default true)
    #[arg(skip)]
    pub shuffle: Option<bool>,
    /// Whether copies are spread over zones (default true)
    #[arg(skip)]
    pub zone_aware: Option<bool>,
    /// Seed of the shuffle (default 1)
    #[arg(long, value_name = "N", value_parser = count::parse, help_heading = "Placement")]
    pub seed: Option<u64>,

    /// Use the keys "0" to N-1, up to 10^12: 10000000, 10,000,000, 10M or 1e7 (default 1M)
    #[arg(long, value_name = "N", value_parser = count::parse, help_heading = "Keys")]
    #[serde(deserialize_with = "typed_count")]
    pub keys: Option<u64>,
    /// Weigh the keys by popularity: the n-th gets 1/n^S of the first one's requests
    #[arg(long, value_name = "S", help_heading = "Keys")]
    pub zipf: Option<f64>,

    /// Fail a node (repeatable)
    #[arg(long, value_name = "NAME", help_heading = "Events")]
    #[serde(deserialize_with = "typed_names")]
    pub fail_node: Option<Vec<String>>,
    /// Fail every node of a zone (repeatable)
    #[arg(long, value_name = "NAME", help_heading = "Events")]
    #[serde(deserialize_with = "typed_names")]
    pub fail_zone: Option<Vec<String>>,
    /// Changes to the cluster, in order
    #[arg(skip)]
    pub changes: Option<Vec<Change>>,
}

impl Settings {
    /// These settings, with those that they leave open taken from `base`.
    pub fn over(self, base: Self) -> Self {
        macro_rules! merged {
            ($($field:ident)*) => { Self { $($field: self.$field.or(base.$field)),* } };
        }
        merged!(preset nodes zones layout weights model replicas partition_power vnodes probes shuffle zone_aware seed keys zipf
            fail_node fail_zone changes)
    }

    /// The setting that `--option value` gives.
    pub fn from_option(option: &str, value: &str) -> crate::Result<Self> {
        let command = <Self as clap::Args>::augment_args(clap::Command::new("ringlab"));
        let matches = command.try_get_matches_from(["ringlab".into(), format!("--{option}={value}")]);
        Ok(matches.and_then(|matches| clap::FromArgMatches::from_arg_matches(&matches))?)
    }

    /// The settings that are present, by option name.
    pub fn by_name(&self) -> serde_json::Map<String, serde_json::Value> {
        let Ok(serde_json::Value::Object(mut all)) = serde_json::to_value(self) else { return Default::default() };
        all.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()));
        all
    }

    /// The options that give these settings, one shell word each and not yet quoted.
    pub fn to_options(&self) -> Vec<String> {
        use serde_json::Value;
        let text = |value: &Value| match value {
            Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
            other => other.as_str().map_or_else(|| other.to_string(), String::from),
        };
        let option = |name: &str, value: &str| match value.starts_with('-') && value != "-" {
            true => vec![format!("--{name}={value}")],
            false => vec![format!("--{name}"), value.into()],
        };
        let words = |(name, value): (String, Value)| match (name.as_str(), &value) {
            (_, Value::Bool(on)) => vec![format!("--{}{name}", if *on { "" } else { "no-" })],
            ("weights", Value::Array(list)) => option(&name, &list.iter().map(text).collect::<Vec<_>>().join(",")),
            ("changes", Value::Array(list)) => list
                .iter()
                .filter_map(|change| change.as_str()?.split_once(' '))
                .flat_map(|(name, value)| option(name, value))
                .collect(),
            (_, Value::Array(list)) => list.iter().flat_map(|item| option(&name, &text(item))).collect(),
            _ => option(&name, &text(&value)),
        };
        self.by_name().into_iter().flat_map(words).collect()
    }

    /// A shell command that runs `command` with these settings.
    pub fn command_line(&self, command: &str) -> String {
        let quoted = |word: String| {
            let plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_.,=/:".contains(c));
            if plain { word } else { shlex::try_quote(&word).map_or_else(|_| word.clone(), Into::into) }
        };
        [command.to_owned()].into_iter().chain(self.to_options().into_iter().map(quoted)).collect::<Vec<_>>().join(" ")
    }
}

/// People write both `7` and `"7"`, and both `10_000_000` and `"10M"`.
fn number_or_text<E: de::Error>(value: toml::Value) -> Result<String, E> {
    match value {
        toml::Value::String(text) => Ok(text),
        toml::Value::Integer(number) => Ok(number.to_string()),
        toml::Value::Float(number) => Ok(number.to_string()),
        other => Err(E::custom(format!("expected a number or a quoted text, not {other}"))),
    }
}

fn typed_count<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u64>, D::Error> {
    count::parse(&number_or_text::<D::Error>(Deserialize::deserialize(input)?)?).map(Some).map_err(de::Error::custom)
}

fn typed_names<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<String>>, D::Error> {
    let list = match Deserialize::deserialize(input)? {
        toml::Value::Array(list) => list,
        one => vec![one],
    };
    list.into_iter().map(number_or_text).collect::<Result<_, _>>().map(Some)
}
