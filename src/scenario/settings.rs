//! Settings as someone gave them: any of them may be missing, and none has been checked.

use super::Preset;
use super::spelling::{Fields, fields_of};
use crate::cluster::{Change, Layout};
use crate::placement::Model;
use crate::{count, files};
use camino::{Utf8Path, Utf8PathBuf};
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
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_weight, allow_hyphen_values = true, help_heading = "Cluster")]
    pub weights: Option<Vec<f64>>,
    /// Take the nodes from a table with the columns name, zone and weight (try sample:cluster.csv)
    #[arg(long, value_name = "FILE", help_heading = "Cluster")]
    pub cluster: Option<Utf8PathBuf>,

    /// How a hash finds its nodes (default partition)
    #[arg(long, ignore_case = true, help_heading = "Placement")]
    pub model: Option<Model>,
    /// Copies of each key, 1 to 32 (default 3)
    #[arg(long, value_name = "N", value_parser = count::parse, help_heading = "Placement")]
    #[serde(deserialize_with = "typed_count")]
    pub replicas: Option<u64>,
    /// Copies that a key needs to survive, as in a quorum or an erasure code (default 1)
    #[arg(long, value_name = "K", value_parser = count::parse, help_heading = "Placement")]
    #[serde(deserialize_with = "typed_count")]
    pub needs: Option<u64>,
    /// The table has 2^POWER partitions, 0 to 24 (default: 100 or more a node, and at least 16)
    #[arg(long, value_name = "POWER", value_parser = count::parse, help_heading = "Placement")]
    #[serde(deserialize_with = "typed_count")]
    pub partition_power: Option<u64>,
    /// Anchors a node in the anchor model (default 100)
    #[arg(long, value_name = "N", value_parser = count::parse, help_heading = "Placement")]
    #[serde(deserialize_with = "typed_count")]
    pub vnodes: Option<u64>,
    /// What is hashed for an anchor: {name} is its node, {i} its number, {-i} "-" and that number unless it is 0 (default {name}-{i})
    #[arg(long, value_name = "TEMPLATE", help_heading = "Placement")]
    pub anchor_label: Option<String>,
    /// Probes a key in the multi-probe model (default 21)
    #[arg(long, value_name = "N", value_parser = count::parse, help_heading = "Placement")]
    #[serde(deserialize_with = "typed_count")]
    pub probes: Option<u64>,
    /// Whether the partition table is shuffled (default true)
    #[arg(skip)]
    pub shuffle: Option<bool>,
    /// Whether copies are spread over zones (default true)
    #[arg(skip)]
    pub zone_aware: Option<bool>,
    /// Seed of the shuffle and of the anchors (default 1)
    #[arg(long, value_name = "N", value_parser = count::parse, help_heading = "Placement")]
    #[serde(deserialize_with = "typed_count")]
    pub seed: Option<u64>,

    /// Use the keys "0" to N-1, up to 10^12: 10000000, 10,000,000, 10M or 1e7 (default 1M)
    #[arg(long, value_name = "N", value_parser = count::parse, help_heading = "Keys")]
    #[serde(deserialize_with = "typed_count")]
    pub keys: Option<u64>,
    /// Use the lines of a file as keys, or with - those piped in (try sample:keys.txt)
    #[arg(long, value_name = "FILE", help_heading = "Keys")]
    pub keys_file: Option<Utf8PathBuf>,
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

    /// Take the cluster and its placement from an OpenStack Swift ring (try sample:object.ring.gz)
    #[arg(long, value_name = "FILE", help_heading = "Swift")]
    pub swift_ring: Option<Utf8PathBuf>,
    /// Show what moved since this earlier ring (try sample:previous.ring.gz)
    #[arg(long, value_name = "FILE", help_heading = "Swift")]
    pub previous_ring: Option<Utf8PathBuf>,
    /// Hash paths as the cluster with this swift.conf does (try sample:swift.conf)
    #[arg(long, value_name = "FILE", help_heading = "Swift")]
    pub swift_conf: Option<Utf8PathBuf>,
}

impl Settings {
    /// These settings, with those that they leave open taken from `base`. A file replaces what it decides,
    /// and a node count or a key count replaces a file.
    pub fn over(self, mut base: Self) -> Self {
        base.cluster.take_if(|_| self.nodes.is_some());
        base.keys_file.take_if(|_| self.keys.is_some());
        macro_rules! merged {
            ($($field:ident)*) => {{
                $(base.$field.take_if(|_| self.fixer_of(&stringify!($field).replace('_', "-")).is_some());)*
                Self { $($field: self.$field.or(base.$field)),* }
            }};
        }
        merged!(preset nodes zones layout weights cluster model replicas needs partition_power vnodes anchor_label probes shuffle zone_aware
            seed keys keys_file zipf fail_node fail_zone changes swift_ring previous_ring swift_conf)
    }

    /// The setting that `--option value` gives.
    pub fn from_option(option: &str, value: &str) -> crate::Result<Self> {
        let command = <Self as clap::Args>::augment_args(clap::Command::new("ringlab"));
        let matches = command.try_get_matches_from(["ringlab".into(), format!("--{option}={value}")]);
        Ok(matches.and_then(|matches| clap::FromArgMatches::from_arg_matches(&matches))?)
    }

    /// The settings that are present, by option name.
    pub fn by_name(&self) -> Fields {
        fields_of(self)
    }

    /// These settings with their paths as they were meant in the file `named_in`.
    pub(crate) fn relative_to(mut self, named_in: &Utf8Path) -> Self {
        let paths = [
            &mut self.cluster,
            &mut self.keys_file,
            &mut self.swift_ring,
            &mut self.previous_ring,
            &mut self.swift_conf,
        ];
        paths.into_iter().flatten().for_each(|path| *path = files::relative_to(named_in, path));
        self
    }

    /// The option that names a file which decides the setting `option`, if there is one.
    pub fn fixer_of(&self, option: &str) -> Option<&'static str> {
        const SHAPE: [&str; 4] = ["nodes", "zones", "layout", "weights"];
        const PLACEMENT: [&str; 11] = [
            "anchor-label",
            "cluster",
            "model",
            "replicas",
            "partition-power",
            "vnodes",
            "probes",
            "shuffle",
            "zone-aware",
            "seed",
            "changes",
        ];
        match () {
            _ if self.swift_ring.is_some() && (SHAPE.contains(&option) || PLACEMENT.contains(&option)) => {
                Some("swift-ring")
            }
            _ if self.cluster.is_some() && SHAPE.contains(&option) => Some("cluster"),
            _ if self.keys_file.is_some() && option == "keys" => Some("keys-file"),
            _ => None,
        }
    }
}

fn parse_weight(text: &str) -> Result<f64, &'static str> {
    match text.trim().as_bytes() {
        [b'0', b'0'..=b'9', ..] => Err("commas separate the weights here; write 1000, not 1,000"),
        _ => text.trim().parse().map_err(|_| "use numbers such as 1,2.5"),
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
