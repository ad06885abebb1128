//! Bounded loads (Mirrokni, Thorup and Zadimoghaddam, 2018): a full node is passed over like a failed one.

use super::{Offers, Spill};
use crate::Scenario;
use crate::cluster::NodeId;
use crate::error::refuse;
use crate::keys::{Batch, Point};
use crate::limits;
use crate::placement::{Chooser, Picks, Placement, ShrinkingPool, Table, draws, has};
use crate::settings::{OVERLOAD, Setting, Steps};
use crate::sim::{shares, states::State, sweep::Axis};
use fearless_simd::Level;
use itertools::Itertools;

pub static BOUND: Setting = Setting::new(OVERLOAD, "bound", "C")
    .help("No node takes more than C times its fair share; further keys pass it")
    .row("Bound", Steps::Words(&["none", "1", "1.05", "1.1", "1.25", "1.5", "2"]))
    .settled_by(|draft| match draft.all.bound {
        Some(factor) if !(1.0..=limits::FACTOR).contains(&factor) => {
            refuse!(BOUND.name => " {factor} is out of range; the keys fit only from 1 on, so use one such as 1.25")
        }
        Some(_) => draft.needs_a_model(&BOUND),
        None => Ok(()),
    });

pub static SWEEP: Axis = Axis {
    is_logarithmic: false,
    more_is_worse: true,
    usual_values: |_| vec![1.0, 1.01, 1.02, 1.05, 1.1, 1.15, 1.25, 1.5, 2.0],
    ..Axis::new(&BOUND, "Bound", "bound", "The bound on a node's load")
};

/// What a bound did.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounded {
    /// Keys that are not on the nodes that they would have without it.
    pub keys_displaced: u64,
    /// Nodes that have reached it.
    pub full_nodes: usize,
    /// The most full nodes that one key passed.
    pub longest_walk: usize,
    /// Whether that was measured on only some of the keys.
    pub is_walk_sampled: bool,
    /// Keys that found too few nodes with room for all their copies.
    pub keys_short: u64,
    /// Each node's most.
    pub ceilings: Vec<f64>,
    /// The part of each node's load that other nodes had no room for.
    pub overflow: Vec<f64>,
    /// The keys of the whole run, in the units of the loads so far.
    pub(crate) whole_run: f64,
}

/// The requests of the whole run, in the units of [`Mass`](crate::sim::tally::Mass).
pub fn all_requests(scenario: &Scenario) -> u64 {
    let (keys, counted) = (scenario.keys.count(), scenario.keys.requests());
    let as_listed = || counted.get(..keys as usize).map_or(keys, |counts| counts.iter().sum());
    scenario.zipf.map_or_else(as_listed, |zipf| zipf.total(keys))
}

#[derive(Clone)]
pub(in crate::sim) struct Bound {
    /// With the full nodes, and without them.
    pub own: State,
    pub open: ShrinkingPool,
    pub ceilings: Vec<u64>,
    pub room: Vec<u64>,
    /// The position of the key that filled each node.
    filled_by: Vec<u64>,
    pub all_requests: u64,
    own_chooser: Chooser,
    /// For the open nodes as they were, if any have filled, and how many keys it has since sent to a full one.
    chooser: Option<Chooser>,
    misses: usize,
}

impl Bound {
    pub fn new(scenario: &Scenario, own: State, weights: &[f64], all_requests: u64) -> Self {
        // The loads under a Zipf law are scaled so that the average key draws one request.
        let requests = if scenario.zipf.is_some() { scenario.keys.count() } else { all_requests };
        let ceilings =
            shares::times_fair(scenario.in_force.bound.unwrap_or(1.0), requests * own.pool.copies() as u64, weights);
        let scaled = |[_, up]: [u64; 2]| {
            (u128::from(up) * u128::from(all_requests) / u128::from(requests.max(1))).min(u64::MAX.into()) as u64
        };
        let ceilings: Vec<u64> = ceilings.into_iter().map(scaled).collect();
        let (room, filled_by) = (ceilings.clone(), vec![u64::MAX; weights.len()]);
        let (open, own_chooser) = (ShrinkingPool::new(own.pool.clone()), own.chooser(false));
        Self { own, open, ceilings, room, filled_by, all_requests, own_chooser, chooser: None, misses: 0 }
    }

    pub fn is_full(&self, node: NodeId) -> bool {
        self.filled_by[node as usize] < u64::MAX
    }

    /// Each key's likely replicas, and those that it would have without the bound.
    pub(super) fn offers(&self, level: Level, points: Batch) -> Vec<Picks> {
        let mut own = Picks::new(false);
        (self.own_chooser)(level, points, &mut own);
        let mut likely = own.clone();
        self.chooser.iter().for_each(|choose| choose(level, points, &mut likely));
        vec![likely, own]
    }

    /// Adds to a node's load, which the key at `position` may bring to its ceiling.
    #[inline]
    pub fn add(&mut self, node: NodeId, load: u64, position: u64) {
        self.room[node as usize] -= load;
        if self.room[node as usize] == 0 && self.open.pool.has(node) {
            self.filled_by[node as usize] = position;
            self.open.exclude(node);
        }
    }

