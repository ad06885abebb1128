//! What the Ring view draws of a result: its anchors or partitions, and its first keys.

use crate::placement::{NOBODY, Table};
use crate::sim::locate::{Location, first_keys};
use crate::tui::prelude::*;

/// No screen has room for more slots than this.
const MOST_SLOTS: usize = 160;
/// Up to this many keys are each drawn, and up to `MOST_NAMED` with their names.
const MOST_KEYS: u64 = 400;
const MOST_NAMED: u64 = 40;
/// The keys that are drawn by name among very many.
const FEW: u64 = 8;

/// An anchor, or the end of a partition.
#[derive(Clone, Copy, PartialEq)]
pub struct Slot {
    pub end: u128,
    /// Its node, even if that has failed or left.
    pub node: NodeId,
    pub is_gone: bool,
    /// The first nodes of the keys that end here, now and before the changes and failures.
    pub owner: Option<NodeId>,
    pub owner_before: Option<NodeId>,
}

pub struct Key {
    pub name: String,
    pub point: u128,
    pub at: Location,
}

pub struct Scene {
    pub outcome: Arc<Outcome>,
    pub scenario: Scenario,
    /// There are none if the model has no ring, or too fine a one.
    pub slots: Vec<Slot>,
    pub keys: Vec<Key>,
    /// How many of those are worth naming.
    pub named: usize,
    /// Whether the owners are left out.
    pub is_quiz: bool,
}

impl Scene {
    pub fn of(outcome: &Arc<Outcome>) -> Self {
        let (scenario, has_few_slots) = (outcome.scenario.clone(), outcome.ring.now.slot_owners().len() < 1 << 17);
        let is_small = outcome.keys <= MOST_KEYS && scenario.cluster.node_count() <= 64 && has_few_slots;
        let count = if is_small { outcome.keys } else { outcome.keys.min(FEW) };
        let key = |(number, at): (_, Location)| Key {
            name: scenario.keys.name(number).unwrap_or_default(),
            point: at.point.exact,
            at,
        };
        let keys = first_keys(outcome, count).into_iter().enumerate().map(key).collect();
        let (slots, named) =
            (slots(outcome).unwrap_or_default(), if count <= MOST_NAMED { count } else { FEW } as usize);
        Self { outcome: outcome.clone(), scenario, slots, keys, named, is_quiz: false }
    }

    /// The same marks, with nothing that tells who holds a key.
    pub fn into_quiz(mut self) -> Self {
        self.slots.iter_mut().for_each(|slot| (slot.owner, slot.owner_before) = (None, None));
        self.keys.iter_mut().for_each(|key| key.at = Location::default());
        Self { is_quiz: true, ..self }
    }

    /// The failed nodes that took a key's last copies with them, if it had several. With one copy the picture
    /// shows where the key's requests go now.
    pub fn last_holders<'a>(&self, key: &'a Key) -> Option<&'a [NodeId]> {
        let is_plain_failure = self.outcome.change.is_none() && self.scenario.in_force.capacity.is_none();
        let is_lost =
            |nodes: &[NodeId]| nodes.len() > 1 && nodes.iter().all(|&node| self.scenario.failed[node as usize]);
        key.at.before.as_deref().filter(|before| is_plain_failure && is_lost(before))
    }

    pub fn has_every_key(&self) -> bool {
        self.keys.len() as u64 == self.outcome.keys
    }

    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name == name)
    }

    /// The part of the ring whose keys go to `node` first, if the ring is at hand.
    pub fn share_of(&self, node: NodeId) -> Option<f64> {
        let span = self.scenario.space.span as f64;
        let ends = self.slots.iter().map(|slot| slot.end as f64);
        let starts = [self.slots.last()?.end as f64 - span].into_iter().chain(ends);
        let owned = self.slots.iter().zip(starts).filter(|(slot, _)| slot.owner == Some(node));
        Some(owned.fold(0.0, |sum, (slot, start)| sum + slot.end as f64 - start) / span)
    }

    pub fn middle_of_widest_arc(&self) -> Option<u128> {
        let (span, ends) = (self.scenario.space.span, || self.slots.iter().map(|slot| slot.end));
        let arcs = ends().zip(ends().cycle().skip(1)).map(|(start, end)| ((span - 1 - start + end) % span + 1, start));
        arcs.max().map(|(width, start)| (start + width / 2) % span)
    }

    pub fn table(&self) -> Option<&Table> {
        self.outcome.ring.now.first_choices().map(Arc::as_ref)
    }

    pub fn has_ring(&self) -> bool {
        self.table().is_some_and(|table| table.slots().end(0).is_some())
    }

    pub fn is_table(&self) -> bool {
        self.table().is_some_and(|table| table.slots().is_table())
    }
}

fn slots(outcome: &Outcome) -> Option<Vec<Slot>> {
    let (table, failed) = (outcome.ring.now.first_choices()?, &outcome.scenario.failed);
    let now = Some(table.owners()).filter(|owners| owners.len() <= MOST_SLOTS)?;
    let before = outcome.ring.before.as_ref().unwrap_or(outcome.ring.intact()).slot_owners();
    let before = if before.len() == now.len() { before } else { now };
    let takes_over = outcome.scenario.about().no_takeover.is_none();
    let slot = |slot: usize| {
        let from_here = |owners: &[NodeId], is_up: &dyn Fn(NodeId) -> bool| {
            owners[slot..].iter().chain(owners).copied().find(|&node| node != NOBODY && is_up(node))
        };
        let owner =
            from_here(now, &|node| !failed[node as usize] || !takes_over).filter(|&node| !failed[node as usize]);
        let node = [now[slot], before[slot]].into_iter().find(|&node| node != NOBODY).unwrap_or(NOBODY);
        let is_gone = now[slot] == NOBODY || failed[node as usize];
        Some(Slot { end: table.slots().end(slot)?, node, is_gone, owner, owner_before: from_here(before, &|_| true) })
    };
    (0..now.len()).map(slot).collect()
}
