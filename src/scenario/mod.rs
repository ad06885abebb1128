//! One validated value that says everything about a run.

mod document;
mod preset;
mod resolve;
mod settings;
pub(crate) mod spelling;

pub(crate) use document::Document;
pub use preset::Preset;
pub use settings::Settings;

use crate::cluster::Cluster;
use crate::keys::{Keys, Zipf};
use crate::placement::{Model, Plan, Ring, Rule, maglev_entries};
use crate::swift::Swift;
use crate::words::{counted, grouped, on_off, significant};
use crate::{Result, Stop, Stopped};
use serde_json::Value;
use std::sync::Arc;

/// Settings that hold together. It cannot be edited in place, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct Scenario(Arc<Resolved>);

/// What a [`Scenario`] says.
#[derive(Debug)]
#[non_exhaustive]
pub struct Resolved {
    /// The settings as they were given.
    pub given: Settings,
    /// Every setting in force, with the preset and the defaults spelt out. Those that a file decides are absent.
    pub in_force: Settings,
    /// The cluster, after any changes.
    pub cluster: Arc<Cluster>,
    /// Whether each node has failed.
    pub failed: Vec<bool>,
    /// The model and its parameters.
    pub plan: Plan,
    /// The replica rule.
    pub rule: Rule,
    /// The keys.
    pub keys: Keys,
    /// The keys' popularity, if they differ in it.
    pub zipf: Option<Zipf>,
    /// The Swift ring that fixes the cluster and the placement, if there is one.
    pub swift: Option<Arc<Swift>>,
    /// The cluster before any changes.
    start: Arc<Cluster>,
}

impl std::ops::Deref for Scenario {
    type Target = Resolved;

    fn deref(&self) -> &Resolved {
        &self.0
    }
}

impl PartialEq for Scenario {
    fn eq(&self, other: &Self) -> bool {
        self.in_force == other.in_force
    }
}

impl Scenario {
    /// Fills in the defaults and checks the whole.
    pub fn new(settings: Settings) -> Result<Self> {
        resolve::resolve(settings, None).map(|resolved| Self(Arc::new(resolved)))
    }

    /// This scenario with its given settings edited. What is already loaded is not loaded again.
    pub fn with(&self, edit: impl FnOnce(&mut Settings)) -> Result<Self> {
        let mut settings = self.given.clone();
        edit(&mut settings);
        resolve::resolve(settings, Some(self)).map(|resolved| Self(Arc::new(resolved)))
    }

    /// Builds the placement.
    pub fn ring(&self, stop: Stop) -> Result<Ring, Stopped> {
        self.swift.as_ref().map_or_else(|| self.plan.build(&self.cluster, stop), |swift| Ok(swift.ring.clone()))
    }

    /// Whether [`Self::ring`] gives the same for both.
    pub fn has_ring_of(&self, other: &Self) -> bool {
        self.plan == other.plan && Arc::ptr_eq(&self.cluster, &other.cluster)
    }

    /// Every setting in force by its option's name, with those that a file decides.
    pub fn all_settings(&self) -> spelling::Fields {
        let from_files = Settings {
            nodes: Some(self.cluster.starting_len as u64),
            zones: Some(self.cluster.zones.count() as u64),
            model: Some(self.plan.model),
            replicas: Some(self.rule.replicas as u64),
            partition_power: Some(self.plan.partition_power.into()),
            keys: Some(self.keys.count()),
            ..self.in_force.clone()
        };
        from_files.by_name()
    }

    /// The replica count in words. A Swift ring's can be fractional.
    pub fn describe_replicas(&self) -> String {
        match self.swift.as_ref().map(|swift| swift.audit.replicas).filter(|replicas| replicas.fract() > 0.0) {
            Some(replicas) => format!("{} replicas", significant(replicas, 4)),
            None => counted(self.rule.replicas, "replica"),
        }
    }

    /// Whether shuffling is a choice here.
    pub fn can_shuffle(&self) -> bool {
        self.plan.model.shuffles() && self.swift.is_none()
    }

