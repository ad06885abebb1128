//! The classic ring: nodes are hashed to points, and a key goes to the next point clockwise.

use super::label::{self, ANCHOR_LABEL};
use crate::Model;
use crate::keys::Points;
use crate::placement::anchors::{Anchors, numbered};
use crate::scenario::Draft;
use crate::settings::by_hand::PLACE;
use crate::settings::{PLACEMENT, SEED, Steps, WEIGHTS};
use crate::sim::sweep::Axis;
use crate::sim::theory;
use crate::source::prelude::*;

static ABOUT: About = About {
    weakness: "Arcs are unequal; halving the spread takes four times the anchors.",
    uses: &[&VNODES, &ANCHOR_LABEL, &SEED, &WEIGHTS, &PLACE],
    finer: Some((&VNODES, &FEW_ANCHORS)),
    describe: |scenario| describe(scenario, scenario.is_given() || !scenario.cluster.anchor_counts.is_empty()),
    ..About::new("anchor", "Nodes hashed to points on a ring (Karger et al.)", "anchor")
};

pub static VNODES: Setting = Setting::new(PLACEMENT, "vnodes", "N")
    .help("Anchors a node in the anchor model (default 100)")
    .row("Anchors a node", Steps::Counts(&[1, 2, 5, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000]))
    .settled_by(settle_vnodes);

pub static SWEEP: Axis = Axis {
    model: Some(Model::Anchor),
    usual_values: |_| [1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000].map(f64::from).into(),
    theory: ("1 replica", |outcome, nodes, _| theory::anchor_cv_pct(nodes, vnodes(&outcome.scenario) as u32)),
    ..Axis::new(&VNODES, "Anchors", "anchors a node", "Anchors a node, in the anchor model")
};

pub static FEW_ANCHORS: Suspect = Suspect::new("few-anchors", "Too few anchors", |scenario| {
    // About a million anchors in all are quick to try.
    let (now, quick) = (vnodes(scenario), (1 << 20) / scenario.cluster.node_count() as u64);
    let more = (100 * now).max(1_000).min(quick).max(4 * now);
    scenario
        .undone(&format!("with {} a node", counted(more, "anchor")), |settings| settings.vnodes = Some(more))
        .filter(|_| scenario.honours(&VNODES) && (has_hashed_anchors(&scenario.cluster) || !scenario.is_given()))
});

pub fn vnodes(scenario: &Scenario) -> u64 {
    scenario.in_force.vnodes.unwrap_or(1)
}

pub fn has_hashed_anchors(cluster: &Cluster) -> bool {
    (0..cluster.node_count()).any(|node| cluster.positions_of(node).is_empty())
}

/// Each node's anchors at these weights.
pub fn counts(vnodes: u64, weights: &[f64], cluster: &Cluster) -> Vec<u64> {
    let (was, unit, listed) =
        (cluster.starting_weights(), cluster.unit_weight(), cluster.mean_anchors().unwrap_or(1) as f64);
    let count = |(node, &weight): (usize, &f64)| match cluster.positions_of(node).len() {
        _ if weight == 0.0 => 0,
        // A table's own counts keep their proportions.
        0 if let Some(&own) = cluster.anchor_counts.get(node).filter(|_| was[node] > 0.0) => {
            ((own as f64 * (vnodes as f64 / listed) * (weight / was[node])).round() as u64).max(1)
        }
        0 => ((vnodes as f64 * weight / unit).round() as u64).max(1),
        given => given as u64,
    };
    weights.iter().enumerate().map(count).collect()
}

