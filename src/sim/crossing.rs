//! Movement between two tables that cut the hash space differently, as `hash mod N` does for two Ns.

use super::counts::{Slicer, SlotCounts};
use super::pools;
use super::stream::{Sink, Source, Stream};
use super::tally::{Flow, Mass};
use crate::cluster::NodeId;
use crate::placement::{Cut, Placement, Ring};
use crate::{Scenario, Stop, Stopped};
use fearless_simd::Level;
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

struct KeyFlow {
    sides: Arc<[Side; 2]>,
    flow: Flow,
}

impl Sink for KeyFlow {
    fn take(&mut self, level: Level, hashes: &mut [u32], popularity: &[u64]) {
        let [before, now] = &*self.sides;
        let mut old_slots = hashes.to_vec();
        before.cut.slice(level, &mut old_slots);
        now.cut.slice(level, hashes);
        for (key, (&old, &new)) in old_slots.iter().zip(&*hashes).enumerate() {
            self.flow.record(before.of(old as usize), now.of(new as usize), Mass::of_key(popularity, key));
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
            let sink = || KeyFlow { sides: sides.clone(), flow: Flow::new(nodes) };
            Counter::Keys(Stream::new(
                2 * size_of::<Mass>() * nodes,
                cost.max(10 * scenario.rule.replicas as u64),
                sink,
            ))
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
            Counter::Keys(stream) => stream.sinks.iter().for_each(|sink| flow.absorb(&sink.flow)),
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
