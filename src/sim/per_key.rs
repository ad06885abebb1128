//! Feeds the tally one key at a time, where no one table of slots decides everything.

use super::deaths::Victims;
use super::pools::Pools;
use super::stream::{Sink, Source, Stream};
use super::tally::{Copies, Extras, Mass, Tally};
use crate::placement::{Chooser, Picks, Ring};
use crate::{Scenario, Stop, Stopped};
use fearless_simd::Level;
use rayon::prelude::*;

/// Keys that are placed and then recorded together, so that their replicas stay in the cache.
const KEYS_AT_ONCE: usize = 1024;

struct KeySink {
    tally: Tally,
    copies: usize,
    /// The cluster as it stands, before its failures, and before its changes.
    states: [Option<(Chooser, Picks)>; 3],
}

impl Sink for KeySink {
    fn take(&mut self, level: Level, hashes: &mut [u32], popularity: &[u64]) {
        for (first, hashes) in (0..).step_by(KEYS_AT_ONCE).zip(hashes.chunks(KEYS_AT_ONCE)) {
            self.states.iter_mut().flatten().for_each(|(choose, picks)| choose(level, hashes, picks));
            let [live, intact, before] = self.states.each_ref().map(|state| state.as_ref().map(|(_, picks)| picks));
            let (live, popularity) =
                (live.expect("there is a cluster as it stands"), popularity.get(first..).unwrap_or_default());
            for key in 0..hashes.len() {
                let (intact, before) = (intact.map(|picks| picks.of(key)), before.map(|picks| picks.of(key)));
                let copies = Copies { live: live.of(key), heirs: live.heirs_of(key), intact, before };
                // The usual three replicas get a copy of the recorder without inner loops.
                match (self.copies, copies.live.len()) {
                    (3, 3) => {
                        self.tally.record(Copies { live: &copies.live[..3], ..copies }, Mass::of_key(popularity, key))
                    }
                    _ => self.tally.record(copies, Mass::of_key(popularity, key)),
                }
            }
        }
    }
}

pub(super) struct KeyTally(Stream<KeySink>, Extras);

impl KeyTally {
    pub fn new(scenario: &Scenario, ring: &Ring, pools: &Pools, extras: Extras) -> Self {
        let with_heirs = extras.victims != Victims::None;
        let states = [
            Some((ring.now.chooser(&pools.live, with_heirs), Picks::new(with_heirs))),
            pools.intact.as_ref().map(|pool| (ring.now.chooser(pool, false), Picks::new(false))),
            ring.before
                .as_ref()
                .zip(pools.before.as_ref())
                .map(|(before, pool)| (before.chooser(pool, false), Picks::new(false))),
        ];
        let sink = || KeySink {
            tally: Tally::new(scenario, pools, extras, scenario.keys.count()),
            copies: pools.live.copies(),
            states: states.clone(),
        };
        Self(Stream::new(Tally::bytes(&scenario.cluster), super::cost_of_a_key(scenario).max(5), sink), extras)
    }

    pub fn counted(&self) -> u64 {
        self.0.counted
    }

    pub fn advance(&mut self, source: Source, target: u64, stop: Stop) -> Result<(), Stopped> {
        self.0.advance(source, target, stop)
    }

    /// Gathers every thread's sums into the first one's.
    pub fn tally(&mut self, scenario: &Scenario, pools: &Pools) -> &mut Tally {
        self.0.sinks.par_iter_mut().for_each(|sink| sink.tally.settle());
        let (first, others) = self.0.sinks.split_first_mut().expect("there is a thread");
        for other in others {
            first.tally.absorb(std::mem::replace(
                &mut other.tally,
                Tally::new(scenario, pools, self.1, scenario.keys.count()),
            ));
        }
        &mut first.tally
    }
}
