//! What a cascade, a bound or further choices did, in words and as JSON.

use super::figure::Figure::{self, Percent};
use crate::Outcome;
use crate::cluster::NodeId;
use crate::text::{counted, grouped, signed, when, whole};
use itertools::Itertools;
use serde::Serialize;

/// A capacity that is sure to be enough.
pub fn rounded_up(capacity: f64, decimals: i32) -> f64 {
    ((capacity * 10f64.powi(decimals) - 1e-7).ceil() / 10f64.powi(decimals)).max(0.0)
}

/// Some nodes by name, or by number if they are many.
pub fn named(outcome: &Outcome, nodes: &[NodeId]) -> String {
    let names = nodes.iter().map(|&node| outcome.scenario.cluster.nodes.brief(node as usize, 12)).format(", ");
    if nodes.len() > 5 { counted(nodes.len(), "node") } else { format!("node{} {names}", when(nodes.len() != 1, "s")) }
}

/// How the cascade ended, if any node has failed.
pub fn cascade(outcome: &Outcome) -> Option<String> {
    let (cascade, failure) = (outcome.cascade.as_ref()?, outcome.counted.failure.as_ref()?);
    let (rounds, fallen, left) =
        (counted(cascade.rounds.len(), "round"), counted(cascade.fallen(), "node"), outcome.nodes_up());
    let what = match left {
        _ if cascade.rounds.is_empty() && left == 0 => return None,
        _ if cascade.rounds.is_empty() => {
            let capacity = rounded_up(failure.least_capacity, 2);
            return Some(format!("No node falls: the {} left need a capacity of {capacity}.", grouped(left)));
        }
        _ if cascade.is_cut_short => {
            format!("After {rounds} and {fallen} the cascade was still going; these are its figures then")
        }
        0 => format!("In {rounds}, all {} are down", counted(outcome.scenario.cluster.present(), "node")),
        _ => format!("In {rounds}, {fallen} fell and {} stood", grouped(left)),
    };
    let why = outcome.causes.as_ref().and_then(|causes| causes.cascade.as_ref()).map(|trial| {
        let fallen = if trial.figure == 0.0 { "none".into() } else { whole(trial.figure) };
        format!(". {}: {}, {fallen} would fall", trial.suspect.blame, trial.undone)
    });
    Some(format!("{what}{}.", why.unwrap_or_default()))
}

/// What the bound or the choices gain, and their price.
pub fn in_order(outcome: &Outcome) -> Option<String> {
    (outcome.copies > 0).then_some(())?;
    let plain = outcome.causes.as_ref().and_then(|causes| causes.in_any_order.as_ref());
    let Some(bound) = &outcome.bound else {
        let choices = outcome.scenario.in_force.choices?;
        let plain =
            plain.map(|plain| format!(", and {} {}", plain.undone, whole(plain.balance.max))).unwrap_or_default();
        let most = whole(outcome.counted.nodes.balance.max);
        return Some(format!("The fullest node holds {most}{plain}. The price: {choices} lookups a key."));
    };
    if bound.keys_displaced == 0 {
        return Some("No key has met a full node, so the bound has moved none.".into());
    }
    let plain =
        plain.map(|plain| format!(" ({} the fullest is {})", plain.undone, signed(plain.figure))).unwrap_or_default();
    let (displaced, full) = (outcome.share(bound.keys_displaced as f64), counted(bound.full_nodes, "node"));
    let walk = when(bound.is_walk_sampled, "at least ") + &counted(bound.longest_walk, "full node");
    let short =
        when(bound.keys_short > 0, format!(" {} found no room for every copy.", counted(bound.keys_short, "key")));
    Some(format!("{full} full{plain}. The price: {displaced} of keys displaced, one past {walk}.{short}"))
}

/// What the bound or the choices add to a change.
pub fn extra_movement(outcome: &Outcome) -> Option<String> {
    let (change, what) =
        (outcome.change.as_ref()?, if outcome.bound.is_some() { "without the bound" } else { "with one choice" });
    let [moved, plain] =
        [change.copies_moved, change.in_any_order_would_move?].map(|copies| change.share(copies as f64));
    Some(format!("{moved} of copies moved, and {what} {plain} would."))
}

#[derive(Serialize)]
pub(super) struct Cascade {
    rounds: Vec<Vec<String>>,
    survivors: usize,
    round_count: usize,
    fallen: usize,
    cut_short: bool,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
pub(super) struct Bound {
    keys_displaced: u64,
    full_nodes: usize,
    keys_displaced_pct: Figure,
    longest_walk: usize,
    longest_walk_is_sampled: bool,
    keys_short: u64,
    extra_copies_moved: Option<i64>,
}

pub(super) fn to_json(outcome: &Outcome) -> (Option<Cascade>, Option<Bound>) {
    let cascade = outcome.cascade.as_ref().map(|cascade| Cascade {
        rounds: cascade.rounds.iter().map(|nodes| outcome.scenario.cluster.nodes.names_of(nodes)).collect(),
        survivors: outcome.nodes_up(),
        round_count: cascade.rounds.len(),
        fallen: cascade.fallen(),
        cut_short: cascade.is_cut_short,
    });
    let extra =
        |change: &crate::sim::Movement| Some(change.copies_moved as i64 - change.in_any_order_would_move? as i64);
    let bound = outcome.bound.as_ref().map(|bound| Bound {
        keys_displaced: bound.keys_displaced,
        full_nodes: bound.full_nodes,
        keys_displaced_pct: Percent(outcome.pct(bound.keys_displaced as f64)),
        longest_walk: bound.longest_walk,
        longest_walk_is_sampled: bound.is_walk_sampled,
        keys_short: bound.keys_short,
        extra_copies_moved: outcome.change.as_ref().and_then(extra),
    });
    (cascade, bound)
}
