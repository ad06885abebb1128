//! Placements that cut the hash space into slots, and the walk over their tables.

use super::shortlist::Shortlist;
use super::{Chooser, Picks, Pool, Slots};
use crate::cluster::NodeId;
use fearless_simd::Level;
use std::sync::{Arc, OnceLock};

/// No node: the owner of a slot that exists only on the other side of a change, or the heir where none is left.
pub(crate) const NOBODY: NodeId = NodeId::MAX;

/// Slots times copies. A run can need six such lists at once.
const MOST_LOOKED_UP: usize = 64 << 20;

/// The node of each slot, in one row a replica. The last row may be short, and a cell may be [`NOBODY`].
pub(crate) type Rows = Arc<Vec<Vec<NodeId>>>;

/// The nodes that take over from a slot's listed ones, in order.
pub(crate) trait StandIns: Send + Sync {
    fn of(&self, slot: usize) -> Box<dyn Iterator<Item = NodeId> + '_>;
}

enum Owners {
    /// One owner a slot; further copies go to the owners of the following slots.
    Walked(Vec<NodeId>),
    /// Each slot's replicas are given.
    Listed {
        rows: Rows,
        /// The anchors' owners, if the rows come from a walk over them.
        anchors: Option<Vec<NodeId>>,
        stand_ins: Option<Arc<dyn StandIns>>,
    },
}

/// The points after one, up to and with another.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub owner: NodeId,
    pub after: u128,
    pub end: u128,
    pub width: u64,
}

/// Slots and their owners.
pub(crate) struct Table {
    slots: Arc<dyn Slots>,
    owners: Owners,
    holders: Vec<bool>,
}

impl Table {
    pub(crate) fn walked(slots: Arc<dyn Slots>, owners: Vec<NodeId>, nodes: usize) -> Self {
        Self { slots, holders: holders(&owners, nodes), owners: Owners::Walked(owners) }
    }

    pub(crate) fn listed(
        slots: Arc<dyn Slots>,
        rows: Rows,
        stand_ins: Option<Arc<dyn StandIns>>,
        nodes: usize,
    ) -> Self {
        let holders = holders(rows.iter().flatten(), nodes);
        Self { slots, holders, owners: Owners::Listed { rows, anchors: None, stand_ins } }
    }

    /// This ring with the replicas that a system's own walk finds, and nothing to take over from them.
    pub(crate) fn with_rows(self, rows: Vec<Vec<NodeId>>) -> Self {
        let anchors = Some(self.owners().to_vec());
        Self { owners: Owners::Listed { rows: rows.into(), anchors, stand_ins: None }, ..self }
    }

    /// This table with one copy of each key, and nothing to take over from it.
    pub(crate) fn without_takeover(self) -> Self {
        let (mut row, mut next) = (self.owners().to_vec(), self.first_owner(0));
        for owner in row.iter_mut().rev() {
            next = if *owner == NOBODY { next } else { *owner };
            *owner = next;
        }
        if self.slots.end(0).is_some() {
            self.with_rows(vec![row])
        } else {
            Self::listed(self.slots, vec![row].into(), None, self.holders.len())
        }
    }

    /// A slot's replicas, failed or not, if they are listed.
    pub fn listed_for(&self, slot: usize) -> Option<Vec<NodeId>> {
        if let Owners::Listed { rows, .. } = &self.owners { Some(column(rows, slot).collect()) } else { None }
    }

    /// The way from a hash to a slot.
    pub fn slots(&self) -> &Arc<dyn Slots> {
        &self.slots
    }

    /// Whether each node owns a slot.
    pub fn holders(&self) -> &[bool] {
        &self.holders
    }

    /// Whether each slot's replicas are listed rather than walked to.
    pub fn is_listed(&self) -> bool {
        matches!(self.owners, Owners::Listed { .. })
    }

    /// Each slot's first node.
    pub fn owners(&self) -> &[NodeId] {
        match &self.owners {
            Owners::Walked(owners) | Owners::Listed { anchors: Some(owners), .. } => owners,
            Owners::Listed { rows, .. } => &rows[0],
        }
    }

    /// The slots from `start` on, wrapping once, each with its owner.
    pub fn lap(&self, start: usize) -> impl DoubleEndedIterator<Item = (usize, NodeId)> {
        let owners = self.owners();
        (start..owners.len()).chain(0..start).map(|slot| (slot, owners[slot])).filter(|&(_, owner)| owner != NOBODY)
    }

    /// The stretch of the ring that ends at each slot with an owner, if the slots are arcs.
    pub fn arcs(&self) -> Vec<Stretch> {
        let (mut arcs, mut width) = (Vec::<Stretch>::new(), 0);
        for (slot, &owner) in self.owners().iter().enumerate() {
            width += self.slots.width(slot);
            if let Some(end) = self.slots.end(slot).filter(|_| owner != NOBODY) {
                let after = arcs.last().map_or(0, |last| last.end);
                arcs.push(Stretch { owner, after, end, width: std::mem::take(&mut width) });
            }
        }
        if let Some(last) = arcs.last().map(|last| last.end) {
            (arcs[0].after, arcs[0].width) = (last, arcs[0].width + width);
        }
        arcs
    }

