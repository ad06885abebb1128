//! A result as JSON. The names are a public contract, and lessons quote figures by them.

use super::figure::Figure::{self, Over, Percent, Times, Under};
use super::overload;
use crate::Scenario;
use crate::cluster::Columns;
use crate::sim::risk::{self, reach};
use crate::sim::{self, Outcome};
use crate::source::Extension;
use crate::text::{percent, steers};
use serde::Serialize;
use std::borrow::Cow;
use std::io::{self, Write};

/// Counts are whole. Only requests under a Zipf law and exact shares have anything to round.
fn whole(count: f64) -> u64 {
    count.round() as u64
}

/// Every setting in force.
pub fn settings(scenario: &Scenario) -> serde_json::Value {
    let all = scenario.all_settings().by_name().into_iter().map(|(name, value)| (name.replace('-', "_"), value));
    all.chain([("ignored".into(), scenario.ignored().into())]).collect()
}

#[derive(Serialize)]
pub(super) struct Balance {
    max: u64,
    min: u64,
    over_pct: Figure,
    under_pct: Figure,
    cv_pct: Figure,
    #[serde(flatten)]
    of_nodes: Option<Luck>,
}

#[derive(Serialize)]
struct Luck {
    luck_pct: Figure,
    luck_under_pct: Figure,
    empty_nodes: usize,
}

impl From<&sim::Balance> for Balance {
    fn from(balance: &sim::Balance) -> Self {
        let (over_pct, under_pct, cv_pct) = (Over(balance.over_pct), Under(balance.under_pct), Percent(balance.cv_pct));
        Self { max: whole(balance.max), min: whole(balance.min), over_pct, under_pct, cv_pct, of_nodes: None }
    }
}

