//! The replica rule for models in which each key has an order of its own: a key a SIMD lane, a candidate a turn.

use super::Picks;
use super::rule::{EXCLUDED, NO_RANK, Pool, SIZE_BITS};
use super::shortlist::Shortlist;
use super::table::NOBODY;
use crate::cluster::NodeId;
use crate::keys::{Batch, Point};
use fearless_simd::{Level, dispatch, prelude::*};

/// Keys that are placed side by side. Their state stays in the first-level cache.
pub(crate) const BLOCK: usize = 256;
/// A figure of each key in a block.
pub(crate) type Column = [u32; BLOCK];
/// Offered in place of a node, to have a key placed the slow way.
pub(crate) const UNSURE: NodeId = NOBODY - 1;

/// A model's orders, a node at a time.
pub(crate) trait Orders {
    /// Gets ready for a block of keys, and says for how many turns it can offer nodes.
    fn begin(&mut self, level: Level, hashes: &Column, exact: &[u128]) -> usize;
    /// Replaces each of these keys, given by its place in the block, with its next node.
    fn offer(&mut self, level: Level, turn: usize, hashes: &Column, keys: &mut [u32]);
    /// The slow way: one key's order, or enough of it to hold its replicas and heirs.
    fn enough_of(&self, point: Point) -> Vec<NodeId>;
}

/// One copy of every key in a block.
#[derive(Clone)]
struct Copy {
    node: Column,
    group: Column,
    heir: Column,
    heir_rank: Column,
    /// The lowest rank that its heir can have. Once that is found, no later node is better.
    best_heir_rank: Column,
}

struct Block<'a> {
    pool: &'a Pool,
    with_heirs: bool,
    copies: Vec<Copy>,
    picked: Column,
    of_last_rank: Column,
    offered: Column,
    offered_group: Column,
    /// The keys that need more turns.
    open: [u32; BLOCK + 16],
    open_count: usize,
}

/// Replaces `out` with the replicas of each hash.
pub(crate) fn pick_all(level: Level, pool: &Pool, points: Batch, orders: &mut dyn Orders, out: &mut Picks) {
    let (hashes, copies, with_heirs) = (points.top, pool.copies(), out.with_heirs);
    out.resize(hashes.len(), copies);
    let none = [0; BLOCK];
    let copy = Copy { node: none, group: none, heir: none, heir_rank: none, best_heir_rank: none };
    let mut block = Block {
        pool,
        with_heirs,
        copies: vec![copy; copies],
        picked: none,
        of_last_rank: none,
        offered: none,
        offered_group: none,
        open: [0; _],
        open_count: 0,
    };
    for (first, hashes) in (0..).step_by(BLOCK).zip(hashes.chunks(BLOCK)).filter(|_| copies > 0) {
        let mut padded = [hashes[0]; BLOCK];
        padded[..hashes.len()].copy_from_slice(hashes);
        let turns = orders.begin(level, &padded, points.exact.get(first..first + hashes.len()).unwrap_or_default());
        let left_over = dispatch!(level, simd => block.play(simd, &padded, orders, turns));
        for (number, copy) in block.copies.iter().enumerate() {
            for (rows, column) in [(&mut out.nodes, &copy.node), (&mut out.heirs, &copy.heir)] {
                let rows = rows.get_mut(first * copies..).unwrap_or_default().chunks_exact_mut(copies);
                rows.zip(column).for_each(|(row, &node)| row[number] = node);
            }
        }
        for key in left_over.into_iter().map(|key| key as usize).filter(|&key| key < hashes.len()) {
            let order = orders.enough_of(points.point(first + key));
            out.set(first + key, Shortlist::of(pool, with_heirs, order.into_iter()).picks());
        }
    }
}

