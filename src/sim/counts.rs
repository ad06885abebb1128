//! Keys a slot. The work for a key is hash, slice, add one.

use super::stream::{Sink, Stream, threads_within_memory};
use super::tally::Mass;

use crate::keys::Points;
use crate::placement::Slots;
use crate::{Scenario, Stop, Stopped};
use fearless_simd::Level;
use std::sync::Arc;

/// One thread's counters. They are single bytes, so that millions of them still fit the cache.
#[derive(Clone)]
struct Bins {
    slots: Arc<dyn Slots>,
    low_bytes: Vec<u8>,
    /// The slots whose byte has wrapped since the last advance.
    carries: Vec<u32>,
    popularity: Vec<u64>,
}

impl Sink for Bins {
    fn take(&mut self, level: Level, points: &mut Points, popularity: &[u64]) {
        self.slots.find(level, &mut points.top, &points.exact);
        let low_bytes = self.low_bytes.as_mut_slice();
        for &slot in &points.top {
            let count = &mut low_bytes[slot as usize];
            *count = count.wrapping_add(1);
            if *count == 0 {
                self.carries.push(slot);
            }
        }
        points.top.iter().zip(popularity).for_each(|(&slot, popularity)| self.popularity[slot as usize] += popularity);
    }
}

#[derive(Clone)]
pub(super) struct SlotCounts {
    stream: Stream<Bins>,
    /// Each slot's keys in 256s. A `u32` holds the key limit.
    carried: Vec<u32>,
}

const _: () = assert!(crate::limits::KEYS / 256 <= u32::MAX as u64);

impl SlotCounts {
    /// For counting the keys from position `first` on.
    pub fn new(scenario: &Scenario, slots: &Arc<dyn Slots>, first: u64) -> Self {
        let count = slots.slot_count();
        let weighed = if scenario.counts_requests() { count } else { 0 };
        let bins =
            || Bins { slots: slots.clone(), low_bytes: vec![0; count], carries: vec![], popularity: vec![0; weighed] };
        let mut stream = Stream::new(threads_within_memory(count + 8 * weighed), scenario.cost(), bins);
        stream.counted = first;
        Self { stream, carried: vec![0; count] }
    }

    /// Whether these counts hold for `slots` too.
    pub fn fit(&self, slots: &dyn Slots) -> bool {
        self.stream.sinks[0].slots.identity() == slots.identity()
    }

    pub fn counted(&self) -> u64 {
        self.stream.counted
    }

    pub fn advance(&mut self, scenario: &Scenario, level: Level, target: u64, stop: Stop) -> Result<(), Stopped> {
        let result = self.stream.advance(scenario, level, target, stop);
        for slot in self.stream.sinks.iter_mut().flat_map(|bins| bins.carries.drain(..)) {
            self.carried[slot as usize] += 1;
        }
        result
    }

    /// What fell into a slot of this width.
    #[inline]
    pub fn mass(&self, slot: usize, width: u64) -> Mass {
        let mut mass = Mass { keys: 256 * u64::from(self.carried[slot]), popularity: 0, width };
        for bins in &self.stream.sinks {
            mass.keys += u64::from(bins.low_bytes[slot]);
            mass.popularity += bins.popularity.get(slot).unwrap_or(&0);
        }
        mass
    }
}
