//! Keys a slot. The work for a key is hash, slice, add one.

use super::stream::{Sink, Source, Stream};
use super::tally::Mass;
use crate::placement::Cut;
use crate::{Stop, Stopped};
use fearless_simd::Level;
use std::sync::Arc;

/// One cut, or two whose pairs of slots are counted.
#[derive(Clone)]
pub(super) struct Slicer {
    pub cut: Arc<dyn Cut>,
    pub crossed_with: Option<Arc<dyn Cut>>,
}

impl Slicer {
    pub fn slot_count(&self) -> usize {
        self.cut.slot_count().saturating_mul(self.crossed_with.as_ref().map_or(1, |cut| cut.slot_count()))
    }

    fn identity(&self) -> impl PartialEq {
        (self.cut.identity(), self.crossed_with.as_ref().map(|cut| cut.identity()))
    }
}

/// One thread's counters. They are single bytes, so that millions of them still fit the cache.
struct Bins {
    slicer: Slicer,
    low_bytes: Vec<u8>,
    /// The slots whose byte has wrapped since the last advance.
    carries: Vec<u32>,
    popularity: Vec<u64>,
    second_slots: Vec<u32>,
}

impl Sink for Bins {
    fn take(&mut self, level: Level, hashes: &mut [u32], popularity: &[u64]) {
        if let Some(second) = &self.slicer.crossed_with {
            hashes.clone_into(&mut self.second_slots);
            second.slice(level, &mut self.second_slots);
            self.slicer.cut.slice(level, hashes);
            let columns = second.slot_count() as u32;
            hashes.iter_mut().zip(&self.second_slots).for_each(|(row, column)| *row = *row * columns + column);
        } else {
            self.slicer.cut.slice(level, hashes);
        }
        let low_bytes = self.low_bytes.as_mut_slice();
        for &slot in &*hashes {
            let count = &mut low_bytes[slot as usize];
            *count = count.wrapping_add(1);
            if *count == 0 {
                self.carries.push(slot);
            }
        }
        hashes.iter().zip(popularity).for_each(|(&slot, popularity)| self.popularity[slot as usize] += popularity);
    }
}

pub(super) struct SlotCounts {
    stream: Stream<Bins>,
    /// Each slot's keys in 256s. A `u32` holds the key limit.
    carried: Vec<u32>,
}

const _: () = assert!(crate::limits::KEYS / 256 <= u32::MAX as u64);

impl SlotCounts {
    /// Takes over the counts in `spare` that were sliced alike, or starts from nothing.
    pub fn reusing(spare: &mut Vec<Self>, slicer: Slicer, by_popularity: bool, cost: u64) -> Self {
        if let Some(same) =
            spare.iter().position(|counts| counts.stream.sinks[0].slicer.identity() == slicer.identity())
        {
            return spare.swap_remove(same);
        }
        let slots = slicer.slot_count();
        let weighed = if by_popularity { slots } else { 0 };
        let bins = || Bins {
            slicer: slicer.clone(),
            low_bytes: vec![0; slots],
            carries: Vec::new(),
            popularity: vec![0; weighed],
            second_slots: Vec::new(),
        };
        Self { stream: Stream::new(slots + 8 * weighed, cost, bins), carried: vec![0; slots] }
    }

    pub fn counted(&self) -> u64 {
        self.stream.counted
    }

    pub fn advance(&mut self, source: Source, target: u64, stop: Stop) -> Result<(), Stopped> {
        let result = self.stream.advance(source, target, stop);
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