/// Figures about loss are null while it is unknown how many copies a key needs.
#[derive(Serialize)]
struct Safety {
    keys_sharing_a_zone: u64,
    keys_in_one_zone: u64,
    keys_lost_with_worst_zone: Option<u64>,
    keys_sharing_a_zone_pct: Figure,
    keys_in_one_zone_pct: Figure,
    keys_lost_with_worst_zone_pct: Option<Figure>,
    worst_zone: Option<String>,
    #[serde(flatten)]
    of_the_run: Option<Risk>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct Risk {
    copysets: usize,
    copysets_at_limit: bool,
    #[serialize_always]
    chance_of_loss_pct: Option<Figure>,
    unknown: Option<&'static str>,
    partitions_sharing_a_zone: Option<u64>,
    partitions_in_one_zone: Option<u64>,
}

#[serde_with::skip_serializing_none]
#[derive(Default, Serialize)]
struct Takeover {
    keys_hit: u64,
    #[serialize_always]
    keys_lost: Option<u64>,
    keys_hit_pct: Figure,
    #[serialize_always]
    keys_lost_pct: Option<Figure>,
    nodes_taking_over: usize,
    worst_extra_pct: Figure,
    #[serialize_always]
    least_capacity: Option<f64>,
    least_capacity_for_any_death: Option<f64>,
    survives: Option<bool>,
    text: Option<String>,
    node: Option<String>,
    chosen_as: Option<&'static str>,
    risk: Option<Vec<Curve>>,
}

/// The chance of losing data for each number of failed nodes, from none on.
#[derive(Serialize)]
struct Curve {
    shuffled: Option<bool>,
    copysets: usize,
    exact_to: usize,
    trials: usize,
    chance_pct: Vec<f64>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct Figures {
    node_balance: Balance,
    zone_balance: Balance,
    safety: Safety,
    if_a_node_dies: Option<Takeover>,
    failure: Option<Takeover>,
}

impl Figures {
    fn new(outcome: &Outcome, figures: &sim::Figures) -> Self {
        let (scenario, safety) = (&outcome.scenario, figures.safety);
        let of_keys = |keys: f64| Percent(outcome.pct(keys));
        let takeover = |takeover: &sim::Takeover| Takeover {
            keys_hit: whole(takeover.keys_hit),
            keys_lost: scenario.needs.map(|_| whole(takeover.keys_lost)),
            keys_hit_pct: of_keys(takeover.keys_hit),
            keys_lost_pct: scenario.needs.map(|_| of_keys(takeover.keys_lost)),
            nodes_taking_over: takeover.nodes_taking_over,
            worst_extra_pct: Over(takeover.worst_extra_pct),
            least_capacity: (outcome.copies > 0).then(|| overload::rounded_up(takeover.least_capacity, 4)),
            ..Takeover::default()
        };
        let lost = safety.keys_lost_with_worst_zone;
        let costliest = figures.costliest_death.filter(|_| sim::tries_every_death(scenario));
        Self {
            node_balance: (&figures.nodes.balance).into(),
            zone_balance: (&figures.zones.balance).into(),
            safety: Safety {
                keys_sharing_a_zone: whole(safety.keys_sharing_a_zone),
                keys_in_one_zone: whole(safety.keys_in_one_zone),
                keys_lost_with_worst_zone: scenario.needs.map(|_| whole(lost)),
                keys_sharing_a_zone_pct: of_keys(safety.keys_sharing_a_zone),
                keys_in_one_zone_pct: of_keys(safety.keys_in_one_zone),
                keys_lost_with_worst_zone_pct: scenario.needs.map(|_| of_keys(lost)),
                worst_zone: (lost > 0.0).then(|| scenario.cluster.zones.name(safety.worst_zone).into()),
                of_the_run: None,
            },
            if_a_node_dies: figures.drill.as_ref().map(|(victim, death)| Takeover {
                node: Some(scenario.cluster.nodes.name(*victim as usize).into()),
                least_capacity_for_any_death: costliest.map(|(_, capacity)| overload::rounded_up(capacity, 4)),
                survives: scenario.in_force.capacity.map(|capacity| death.least_capacity <= capacity + 1e-12),
                chosen_as: Some(sim::victim_chosen_as(scenario)),
                ..takeover(death)
            }),
            failure: figures.failure.as_ref().map(takeover),
        }
    }
}

#[derive(Serialize)]
struct Cause {
    name: &'static str,
    text: Option<String>,
    fullest_without_pct: Option<Figure>,
    also: Option<&'static str>,
    cure: Option<String>,
}

#[derive(Serialize)]
struct Change {
    copies_moved: u64,
    fewest_possible: f64,
    modulo_would_move: Option<u64>,
    copies_moved_pct: Figure,
    fewest_possible_pct: Figure,
    times_fewest: Option<Figure>,
    text: Option<String>,
}

#[derive(Serialize)]
struct HotKey {
    key: String,
    load: u64,
    requests_pct: Figure,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    nodes: Vec<String>,
}

/// Everything but the lists of nodes and zones.
#[serde_with::skip_serializing_none]
#[derive(Serialize)]
pub struct Summary {
    settings: serde_json::Value,
    keys: u64,
    copies_per_key: usize,
    short_of_replicas: bool,
    #[serialize_always]
    slots: Option<usize>,
    #[serde(flatten)]
    counted: Figures,
    #[serialize_always]
    cause: Option<Cause>,
    columns: Option<Columns>,
    exact: Option<Figures>,
    change: Option<Change>,
    cascade: Option<overload::Cascade>,
    bound: Option<overload::Bound>,
    hot_key: Option<HotKey>,
    #[serde(flatten)]
    system: Extension,
}

/// The figures of a result.
pub fn summary(outcome: &Outcome) -> Summary {
    let (scenario, nodes, luck) = (&outcome.scenario, &outcome.counted.nodes, outcome.luck());
    let slots = outcome.ring.now.first_choices().map(|table| table.slots().slot_count());
    let judged = slots.filter(|_| scenario.about().judges_every_slot);
    let of_slots = |keys: f64| judged.map(|slots| whole(keys / outcome.keys as f64 * slots as f64));
    let (mut counted, by_slots) =
        (Figures::new(outcome, &outcome.counted), outcome.for_safety(&outcome.counted).safety);
    counted.failure.iter_mut().for_each(|failure| failure.text = super::failure_cause(outcome));
    counted.node_balance.of_nodes = Some(Luck {
        luck_pct: Percent(luck(nodes.fair[nodes.balance.fullest]).over_pct),
        luck_under_pct: Percent(luck(nodes.fair[nodes.balance.emptiest]).under_pct),
        empty_nodes: nodes.load.iter().zip(&nodes.fair).filter(|&(&load, &fair)| load == 0.0 && fair > 0.0).count(),
    });
    counted.safety.of_the_run = Some(Risk {
        copysets: outcome.copysets.count,
        copysets_at_limit: outcome.copysets.at_limit,
        chance_of_loss_pct: outcome.chance_of_loss().map(|chance| Percent(100.0 * chance)),
        unknown: scenario.needs.is_none().then_some(super::POLICY_REQUEST),
        partitions_sharing_a_zone: of_slots(by_slots.keys_sharing_a_zone),
        partitions_in_one_zone: of_slots(by_slots.keys_in_one_zone),
    });
    let (cascade, bound) = overload::to_json(outcome);
    Summary {
        cascade,
        bound,
        settings: settings(scenario),
        keys: outcome.keys,
        copies_per_key: outcome.copies,
        short_of_replicas: outcome.is_short(),
        slots,
        counted,
        cause: outcome.causes.as_ref().map(|causes| &causes.imbalance).map(|imbalance| Cause {
            name: imbalance.suspect.name,
            text: super::cause(outcome),
            fullest_without_pct: imbalance.trials.first().map(|trial| Over(trial.balance.over_pct)),
            cure: super::cure(outcome),
            also: imbalance.trials.get(1).map(|trial| trial.suspect.name),
        }),
        columns: scenario.cluster.columns.clone(),
        exact: outcome.exact.as_ref().map(|exact| Figures::new(outcome, exact)),
        change: outcome.change.as_ref().map(|change| Change {
            copies_moved: change.copies_moved,
            fewest_possible: change.fewest_possible,
            modulo_would_move: change.modulo_would_move,
            copies_moved_pct: Percent(change.moved_pct()),
            fewest_possible_pct: Percent(change.pct(change.fewest_possible)),
            times_fewest: change.times_fewest().map(Times),
            text: super::movement_cause(outcome),
        }),
        hot_key: outcome.hot_key.as_ref().map(|hot| HotKey {
            key: hot.key.clone(),
            load: whole(hot.requests),
            requests_pct: Percent(percent(hot.requests, outcome.requests())),
            nodes: scenario.cluster.nodes.names_of(&hot.nodes),
        }),
        system: scenario.source.extend_run(false),
    }
}

/// One node's figures, for JSON and CSV alike.
#[serde_with::skip_serializing_none]
#[derive(Serialize)]
pub(super) struct NodeRow<'a> {
    pub name: Cow<'a, str>,
    pub zone: Cow<'a, str>,
    pub weight: f64,
    pub load: u64,
    pub fair: f64,
    #[serialize_always]
    pub deviation_pct: Option<f64>,
    #[serialize_always]
    pub exact_load: Option<f64>,
    /// The part of all hashes that it has a copy of, as `nodetool` gives it.
    pub ownership_pct: Option<f64>,
    pub state: &'static str,
    pub taken_over: Option<u64>,
    pub overflow: Option<u64>,
    pub received: Option<u64>,
    pub gave: Option<u64>,
}

pub(super) fn node_rows(outcome: &Outcome) -> impl Iterator<Item = NodeRow<'_>> {
    let (cluster, nodes) = (&outcome.scenario.cluster, &outcome.counted.nodes);
    let exact = |node: usize| outcome.exact.as_ref().map(|exact| exact.nodes.load[node]);
    (0..cluster.node_count()).map(move |node| NodeRow {
        name: cluster.nodes.name(node),
        zone: cluster.zones.name(cluster.zone(node)),
        weight: cluster.weights[node],
        load: whole(nodes.load[node]),
        fair: nodes.fair[node],
        deviation_pct: nodes.deviation_pct(node),
        exact_load: exact(node),
        ownership_pct: outcome.scenario.in_force.system.and(exact(node)).map(|load| outcome.pct(load)),
        state: outcome.scenario.state_of(node),
        taken_over: outcome.counted.failure.as_ref().map(|failure| whole(failure.shift[node].max(0.0))),
        overflow: outcome.bound.as_ref().map(|bound| whole(bound.overflow[node])),
        received: outcome.change.as_ref().map(|change| change.received[node]),
        gave: outcome.change.as_ref().map(|change| change.gave[node]),
    })
}

