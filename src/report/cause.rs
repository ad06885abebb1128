//! The main reason why a result looks as it does.

use super::answers::{Verdict, takeover_verdict};
use crate::cluster::{Layout, all_equal};
use crate::placement::Model;
use crate::sim::Outcome;
use crate::words::{clipped, counted, grouped, share, signed};

/// One sentence that names what shapes the loads most.
pub fn cause(outcome: &Outcome) -> String {
    let causes = [shortage, hot_key, swift, idle_nodes, ignored_weights, hot_spot, light_zones];
    causes.iter().find_map(|cause| cause(outcome)).unwrap_or_else(|| structure_or_luck(outcome))
}

fn shortage(outcome: &Outcome) -> Option<String> {
    let (copies, wanted) = (outcome.copies, outcome.scenario.rule.replicas);
    (outcome.is_short() && (outcome.scenario.swift.is_none() || copies == 0)).then(|| match copies {
        0 => "Every node that could hold data is down.".into(),
        _ => format!(
            "Keys are short: only {} can hold data, so each has {copies} of {wanted} copies.",
            counted(copies, "node")
        ),
    })
}

fn hot_key(outcome: &Outcome) -> Option<String> {
    let (hot, nodes) = (outcome.hot_key.as_ref()?, &outcome.counted.nodes);
    let fullest = nodes.balance.fullest;
    let node = *hot.nodes.iter().find(|&&node| node as usize == fullest).or(hot.nodes.first())? as usize;
    let key = clipped(outcome.scenario.keys.first(), 20);
    let requests = share(hot.requests, outcome.keys as f64);
    // It is to blame if it alone is a good part of what the fullest node has too much.
    (hot.requests > (nodes.load[fullest] - nodes.fair[fullest]) / 4.0).then(|| {
        format!(
            "Hot key \"{key}\" sends {requests} of all requests to node {}; no ring splits a key.",
            outcome.scenario.cluster.nodes.label(node)
        )
    })
}

fn swift(outcome: &Outcome) -> Option<String> {
    outcome.scenario.swift.as_deref().map(super::swift::sentence)
}

fn idle_nodes(outcome: &Outcome) -> Option<String> {
    let scenario = &outcome.scenario;
    let nodes = scenario.cluster.weights.iter().zip(outcome.ring.now.holders());
    let idle = nodes.filter(|&(&weight, &holds)| weight > 0.0 && !holds).count();
    (idle > 0).then(|| {
        format!(
            "No {} is left for {}, so nothing is put there.",
            scenario.plan.model.slot_noun(),
            counted(idle, "node")
        )
    })
}

fn ignored_weights(outcome: &Outcome) -> Option<String> {
    let model = outcome.scenario.plan.model.name();
    outcome
        .scenario
        .ignored()
        .contains(&"weights")
        .then(|| format!("The {model} model ignores weights, so the light nodes are overloaded."))
}

fn spreads_over_zones(outcome: &Outcome) -> bool {
    outcome.scenario.rule.zone_aware && outcome.copies > 1 && outcome.scenario.cluster.zones.count() > 1
}

fn hot_spot(outcome: &Outcome) -> Option<String> {
    let scenario = &outcome.scenario;
    let in_node_order = scenario.walks_in_node_order() && scenario.in_force.layout == Some(Layout::Racks);
    (in_node_order && spreads_over_zones(outcome) && outcome.exact.as_ref()?.nodes.balance.over_pct > 25.0)
        .then(|| "Walks go in node order, so each one enters the next rack at its first node.".into())
}

fn light_zones(outcome: &Outcome) -> Option<String> {
    let zones = &outcome.exact.as_ref().unwrap_or(&outcome.counted).zones;
    let (zone, all) = (zones.balance.fullest, zones.fair.iter().sum::<f64>());
    let cluster = &outcome.scenario.cluster;
    let is_light =
        !all_equal(&cluster.by_zone(&cluster.weights)) && zones.fair[zone] < 0.99 * all / zones.balance.live as f64;
    let explains_the_nodes = zones.balance.over_pct > outcome.counted.nodes.balance.over_pct / 4.0;
    (spreads_over_zones(outcome) && is_light && explains_the_nodes).then(|| {
        let (weight, load) = (share(zones.fair[zone], all), share(zones.load[zone], all));
        format!(
            "The zone rule overloads light zones: {} has {weight} of weight, {load} of load.",
            cluster.zones.label(zone)
        )
    })
}

