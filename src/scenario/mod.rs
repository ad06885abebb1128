//! One validated value that says everything about a run.

mod describe;
mod document;
mod resolve;

pub(crate) use document::{Document, Version};
pub(crate) use resolve::Draft;

use crate::cluster::Cluster;
use crate::keys::{Keys, Space, Zipf};
use crate::placement::{Placements, Rule};
use crate::settings::by_hand::PLACE;
use crate::settings::{KEYS_FILE, SEED, SHUFFLE, Setting, WEIGHTS};
use crate::source::{About, Source};
use crate::{Model, Result, Settings, Stopped, Watch};
use std::sync::Arc;

/// Settings that hold together. It cannot be edited in place, and is cheap to clone.
#[derive(Clone)]
pub struct Scenario(Arc<Resolved>);

impl std::fmt::Debug for Scenario {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.to_toml())
    }
}

/// What a [`Scenario`] says.
#[derive(Clone)]
pub struct Resolved {
    /// The settings as they were given.
    pub given: Settings,
    /// Every setting in force, with the preset and the defaults spelt out. Those that a file decides are absent.
    pub in_force: Settings,
    /// The cluster, after any changes.
    pub cluster: Arc<Cluster>,
    /// Whether each node has failed.
    pub failed: Vec<bool>,

    /// The replica rule.
    pub rule: Rule,
    /// The copies that a key needs to survive. A Swift ring of many rows does not say.
    pub needs: Option<usize>,
    /// The keys.
    pub keys: Keys,
    /// The keys' popularity, if they differ in it.
    pub zipf: Option<Zipf>,
    pub(crate) space: Space,
    /// The system, or else the model.
    pub(crate) source: Arc<dyn Source>,
    /// A system's points are multiplied by this, to find out whether they are too few.
    pub(crate) times_the_points: u64,
    opened: crate::systems::Opened,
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
        Self::load(None, settings, true)
    }

    fn resolved(settings: Settings, earlier: Option<&Self>, reads_keys: bool) -> Result<Self> {
        resolve::resolve(settings, earlier, reads_keys).map(|resolved| Self(Arc::new(resolved)))
    }

    /// This scenario with its given settings edited. What is already loaded is not loaded again.
    pub fn with(&self, edit: impl FnOnce(&mut Settings)) -> Result<Self> {
        let mut settings = self.given.clone();
        edit(&mut settings);
        Self::resolved(settings, Some(self), true)
    }

    /// The models that can place keys on its nodes, and `None` if a system can too.
    pub(crate) fn placers(&self) -> Vec<Option<Model>> {
        Model::ALL.iter().copied().map(Some).chain(self.opened.source.as_ref().map(|_| None)).collect()
    }

    /// The same nodes under a model, or under their own system.
    pub(crate) fn with_model(&self, model: Option<Model>) -> Result<Self> {
        self.with(|settings| {
            (settings.model, settings.system) = (model, self.opened.system.filter(|_| model.is_none()));
            let is_fixed = |setting| {
                self.opened.source.iter().any(|system| model.is_none() && crate::systems::fixes(&**system, setting))
            };
            settings.fields_mut().filter(|(setting, _)| is_fixed(setting)).for_each(|(_, field)| field.clear());
        })
    }

    /// This scenario with more nodes failed. Its settings do not say so.
    pub(crate) fn with_failed(&self, nodes: &[crate::cluster::NodeId]) -> Self {
        let mut failed = self.failed.clone();
        nodes.iter().for_each(|&node| failed[node as usize] = true);
        Self(Arc::new(Resolved { failed, ..Resolved::clone(self) }))
    }

    pub(crate) fn with_times_the_points(&self, times_the_points: u64) -> Self {
        Self(Arc::new(Resolved { times_the_points, ..Resolved::clone(self) }))
    }

    /// Whether a real system or a table of slots places the keys, and not a model.
    pub(crate) fn has_system(&self) -> bool {
        self.in_force.model.is_none()
    }

    /// This scenario with `count` keys, which from a file are its first ones.
    pub fn with_key_count(&self, count: u64) -> Result<Self> {
        let Keys::Listed(listed, all) = &self.keys else { return self.with(|settings| settings.keys = Some(count)) };
        if !(1..=*all).contains(&count) {
            crate::error::refuse!(KEYS_FILE.name => " has {all} keys, not {count}; use 1 to {all}");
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

    /// Whether a key's nodes depend on the keys before it.
    pub fn is_in_order(&self) -> bool {
        self.in_force.bound.is_some() || self.in_force.choices.is_some()
    }

    /// Whether keys differ in their requests, which loads then count.
    pub fn counts_requests(&self) -> bool {
        self.zipf.is_some() || !self.keys.requests().is_empty()
    }

    /// This scenario with a suspect undone by `edit`, and `words` for that, unless it changes nothing or is refused.
    pub(crate) fn undone(&self, words: &str, edit: impl FnOnce(&mut Settings)) -> Option<(Self, String)> {
        Some((self.with(edit).ok().filter(|edited| edited != self)?, words.into()))
    }

    pub(crate) fn about(&self) -> &'static About {
        self.source.about()
    }

    /// Whether another value of `setting` could change the placement.
    pub(crate) fn honours(&self, setting: &Setting) -> bool {
        self.source.honours(setting, self)
    }

    /// The option whose file or system decides `setting`, if one does.
    pub(crate) fn fixer_of(&self, setting: &Setting) -> Option<&'static Setting> {
        let by_system =
            || (self.has_system() && crate::systems::fixes(&*self.source, setting)).then_some(&crate::systems::SYSTEM);
        self.in_force.given().find(|file| (file.decides)(setting)).or_else(by_system)
    }

    pub(crate) fn seed(&self) -> u64 {
        self.in_force.seed.unwrap_or(1)
    }

    pub(crate) fn is_shuffled(&self) -> bool {
        self.in_force.shuffle.unwrap_or(true)
    }

    /// A key to follow until the user picks one: the first of a few, or else a usual one.
    pub(crate) fn example_key(&self) -> String {
        let is_few = self.in_force.key.is_some()
            || self.keys.count() <= 64
            || self.in_force.hash == Some(crate::keys::Hash::None);
        self.keys.name(0).filter(|_| is_few).unwrap_or(self.about().example_key.into())
    }

    /// Whether the user gave the positions or the table.
    pub(crate) fn is_given(&self) -> bool {
        self.source.is_given(self)
    }

    /// Roughly the work for one key, in units of one hash.
    pub(crate) fn cost(&self) -> u64 {
        self.source.cost(self)
    }

    /// Builds the placement. `watch` can be a plain [`Stop`](crate::Stop).
    pub fn ring<'a>(&self, watch: impl Into<Watch<'a>>) -> Result<Placements, Stopped> {
        self.source.build(self, watch.into())
    }

    /// Whether [`Self::ring`] gives the same for both.
    pub(crate) fn has_ring_of(&self, other: &Self) -> bool {
        let same_settings = self.in_force.agree_with(&other.in_force, |setting| self.about().uses.contains(&setting));
        let same_failures = self.failed == other.failed || !self.about().uses.contains(&&crate::settings::FAIL_NODE);
        same_settings
            && same_failures
            && self.times_the_points == other.times_the_points
            && std::ptr::eq(self.about(), other.about())
            && Arc::ptr_eq(&self.cluster, &other.cluster)
            && self.space == other.space
    }

    /// Every setting in force, with those that a file decides.
    pub fn all_settings(&self) -> Settings {
        let [nodes, zones] = [self.cluster.starting_len, self.cluster.zones.count()].map(|count| Some(count as u64));
        self.in_force.clone().or(Settings { zones: None, ..self.source.implied() }).or(Settings {
            nodes,
            zones,
            keys: Some(self.keys.count()),
            ..Settings::default()
        })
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
        let matter = [(&SHUFFLE, true), (&SEED, self.seed() != 1), (&WEIGHTS, self.cluster.is_weighted())];
        let has_positions = self.cluster.positions.iter().any(|positions| !positions.is_empty());
        matter
            .into_iter()
            .filter(|&(setting, matters)| matters && !self.honours(setting) && self.fixer_of(setting).is_none())
            .map(|(setting, _)| setting.name)
            .chain((has_positions && !self.honours(&PLACE)).then_some("positions"))
            .chain((self.cluster.slots.is_some() && !self.is_given()).then_some("slots"))
            .chain(
                (!self.cluster.anchor_counts.is_empty()
                    && !self.about().uses.contains(&&crate::models::anchor::VNODES))
                .then_some("anchor counts"),
            )
            .collect()
    }
}