    /// A key to follow until the user types one.
    pub fn example_key(&self) -> &'static str {
        if self.swift.is_some() { "/AUTH_demo/photos/mom.png" } else { "mom.png" }
    }

    /// This scenario's side of each setting in which the two differ: "shuffle off", "replicas 4".
    pub fn differences_from(&self, other: &Self) -> Vec<String> {
        let (own, others) = (self.all_settings(), other.all_settings());
        let describe = |name: &String| match own.get(name) {
            None => format!("no {name}"),
            Some(Value::Bool(on)) => format!("{} {}", name.replace("zone-aware", "zones"), on_off(*on)),
            Some(Value::String(model)) if name == "model" => model.clone(),
            Some(value) if name == "changes" => spelling::typed(value),
            Some(value) => format!("{name} {}", value.as_u64().map_or_else(|| spelling::typed(value), grouped)),
        };
        let names = own.keys().chain(others.keys().filter(|name| !own.contains_key(*name)));
        names.filter(|name| own.get(*name) != others.get(*name)).map(describe).collect()
    }

    /// Whether any node has failed.
    pub fn has_failure(&self) -> bool {
        self.failed.contains(&true)
    }

    /// "live", "failed", "removed" or "added".
    pub fn state_of(&self, node: usize) -> &'static str {
        match () {
            _ if self.cluster.removed[node] => "removed",
            _ if self.failed[node] => "failed",
            _ if node >= self.cluster.starting_len => "added",
            _ => "live",
        }
    }

    /// Whether a walk that leaves node n comes to node n + 1.
    pub fn walks_in_node_order(&self) -> bool {
        match self.plan.model {
            Model::Partition => !self.plan.shuffle,
            model => matches!(model, Model::Modulo | Model::Jump),
        }
    }

    /// The whole scenario in two lines.
    pub fn describe(&self) -> String {
        if self.swift.is_some() {
            return format!(
                "{}\nSwift ring ({}); its file fixes the placement",
                self.describe_job(),
                self.describe_model()
            );
        }
        let shuffle = match self.plan.model.shuffles() {
            true => on_off(self.plan.shuffle),
            false => "does not apply",
        };
        let weights = if self.ignored().contains(&"weights") { ", weights ignored" } else { "" };
        format!(
            "{}\n{} model ({}), shuffle {shuffle}{weights}",
            self.describe_job(),
            self.plan.model.name(),
            self.describe_model()
        )
    }

    /// What any model would be asked to do, in one line.
    pub fn describe_job(&self) -> String {
        let zipf = self.zipf.map(|zipf| format!(" (zipf {})", zipf.exponent())).unwrap_or_default();
        let zones = self.in_force.zone_aware.map(|on| format!(", zones {}", on_off(on))).unwrap_or_default();
        format!(
            "{}, {}{zipf}, {}{zones}",
            self.describe_cluster(),
            counted(self.keys.count(), "key"),
            self.describe_replicas()
        )
    }

    /// The cluster in a few words: "24 nodes in 4 racks".
    pub fn describe_cluster(&self) -> String {
        let zone = match self.in_force.layout {
            Some(crate::cluster::Layout::Racks) => "rack",
            _ => "zone",
        };
        let node = if self.swift.is_some() { "device" } else { "node" };
        format!("{} in {}", counted(self.cluster.present(), node), counted(self.cluster.zones.count(), zone))
    }

    /// The model in a few words: "4,096 partitions".
    pub fn describe_model(&self) -> String {
        match self.plan.model {
            Model::Partition => counted(1u64 << self.plan.partition_power, "partition"),
            Model::Anchor => format!("{} a node", counted(self.plan.vnodes, "anchor")),
            Model::Modulo => "hash mod N".into(),
            Model::Jump => "no table".into(),
            Model::Rendezvous => "a score a node".into(),
            Model::Maglev => counted(maglev_entries(self.cluster.starting_len), "entry"),
            Model::MultiProbe => format!("{} a key", counted(self.plan.probes, "probe")),
        }
    }

    /// The settings that the model cannot honour.
    pub fn ignored(&self) -> Vec<&'static str> {
        let model = self.plan.model;
        let ignored =
            [("shuffle", !model.shuffles()), ("weights", self.cluster.is_weighted() && !model.honours_weights())];
        ignored.into_iter().filter_map(|(name, ignored)| ignored.then_some(name)).collect()
    }
}
