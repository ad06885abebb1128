//! Models that cut the hash space into slots, and the walk over their tables.

use super::rule::{Picks, Pool};
use crate::cluster::NodeId;
use fearless_simd::Level;
use std::sync::Arc;

/// How many hashes there are.
pub const HASH_SPACE: u64 = 1 << 32;
/// The owner of a slot that exists only on the other side of a change.
pub(super) const NOBODY: NodeId = NodeId::MAX;

/// A model's way from a hash to a slot.
pub trait Cut: Send + Sync {
    /// How many slots there are.
    fn slot_count(&self) -> usize;
    /// Replaces each hash with its slot.
    fn slice(&self, level: Level, hashes: &mut [u32]);
    /// How many of the [`HASH_SPACE`] hashes fall into a slot.
    fn width(&self, slot: usize) -> u64;
    /// Equal for cuts that slice alike, so that counts can be kept.
    fn identity(&self) -> (&'static str, u64);
    /// How a hash finds its slot, a short sentence a step.
    fn explain(&self, hash: u32) -> Vec<String>;
    /// Where on the ring a slot ends, if the model has a ring.
    fn position(&self, _slot: usize) -> Option<u32> {
        None
    }
    /// The points of the ring from which a hash looks for its slot.
    fn probes(&self, hash: u32) -> Vec<u32> {
        vec![hash]
    }
    /// The memory that a plain lookup needs besides the owners.
    fn bytes(&self) -> usize {
        0
    }

    /// The slot whose arc of the ring holds a hash. Where a key has many probes, that need not be its slot.
    fn arc(&self, hash: u32) -> usize {
        self.slot(hash)
    }

    /// The slot of one hash.
    fn slot(&self, hash: u32) -> usize {
        let mut one = [hash];
        self.slice(Level::new(), &mut one);
        one[0] as usize
    }
}

/// The node of each slot, in one row a replica. The last row may be short.
pub type Rows = Arc<Vec<Vec<NodeId>>>;

enum Owners {
    /// One owner a slot; further copies go to the owners of the following slots.
    Walked(Vec<NodeId>),
    /// Nothing takes over from a failed node.
    Listed(Rows),
}

/// Slots and their owners.
pub struct Table {
    cut: Arc<dyn Cut>,
    owners: Owners,
    holders: Vec<bool>,
}

impl Table {
    pub(super) fn walked(cut: Arc<dyn Cut>, owners: Vec<NodeId>, nodes: usize) -> Self {
        Self { cut, holders: holders(&owners, nodes), owners: Owners::Walked(owners) }
    }

    pub(super) fn listed(cut: Arc<dyn Cut>, rows: Rows, nodes: usize) -> Self {
        Self { cut, holders: holders(rows.iter().flatten(), nodes), owners: Owners::Listed(rows) }
    }

    /// The way from a hash to a slot.
    pub fn cut(&self) -> &Arc<dyn Cut> {
        &self.cut
    }

    /// Whether each node owns a slot.
    pub fn holders(&self) -> &[bool] {
        &self.holders
    }

    /// Whether each slot's replicas are listed rather than walked to.
    pub fn is_listed(&self) -> bool {
        matches!(self.owners, Owners::Listed(_))
    }

    fn first_row(&self) -> &[NodeId] {
        match &self.owners {
            Owners::Walked(owners) => owners,
            Owners::Listed(rows) => &rows[0],
        }
    }

    /// The slots from `start` on, wrapping once, each with its owner.
    pub fn lap(&self, start: usize) -> impl DoubleEndedIterator<Item = (usize, NodeId)> {
        let owners = self.first_row();
        (start..owners.len()).chain(0..start).map(|slot| (slot, owners[slot])).filter(|&(_, owner)| owner != NOBODY)
    }

    /// The owners of those of these slots that have one.
    pub fn owners_of(&self, slots: std::ops::Range<usize>) -> impl Iterator<Item = NodeId> {
        self.first_row()[slots].iter().copied().filter(|&owner| owner != NOBODY)
    }

    /// The first node in the order of a slot's keys.
    #[inline]
    pub fn first_owner(&self, slot: usize) -> NodeId {
        match self.first_row()[slot] {
            NOBODY => self.lap(slot).next().expect("a table has an owner").1,
            owner => owner,
        }
    }

    /// The candidates for a key of this slot, in order, each with the slot that names it.
    pub fn candidates(&self, slot: usize) -> Box<dyn Iterator<Item = (usize, NodeId)> + '_> {
        match &self.owners {
            Owners::Walked(_) => Box::new(self.lap(slot)),
            Owners::Listed(rows) => Box::new(column(rows, slot).map(move |node| (slot, node))),
        }
    }

    /// The replicas of one slot, by (rank, position).
    pub fn replicas(&self, pool: &Pool, slot: usize) -> Vec<NodeId> {
        let mut walker = self.walker(pool, slot + 1);
        walker.step_back_to(slot);
        walker.picks.by_rank()
    }

    /// The replicas of every slot, [`Pool::copies`] of them a slot.
    pub fn all_replicas(&self, pool: &Pool) -> Vec<NodeId> {
        let slots = self.cut.slot_count();
        let mut walker = self.walker(pool, slots);
        let mut all = vec![0; slots * pool.copies()];
        for (slot, row) in all.chunks_exact_mut(pool.copies().max(1)).enumerate().rev() {
            row.copy_from_slice(walker.step_back_to(slot));
        }
        all
    }

    /// A walker that is ready to step back from `end`, to `end - 1` first.
    pub fn walker<'a>(&'a self, pool: &'a Pool, end: usize) -> Walker<'a> {
        let mut picks = Picks::default();
        if let Owners::Walked(owners) = &self.owners {
            // Look ahead twice as far each time, so that the cost is linear in the walk and at most four laps.
            let mut ahead = 4 * pool.copies().max(1);
            loop {
                picks = Picks::default();
                for slot in (end..end + ahead.min(owners.len())).rev() {
                    picks.push_front(pool, owners[if slot < owners.len() { slot } else { slot - owners.len() }]);
                }
                if ahead >= owners.len() || picks.is_final(pool) {
                    break;
                }
                ahead *= 2;
            }
        }
        Walker { owners: &self.owners, pool, picks }
    }

    /// The memory that a plain lookup needs.
    pub fn bytes(&self) -> usize {
        self.cut.bytes() + size_of_val(self.first_row())
    }
}

/// Visits slots from last to first and gives the replicas of each.
#[derive(Clone)]
pub struct Walker<'a> {
    owners: &'a Owners,
    pool: &'a Pool,
    picks: Picks,
}

impl Walker<'_> {
    /// The replicas of `slot`, which must be the one before the slot last visited.
    #[inline]
    pub fn step_back_to(&mut self, slot: usize) -> &[NodeId] {
        match self.owners {
            Owners::Walked(owners) => self.picks.push_front(self.pool, owners[slot]),
            Owners::Listed(rows) => {
                self.picks.replace(column(rows, slot).filter(|&node| self.pool.group(node).is_some()))
            }
        }
        self.picks.nodes()
    }
}

fn column(rows: &[Vec<NodeId>], slot: usize) -> impl Iterator<Item = NodeId> {
    rows.iter().filter_map(move |row| row.get(slot).copied())
}

fn holders<'a>(owners: impl IntoIterator<Item = &'a NodeId>, nodes: usize) -> Vec<bool> {
    let mut holders = vec![false; nodes];
    for &owner in owners.into_iter().filter(|&&owner| owner != NOBODY) {
        holders[owner as usize] = true;
    }
    holders
}
