//! The one rule that picks replicas from an order of nodes.
//!
//! Zone-blind, it takes the first R. Zone-aware, it ranks each node by how many before it share its zone,
//! and takes the R smallest by (rank, position).
//!
//! Putting a node at the front of an order can bring no other node into the picked set. So [`Picks`] applies
//! the rule from the back, remembering only R nodes, and one backward pass gives the replicas of every slot
//! of a table, however long the forward walks would be.

use crate::cluster::{Cluster, NodeId, ZoneId};
use crate::limits;

/// How many copies a key gets, and whether zones matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    /// Copies wanted of each key.
    pub replicas: usize,
    /// Whether copies are spread over zones.
    pub zone_aware: bool,
}

const EXCLUDED: ZoneId = ZoneId::MAX;

/// The nodes that a rule may pick from.
#[derive(Clone, Debug)]
pub struct Pool {
    /// Each node's group: its zone, or a group of its own when zones do not matter.
    group_of: Vec<ZoneId>,
    zone_aware: bool,
    picks_by_rank: Vec<usize>,
    copies: usize,
}

impl Pool {
    /// The pool of the nodes of `cluster` for which `admit` holds.
    pub fn new(rule: Rule, cluster: &Cluster, admit: impl Fn(usize) -> bool) -> Self {
        let group = |node: usize| if rule.zone_aware { cluster.zone_of[node] } else { node as ZoneId };
        let group_of: Vec<_> =
            (0..cluster.node_count()).map(|node| if admit(node) { group(node) } else { EXCLUDED }).collect();
        let mut sizes = vec![0u32; cluster.node_count().max(cluster.zones.count())];
        let mut picks_by_rank = vec![0; rule.replicas];
        for &group in group_of.iter().filter(|&&group| group != EXCLUDED) {
            if let Some(of_this_rank) = picks_by_rank.get_mut(sizes[group as usize] as usize) {
                *of_this_rank += 1;
            }
            sizes[group as usize] += 1;
        }
        let mut copies = 0;
        picks_by_rank.retain_mut(|picks| {
            *picks = (*picks).min(rule.replicas - copies);
            copies += *picks;
            *picks > 0
        });
        Self { group_of, zone_aware: rule.zone_aware, picks_by_rank, copies }
    }

    /// How many copies a key gets: the replica count, or fewer if too few nodes are left.
    pub fn copies(&self) -> usize {
        self.copies
    }

    /// How many nodes of rank 0, 1, ... the rule picks. It is the same for every key.
    pub fn picks_by_rank(&self) -> &[usize] {
        &self.picks_by_rank
    }

    /// Whether ranks are counted by zone.
    pub fn is_zone_aware(&self) -> bool {
        self.zone_aware
    }

    /// The group within which a node is ranked, if the node is in the pool.
    #[inline]
    pub fn group(&self, node: NodeId) -> Option<ZoneId> {
        self.group_of.get(node as usize).copied().filter(|&group| group != EXCLUDED)
    }

    /// The replicas for a whole order of nodes, by (rank, position).
    pub fn pick(&self, order: impl DoubleEndedIterator<Item = NodeId>) -> Vec<NodeId> {
        let mut picks = Picks::default();
        order.rev().for_each(|node| picks.push_front(self, node));
        picks.by_rank()
    }
}

const ROOM: usize = limits::REPLICAS as usize + 1;

/// The replicas of an order that is being built from the back.
#[derive(Clone)]
pub struct Picks {
    nodes: [NodeId; ROOM],
    groups: [ZoneId; ROOM],
    ranks: [u32; ROOM],
    len: usize,
}

impl Default for Picks {
    fn default() -> Self {
        Self { nodes: [0; ROOM], groups: [0; ROOM], ranks: [0; ROOM], len: 0 }
    }
}

impl Picks {
    /// Puts `node` at the front of the order, if it is in the pool.
    #[inline]
    pub fn push_front(&mut self, pool: &Pool, node: NodeId) {
        let Some(group) = pool.group(node) else { return };
        let mut carried = (node, group, 0);
        let mut worst = (0, 0);
        for at in 0..self.len {
            let displaced = (self.nodes[at], self.groups[at], self.ranks[at] + u32::from(self.groups[at] == group));
            (self.nodes[at], self.groups[at], self.ranks[at]) = carried;
            if displaced.0 == node {
                return;
            }
            carried = displaced;
            if displaced.2 >= worst.0 {
                worst = (displaced.2, at + 1);
            }
        }
        (self.nodes[self.len], self.groups[self.len], self.ranks[self.len]) = carried;
        if self.len < pool.copies {
            self.len += 1;
            return;
        }
        for at in worst.1..self.len {
            (self.nodes[at], self.groups[at], self.ranks[at]) =
                (self.nodes[at + 1], self.groups[at + 1], self.ranks[at + 1]);
        }
    }

    /// Takes `nodes` as they are, for rings that list their replicas.
    pub fn replace(&mut self, nodes: impl Iterator<Item = NodeId>) {
        self.len = 0;
        for node in nodes {
            if !self.nodes().contains(&node) {
                self.nodes[self.len] = node;
                self.len += 1;
            }
        }
    }

    /// Whether no node further back in the order could change the picks.
    pub fn is_final(&self, pool: &Pool) -> bool {
        let least: usize = pool.picks_by_rank.iter().enumerate().map(|(rank, picks)| rank * picks).sum();
        self.len == pool.copies && self.ranks[..self.len].iter().sum::<u32>() as usize == least
    }

    /// The picked nodes, by position.
    #[inline]
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes[..self.len]
    }

    /// The picked nodes, by (rank, position).
    pub fn by_rank(&self) -> Vec<NodeId> {
        let mut positions: Vec<usize> = (0..self.len).collect();
        positions.sort_by_key(|&at| self.ranks[at]);
        positions.into_iter().map(|at| self.nodes[at]).collect()
    }
}
