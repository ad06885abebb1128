//! Feeds the tally one key at a time, where no one table of slots decides everything.

use super::deaths::Victims;
use super::states::States;
use super::stream::{Sink, Stream};
use super::tally::{Copies, Extras, Mass, Tally};
use crate::keys::Points;
use crate::placement::{Chooser, Picks, Placements};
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
    fn take(&mut self, level: Level, points: &mut Points, popularity: &[u64]) {
        for first in (0..points.top.len()).step_by(KEYS_AT_ONCE) {
            let points = points.part(first..points.top.len().min(first + KEYS_AT_ONCE));
            self.states.iter_mut().flatten().for_each(|(choose, picks)| choose(level, points, picks));
            let [live, intact, before] = self.states.each_ref().map(|state| state.as_ref().map(|(_, picks)| picks));
            let (live, popularity) =
                (live.expect("there is a cluster as it stands"), popularity.get(first..).unwrap_or_default());
            for key in 0..points.top.len() {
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
    pub fn new(scenario: &Scenario, ring: &Placements, states: &States, extras: Extras) -> Self {
        let with_heirs = extras.victims != Victims::None;
        let choosers = [
            Some((ring.now.chooser(&states.live, with_heirs), Picks::new(with_heirs))),
            states.intact.as_ref().map(|pool| (ring.intact().chooser(pool, false), Picks::new(false))),
            ring.before
                .as_ref()
                .zip(states.before.as_ref())
                .map(|(before, pool)| (before.chooser(pool, false), Picks::new(false))),
        ];
        let sink = || KeySink {
            tally: Tally::new(scenario, states, extras, scenario.keys.count()),
            copies: states.live.copies(),
            states: choosers.clone(),
        };
        Self(Stream::new(Tally::bytes(&scenario.cluster), scenario.cost().max(5), sink), extras)
    }

    pub fn counted(&self) -> u64 {
        self.0.counted
    }

    pub fn advance(&mut self, scenario: &Scenario, level: Level, target: u64, stop: Stop) -> Result<(), Stopped> {
        self.0.advance(scenario, level, target, stop)
    }

    /// Gathers every thread's sums into the first one's.
    pub fn tally(&mut self, scenario: &Scenario, states: &States) -> &mut Tally {
        self.0.sinks.par_iter_mut().for_each(|sink| sink.tally.settle());
        let (first, others) = self.0.sinks.split_first_mut().expect("there is a thread");
        for other in others {
            first.tally.absorb(std::mem::replace(
                &mut other.tally,
                Tally::new(scenario, states, self.1, scenario.keys.count()),
            ));
        }
        &mut first.tally
    }
}
