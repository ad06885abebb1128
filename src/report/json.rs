//! A result as JSON. The names are a public contract, and lessons quote figures by them.

use crate::Scenario;
use crate::sim::risk::{Curve, reach};
use crate::sim::{Balance, Figures, Outcome, Takeover};
use crate::words::{percent, steers};
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::borrow::Cow;
use std::io::{self, Write};

/// Counts are whole. Only requests under a Zipf law and exact shares have anything to round.
fn whole(count: f64) -> u64 {
    count.round() as u64
}

/// The fields of several objects in one.
pub(super) fn joined(objects: impl IntoIterator<Item = Value>) -> Value {
    objects.into_iter().filter_map(|object| object.as_object().cloned()).flatten().collect::<Map<_, _>>().into()
}

/// Every setting in force.
pub fn settings(scenario: &Scenario) -> Value {
    let mut all: Map<_, _> =
        scenario.all_settings().into_iter().map(|(name, value)| (name.replace('-', "_"), value)).collect();
    all.insert("ignored".into(), json!(scenario.ignored()));
    all.into()
}

/// How even some loads are.
pub fn balance(balance: &Balance) -> Value {
    json!({
        "max": whole(balance.max),
        "min": whole(balance.min),
        "over_pct": balance.over_pct,
        "under_pct": balance.under_pct,
        "cv_pct": balance.cv_pct,
    })
}

/// A figure about loss, which is not given while it is unknown how many copies a key needs.
fn of_loss<T>(outcome: &Outcome, figure: T) -> Option<T> {
    outcome.scenario.needs.map(|_| figure)
}

fn takeover(outcome: &Outcome, takeover: &Takeover) -> Value {
    json!({
        "keys_hit": whole(takeover.keys_hit),
        "keys_lost": of_loss(outcome, whole(takeover.keys_lost)),
        "keys_hit_pct": percent(takeover.keys_hit, outcome.keys as f64),
        "keys_lost_pct": of_loss(outcome, percent(takeover.keys_lost, outcome.keys as f64)),
        "nodes_taking_over": takeover.nodes_taking_over,
        "worst_extra_pct": takeover.worst_extra_pct,
    })
}

fn figures(outcome: &Outcome, figures: &Figures) -> Value {
    let (cluster, safety, keys) = (&outcome.scenario.cluster, figures.safety, outcome.keys as f64);
    let mut all = json!({
        "node_balance": balance(&figures.nodes.balance),
        "zone_balance": balance(&figures.zones.balance),
        "safety": {
            "keys_sharing_a_zone": whole(safety.keys_sharing_a_zone),
            "keys_in_one_zone": whole(safety.keys_in_one_zone),
            "keys_lost_with_worst_zone": of_loss(outcome, whole(safety.keys_lost_with_worst_zone)),
            "keys_sharing_a_zone_pct": percent(safety.keys_sharing_a_zone, keys),
            "keys_in_one_zone_pct": percent(safety.keys_in_one_zone, keys),
            "keys_lost_with_worst_zone_pct": of_loss(outcome, percent(safety.keys_lost_with_worst_zone, keys)),
            "worst_zone": (safety.keys_lost_with_worst_zone > 0.0).then(|| cluster.zones.name(safety.worst_zone)),
        },
    });
    if let Some((victim, drill)) = &figures.drill {
        all["if_a_node_dies"] = takeover(outcome, drill);
        all["if_a_node_dies"]["node"] = json!(cluster.nodes.name(*victim as usize));
        all["if_a_node_dies"]["chosen_as"] =
            json!(if crate::sim::tries_every_death(&outcome.scenario) { "worst" } else { "fullest" });
    }
    if let Some(failure) = &figures.failure {
        all["failure"] = takeover(outcome, failure);
    }
    all
}

