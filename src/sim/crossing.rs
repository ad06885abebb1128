//! Movement between two tables that cut the hash space differently, as `hash mod N` does for two Ns.

use super::counts::{Slicer, SlotCounts};
use super::pools;
use super::stream::{Sink, Source, Stream};
use super::tally::Flow;
use crate::cluster::NodeId;
use crate::placement::{Cut, Placement, Ring};
use crate::{Scenario, Stop, Stopped};
use fearless_simd::{Level, dispatch};
use std::sync::Arc;

/// Up to here each (old slot, new slot) pair has a counter, which outlives the toggles.
const MOST_PAIRS: usize = 1 << 21;

struct Side {
    cut: Arc<dyn Cut>,
    replicas: Vec<NodeId>,
    copies: usize,
}

impl Side {
    fn new(scenario: &Scenario, placement: &Placement) -> Option<Self> {
        let (table, pool) = (placement.table()?, pools::whole(scenario, placement));
        Some(Self { cut: table.cut().clone(), replicas: table.all_replicas(&pool), copies: pool.copies() })
    }

    fn of(&self, slot: usize) -> &[NodeId] {
        &self.replicas[slot * self.copies..][..self.copies]
    }
}

/// One thread's count of the keys whose replicas changed. Counting them by slot, and the few copies that stay
/// by node, costs a key far less than noting each copy that moves.
struct KeyFlow {
    sides: Arc<[Side; 2]>,
    by_slot: [Vec<u64>; 2],
    stayed: Vec<u64>,
}

impl Sink for KeyFlow {
    fn take(&mut self, level: Level, hashes: &mut [u32], _popularity: &[u64]) {
        let [before, now] = &*self.sides;
        let mut old_slots = hashes.to_vec();
        before.cut.slice(level, &mut old_slots);
        now.cut.slice(level, hashes);
        dispatch!(level, _ => for (&old, &new) in old_slots.iter().zip(&*hashes) {
            let (from, to) = (before.of(old as usize), now.of(new as usize));
            if !from.iter().eq(to) {
                self.by_slot[0][old as usize] += 1;
                self.by_slot[1][new as usize] += 1;
                for &node in from {
                    if to.contains(&node) {
                        self.stayed[node as usize] += 1;
                    }
                }
            }
        });
    }
}

impl KeyFlow {
    fn add_to(&self, flow: &mut Flow) {
        for ((side, counts), copies) in self.sides.iter().zip(&self.by_slot).zip([&mut flow.shed, &mut flow.gained]) {
            for (slot, &keys) in counts.iter().enumerate().filter(|&(_, &keys)| keys > 0) {
                side.of(slot).iter().for_each(|&node| copies[node as usize].keys += keys);
            }
            copies.iter_mut().zip(&self.stayed).for_each(|(copies, stayed)| copies.keys -= stayed);
        }
    }
}

enum Counter {
    Pairs(SlotCounts),
    Keys(Stream<KeyFlow>),
}

pub(super) struct Crossing {
    sides: Arc<[Side; 2]>,
    nodes: usize,
    counter: Counter,
}

impl Crossing {
    /// There is none unless the ring has two tables with different slots.
    pub fn of(scenario: &Scenario, ring: &Ring, spare: &mut Vec<SlotCounts>) -> Option<Self> {
        let before = ring.before.as_ref()?;
        if Arc::ptr_eq(before.table()?.cut(), ring.now.table()?.cut()) {
            return None;
        }
        let sides = Arc::new([Side::new(scenario, before)?, Side::new(scenario, &ring.now)?]);
        let slicer = Slicer { cut: sides[0].cut.clone(), crossed_with: Some(sides[1].cut.clone()) };
        let (nodes, cost) = (scenario.cluster.node_count(), super::cost_of_a_key(scenario));
        let counter = if slicer.slot_count() <= MOST_PAIRS {
            Counter::Pairs(SlotCounts::reusing(spare, slicer, false, cost))
        } else {
            let sink = || KeyFlow {
                sides: sides.clone(),
                by_slot: sides.each_ref().map(|side| vec![0; side.cut.slot_count()]),
                stayed: vec![0; nodes],
            };
            Counter::Keys(Stream::new(3 * size_of::<u64>() * nodes, cost.max(10 * scenario.rule.replicas as u64), sink))
        };
        Some(Self { sides, nodes, counter })
    }

    pub fn counted(&self) -> u64 {
        match &self.counter {
            Counter::Pairs(counts) => counts.counted(),
            Counter::Keys(stream) => stream.counted,
        }
    }

    pub fn advance(&mut self, source: Source, target: u64, stop: Stop) -> Result<(), Stopped> {
        // A copy costs the same to move however popular it is.
        let source = Source { zipf: None, ..source };
        match &mut self.counter {
            Counter::Pairs(counts) => counts.advance(source, target, stop),
            Counter::Keys(stream) => stream.advance(source, target, stop),
        }
    }

    pub fn flow(&self) -> Flow {
        let [before, now] = &*self.sides;
        let mut flow = Flow::new(self.nodes);
        match &self.counter {
            Counter::Pairs(counts) => {
                let columns = now.cut.slot_count();
                let masses = (0..before.cut.slot_count() * columns).map(|pair| (pair, counts.mass(pair, 0)));
                for (pair, mass) in masses.filter(|(_, mass)| mass.keys > 0) {
                    flow.record(before.of(pair / columns), now.of(pair % columns), mass);
                }
            }
            Counter::Keys(stream) => stream.sinks.iter().for_each(|sink| sink.add_to(&mut flow)),
        }
        flow
    }

    pub fn into_counts(self) -> Option<SlotCounts> {
        match self.counter {
            Counter::Pairs(counts) => Some(counts),
            Counter::Keys(_) => None,
        }
    }
}
