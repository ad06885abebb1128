//! The replica rule, applied from the back of an order.
//!
//! Putting a node at the front of an order can make no other node a replica or an heir. So only a few nodes
//! need remembering, and one backward pass serves every slot of a table, however long the forward walks would be.

use super::rule::{EXCLUDED, Group, NO_RANK, Pool};
use super::table::NOBODY;
use crate::cluster::NodeId;
use crate::limits;

const MOST_COPIES: usize = limits::REPLICAS as usize;
/// The replicas, two more of each of their zones, and one that is on its way in.
const ROOM: usize = 3 * MOST_COPIES + 2;

/// The nodes of an order that are its replicas or may be their heirs, by position.
pub(crate) struct Shortlist<'a> {
    pool: &'a Pool,
    with_heirs: bool,
    deepest_rank: u32,
    most_of_last_rank: u32,
    nodes: [NodeId; ROOM],
    groups: [Group; ROOM],
    ranks: [u32; ROOM],
    len: usize,
    replicas: [NodeId; MOST_COPIES + 1],
    heirs: [NodeId; MOST_COPIES],
}

impl<'a> Shortlist<'a> {
    /// The shortlist of `order`, of which it reads twice as much each time until the rest cannot matter.
    pub fn of(pool: &'a Pool, with_heirs: bool, order: impl Iterator<Item = NodeId>) -> Self {
        let (mut order, mut read) = (order.filter(|&node| pool.has(node)), Vec::new());
        loop {
            let wanted = (2 * read.len()).max(2 * pool.copies() + 2);
            read.extend(order.by_ref().take(wanted - read.len()));
            let mut list = Self::empty(pool, with_heirs);
            read.iter().rev().for_each(|&node| list.push_front(node));
            if read.len() < wanted || list.is_final() {
                return list;
            }
        }
    }

    fn empty(pool: &'a Pool, with_heirs: bool) -> Self {
        let most_of_last_rank = match (with_heirs, pool.next_rank) {
            (false, _) => pool.of_last_rank,
            (true, 0) => pool.of_last_rank + 1,
            (true, _) => u32::MAX,
        };
        Self {
            pool,
            with_heirs,
            deepest_rank: pool.last_rank + u32::from(with_heirs),
            most_of_last_rank,
            nodes: [0; ROOM],
            groups: [0; ROOM],
            ranks: [0; ROOM],
            len: 0,
            replicas: [0; _],
            heirs: [0; _],
        }
    }

    /// Puts `node` at the front of the order, if it is in the pool.
    #[inline]
    pub fn push_front(&mut self, node: NodeId) {
        let group = self.pool.group(node);
        if group == EXCLUDED {
            return;
        }
        let last_rank = self.pool.last_rank;
        let (mut carried, mut kept, mut of_last_rank, mut is_overtaken) = ((node, group, 0), 0, 0, true);
        for at in 0..=self.len {
            let (next, next_group) = (self.nodes[at], self.groups[at]);
            let overtaken_rank = self.ranks[at] + u32::from(is_overtaken & (next_group == group));
            let rank = carried.2;
            (self.nodes[kept], self.groups[kept], self.ranks[kept]) = carried;
            kept += usize::from(
                (rank < last_rank) | ((rank <= self.deepest_rank) & (of_last_rank < self.most_of_last_rank)),
            );
            of_last_rank += u32::from(rank == last_rank);
            is_overtaken &= next != node;
            carried = (next, next_group, if next == node { NO_RANK } else { overtaken_rank });
        }
        self.len = kept;
    }

    /// Whether no node further back in the order could get onto it.
    fn is_final(&self) -> bool {
        match (self.with_heirs, self.pool.next_rank) {
            (false, _) => self.len == self.pool.copies(),
            (true, 0) => self.ranks[..self.len].iter().filter(|&&rank| rank == 0).count() > self.pool.copies(),
            (true, _) => self.len == self.pool.near,
        }
    }

    /// All its nodes. After any others, they give the same replicas and heirs as the whole order would.
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes[..self.len]
    }

    /// The replicas by position, and if heirs were asked for, each one's heir or [`NOBODY`].
    #[inline]
    pub fn picks(&mut self) -> (&[NodeId], &[NodeId]) {
        if !self.with_heirs {
            return (self.nodes(), &[]);
        }
        let Pool { last_rank, of_last_rank, .. } = *self.pool;
        let (mut zones, mut spares) = ([0; MOST_COPIES + 1], [0u8; ROOM]);
        let (mut picked, mut spare, mut seen_of_last_rank) = (0, 0, 0);
        for at in 0..self.len {
            let rank = self.ranks[at];
            let is_picked = (rank < last_rank) | ((rank == last_rank) & (seen_of_last_rank < of_last_rank));
            seen_of_last_rank += u32::from(rank == last_rank);
            (self.replicas[picked], zones[picked], spares[spare]) = (self.nodes[at], self.groups[at], at as u8);
            (picked, spare) = (picked + usize::from(is_picked), spare + usize::from(!is_picked));
        }
        for (heir, &zone) in self.heirs.iter_mut().zip(&zones[..picked]) {
            // A death lowers the rank of the others in its zone.
            let standing = |&at: &u8| {
                (self.ranks[usize::from(at)] - u32::from(self.groups[usize::from(at)] == zone)) << 8 | u32::from(at)
            };
            *heir = spares[..spare].iter().map(standing).min().map_or(NOBODY, |best| self.nodes[best as usize & 0xff]);
        }
        (&self.replicas[..picked], &self.heirs[..picked])
    }

    /// The replicas, by (rank, position).
    pub fn by_rank(&self) -> Vec<NodeId> {
        let mut positions: Vec<usize> = (0..self.len).collect();
        positions.sort_by_key(|&at| self.ranks[at]);
        positions.into_iter().take(self.pool.copies()).map(|at| self.nodes[at]).collect()
    }
}
