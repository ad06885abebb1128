//! What the caches share: servers with whole weights, one copy of a key, and a circle of 32-bit points.

use crate::cluster::{Cluster, Names};
use crate::error::{Result, refuse};
use crate::keys::{Hash, Points};
use crate::placement::anchors::{Anchors, numbered};
use crate::settings::{Setting, WEIGHTS};
use crate::sim::Suspect;
use crate::source::About;
use crate::text::{clipped, counted, grouped};
use crate::{Scenario, Settings, Stopped, Watch, limits};
use rayon::prelude::*;

/// A trial has about this many points.
const QUICK: u64 = 1 << 20;

/// The suspect that a system has too few points, given the way to count them.
macro_rules! few_points {
    ($counts:expr) => {
        $crate::sim::Suspect::new("few-anchors", "Too few points", |scenario| {
            $crate::systems::points::with_more(scenario, &$counts(&scenario.cluster.weights))
        })
    };
}
pub(super) use few_points;

pub fn with_more(scenario: &Scenario, counts: &[u64]) -> Option<(Scenario, String)> {
    let points = counts.iter().sum::<u64>().max(1);
    let times = Some((QUICK / points).clamp(4, 100)).filter(|times| times * points <= limits::ANCHORS)?;
    Some((scenario.with_times_the_points(times), format!("with {times} times as many")))
}

pub const fn about(
    name: &'static str,
    summary: &'static str,
    uses: &'static [&'static Setting],
    too_few: &'static Suspect,
) -> About {
    About {
        node_noun: "server",
        uses,
        finer: Some((&crate::models::anchor::VNODES, too_few)),
        ..About::new(name, summary, "point")
    }
}

pub fn implied(hash: Hash) -> Settings {
    Settings { replicas: Some(1), needs: Some(1), zones: Some(1), hash: Some(hash), ..Settings::default() }
}

pub fn describe(counts: &[u64]) -> String {
    counted(counts.iter().sum::<u64>(), "point")
}

/// Refuses weights that are not whole, and more points than the limit.
pub fn check(cluster: &Cluster, counts: impl Fn(&[f64]) -> Vec<u64>) -> Result<()> {
    for (option, weights) in [(WEIGHTS.name, cluster.starting_weights()), ("reweight", &cluster.weights)] {
        if let Some(node) = weights.iter().position(|weight| weight.fract() > 0.0) {
            refuse!(option => ": this system takes whole weights, and {} has {}", cluster.nodes.label(node), weights[node]);
        }
        if counts(weights).into_iter().fold(0, u64::saturating_add) > limits::ANCHORS {
            refuse!(
                "these servers and weights pass the limit of {} points; use fewer or smaller ones",
                grouped(limits::ANCHORS)
            );
        }
    }
    Ok(())
}

/// The circle that has each server's points in all of `states`. `points_of` gives a server's first few. Keys
/// land only below `reach`.
pub fn circle(
    scenario: &Scenario,
    states: &[Vec<u64>],
    reach: u128,
    watch: Watch,
    points_of: impl Fn(usize, usize) -> Vec<u32> + Sync,
) -> Result<Anchors, Stopped> {
    let most: Vec<u64> = (0..scenario.cluster.node_count())
        .map(|node| states.iter().map(|counts| counts[node]).max().unwrap_or(0))
        .collect();
    let points =
        most.par_iter().enumerate().map(|(node, &count)| watch.stop.check().map(|()| points_of(node, count as usize)));
    let points = Points { top: points.collect::<Result<Vec<_>, _>>()?.concat(), exact: Vec::new() };
    Ok(Anchors::new(&numbered(&most), &points, &scenario.space, reach))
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
        if self.weights.len() as u64 == limits::NODES {
            refuse!("this passes the limit of {} nodes", grouped(limits::NODES));
        }
        if self.names.insert(name) < self.weights.len() {
            refuse!("\"{}\" is listed twice; keep one", clipped(name, 60));
        }
        self.weights.push(weight.into());
        Ok(())
    }

    pub fn into_cluster(self) -> Cluster {
        Cluster::of_servers(self.names, self.weights)
    }
}