fn structure_or_luck(outcome: &Outcome) -> String {
    let (scenario, nodes) = (&outcome.scenario, &outcome.counted.nodes);
    let fullest = nodes.balance.fullest;
    let luck = outcome.luck_pct()(nodes.fair[fullest]);
    if scenario.has_failure() && nodes.balance.over_pct > luck {
        return "Some nodes are down, and the others hold their copies as well.".into();
    }
    let built_in = outcome.exact.as_ref().map(|exact| exact.nodes.balance.over_pct);
    if nodes.balance.over_pct.max(nodes.balance.under_pct) <= luck {
        let keys = grouped(nodes.fair[fullest].round() as u64);
        return format!(
            "Luck alone explains this: {keys} copies a node can vary by ±{}.",
            signed(luck).trim_start_matches('+')
        );
    }
    let Some(built_in) = built_in.map(signed) else {
        return "The imbalance is more than sampling luck usually gives.".into();
    };
    match scenario.plan.model {
        Model::Anchor => format!("Anchors cut unequal arcs: even infinitely many keys leave a node at {built_in}."),
        Model::MultiProbe if outcome.copies == 1 => {
            format!("Probes hold the fullest node to {built_in}, but one behind a tiny arc starves.")
        }
        Model::MultiProbe => "Probes even out first copies only; the others just follow the ring.".into(),
        _ => format!("With infinitely many keys the fullest node is at {built_in}; the rest is luck."),
    }
}

/// Why a failure did what it did, if there is one.
pub fn failure_cause(outcome: &Outcome) -> Option<&'static str> {
    let (scenario, failure) = (&outcome.scenario, outcome.counted.failure.as_ref().filter(|_| !outcome.is_short())?);
    let one_zone_only = scenario.in_force.fail_node.is_none() && scenario.in_force.fail_zone.as_ref()?.len() == 1;
    Some(match () {
        _ if super::swift::may_be_erasure_coded(scenario) => super::swift::ERASURE_CODES,
        _ if failure.keys_lost > 0.0 && scenario.rule.replicas == 1 => "With one copy, a key is lost with its node.",
        _ if failure.keys_lost > 0.0 && one_zone_only && !scenario.rule.zone_aware => {
            "With zones off, some keys had every copy in the zone that failed."
        }
        _ if failure.keys_lost > 0.0 => "The failed nodes include a whole copyset: every copy of some keys.",
        _ if scenario.swift.is_some() => "Swift would use handoff devices next; ringlab does not model their order.",
        _ if failure.nodes_taking_over == 0 => return None,
        _ if outcome.counted.nodes.load[failure.worst_node] >= outcome.keys as f64 && spreads_over_zones(outcome) => {
            "The zone rule sends a copy of every key to the last live node of a zone."
        }
        _ if scenario.walks_in_node_order() => {
            "The same neighbours always follow a node, so they take all of its load."
        }
        _ if 2 * failure.nodes_taking_over < outcome.counted.nodes.balance.live => {
            "A node has few neighbours here, so few share its load."
        }
        _ if takeover_verdict(&outcome.counted, failure) != Verdict::Good => {
            "Many nodes take over, but a few get far more than the rest."
        }
        _ => "Each key finds a different next node, so many share the load.",
    })
}

/// Why a change moved what it moved, if there is one.
pub fn movement_cause(outcome: &Outcome) -> Option<&'static str> {
    let (scenario, change) = (&outcome.scenario, outcome.change.as_ref().filter(|change| change.copies_moved > 0)?);
    let much = change.times_fewest().is_none_or(|times| times > 1.3);
    Some(match scenario.plan.model {
        _ if scenario.swift.is_some() => "This is what the rebalance since the previous ring moved.",
        _ if change.times_fewest().is_some_and(|times| times < 0.97) => {
            "Fewer moved than a fair handover takes: a changed node missed its fair share."
        }
        Model::Modulo => "A new N gives nearly every hash a new remainder, so most keys move.",
        Model::Jump if much => "Jump's buckets have no gaps: removing a node renumbers all after it.",
        Model::Maglev => "Maglev refills its table, so some entries of other nodes change hands too.",
        Model::Partition if much && spreads_over_zones(outcome) => {
            "Few partitions change owner, but the zone rule then reroutes nearby walks."
        }
        Model::Partition => "The table hands over only the partitions that the new shares need.",
        _ => "Only the keys that the changed nodes win or lose have to move.",
    })
}

/// Why an edit left every node's load as it was, if it did.
pub fn why_unchanged(before: &Outcome, now: &Outcome) -> Option<&'static str> {
    let (old, new) = (&before.scenario, &now.scenario);
    let zones_toggled = old.rule.zone_aware != new.rule.zone_aware;
    let unless_in = |model, changed: bool| changed && new.plan.model != model;
    let is_unused = unless_in(Model::Partition, old.plan.partition_power != new.plan.partition_power)
        || unless_in(Model::Anchor, old.plan.vnodes != new.plan.vnodes)
        || unless_in(Model::MultiProbe, old.plan.probes != new.plan.probes);
    (before.counted.nodes.load == now.counted.nodes.load).then_some(match () {
        _ if now.copies == now.counted.nodes.balance.live => "No load changed: every node holds every key.",
        _ if zones_toggled && now.copies == 1 => "Nothing moved: one copy cannot be spread over zones.",
        _ if zones_toggled && new.cluster.zones.count() == 1 => "Nothing moved: there is only one zone.",
        _ if zones_toggled => "Nothing moved: this order already spreads the copies as far as they can go.",
        _ if old.plan.seed != new.plan.seed && !(new.can_shuffle() && new.plan.shuffle) => {
            "No load changed: the seed only matters to a shuffled table."
        }
        _ if is_unused => "No load changed: this setting belongs to another model.",
        _ => "No node's load changed.",
    })
}