impl Block<'_> {
    /// Returns the keys that it could not finish.
    #[inline(always)]
    fn play<S: Simd>(&mut self, simd: S, hashes: &Column, orders: &mut dyn Orders, turns: usize) -> Vec<u32> {
        let unfilled = if self.with_heirs { NO_RANK } else { 0 };
        for copy in &mut self.copies {
            (copy.node, copy.group, copy.heir) = ([NOBODY; BLOCK], [EXCLUDED; BLOCK], [NOBODY; BLOCK]);
            (copy.heir_rank, copy.best_heir_rank) = ([unfilled; BLOCK], [0; BLOCK]);
        }
        (self.picked, self.of_last_rank) = ([0; BLOCK], [0; BLOCK]);
        (self.open, self.open_count) = (std::array::from_fn(|key| key as u32), BLOCK);
        let (mut left_over, mut nodes) = (Vec::new(), [0; BLOCK]);
        for turn in 0..turns {
            let (open, nodes) = (&self.open[..self.open_count], &mut nodes[..self.open_count]);
            nodes.copy_from_slice(open);
            orders.offer(simd.level(), turn, hashes, nodes);
            // A finished key is offered its last node again, which changes nothing.
            if let Ok(all) = Column::try_from(&*nodes) {
                self.offered = all;
                self.offered_group.iter_mut().zip(all).for_each(|(group, node)| *group = self.pool.group(node));
            } else {
                for (&key, &node) in open.iter().zip(&*nodes) {
                    (self.offered[key as usize % BLOCK], self.offered_group[key as usize % BLOCK]) =
                        (node, self.pool.group(node));
                }
            }
            if super::has(nodes, &UNSURE) {
                left_over.extend(open.iter().zip(&*nodes).filter(|(_, node)| **node == UNSURE).map(|(key, _)| key));
            }
            // Finished keys drop out of the list, which is rewritten from the front as it is read.
            let (mut read, mut kept) = (0, 0);
            while read < self.open_count {
                let first = self.open[read] as usize & !(S::u32s::LEN - 1);
                let in_vector = S::u32s::from_slice(simd, &self.open[read..][..S::u32s::LEN]) - first as u32;
                let waiting = self.open_count - read;
                read += (in_vector.simd_lt(S::u32s::LEN as u32).to_bitmask().trailing_ones() as usize).min(waiting);
                let mut unfinished = self.consider(simd, first).to_bitmask();
                if kept == first && unfinished.count_ones() as usize == S::u32s::LEN {
                    (kept, unfinished) = (kept + S::u32s::LEN, 0);
                }
                while unfinished != 0 {
                    (self.open[kept], kept) = (first as u32 + unfinished.trailing_zeros(), kept + 1);
                    unfinished &= unfinished - 1;
                }
            }
            self.open_count = kept;
            if kept == 0 {
                break;
            }
        }
        left_over.extend(&self.open[..self.open_count]);
        left_over
    }

    /// Applies the rule to the nodes on offer for one vector of keys, and says which of them are unfinished.
    #[inline(always)]
    fn consider<S: Simd>(&mut self, simd: S, first: usize) -> <S::u32s as SimdBase<S>>::Mask {
        let lanes = first..first + S::u32s::LEN;
        macro_rules! load {
            ($column:expr) => {
                S::u32s::from_slice(simd, &$column[lanes.clone()])
            };
        }
        macro_rules! set_where {
            ($mask:expr, $column:expr, $value:expr) => {{
                let updated = $mask.select($value, load!($column));
                updated.store_slice(&mut $column[lanes.clone()]);
                updated
            }};
        }
        let Pool { last_rank, of_last_rank, next_rank, .. } = *self.pool;
        let (node, group, picked) = (load!(self.offered), load!(self.offered_group), load!(self.picked));
        // A zone's picks come before its other nodes, so counting them gives the rank as far as it matters.
        let (mut rank, mut is_new) = (S::u32s::splat(simd, 0), group.simd_ne(EXCLUDED));
        for copy in &self.copies {
            rank = load!(copy.group).simd_eq(group).select(rank + 1, rank);
            is_new &= load!(copy.node).simd_ne(node);
        }
        let has_room = rank.simd_eq(last_rank) & load!(self.of_last_rank).simd_lt(of_last_rank);
        let take = is_new & (rank.simd_lt(last_rank) | has_room);
        set_where!(is_new & has_room, self.of_last_rank, load!(self.of_last_rank) + 1);
        let mut unfinished = set_where!(take, self.picked, picked + 1).simd_lt(self.copies.len() as u32);
        let zone_has_more = (group & ((1 << SIZE_BITS) - 1)).simd_gt(rank + 1);
        let best_heir_rank = zone_has_more.select(rank, S::u32s::splat(simd, next_rank));
        for (number, copy) in (0..).zip(&mut self.copies) {
            let is_this = take & picked.simd_eq(number as u32);
            set_where!(is_this, copy.node, node);
            let same_zone = set_where!(is_this, copy.group, group).simd_eq(group);
            if self.with_heirs {
                let rank = same_zone.select(rank - 1, rank);
                let is_better = is_new & !take & rank.simd_lt(load!(copy.heir_rank));
                set_where!(is_better, copy.heir, node);
                let best = set_where!(take & same_zone, copy.best_heir_rank, best_heir_rank);
                unfinished |= set_where!(is_better, copy.heir_rank, rank).simd_gt(best);
            }
        }
        unfinished & node.simd_ne(UNSURE)
    }
}
