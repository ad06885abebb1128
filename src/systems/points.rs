//! What the caches share: servers with whole weights, one copy of a key, and a circle of 32-bit points.

use crate::cluster::{Names, check_room};
use crate::keys::{Hash, Points};
use crate::placement::anchors::{Anchors, numbered};
use crate::settings::WEIGHTS;
use crate::source::prelude::*;
use crate::text::clipped;
use rayon::prelude::*;

/// A trial has about this many points.
const QUICK: u64 = 1 << 20;

static FEW_POINTS: Suspect = Suspect::new("few-anchors", "Too few points", |scenario| {
    let points = all(scenario).max(1);
    let times = Some((QUICK / points).clamp(4, 100)).filter(|times| times * points <= limits::ANCHORS)?;
    Some((scenario.altered(|own| own.times_the_points = times), format!("with {times} times as many")))
});

pub const fn about(name: &'static str, summary: &'static str) -> About {
    About {
        node_noun: "server",
        uses: const { &[&WEIGHTS] },
        finer: Some((&crate::models::anchor::VNODES, &FEW_POINTS)),
        describe: |scenario| counted(all(scenario), "point"),
        ..About::new(name, summary, "point")
    }
}

pub fn implied(hash: Hash) -> Settings {
    Settings { replicas: Some(1), needs: Some(1), zones: Some(1), hash: Some(hash), ..Settings::default() }
}

fn all(scenario: &Scenario) -> u64 {
    scenario.source.points(&scenario.cluster.weights).iter().sum()
}

/// Each server's points at these weights, with any that a trial adds.
pub fn counts(scenario: &Scenario, weights: &[f64]) -> Vec<u64> {
    scenario.source.points(weights).into_iter().map(|count| count * scenario.times_the_points).collect()
}

/// Refuses weights that are not whole, and more points than the limit.
pub fn check(system: &dyn Source, cluster: &Cluster) -> Result<()> {
    for (option, weights) in [(WEIGHTS.name, cluster.starting_weights()), ("reweight", &cluster.weights)] {
        if let Some(node) = weights.iter().position(|weight| weight.fract() > 0.0) {
            let name = cluster.nodes.label(node);
            refuse!(option => ": this system takes whole weights, and {name} has {}", weights[node]);
        }
        if system.points(weights).into_iter().fold(0, u64::saturating_add) > limits::ANCHORS {
            let limit = grouped(limits::ANCHORS);
            refuse!("these servers and weights pass the limit of {limit} points; use fewer or smaller ones");
        }
    }
    Ok(())
}

/// The circle that has each server's points before and after the changes, and in each of `other_states`. `points_of`
/// gives a server's first few. Keys land only below `reach`.
pub fn circle(
    scenario: &Scenario,
    other_states: &[Vec<u64>],
    reach: u128,
    watch: Watch,
    points_of: impl Fn(usize, usize) -> Vec<u32> + Sync,
) -> Result<Anchors, Stopped> {
    let mut most = counts(scenario, &scenario.cluster.weights);
    for state in other_states.iter().chain([&counts(scenario, scenario.cluster.starting_weights())]) {
        most.iter_mut().zip(state).for_each(|(most, &count)| *most = count.max(*most));
    }
    let of_server = |(node, &count): (usize, &u64)| watch.stop.check().map(|()| points_of(node, count as usize));
    let top = most.par_iter().enumerate().map(of_server).collect::<Result<Vec<_>, _>>()?.concat();
    Ok(Anchors::new(&numbered(&most), &Points { top, exact: Vec::new() }, &scenario.space, reach))
}

/// A list of servers in the making.
#[derive(Default)]
pub struct Servers {
    names: Names,
    pub weights: Vec<f64>,
}

impl Servers {
    /// A weight is a whole number from 1.
    pub fn add(&mut self, name: &str, weight: &str) -> Result<()> {
        let Ok(weight @ 1..) = weight.parse::<u32>() else {
            refuse!("a server's weight must be a whole number, 1 or more")
        };
        check_room(self.weights.len())?;
        if self.names.insert(name) < self.weights.len() {
            refuse!("\"{}\" is listed twice; keep one", clipped(name, 60));
        }
        self.weights.push(weight.into());
        Ok(())
    }

    /// They are one zone.
    pub fn into_cluster(self) -> Cluster {
        Cluster::new(self.names, Names::Numbered(1), vec![0; self.weights.len()], self.weights).with_whole_weights()
    }
}
