//! One validated value that says everything about a run.

mod describe;
mod document;
mod resolve;

pub(crate) use document::{Document, Version};
pub(crate) use resolve::Draft;

use crate::cluster::Cluster;
use crate::keys::{Hash, Keys, Space, Zipf};
use crate::placement::{Placements, Rule};
use crate::settings::by_hand::PLACE;
use crate::settings::{KEYS_FILE, SEED, SHUFFLE, Setting, WEIGHTS};
use crate::source::{About, Source};
use crate::{Model, Result, Settings, Stopped, Watch};
use std::sync::Arc;

/// Settings that hold together. It cannot be edited in place, and is cheap to clone.
#[derive(Clone, derive_more::Debug, derive_more::Deref)]
#[debug("{}", self.to_toml())]
#[deref(forward)]
pub struct Scenario(Arc<Resolved>);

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
            let system = self.opened.source.as_deref().filter(|_| model.is_none());
            settings.retain(|setting| !system.is_some_and(|system| crate::systems::fixes(system, setting)));
        })
    }

    /// This scenario with something changed that its settings do not say.
    pub(crate) fn altered(&self, alter: impl FnOnce(&mut Resolved)) -> Self {
        let mut altered = self.clone();
        alter(Arc::make_mut(&mut altered.0));
        altered
    }

    /// This scenario with more nodes failed.
    pub(crate) fn with_failed(&self, nodes: &[crate::cluster::NodeId]) -> Self {
        self.altered(|own| nodes.iter().for_each(|&node| own.failed[node as usize] = true))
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
        Ok(self.altered(|own| (own.keys, own.zipf) = (Keys::Listed(listed.clone(), count), zipf)))
    }

    /// This scenario on these keys, each with one request.
    pub(crate) fn with_plain_keys(&self, keys: Keys) -> Self {
        self.altered(|own| (own.keys, own.zipf) = (keys, None))
    }

    /// Whether a key's nodes depend on the keys before it.
    pub fn is_in_order(&self) -> bool {
        self.in_force.bound.is_some() || self.in_force.choices.is_some()
    }

    /// Whether there are several copies, and several zones to spread them over.
    pub(crate) fn can_spread(&self) -> bool {
        self.rule.replicas > 1 && self.cluster.has_zones()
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

    /// Whether its kind of placement depends on `setting`.
    pub(crate) fn uses(&self, setting: &Setting) -> bool {
        self.about().uses.contains(&setting)
    }

    /// Whether another value of `setting` could change the placement.
    pub(crate) fn honours(&self, setting: &Setting) -> bool {
        self.source.honours(setting, self)
    }

    /// The option whose file or system decides `setting`, if one does.
    pub(crate) fn fixer_of(&self, setting: &Setting) -> Option<&'static Setting> {
        let by_system =
            || (self.has_system() && crate::systems::fixes(&*self.source, setting)).then_some(&crate::systems::SYSTEM);
        self.in_force.decider_of(setting).or_else(by_system)
    }

    pub(crate) fn seed(&self) -> u64 {
        self.in_force.seed.unwrap_or(1)
    }

    pub(crate) fn is_shuffled(&self) -> bool {
        self.in_force.shuffle.unwrap_or(true)
    }

    /// A key to follow until the user picks one: the first of a few, or else a usual one.
    pub(crate) fn example_key(&self) -> String {
        let is_few = self.in_force.key.is_some() || self.keys.count() <= 64 || self.in_force.hash == Some(Hash::None);
        self.keys.name(0).filter(|_| is_few).unwrap_or(self.about().example_key.into())
    }

    /// Whether the user gave the positions or the table.
    pub(crate) fn is_given(&self) -> bool {
        self.source.is_given(self)
    }

    /// Roughly the work for one key, in units of one hash.
    pub(crate) fn cost(&self) -> u64 {
        (self.about().cost)(self)
    }

    /// Builds the placement. `watch` can be a plain [`Stop`](crate::Stop).
    pub fn ring<'a>(&self, watch: impl Into<Watch<'a>>) -> Result<Placements, Stopped> {
        self.source.build(self, watch.into())
    }

    /// Whether [`Self::ring`] gives the same for both.
    pub(crate) fn has_ring_of(&self, other: &Self) -> bool {
        self.in_force.agree_with(&other.in_force, |setting| self.uses(setting))
            && (self.failed == other.failed || !self.uses(&crate::settings::FAIL_NODE))
            && self.times_the_points == other.times_the_points
            && std::ptr::eq(self.about(), other.about())
            && Arc::ptr_eq(&self.cluster, &other.cluster)
            && self.space == other.space
    }

    /// Every setting in force, with those that a file decides.
    pub fn all_settings(&self) -> Settings {
        let [nodes, zones] = [self.cluster.starting_len, self.cluster.zones.count()].map(|count| Some(count as u64));
        let sizes = Settings { nodes, zones, keys: Some(self.keys.count()), ..Settings::default() };
        self.in_force.clone().or(Settings { zones: None, ..self.source.implied() }).or(sizes)
    }

    /// Whether a node has neither failed nor been removed.
    pub fn is_up(&self, node: usize) -> bool {
        !self.failed[node] && !self.cluster.removed[node]
    }

    /// Each node's weight, or zero if it has failed.
    pub(crate) fn live_weights(&self) -> Vec<f64> {
        let nodes = self.cluster.weights.iter().zip(&self.failed);
        nodes.map(|(&weight, &failed)| if failed { 0.0 } else { weight }).collect()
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
        let ignores = |setting| !self.honours(setting) && self.fixer_of(setting).is_none();
        let all = [
            (SHUFFLE.name, ignores(&SHUFFLE)),
            (SEED.name, self.seed() != 1 && ignores(&SEED)),
            (WEIGHTS.name, self.cluster.is_weighted() && ignores(&WEIGHTS)),
            ("positions", self.cluster.has_positions() && !self.honours(&PLACE)),
            ("slots", self.cluster.slots.is_some() && !self.is_given()),
            ("anchor counts", !self.cluster.anchor_counts.is_empty() && !self.uses(&crate::models::anchor::VNODES)),
        ];
        all.into_iter().filter_map(|(name, is_ignored)| is_ignored.then_some(name)).collect()
    }

    /// Those worth a warning. Shuffling is on unasked, so its switch is simply left out.
    pub(crate) fn ignored_inputs(&self) -> impl Iterator<Item = &'static str> {
        self.ignored().into_iter().filter(|name| *name != SHUFFLE.name)
    }
}
