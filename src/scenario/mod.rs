//! One validated value that says everything about a run.

mod describe;
mod document;
mod preset;
mod resolve;
mod settings;
pub(crate) mod spelling;

pub(crate) use document::{Document, Version};
pub use preset::Preset;
pub use settings::Settings;

use crate::cluster::Cluster;
use crate::keys::{Keys, Zipf};
use crate::placement::{Model, Plan, Ring, Rule};
use crate::swift::Swift;
use crate::{Result, Stopped, Watch};
use std::sync::Arc;

/// Settings that hold together. It cannot be edited in place, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct Scenario(Arc<Resolved>);

/// What a [`Scenario`] says.
#[derive(Clone, Debug)]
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
    /// The copies that a key needs to survive. A Swift ring of many rows does not say.
    pub needs: Option<usize>,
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
        self.in_force == other.in_force && self.keys.count() == other.keys.count()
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

    /// This scenario with `count` keys, which from a file are its first ones.
    pub fn with_key_count(&self, count: u64) -> Result<Self> {
        let Keys::Listed(listed, all) = &self.keys else { return self.with(|settings| settings.keys = Some(count)) };
        if !(1..=*all).contains(&count) {
            crate::error::refuse!("--keys-file has {all} keys, not {count}; use 1 to {all}");
        }
        let zipf = self.zipf.map(|zipf| Zipf::new(zipf.exponent(), count));
        Ok(Self(Arc::new(Resolved { keys: Keys::Listed(listed.clone(), count), zipf, ..Resolved::clone(self) })))
    }

    /// This scenario on these keys, each with one request.
    pub(crate) fn with_plain_keys(&self, keys: Keys) -> Self {
        Self(Arc::new(Resolved { keys, zipf: None, ..Resolved::clone(self) }))
    }

    /// The same on numbered keys, unless they are too many.
    pub(crate) fn with_numbered_keys(&self, count: u64) -> Option<Self> {
        (count <= 100_000_000).then(|| self.with_plain_keys(Keys::Numbered(count)))
    }

    /// This scenario with one weight for all nodes that have any.
    pub(crate) fn with_equal_weights(&self) -> Self {
        let mut cluster = Cluster::clone(&self.cluster);
        cluster
            .weights
            .iter_mut()
            .chain(cluster.weights_before.iter_mut().flatten())
            .for_each(|weight| *weight = f64::from(*weight > 0.0));
        Self(Arc::new(Resolved { cluster: Arc::new(cluster), ..Resolved::clone(self) }))
    }

    /// Whether keys differ in their requests, which loads then count.
    pub fn counts_requests(&self) -> bool {
        self.zipf.is_some() || !self.keys.requests().is_empty()
    }

    /// Whether another seed would place keys differently.
    pub fn uses_seed(&self) -> bool {
        let deals = self.plan.model == Model::Partition && (self.plan.shuffle || self.cluster.weights_before.is_some());
        self.swift.is_none() && (deals || self.plan.model.has_anchors())
    }

    /// Builds the placement. `watch` can be a plain [`Stop`](crate::Stop).
    pub fn ring<'a>(&self, watch: impl Into<Watch<'a>>) -> Result<Ring, Stopped> {
        self.swift.as_ref().map_or_else(|| self.plan.build(&self.cluster, watch.into()), |swift| Ok(swift.ring.clone()))
    }

    /// Whether [`Self::ring`] gives the same for both.
    pub fn has_ring_of(&self, other: &Self) -> bool {
        self.plan == other.plan && Arc::ptr_eq(&self.cluster, &other.cluster)
    }

    /// Every setting in force by its option's name, with those that a file decides.
    pub fn all_settings(&self) -> spelling::Fields {
        let from_files = Settings {
            nodes: Some(self.swift.as_ref().map_or(self.cluster.starting_len, |swift| swift.audit.devices.len()) as u64),
            zones: Some(self.cluster.zones.count() as u64),
            model: Some(self.plan.model),
            replicas: Some(self.rule.replicas as u64),
            partition_power: Some(self.plan.partition_power.into()),
            keys: Some(self.keys.count()),
            needs: self.needs.map(|needs| needs as u64),
            ..self.in_force.clone()
        };
        from_files.by_name()
    }

    /// Whether shuffling is a choice here.
    pub fn can_shuffle(&self) -> bool {
        self.plan.model.shuffles() && self.swift.is_none()
    }

    /// A key to follow until the user types one.
    pub fn example_key(&self) -> &'static str {
        if self.swift.is_some() { "/AUTH_demo/photos/mom.png" } else { "mom.png" }
    }

    /// Whether a node has neither failed nor been removed.
    pub fn is_up(&self, node: usize) -> bool {
        !self.failed[node] && !self.cluster.removed[node]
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

    /// The settings that the model cannot honour.
    pub fn ignored(&self) -> Vec<&'static str> {
        let model = self.plan.model;
        let ignored = [
            ("shuffle", !model.shuffles()),
            ("seed", self.plan.seed != 1 && !self.uses_seed()),
            ("weights", self.cluster.is_weighted() && !model.honours_weights()),
        ];
        ignored.into_iter().filter_map(|(name, ignored)| ignored.then_some(name)).collect()
    }
}
