//! The one rule that picks replicas from an order of nodes.
//!
//! Zone-blind, it takes the first R. Zone-aware, it ranks each node by how many before it share its zone,
//! and takes the R smallest by (rank, position). A replica's *heir* is the node that gets its copy if it dies.

use super::shortlist::Shortlist;
use crate::cluster::{Cluster, NodeId};

/// How many copies a key gets, and whether zones matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    /// Copies wanted of each key.
    pub replicas: usize,
    /// Whether copies are spread over zones.
    pub zone_aware: bool,
}

/// The nodes among which one is ranked: its zone, or itself alone when zones do not matter. The low
/// [`SIZE_BITS`] hold how many they are, as far as that can matter.
pub(crate) type Group = u32;
pub(crate) const SIZE_BITS: u32 = 6;
pub(crate) const EXCLUDED: Group = Group::MAX;
/// The rank of a node that does not exist.
pub(crate) const NO_RANK: u32 = 1 << 8;

/// The nodes that a rule may pick from. How many of each rank it picks is the same for every key.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pool {
    pub(crate) group_of: Vec<Group>,
    pub(crate) zone_aware: bool,
    /// Every node below this rank is picked, and the first `of_last_rank` that have it.
    pub(crate) last_rank: u32,
    pub(crate) of_last_rank: u32,
    /// The rank of the best node that is not picked.
    pub(crate) next_rank: u32,
    /// How many nodes a key's replicas and heirs can be among.
    pub(crate) near: usize,
    copies: usize,
}

impl Pool {
    /// The pool of the nodes of `cluster` for which `admit` holds.
    pub fn new(rule: Rule, cluster: &Cluster, admit: impl Fn(usize) -> bool) -> Self {
        let group = |node: usize| if rule.zone_aware { cluster.zone_of[node] } else { node as Group };
        let mut group_of: Vec<_> =
            (0..cluster.node_count()).map(|node| if admit(node) { group(node) } else { EXCLUDED }).collect();
        let mut sizes = vec![0u8; cluster.node_count().max(cluster.zones.count())];
        let mut of_rank = [0; 1 << SIZE_BITS];
        for &group in group_of.iter().filter(|&&group| group != EXCLUDED) {
            let size = &mut sizes[group as usize];
            of_rank[usize::from(*size)] += 1;
            *size = (*size + 1).min((1 << SIZE_BITS) - 1);
        }
        for group in group_of.iter_mut().filter(|group| **group != EXCLUDED) {
            *group = *group << SIZE_BITS | Group::from(sizes[*group as usize]);
        }
        let mut pool = Self { group_of, zone_aware: rule.zone_aware, copies: rule.replicas, ..Self::default() };
        pool.fit(&of_rank);
        pool
    }

    /// `of_rank` says how many nodes have each rank.
    fn fit(&mut self, of_rank: &[usize; 1 << SIZE_BITS]) {
        let copies = self.copies.min(of_rank.iter().sum());
        let up_to = |rank: usize| of_rank[..rank].iter().sum::<usize>();
        let last = (0..).find(|&rank| up_to(rank + 1) >= copies).expect("the ranks hold every node");
        self.next_rank = (last..last + 2).find(|&rank| up_to(rank + 1) > copies).map_or(NO_RANK, |rank| rank as u32);
        (self.last_rank, self.of_last_rank, self.copies) = (last as u32, (copies - up_to(last)) as u32, copies);
        self.near = if self.next_rank == 0 { 2 * copies + 1 } else { up_to(last + 2) };
    }

    /// How many copies a key gets: the replica count, or fewer if too few nodes are left.
    pub fn copies(&self) -> usize {
        self.copies
    }

    /// Whether the rule may pick this node.
    #[inline]
    pub fn has(&self, node: NodeId) -> bool {
        self.group(node) != EXCLUDED
    }

    #[inline]
    pub(crate) fn group(&self, node: NodeId) -> Group {
        self.group_of.get(node as usize).copied().unwrap_or(EXCLUDED)
    }

    /// Puts replicas that are in the order of their positions into that of (rank, position).
    pub fn sort_by_rank(&self, replicas: &mut [NodeId]) {
        if self.last_rank > 0 {
            let rank =
                |at: usize| replicas[..at].iter().filter(|&&node| self.group(node) == self.group(replicas[at])).count();
            let mut ranked: Vec<(usize, NodeId)> = (0..replicas.len()).map(|at| (rank(at), replicas[at])).collect();
            ranked.sort_by_key(|&(rank, _)| rank);
            replicas.iter_mut().zip(ranked).for_each(|(node, ranked)| *node = ranked.1);
        }
    }

    /// The replicas for an order of nodes, by (rank, position). It reads at most twice as far as it must.
    pub fn pick(&self, order: impl Iterator<Item = NodeId>) -> Vec<NodeId> {
        Shortlist::of(self, false, order).by_rank()
    }
}

/// A pool that nodes leave one by one. It cannot find heirs, since its groups keep their first sizes.
#[derive(Clone)]
pub(crate) struct ShrinkingPool {
    pub pool: Pool,
    sizes: Vec<usize>,
    of_rank: [usize; 1 << SIZE_BITS],
}

impl ShrinkingPool {
    pub fn new(pool: Pool) -> Self {
        let groups =
            || pool.group_of.iter().filter(|&&group| group != EXCLUDED).map(|group| (group >> SIZE_BITS) as usize);
        let (mut sizes, mut of_rank) = (vec![0; groups().max().map_or(0, |last| last + 1)], [0; 1 << SIZE_BITS]);
        for group in groups() {
            of_rank[usize::min(sizes[group], of_rank.len() - 1)] += 1;
            sizes[group] += 1;
        }
        Self { pool, sizes, of_rank }
    }

    pub fn len(&self) -> usize {
        self.of_rank.iter().sum()
    }

    pub fn exclude(&mut self, node: NodeId) {
        let size = &mut self.sizes
            [(std::mem::replace(&mut self.pool.group_of[node as usize], EXCLUDED) >> SIZE_BITS) as usize];
        *size -= 1;
        self.of_rank[(*size).min(self.of_rank.len() - 1)] -= 1;
        self.pool.fit(&self.of_rank);
    }
}