    /// Replaces each hash with the first node in its order.
    pub fn find_owners(&self, level: Level, hashes: &mut [u32], exact: &[u128]) {
        self.slots.find(level, hashes, exact);
        let owners = self.owners();
        for slot in hashes {
            let owner = owners[*slot as usize];
            *slot = if owner == NOBODY { self.first_owner(*slot as usize) } else { owner };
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
            Owners::Walked(_) | Owners::Listed { anchors: Some(_), .. } => Box::new(self.lap(slot)),
            Owners::Listed { rows, stand_ins, .. } => {
                let stand_ins = stand_ins.iter().flat_map(move |stand_ins| stand_ins.of(slot));
                Box::new(column(rows, slot).chain(stand_ins).map(move |node| (slot, node)))
            }
        }
    }

    /// The replicas of one slot, by (rank, position).
    pub fn replicas(&self, pool: &Pool, slot: usize) -> Vec<NodeId> {
        match &self.owners {
            Owners::Walked(_) => pool.pick(self.lap(slot).map(|(_, node)| node)),
            Owners::Listed { .. } => self.walker(pool, false, slot + 1).step_back_to(slot).0.to_vec(),
        }
    }

    /// Looks keys up in the replicas of every slot, which are found once, unless they would fill the memory.
    pub fn chooser(self: &Arc<Self>, pool: &Pool, with_heirs: bool) -> Chooser {
        let (count, table, pool) = (self.slots.slot_count(), self.clone(), pool.clone());
        let all = (count * pool.copies() <= MOST_LOOKED_UP).then(|| {
            let (mut walker, mut all) = (self.walker(&pool, with_heirs, count), Picks::new(with_heirs));
            all.resize(count, pool.copies());
            (0..count).rev().for_each(|slot| all.set(slot, walker.step_back_to(slot)));
            all
        });
        Arc::new(move |level, points, out| {
            let mut found = points.top.to_vec();
            table.slots.find(level, &mut found, points.exact);
            if let Some(all) = &all {
                return out.copy_from(all, &found);
            }
            out.resize(found.len(), pool.copies());
            for (row, slot) in found.into_iter().map(|slot| slot as usize).enumerate() {
                out.set(row, table.walker(&pool, with_heirs, slot + 1).step_back_to(slot));
            }
        })
    }

    /// A walker that is ready to step back from `end`, to `end - 1` first.
    pub fn walker<'a>(&'a self, pool: &'a Pool, with_heirs: bool, end: usize) -> Walker<'a> {
        let ahead = self.lap(end).map(|(_, node)| node).take(if self.is_listed() { 0 } else { usize::MAX });
        let shortlist = Shortlist::of(pool, with_heirs, ahead);
        Walker { owners: &self.owners, pool, shortlist, listed: Vec::new(), heirs: with_heirs.then(Vec::new) }
    }
}

/// Visits slots from last to first and gives the replicas of each.
pub(crate) struct Walker<'a> {
    owners: &'a Owners,
    pool: &'a Pool,
    shortlist: Shortlist<'a>,
    listed: Vec<NodeId>,
    heirs: Option<Vec<NodeId>>,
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
            Owners::Listed { rows, stand_ins, .. } => {
                let (pool, listed) = (self.pool, &mut self.listed);
                listed.clear();
                for node in column(rows, slot) {
                    if !listed.contains(&node) {
                        listed.push(node);
                    }
                }
                let wanted = listed.len();
                listed.retain(|&node| pool.has(node));
                let Some(stand_ins) = stand_ins else { return (listed, &[]) };
                if listed.len() < wanted {
                    listed.extend(stand_ins.of(slot).filter(|&node| pool.has(node)).take(wanted - listed.len()));
                }
                let Some(heirs) = &mut self.heirs else { return (listed, &[]) };
                let heir = stand_ins.of(slot).find(|&node| pool.has(node) && !listed.contains(&node));
                heirs.clear();
                heirs.resize(listed.len(), heir.unwrap_or(NOBODY));
                (listed, heirs)
            }
        }
    }
}

/// What matters of the walk from each slot of a table. It is found when first needed, which is seldom.
pub(crate) struct Shortlists {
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
    rows.iter().filter_map(move |row| row.get(slot).copied()).filter(|&node| node != NOBODY)
}

fn holders<'a>(owners: impl IntoIterator<Item = &'a NodeId>, nodes: usize) -> Vec<bool> {
    let mut holders = vec![false; nodes];
    for &owner in owners.into_iter().filter(|&&owner| owner != NOBODY) {
        holders[owner as usize] = true;
    }
    holders
}
