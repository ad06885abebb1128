//! Nodes, their zones and their weights.

mod change;
mod decimal;
mod header;
mod names;
mod placed;
mod rows;
mod slots;
mod table;

pub use change::Change;
pub use header::Columns;
pub use names::Names;
pub use placed::{Placed, Position};
pub(crate) use slots::SlotList;

use crate::error::{Result, refuse};
use crate::limits;
use crate::settings::WEIGHTS;
use serde::{Deserialize, Serialize};

/// A node's position in its cluster. It never changes: a removed node keeps its place, with weight zero.
pub type NodeId = u32;
/// A zone's position in its cluster.
pub type ZoneId = u32;

/// How generated nodes are put into zones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    /// Node n is in zone n mod Z
    Striped,
    /// Neighbouring nodes share a zone
    Racks,
}

/// A cluster as it stands, and as it stood before any change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cluster {
    /// The nodes' names.
    pub nodes: Names,
    /// The zones' names.
    pub zones: Names,
    /// Each node's zone.
    pub zone_of: Vec<ZoneId>,
    /// Each node's weight. A node of weight zero is given nothing.
    pub weights: Vec<f64>,
    /// If the cluster was changed, the weights before that, with zero for the added nodes.
    pub weights_before: Option<Vec<f64>>,
    /// How many nodes there were before any change.
    pub starting_len: usize,
    /// Whether each node was removed.
    pub removed: Vec<bool>,
    /// How its table was read, if it came from one.
    pub columns: Option<Columns>,
    /// The given anchors of each node, up to the last that has any.
    pub(crate) positions: Vec<Vec<Position>>,
    /// Whether it started as a ring that someone laid out.
    pub(crate) was_placed: bool,
    /// How many anchors each starting node has, if a table says so.
    pub(crate) anchor_counts: Vec<u64>,
    /// The nodes of each slot, if a file lists them.
    pub(crate) slots: Option<crate::placement::Rows>,
    /// The nodes that a file says are down.
    pub(crate) down: Vec<NodeId>,
    /// The weights that repeat over generated nodes and go on over added ones.
    pattern: Vec<f64>,
}

impl Cluster {
    pub(crate) fn generated(nodes: usize, zones: usize, layout: Layout, pattern: &[f64]) -> Result<Self> {
        let zone = |node: u64| match layout {
            Layout::Striped => node % zones as u64,
            Layout::Racks => node * zones as u64 / nodes as u64,
        };
        let checked = pattern.iter().map(|&weight| check_weight(weight)).collect::<Result<Vec<f64>>>();
        let pattern = checked.or_else(|cause| refuse!(WEIGHTS.name => ": {cause}"))?;
        let weights: Vec<f64> = pattern.iter().copied().cycle().take(nodes).collect();
        if !has_weight(&weights) {
            refuse!(WEIGHTS.name => " gives no node any weight; make at least one of the first {nodes} above 0");
        }
        let zone_of = (0..nodes as u64).map(|node| zone(node) as ZoneId).collect();
        let cluster = Self::new(Names::Numbered(nodes), Names::Numbered(zones), zone_of, weights);
        Ok(Self { pattern, ..cluster })
    }

    /// A cluster whose added nodes will get its mean weight.
    pub(crate) fn new(nodes: Names, zones: Names, zone_of: Vec<ZoneId>, weights: Vec<f64>) -> Self {
        let starting_len = weights.len();
        let (removed, pattern) = (vec![false; starting_len], vec![mean(&weights)]);
        Self { nodes, zones, zone_of, weights, starting_len, removed, pattern, ..Self::default() }
    }

    /// Added nodes then get the rounded mean of the weights above 0.
    pub(crate) fn with_whole_weights(self) -> Self {
        let pattern = vec![(self.weights.iter().sum::<f64>() / members(&self.weights).len() as f64).round().max(1.0)];
        Self { pattern, ..self }
    }

    /// The rounded mean of the anchor counts that its table gives.
    pub(crate) fn mean_anchors(&self) -> Option<u64> {
        let (all, nodes) = (self.anchor_counts.iter().sum::<u64>(), self.anchor_counts.len() as u64);
        (all + nodes / 2).checked_div(nodes).map(|mean| mean.max(1))
    }

