//! Figures about single keys and anchors, for steps that are small enough to work by hand.

use crate::Outcome;
use crate::sim::locate::{Location, first_keys};
use serde_json::{Map, Value, json};

/// Up to this many keys, and as many anchors, can be quoted by name.
pub const MOST: usize = 64;

pub(super) fn figures(outcome: &Outcome) -> Map<String, Value> {
    let (scenario, mut all) = (&outcome.scenario, Map::new());
    let (nodes, position) = (&scenario.cluster.nodes, |point: u128| scenario.space.position(point).to_string());
    if outcome.keys <= MOST as u64 {
        let found = first_keys(outcome, outcome.keys);
        let keys = || found.iter().enumerate().map(|(at, key)| (scenario.keys.name(at).unwrap_or_default(), key));
        let row = |key: &Location| {
            let before = key.before.as_ref().unwrap_or(&key.now);
            json!({ "position": position(key.point.exact), "nodes": nodes.names_of(&key.now), "before": nodes.names_of(before) })
        };
        let names =
            |has: &dyn Fn(&Location) -> bool| keys().filter(|(_, key)| has(key)).map(|(name, _)| name).collect();
        all.insert("where".into(), keys().map(|(name, key)| (name, row(key))).collect());
        all.insert("moved_keys".into(), names(&Location::has_moved));
        if scenario.needs.is_some() && scenario.has_failure() && outcome.change.is_none() {
            all.insert("lost_keys".into(), names(&|key| key.is_lost(scenario)));
        }
    }
    let table = outcome.ring.now.table().filter(|table| table.owners().len() <= MOST && !table.slots().is_table());
    if let Some(arcs) = table.map(|table| table.arcs()).filter(|arcs| !arcs.is_empty()) {
        let of_node = |node: usize| {
            let own = || arcs.iter().filter(|arc| arc.owner as usize == node);
            let [at, after]: [Vec<_>; 2] =
                [own().map(|arc| position(arc.end)).collect(), own().map(|arc| position(arc.after)).collect()];
            (nodes.name(node).into_owned(), json!({ "at": at, "after": after }))
        };
        all.insert("anchors".into(), (0..scenario.cluster.node_count().min(MOST)).map(of_node).collect());
        all.insert("narrowest_arc".into(), arcs.iter().map(|arc| arc.width).min().into());
    }
    all
}
