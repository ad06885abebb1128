//! The things that may be to blame for a result, each with the way to undo it.

use crate::Scenario;
use crate::settings::{SHUFFLE, WEIGHTS};
use std::sync::Arc;

/// Something that may be to blame.
pub struct Suspect {
    /// Its name in JSON.
    pub name: &'static str,
    /// What a sentence calls it.
    pub blame: &'static str,
    /// The scenario without it, and that in words, if it applies.
    pub(crate) undo: Undo,
    /// It is tried only if no other explains an imbalance.
    pub(crate) is_last_resort: bool,
}

type Undo = fn(&Scenario) -> Option<(Scenario, String)>;

impl Suspect {
    pub(crate) const fn new(name: &'static str, blame: &'static str, undo: Undo) -> Self {
        Self { name, blame, undo, is_last_resort: false }
    }
}

impl PartialEq for Suspect {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

pub(crate) static LUCK: Suspect = Suspect::new("luck", "Luck", |_| None);
pub(crate) static HOT_KEY: Suspect = Suspect::new("hot-key", "Hot keys", |_| None);
pub(super) static GIVEN_PLACEMENT: Suspect = Suspect::new("given-placement", "The given placement", |_| None);
pub(super) static UNEXPLAINED: Suspect = Suspect::new("unexplained", "No one cause", |_| None);

pub(crate) static WEAK_HASH: Suspect = Suspect::new("weak-hash", "A weak hash", |scenario| {
    scenario.undone("with MD5", |s| s.hash = Some(crate::keys::Hash::Md5))
});

/// The plain run that a bound or choices are measured against.
pub(super) static ANY_ORDER: Suspect = Suspect::new("bound", "The bound sets the fullest node", |scenario| {
    let words = if scenario.in_force.bound.is_some() { "without the bound" } else { "with one choice" };
    scenario.undone(words, |s| (s.bound, s.choices, s.capacity) = (None, None, None)).filter(|_| scenario.is_in_order())
});

static FAILURE: Suspect = Suspect::new("failure", "The failure", |scenario| {
    let undone = scenario.undone("with no node down", |s| (s.fail_node, s.fail_zone, s.capacity) = (None, None, None));
    undone.filter(|_| scenario.has_failure())
});

static CHANGE: Suspect = Suspect::new("change", "The change", |scenario| {
    let was_there =
        |name: &String| scenario.cluster.nodes.find(name).is_some_and(|node| node < scenario.cluster.starting_len);
    scenario.undone("without the change", |s| {
        s.changes = None;
        s.fail_node.iter_mut().for_each(|names| names.retain(was_there));
    })
});

static ZONE_RULE: Suspect = Suspect::new("zone-rule", "The zone rule", |scenario| {
    scenario.undone("with zones off", |s| s.zone_aware = Some(false)).filter(|_| scenario.can_spread())
});

static ZONE_BLIND: Suspect = Suspect::new("zone-blind", "No zone rule", |scenario| {
    scenario.undone("with zones on", |s| s.zone_aware = Some(true)).filter(|_| scenario.can_spread())
});

static NO_SHUFFLE: Suspect = Suspect::new("no-shuffle", "Fixed neighbours", |scenario| {
    scenario.undone("shuffled", |s| s.shuffle = Some(true)).filter(|_| scenario.honours(&SHUFFLE))
});

static WEIGHTS_IGNORED: Suspect = Suspect::new("weights-ignored", "This model ignores weights", |scenario| {
    scenario.ignored().contains(&WEIGHTS.name).then_some(())?;
    let equal = scenario.altered(|own| {
        let cluster = Arc::make_mut(&mut own.cluster);
        let weights = cluster.weights.iter_mut().chain(cluster.weights_before.iter_mut().flatten());
        weights.for_each(|weight| *weight = f64::from(*weight > 0.0));
    });
    Some((equal, "with equal weights".into()))
});

static MANY_REPLICAS: Suspect = Suspect {
    is_last_resort: true,
    ..Suspect::new("many-replicas", "A node takes one copy of a key at most", |scenario| {
        scenario.undone("with 1 replica", |s| (s.replicas, s.needs) = (Some(1), None))
    })
};

static FEW_REPLICAS: Suspect = Suspect::new("few-replicas", "Too few copies", |scenario| {
    let more = scenario.rule.replicas as u64 + 1;
    scenario.undone(&format!("with {more} replicas"), |s| s.replicas = Some(more))
});

fn with_finer(scenario: &Scenario, others: &[&'static Suspect], last_resort: bool) -> Vec<&'static Suspect> {
    // More slots would replace a system's given ones, which is a cure and not the undoing of a suspect.
    let finer = scenario.about().finer.filter(|_| !(scenario.has_system() && scenario.is_given()));
    let all = others.iter().copied().chain(finer.map(|(_, too_few)| too_few));
    all.filter(|suspect| suspect.is_last_resort == last_resort).collect()
}

/// For an uneven load.
pub(super) fn of_imbalance(scenario: &Scenario, last_resort: bool) -> Vec<&'static Suspect> {
    with_finer(scenario, &[&FAILURE, &CHANGE, &ZONE_RULE, &NO_SHUFFLE, &WEIGHTS_IGNORED, &MANY_REPLICAS], last_resort)
}

/// For an uneven takeover, and for more movement than a change needs.
pub(super) fn of_disturbance(scenario: &Scenario) -> Vec<&'static Suspect> {
    with_finer(scenario, &[&NO_SHUFFLE, &ZONE_RULE], false)
}

/// For lost keys.
pub(super) static OF_LOSS: [&Suspect; 2] = [&ZONE_BLIND, &FEW_REPLICAS];