/// Writes the whole report of a run, and with a failure the `curves` of risk.
pub(super) fn write_run(out: &mut dyn Write, outcome: &Outcome, curves: &[risk::Curve]) -> io::Result<()> {
    #[derive(Serialize)]
    struct ZoneRow<'a> {
        name: Cow<'a, str>,
        load: u64,
        fair: f64,
    }

    #[derive(Serialize)]
    struct Report<'a> {
        #[serde(flatten)]
        summary: Summary,
        zones: Vec<ZoneRow<'a>>,
        nodes: Vec<NodeRow<'a>>,
    }
    let curve = |curve: &risk::Curve| {
        let (&risk::Curve { shuffled, copysets, exact_to, trials, .. }, failures) = (curve, 0..=reach(curves));
        let chance_pct = failures.map(|failed| 100.0 * curve.at(failed)).collect();
        Curve { shuffled, copysets, exact_to, trials, chance_pct }
    };
    let mut summary = Summary { system: outcome.scenario.source.extend_run(true), ..summary(outcome) };
    summary.counted.failure.iter_mut().for_each(|failure| failure.risk = Some(curves.iter().map(curve).collect()));
    let (names, zones) = (&outcome.scenario.cluster.zones, &outcome.counted.zones);
    let zone = |zone| ZoneRow { name: names.name(zone), load: whole(zones.load[zone]), fair: zones.fair[zone] };
    write(out, &Report { summary, zones: (0..names.count()).map(zone).collect(), nodes: node_rows(outcome).collect() })
}

/// JSON lets some characters through that steer a terminal. This spells them as escapes, which changes no value.
pub(super) struct Escaping<'a>(pub &'a mut dyn Write);

impl Write for Escaping<'_> {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        if piece.iter().all(|&byte| byte < 0x7f) {
            return self.0.write(piece);
        }
        let spell = |c: char| if steers(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
        // The serialiser hands over whole characters.
        let escaped: String = String::from_utf8_lossy(piece).chars().map(spell).collect();
        self.0.write_all(escaped.as_bytes()).map(|()| piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub(super) fn write(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(Escaping(out), value)?;
    writeln!(out)
}