    /// How many nodes it lists, removed ones included.
    pub fn node_count(&self) -> usize {
        self.weights.len()
    }

    /// How many nodes it has now.
    pub fn present(&self) -> usize {
        self.removed.iter().filter(|&&removed| !removed).count()
    }

    /// How many zones still have a node.
    pub fn zones_present(&self) -> usize {
        let mut has_node = vec![false; self.zones.count()];
        self.zone_of.iter().zip(&self.removed).for_each(|(&zone, removed)| has_node[zone as usize] |= !removed);
        has_node.into_iter().filter(|&has_node| has_node).count()
    }

    pub(crate) fn has_zones(&self) -> bool {
        self.zones.count() > 1
    }

    /// Whether its zones are groups, and not just its nodes over again.
    pub(crate) fn has_shared_zones(&self) -> bool {
        (2..self.node_count()).contains(&self.zones.count())
    }

    pub(crate) fn zone(&self, node: usize) -> usize {
        self.zone_of[node] as usize
    }

    pub(crate) fn has_positions(&self) -> bool {
        self.positions.iter().any(|positions| !positions.is_empty())
    }

    /// How many of the starting nodes are still there with another weight.
    pub(crate) fn reweighted(&self) -> usize {
        let was = self.starting_weights();
        (0..self.starting_len).filter(|&node| !self.removed[node] && self.weights[node] != was[node]).count()
    }

    /// The weights before any change.
    pub fn starting_weights(&self) -> &[f64] {
        self.weights_before.as_ref().unwrap_or(&self.weights)
    }

    /// For each node, the greater of its weights before and after the changes.
    pub(crate) fn greatest_weights(&self) -> Vec<f64> {
        self.weights.iter().zip(self.starting_weights()).map(|(now, before)| now.max(*before)).collect()
    }

    /// The starting cluster's mean weight.
    pub fn unit_weight(&self) -> f64 {
        mean(&self.starting_weights()[..self.starting_len])
    }

    /// Whether the nodes that have weight differ in it.
    pub fn is_weighted(&self) -> bool {
        !all_equal(&self.weights)
    }

    /// The number of a node's colour: its zone's, or its own where a few nodes share the only zone.
    pub(crate) fn colour_of(&self, node: usize) -> usize {
        if self.zones.count() == 1 && self.starting_len <= 12 { node } else { self.zone_of[node] as usize }
    }

    /// Sums a figure of the nodes by zone.
    pub fn by_zone(&self, of_nodes: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.zones.count()];
        for (&zone, value) in self.zone_of.iter().zip(of_nodes) {
            sums[zone as usize] += value;
        }
        sums
    }
}

/// The nodes that have weight, in order.
pub(crate) fn members(weights: &[f64]) -> Vec<NodeId> {
    (0..).zip(weights).filter(|(_, weight)| **weight > 0.0).map(|(node, _)| node).collect()
}

pub(crate) fn has_weight(weights: &[f64]) -> bool {
    weights.iter().any(|&weight| weight > 0.0)
}

/// Refuses one more node where there are `count` already.
pub(crate) fn check_room(count: usize) -> Result<()> {
    if count as u64 == limits::NODES {
        refuse!("this passes the limit of {} nodes", crate::text::grouped(limits::NODES));
    }
    Ok(())
}

/// Whether all weights above zero are the same.
pub(crate) fn all_equal(weights: &[f64]) -> bool {
    let mut positive = weights.iter().filter(|&&weight| weight > 0.0);
    positive.next().is_none_or(|first| positive.all(|weight| weight == first))
}

pub(crate) fn check_weight(weight: f64) -> Result<f64> {
    if weight < 0.0 {
        refuse!("weight {weight} is negative; use 0 or more");
    }
    if weight != 0.0 && !limits::WEIGHT.contains(&weight) {
        let (least, most) = limits::WEIGHT.into_inner();
        refuse!("weight {weight:e} is out of range; use 0, or {least:e} to {most:e}");
    }
    Ok(weight.abs())
}

fn mean(weights: &[f64]) -> f64 {
    match weights {
        // Adding up and dividing could miss the weight that all share.
        [first, others @ ..] if others.iter().all(|other| other == first) => *first,
        _ => weights.iter().sum::<f64>() / weights.len() as f64,
    }
}
