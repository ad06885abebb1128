//! The things that may be to blame for a result, each with the way to undo it.

use crate::words::{counted, grouped};
use crate::{Model, Scenario, Settings, limits};

/// Anchors that a trial may place, unless four times as many as there are is more.
const ANCHORS_TRIED: u64 = 1 << 20;

/// Something that may be to blame.
pub struct Suspect {
    /// Its name in JSON.
    pub name: &'static str,
    /// What a sentence calls it.
    pub blame: &'static str,
    /// The scenario without it, and that in words, if it applies.
    pub(super) undo: fn(&Scenario) -> Option<(Scenario, String)>,
}

fn edited(
    scenario: &Scenario,
    applies: bool,
    words: &str,
    edit: impl FnOnce(&mut Settings),
) -> Option<(Scenario, String)> {
    Some((applies.then(|| scenario.with(edit))?.ok()?, words.into()))
}

fn zones_matter(scenario: &Scenario) -> bool {
    scenario.rule.replicas > 1 && scenario.cluster.zones.count() > 1
}

pub(super) static LUCK: Suspect = Suspect { name: "luck", blame: "Luck", undo: |_| None };
pub(super) static HOT_KEY: Suspect = Suspect { name: "hot-key", blame: "Hot keys", undo: |_| None };
pub(super) static GIVEN_PLACEMENT: Suspect =
    Suspect { name: "given-placement", blame: "The given placement", undo: |_| None };
pub(super) static UNEXPLAINED: Suspect = Suspect { name: "unexplained", blame: "No one cause", undo: |_| None };

static FAILURE: Suspect = Suspect {
    name: "failure",
    blame: "The failure",
    undo: |scenario| {
        edited(scenario, scenario.has_failure(), "with no node down", |s| (s.fail_node, s.fail_zone) = (None, None))
    },
};

static CHANGE: Suspect = Suspect {
    name: "change",
    blame: "The change",
    undo: |scenario| {
        let cluster = &scenario.cluster;
        let was_there = |name: &String| cluster.nodes.find(name).is_some_and(|node| node < cluster.starting_len);
        edited(scenario, scenario.in_force.changes.is_some(), "without the change", |s| {
            s.changes = None;
            s.fail_node.iter_mut().for_each(|names| names.retain(was_there));
        })
    },
};

static ZONE_RULE: Suspect = Suspect {
    name: "zone-rule",
    blame: "The zone rule",
    undo: |scenario| {
        edited(scenario, scenario.rule.zone_aware && zones_matter(scenario), "with zones off", |s| {
            s.zone_aware = Some(false)
        })
    },
};

static ZONE_BLIND: Suspect = Suspect {
    name: "zone-blind",
    blame: "No zone rule",
    undo: |scenario| {
        edited(scenario, !scenario.rule.zone_aware && zones_matter(scenario), "with zones on", |s| {
            s.zone_aware = Some(true)
        })
    },
};

static NO_SHUFFLE: Suspect = Suspect {
    name: "no-shuffle",
    blame: "Fixed neighbours",
    undo: |scenario| {
        edited(scenario, scenario.can_shuffle() && !scenario.plan.shuffle, "shuffled", |s| s.shuffle = Some(true))
    },
};

static FEW_ANCHORS: Suspect = Suspect {
    name: "few-anchors",
    blame: "Too few anchors",
    undo: |scenario| {
        let (now, nodes) = (u64::from(scenario.plan.vnodes), scenario.cluster.node_count() as u64);
        let more = (100 * now).max(1_000).min(ANCHORS_TRIED / nodes).max(4 * now);
        edited(
            scenario,
            scenario.plan.model == Model::Anchor,
            &format!("with {} a node", counted(more, "anchor")),
            |s| s.vnodes = Some(more),
        )
    },
};

static FEW_PARTITIONS: Suspect = Suspect {
    name: "few-partitions",
    blame: "Too few partitions",
    undo: |scenario| {
        let (now, enough) = (u64::from(scenario.plan.partition_power), (400 * scenario.cluster.node_count()).ilog2());
        let more = (now + 4).max(enough.max(16).into()).min(limits::PARTITION_POWER);
        let applies = scenario.plan.model == Model::Partition && more > now;
        edited(scenario, applies, &format!("with {} partitions", grouped(1 << more)), |s| {
            s.partition_power = Some(more)
        })
    },
};

static FEW_PROBES: Suspect = Suspect {
    name: "few-probes",
    blame: "Too few probes",
    undo: |scenario| {
        let more = (5 * u64::from(scenario.plan.probes)).clamp(100, limits::PROBES);
        let applies = scenario.plan.model == Model::MultiProbe && more > scenario.plan.probes.into();
        edited(scenario, applies, &format!("with {more} probes"), |s| s.probes = Some(more))
    },
};

static WEIGHTS_IGNORED: Suspect = Suspect {
    name: "weights-ignored",
    blame: "This model ignores weights",
    undo: |scenario| {
        Some((
            scenario.ignored().contains(&"weights").then(|| scenario.with_equal_weights())?,
            "with equal weights".into(),
        ))
    },
};

static MANY_REPLICAS: Suspect = Suspect {
    name: "many-replicas",
    blame: "A node takes one copy of a key at most",
    undo: |scenario| {
        edited(scenario, scenario.rule.replicas > 1, "with 1 replica", |s| (s.replicas, s.needs) = (Some(1), None))
    },
};

static FEW_REPLICAS: Suspect = Suspect {
    name: "few-replicas",
    blame: "Too few copies",
    undo: |scenario| {
        let more = scenario.rule.replicas as u64 + 1;
        edited(scenario, true, &format!("with {more} replicas"), |s| s.replicas = Some(more))
    },
};

/// For an uneven load. The second group is tried only if the first explains nothing.
pub(super) static OF_IMBALANCE: [&[&Suspect]; 2] = [
    &[&FAILURE, &CHANGE, &ZONE_RULE, &NO_SHUFFLE, &FEW_ANCHORS, &FEW_PARTITIONS, &WEIGHTS_IGNORED],
    &[&FEW_PROBES, &MANY_REPLICAS],
];
/// For lost keys.
pub(super) static OF_LOSS: [&Suspect; 2] = [&ZONE_BLIND, &FEW_REPLICAS];
/// For an uneven takeover, and for more movement than a change needs.
pub(super) static OF_DISTURBANCE: [&Suspect; 4] = [&NO_SHUFFLE, &ZONE_RULE, &FEW_ANCHORS, &FEW_PARTITIONS];
