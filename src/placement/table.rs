//! Models that cut the hash space into slots, and the walk over their tables.

use super::shortlist::Shortlist;
use super::{Chooser, Picks, Pool};
use crate::cluster::NodeId;
use fearless_simd::Level;
use std::sync::{Arc, OnceLock};

/// How many hashes there are.
pub const HASH_SPACE: u64 = 1 << 32;
/// No node: the owner of a slot that exists only on the other side of a change, or the heir where none is left.
pub const NOBODY: NodeId = NodeId::MAX;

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
    /// The memory that a plain lookup needs for each slot.
    fn bytes_a_slot(&self) -> usize;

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

    /// Each slot's first node.
    pub fn owners(&self) -> &[NodeId] {
        match &self.owners {
            Owners::Walked(owners) => owners,
            Owners::Listed(rows) => &rows[0],
        }
    }

    /// The slots from `start` on, wrapping once, each with its owner.
    pub fn lap(&self, start: usize) -> impl DoubleEndedIterator<Item = (usize, NodeId)> {
        let owners = self.owners();
        (start..owners.len()).chain(0..start).map(|slot| (slot, owners[slot])).filter(|&(_, owner)| owner != NOBODY)
    }

    /// Replaces each hash with the first node in its order.
    pub fn find_owners(&self, level: Level, hashes: &mut [u32]) {
        self.cut.slice(level, hashes);
        let owners = self.owners();
        for slot in hashes {
            *slot = Some(owners[*slot as usize])
                .filter(|&owner| owner != NOBODY)
                .unwrap_or_else(|| self.first_owner(*slot as usize));
        }
    }

    /// The first node in the order of a slot's keys.
    #[inline]
    pub fn first_owner(&self, slot: usize) -> NodeId {
        match self.owners()[slot] {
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
        match &self.owners {
            Owners::Walked(_) => pool.pick(self.lap(slot).map(|(_, node)| node)),
            Owners::Listed(_) => self.walker(pool, false, slot + 1).step_back_to(slot).0.to_vec(),
        }
    }

    /// Looks keys up in the replicas of every slot, which are found once.
    pub fn chooser(&self, pool: &Pool, with_heirs: bool) -> Chooser {
        let (slots, cut) = (self.cut.slot_count(), self.cut.clone());
        let (mut walker, mut all) = (self.walker(pool, with_heirs, slots), Picks::new(with_heirs));
        all.resize(slots, pool.copies());
        (0..slots).rev().for_each(|slot| all.set(slot, walker.step_back_to(slot)));
        Arc::new(move |level, hashes, out| {
            let mut slots = hashes.to_vec();
            cut.slice(level, &mut slots);
            out.copy_from(&all, &slots);
        })
    }

    /// A walker that is ready to step back from `end`, to `end - 1` first.
    pub fn walker<'a>(&'a self, pool: &'a Pool, with_heirs: bool, end: usize) -> Walker<'a> {
        let ahead = self.lap(end).map(|(_, node)| node).take(if self.is_listed() { 0 } else { usize::MAX });
        Walker { owners: &self.owners, pool, shortlist: Shortlist::of(pool, with_heirs, ahead), listed: Vec::new() }
    }

    /// The memory that a plain lookup needs.
    pub fn bytes(&self) -> usize {
        self.cut.bytes_a_slot() * self.owners().len()
    }
}

/// Visits slots from last to first and gives the replicas of each.
pub struct Walker<'a> {
    owners: &'a Owners,
    pool: &'a Pool,
    shortlist: Shortlist<'a>,
    listed: Vec<NodeId>,
}

impl Walker<'_> {
    /// The replicas and heirs of `slot`, which must be the one before the slot last visited.
    #[inline]
    pub fn step_back_to(&mut self, slot: usize) -> (&[NodeId], &[NodeId]) {
        match self.owners {
            Owners::Walked(owners) => {
                self.shortlist.push_front(owners[slot]);
                self.shortlist.picks()
            }
            Owners::Listed(rows) => {
                self.listed.clear();
                for node in column(rows, slot).filter(|&node| self.pool.has(node)) {
                    if !self.listed.contains(&node) {
                        self.listed.push(node);
                    }
                }
                (&self.listed, &[])
            }
        }
    }
}

/// What matters of the walk from each slot of a table. It is found when first needed, which is seldom.
pub(super) struct Shortlists {
    pub pool: Pool,
    all: OnceLock<Picks>,
}

impl Shortlists {
    pub fn new(pool: &Pool) -> Self {
        Self { pool: pool.clone(), all: OnceLock::new() }
    }

    pub fn of(&self, table: &Table, slot: usize) -> &[NodeId] {
        let find_all = || {
            let slots = table.owners().len();
            let (mut list, mut all) = (table.walker(&self.pool, true, slots).shortlist, Picks::new(false));
            all.resize(slots, self.pool.near);
            for slot in (0..slots).rev() {
                list.push_front(table.owners()[slot]);
                all.set(slot, (list.nodes(), &[]));
            }
            all
        };
        self.all.get_or_init(find_all).of(slot)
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