    fn adds_if_there_is_room(&mut self, nodes: &[NodeId]) -> bool {
        let mut gains = vec![0; self.room.len()];
        nodes.iter().for_each(|&node| gains.get_mut(node as usize).into_iter().for_each(|gain| *gain += 1));
        self.has_room_for(&gains).then(|| self.add_all(&gains)).is_some()
    }

    /// Whether no node would fill. One that just fills could still have been asked for a key without requests.
    pub fn has_room_for(&self, gains: &[u64]) -> bool {
        gains.iter().zip(&self.room).all(|(&gain, &room)| gain == 0 || gain < room)
    }

    pub fn add_all(&mut self, gains: &[u64]) {
        self.room.iter_mut().zip(gains).for_each(|(room, gain)| *room -= gain);
    }

    pub(super) fn decide(&mut self, first: u64, points: Batch, popularity: &[u64], offers: &mut Offers) {
        let Offers { picks, spills } = offers;
        // Where no node can fill, the order does not matter.
        let is_worth_a_try = popularity.is_empty() && picks[0].nodes.len() > self.room.len();
        if is_worth_a_try && self.adds_if_there_is_room(&picks[0].nodes) {
            return;
        }
        for (key, position) in (0..points.top.len()).zip(first..) {
            let (all, mut placed) = (popularity.get(key).copied().unwrap_or(1), 0);
            loop {
                let nodes = picks[0].of(key);
                let room = nodes.iter().map(|&node| self.room[node as usize]).min().unwrap_or(u64::MAX);
                let part = room.min(all - placed);
                nodes.iter().for_each(|&node| self.add(node, part, position));
                placed += part;
                if room > 0 && placed == all {
                    break;
                }
                spills.extend((part > 0).then(|| Spill { key, nodes: nodes.to_vec(), up_to: placed }));
                let open = self.own.placement.replicas(&self.open.pool, points.point(key));
                picks[0].set(key, (&open, &[]));
                self.misses += 1;
            }
        }
        // A new chooser pays once the misses have cost as much as it will.
        if 16 * self.misses > self.room.len() + self.own.placement.table().map_or(0, |table| table.owners().len()) {
            (self.chooser, self.misses) = (Some(self.own.placement.chooser(&self.open.pool, false)), 0);
        }
    }

    /// The greater of `record` and the number of full nodes that the key at `position` passed on the way to `picks`.
    pub fn walk(&self, point: Point, position: u64, picks: &[NodeId], record: usize) -> usize {
        walk_of(&self.own.placement, point, picks, |node| self.filled_by[node as usize] <= position, record)
    }
}

/// [`longest_walk`] for one key.
pub fn walk_of(
    placement: &Placement,
    point: Point,
    picks: &[NodeId],
    is_full: impl Fn(NodeId) -> bool,
    record: usize,
) -> usize {
    match placement.table().map(|table| (table, table.slots().slot(point))) {
        Some((table, slot)) => walk_from(table, slot, picks, is_full, record),
        None => longest_walk(|| placement.order(point).map(|candidate| candidate.node), picks, is_full, record),
    }
}

/// [`longest_walk`] for the keys of a slot. Most end within too few slots to beat the record.
pub fn walk_from(
    table: &Table,
    slot: usize,
    picks: &[NodeId],
    is_full: impl Fn(NodeId) -> bool,
    record: usize,
) -> usize {
    let has_every_pick = |near: &[NodeId]| picks.iter().all(|pick| has(near, pick));
    match table.owners().get(slot..slot + record + picks.len()).is_some_and(has_every_pick) {
        true => record,
        false => longest_walk(|| table.lap(slot).map(|(_, node)| node), picks, is_full, record),
    }
}

/// The greater of `record` and the number of full nodes that come before the last of `picks`.
fn longest_walk<I: Iterator<Item = NodeId>>(
    order: impl Fn() -> I,
    picks: &[NodeId],
    is_full: impl Fn(NodeId) -> bool,
    record: usize,
) -> usize {
    let passed = || {
        let mut unseen = (1u64 << picks.len()) - 1;
        let is_on_the_way = move |node: &NodeId| {
            unseen &= !picks.iter().zip(0..).fold(0, |bits, (pick, at)| bits | u64::from(pick == node) << at);
            unseen > 0
        };
        order().take_while(is_on_the_way).filter(|node| is_full(*node) && !picks.contains(node))
    };
    // Few walks come near the record, so only those are cleared of repeats.
    if passed().count() > record { passed().unique().count().max(record) } else { record }
}

/// Where each key has an order of its own, walking it is slow. In a long run one key in this many is followed.
pub fn one_walk_in(scenario: &Scenario, placement: &Placement) -> u32 {
    let work = if placement.table().is_some() { 1 } else { scenario.keys.count().saturating_mul(scenario.cost()) };
    work.div_ceil(5_000_000).min(u32::MAX.into()) as u32
}

/// Whether a key is one of those.
pub fn is_followed(point: Point, one_in: u32) -> bool {
    draws::drawn(point.top, usize::MAX).is_multiple_of(one_in)
}
