//! Further draws: ringlab's way to get a whole order from a scheme that names only one node.
//!
//! The scheme is asked again with a hash that is mixed from the key's hash and the draw's number.

use super::lanes::{self, Column, Orders};
use super::{Candidate, Chooser, FirstStep, Placement, Pool, Ranking, SCRAMBLERS, Shortlists, Table};
use crate::cluster::NodeId;
use crate::keys::Point;
use fearless_simd::{Level, dispatch};
use std::sync::Arc;

/// After this many draws the remaining nodes follow in turn, so that every order ends.
const DRAWS: usize = 256;

/// The hash for a draw. Draw 0 is the key's own.
#[inline(always)]
pub fn drawn(hash: u32, draw: usize) -> u32 {
    let mixed = hash.wrapping_add((draw as u32).wrapping_mul(0x9e37_79b9));
    let mixed =
        SCRAMBLERS.iter().zip([16, 15]).fold(mixed, |mixed, (&odd, shift)| (mixed ^ mixed >> shift).wrapping_mul(odd));
    if draw == 0 { hash } else { mixed ^ mixed >> 16 }
}

struct Draws {
    table: Arc<Table>,
    /// The table's nodes in turn.
    nodes: Table,
}

/// The orders of `table`: by further draws if shuffled, and otherwise by walking on.
pub(crate) fn ordered(table: Table, shuffle: bool) -> Placement {
    if !shuffle {
        return table.into();
    }
    let weights: Vec<f64> = table.holders().iter().map(|&holds| f64::from(holds)).collect();
    let nodes = super::remainder::table(&weights, 1 << 32);
    Placement::Ranking(Arc::new(Draws { table: table.into(), nodes }))
}

impl Draws {
    fn slots(&self, point: Point) -> Vec<u32> {
        let mut slots: Vec<u32> = (0..DRAWS).map(|draw| drawn(point.top, draw)).collect();
        self.table.slots().find_narrow(Level::new(), &mut slots);
        slots[0] = self.table.slots().slot(point) as u32;
        slots
    }

    fn turn_of(&self, slot: u32) -> usize {
        self.nodes.owners().partition_point(|&node| node < self.table.owners()[slot as usize])
    }
}

struct InPool<'a> {
    draws: &'a Draws,
    in_turn: &'a Shortlists,
    exact: Vec<u128>,
}

impl Orders for InPool<'_> {
    fn begin(&mut self, _level: Level, _hashes: &Column, exact: &[u128]) -> usize {
        exact.clone_into(&mut self.exact);
        DRAWS
    }

    fn offer(&mut self, level: Level, turn: usize, hashes: &Column, keys: &mut [u32]) {
        match keys.len() == hashes.len() {
            true => keys.copy_from_slice(hashes),
            false => keys.iter_mut().for_each(|key| *key = hashes[*key as usize % hashes.len()]),
        }
        dispatch!(level, _ => keys.iter_mut().for_each(|hash| *hash = drawn(*hash, turn)));
        // Every key is there in the first turn, the only one that can use more than 32 bits of its point.
        let known = if turn == 0 && !self.exact.is_empty() { self.exact.len() } else { 0 };
        let (wide, narrow) = keys.split_at_mut(known);
        self.draws.table.find_owners(level, wide, &self.exact);
        self.draws.table.find_owners(level, narrow, &[]);
    }

    fn enough_of(&self, point: Point) -> Vec<NodeId> {
        let (slots, draws) = (self.draws.slots(point), self.draws);
        let drawn = slots.iter().map(|&slot| draws.table.owners()[slot as usize]);
        drawn.chain(self.in_turn.of(&draws.nodes, draws.turn_of(slots[0])).iter().copied()).collect()
    }
}

impl Ranking for Draws {
    fn order(&self, point: Point) -> Box<dyn Iterator<Item = Candidate> + '_> {
        let slots = self.table.slots();
        let further = (1..DRAWS).map(move |draw| drawn(point.top, draw)).map(|top| Point { exact: top.into(), top });
        let draws = [point].into_iter().chain(further).map(|point| slots.slot(point));
        let in_turn = self.nodes.lap(self.turn_of(slots.slot(point) as u32));
        let drawn = draws.map(|slot| Candidate::in_slot(slot, self.table.owners()[slot]));
        Box::new(drawn.chain(in_turn.map(|(_, node)| Candidate { node, slot: None, score: None })))
    }

    fn first_step(&self) -> FirstStep<'_> {
        FirstStep::Table(&self.table)
    }

    fn chooser(self: Arc<Self>, pool: &Pool) -> Chooser {
        let in_turn = Shortlists::new(pool);
        Arc::new(move |level, hashes, out| {
            let mut orders = InPool { draws: &self, in_turn: &in_turn, exact: Vec::new() };
            lanes::pick_all(level, &in_turn.pool, hashes, &mut orders, out)
        })
    }
}