fn settle_vnodes(draft: &mut Draft) -> Result<()> {
    let (start, cluster) = (draft.start(), draft.cluster());
    let most = |up_to: u64, cluster: &Cluster| {
        let all =
            |vnodes: u64| counts(vnodes, &cluster.greatest_weights(), cluster).into_iter().fold(0, u64::saturating_add);
        let fits =
            |vnodes: u64| draft.all.model.is_some_and(|model| model != Model::Anchor) || all(vnodes) <= limits::ANCHORS;
        let bits = (0..=up_to.ilog2()).rev().map(|bit| 1 << bit);
        if fits(up_to) { up_to } else { bits.fold(0, |most, bit| if fits(most + bit) { most + bit } else { most }) }
    };
    // The default fits the starting cluster, so that a change never alters the other nodes' anchors.
    let usual = match start.was_placed {
        _ if let Some(own) = start.mean_anchors().or(draft.implied.vnodes) => draft.given.vnodes.unwrap_or(own),
        true => draft.given.vnodes.unwrap_or(1),
        false => draft.all.vnodes.unwrap_or(100.min(limits::ANCHORS / start.node_count() as u64)),
    };
    VNODES.within(usual, 1..=limits::ANCHORS)?;
    let vnodes = draft.given.vnodes.or(start.mean_anchors()).unwrap_or_else(|| most(usual, start).max(1));
    let limit = grouped(limits::ANCHORS);
    match most(vnodes, cluster) {
        0 => refuse!("reweight" => " asks for more than the limit of {limit} anchors in all; use a smaller weight"),
        fewer if fewer < vnodes => {
            let when = if most(vnodes, start) == vnodes { " after the change" } else { "" };
            refuse!(VNODES.name => " {} passes the limit of {limit} anchors in all{when}; use {} or fewer", grouped(vnodes), grouped(fewer))
        }
        _ => draft.all.vnodes = Some(vnodes),
    }
    Ok(())
}

/// Its anchors in all, or else those of a node.
pub fn describe(scenario: &Scenario, in_all: bool) -> String {
    let (cluster, vnodes, noun) = (&scenario.cluster, vnodes(scenario), scenario.about().slot_noun);
    let all = || counts(vnodes, &cluster.weights, cluster).iter().sum::<u64>();
    if in_all { counted(all(), noun) } else { format!("{} a node", counted(vnodes, noun)) }
}

pub struct Anchor;

impl Source for Anchor {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn honours(&self, setting: &Setting, scenario: &Scenario) -> bool {
        ABOUT.uses.contains(&setting) && (setting == &PLACE || has_hashed_anchors(&scenario.cluster))
    }

    fn is_given(&self, scenario: &Scenario) -> bool {
        scenario.cluster.has_positions()
    }

    fn build(&self, scenario: &Scenario, watch: Watch) -> Result<Placements, Stopped> {
        let counts = |weights: &[f64]| counts(vnodes(scenario), weights, &scenario.cluster);
        let anchors = lay_out(scenario, &counts(&scenario.cluster.greatest_weights()), scenario.is_given(), watch)?;
        Placements::rebuilt(&scenario.cluster, |weights| watch.stop.check().map(|()| anchors.table(&counts(weights))))
    }
}

/// Each anchor is where it was given, if `as_given`, or else at the hash of its label.
pub fn lay_out(scenario: &Scenario, counts: &[u64], as_given: bool, watch: Watch) -> Result<Anchors, Stopped> {
    let (all, space) = (numbered(counts), &scenario.space);
    if !as_given {
        return Ok(Anchors::new(&all, &label::points(&all, scenario, watch)?, space, space.span));
    }
    let given = |&(node, number): &(u32, u32)| {
        space.point_at(*scenario.cluster.positions_of(node as usize).get(number as usize)?).ok()
    };
    let others: Vec<_> = all.iter().copied().filter(|anchor| given(anchor).is_none()).collect();
    let hashed = label::points(&others, scenario, watch)?;
    let (mut points, mut hashed) = (Points::default(), (0..others.len()).map(|at| hashed.all().point(at)));
    for point in all.iter().filter_map(|anchor| given(anchor).or_else(|| hashed.next())) {
        space.push(point, &mut points);
    }
    Ok(Anchors::new(&all, &points, space, space.span))
}