/// Everything but the lists of nodes and zones.
pub fn summary(outcome: &Outcome) -> Value {
    let (scenario, nodes) = (&outcome.scenario, &outcome.counted.nodes);
    let head = json!({
        "settings": settings(scenario),
        "keys": outcome.keys,
        "copies_per_key": outcome.copies,
        "short_of_replicas": outcome.is_short(),
        "slots": outcome.ring.now.first_choices().map(|table| table.cut().slot_count()),
    });
    let mut all = joined([head, figures(outcome, &outcome.counted)]);
    all["node_balance"]["luck_pct"] = json!(outcome.luck()(nodes.fair[nodes.balance.fullest]).over_pct);
    all["node_balance"]["luck_under_pct"] = json!(outcome.luck()(nodes.fair[nodes.balance.emptiest]).under_pct);
    all["node_balance"]["empty_nodes"] =
        json!(nodes.load.iter().zip(&nodes.fair).filter(|&(&load, &fair)| load == 0.0 && fair > 0.0).count());
    all["safety"]["copysets"] = json!(outcome.copysets.count);
    all["safety"]["copysets_at_limit"] = json!(outcome.copysets.at_limit);
    all["safety"]["chance_of_loss_pct"] = json!(outcome.chance_of_loss().map(|chance| 100.0 * chance));
    if scenario.needs.is_none() {
        all["safety"]["unknown"] = json!(super::swift::POLICY_REQUEST);
    }
    all["cause"] = json!(outcome.causes.as_ref().map(|causes| {
        let trials = &causes.imbalance.trials;
        json!({
            "name": causes.imbalance.suspect.name,
            "text": super::cause(outcome),
            "fullest_without_pct": trials.first().map(|trial| trial.balance.over_pct),
            "also": trials.get(1).map(|trial| trial.suspect.name),
        })
    }));
    if let Some(columns) = &scenario.cluster.columns {
        all["columns"] = json!(columns);
    }
    if let Some(exact) = &outcome.exact {
        all["exact"] = figures(outcome, exact);
    }
    if let Some(change) = &outcome.change {
        let of_copies = |count: f64| percent(count, change.copies as f64);
        all["change"] = json!({
            "copies_moved": change.copies_moved,
            "fewest_possible": change.fewest_possible,
            "modulo_would_move": change.modulo_would_move,
            "copies_moved_pct": of_copies(change.copies_moved as f64),
            "fewest_possible_pct": of_copies(change.fewest_possible),
            "times_fewest": change.times_fewest(),
        });
    }
    if let Some(hot) = &outcome.hot_key {
        all["hot_key"] = json!({
            "key": hot.key,
            "load": whole(hot.requests),
            "requests_pct": percent(hot.requests, outcome.requests()),
            "nodes": hot.nodes.iter().map(|&node| scenario.cluster.nodes.name(node as usize)).collect::<Vec<_>>(),
        });
    }
    if let Some(swift) = &scenario.swift {
        all["swift"] = super::swift::summary(swift);
        let safety = outcome.for_safety(&outcome.counted).safety;
        let partitions = |keys: f64| json!(whole(keys / outcome.keys as f64 * swift.partitions() as f64));
        all["safety"]["partitions_sharing_a_zone"] = partitions(safety.keys_sharing_a_zone);
        all["safety"]["partitions_in_one_zone"] = partitions(safety.keys_in_one_zone);
    }
    all
}

/// The chance of losing data for each number of failed nodes, from none on.
pub(super) fn risk(curves: &[Curve]) -> Value {
    let curve = |curve: &Curve| {
        let chance_pct: Vec<f64> = (0..=reach(curves)).map(|failed| 100.0 * curve.at(failed)).collect();
        json!({ "shuffled": curve.shuffled, "copysets": curve.copysets, "exact_to": curve.exact_to, "trials": curve.trials, "chance_pct": chance_pct })
    };
    curves.iter().map(curve).collect()
}

/// One node's figures, for JSON and CSV alike.
#[derive(Serialize)]
pub(super) struct NodeRow<'a> {
    pub name: Cow<'a, str>,
    pub zone: Cow<'a, str>,
    pub weight: f64,
    pub load: u64,
    pub fair: f64,
    pub deviation_pct: Option<f64>,
    pub exact_load: Option<f64>,
    pub state: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub taken_over: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub received: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gave: Option<u64>,
}

pub(super) fn node_rows(outcome: &Outcome) -> impl Iterator<Item = NodeRow<'_>> {
    let (cluster, nodes) = (&outcome.scenario.cluster, &outcome.counted.nodes);
    (0..cluster.node_count()).map(move |node| NodeRow {
        name: cluster.nodes.name(node),
        zone: cluster.zones.name(cluster.zone_of[node] as usize),
        weight: cluster.weights[node],
        load: whole(nodes.load[node]),
        fair: nodes.fair[node],
        deviation_pct: nodes.deviation_pct(node),
        exact_load: outcome.exact.as_ref().map(|exact| exact.nodes.load[node]),
        state: outcome.scenario.state_of(node),
        taken_over: outcome.counted.failure.as_ref().map(|failure| whole(failure.shift[node].max(0.0))),
        received: outcome.change.as_ref().map(|change| change.received[node]),
        gave: outcome.change.as_ref().map(|change| change.gave[node]),
    })
}

/// Writes `summary` with the lists of nodes and zones, which can be too long to build as a [`Value`].
pub(super) fn write_with_lists(out: &mut dyn Write, outcome: &Outcome, mut summary: Value) -> io::Result<()> {
    #[derive(Serialize)]
    struct ZoneRow<'a> {
        name: Cow<'a, str>,
        load: u64,
        fair: f64,
    }
    #[derive(Serialize)]
    struct Report<'a> {
        #[serde(flatten)]
        summary: Value,
        zones: Vec<ZoneRow<'a>>,
        nodes: Vec<NodeRow<'a>>,
    }
    if let Some(swift) = &outcome.scenario.swift {
        super::swift::add_lists(&mut summary["swift"], swift);
    }
    let (names, zones) = (&outcome.scenario.cluster.zones, &outcome.counted.zones);
    let zone = |zone| ZoneRow { name: names.name(zone), load: whole(zones.load[zone]), fair: zones.fair[zone] };
    write(out, &Report { summary, zones: (0..names.count()).map(zone).collect(), nodes: node_rows(outcome).collect() })
}

/// JSON lets some characters through that steer a terminal. This spells them as escapes, which changes no value.
struct Escaping<'a>(&'a mut dyn Write);

impl Write for Escaping<'_> {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        if piece.iter().all(|&byte| byte < 0x7f) {
            return self.0.write(piece);
        }
        let spell = |c: char| if steers(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
        // The serialiser hands over whole characters.
        self.0
            .write_all(String::from_utf8_lossy(piece).chars().map(spell).collect::<String>().as_bytes())
            .map(|()| piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub(super) fn write(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(Escaping(out), value)?;
    writeln!(out)
}
