//! One validated value that says everything about a run.

mod preset;
mod resolve;
mod settings;

pub use preset::Preset;
pub use settings::Settings;

use crate::cluster::Cluster;
use crate::keys::{Keys, Zipf};
use crate::placement::{Model, Plan, Ring, Rule, maglev_entries};
use crate::words::{counted, on_off};
use crate::{Result, Stop, Stopped};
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
    /// Every setting in force, with the preset and the defaults spelt out.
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
        self.plan.build(&self.cluster, stop)
    }

    /// Whether [`Self::ring`] gives the same for both.
    pub fn has_ring_of(&self, other: &Self) -> bool {
        self.plan == other.plan && Arc::ptr_eq(&self.cluster, &other.cluster)
    }

    /// Whether a file fixes the placement.
    pub fn is_fixed(&self) -> bool {
        false
    }

    /// Whether shuffling is a choice here.
    pub fn can_shuffle(&self) -> bool {
        self.plan.model.shuffles()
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
        let (keys, replicas) = (counted(self.keys.count(), "key"), counted(self.rule.replicas, "replica"));
        format!("{}, {keys}, {replicas}, zones {}", self.describe_cluster(), on_off(self.rule.zone_aware))
    }

    /// The cluster in a few words: "24 nodes in 4 racks".
    pub fn describe_cluster(&self) -> String {
        let zone = match self.in_force.layout {
            Some(crate::cluster::Layout::Racks) => "rack",
            _ => "zone",
        };
        format!("{} in {}", counted(self.cluster.present(), "node"), counted(self.cluster.zones.count(), zone))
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
