//! Feeds the tally one key at a time, where no one table of slots decides everything.

use super::copies::Copies;
use super::deaths::Victims;
use super::in_order::bound;
use super::states::States;
use super::stream::{Sink, Stream};
use super::tally::{Extras, Tally};
use crate::keys::Points;
use crate::placement::{Chooser, Picks, Placement, Placements};
use crate::{Scenario, Stop, Stopped};
use fearless_simd::Level;
use rayon::prelude::*;
use std::sync::Arc;

/// Keys that are placed and then recorded together, so that their replicas stay in the cache.
const KEYS_AT_ONCE: usize = 1024;

struct KeySink {
    tally: Tally,
    /// The cluster as it stands, before its failures, before its changes, and without its bound.
    states: [Option<(Chooser, Picks)>; 4],
    /// Under a bound, what it takes to follow one key in so many.
    walks: Option<Arc<(Placement, States, u32)>>,
    /// Other clusters, each with the copies that a change to it would move.
    others: Vec<(Chooser, Picks, u64)>,
}

impl Sink for KeySink {
    fn take(&mut self, level: Level, points: &mut Points, popularity: &[u64]) {
        for first in (0..points.top.len()).step_by(KEYS_AT_ONCE) {
            let points = points.part(first..points.top.len().min(first + KEYS_AT_ONCE));
            self.states.iter_mut().flatten().for_each(|(choose, picks)| choose(level, points, picks));
            let [live, intact, before, unbounded] =
                self.states.each_ref().map(|state| state.as_ref().map(|(_, picks)| picks));
            let (live, popularity) =
                (live.expect("there is a cluster as it stands"), popularity.get(first..).unwrap_or_default());
            for (choose, picks, moved) in &mut self.others {
                choose(level, points, picks);
                *moved += picks.copies_not_in(live);
            }
            let walk = |key: usize, record: usize| match self.walks.as_deref() {
                Some((placement, states, one_in)) if bound::is_followed(points.point(key), *one_in) => {
                    bound::walk_of(placement, points.point(key), live.of(key), |node| states.is_full(node), record)
                }
                _ => record,
            };
            self.tally.record_keys(
                points.top.len(),
                Copies::of_picks(live, [intact, before, unbounded]),
                popularity,
                &walk,
            );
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
            states.unbounded.as_ref().map(|pool| (ring.now.chooser(pool, false), Picks::new(false))),
        ];
        let walks = states
            .unbounded
            .as_ref()
            .map(|_| Arc::new((ring.now.clone(), states.clone(), bound::one_walk_in(scenario, &ring.now))));
        let sink = || KeySink {
            tally: Tally::new(scenario, states, extras, scenario.keys.count()),
            walks: walks.clone(),
            others: Vec::new(),
            states: choosers.clone(),
        };
        Self(Stream::new(Tally::bytes(&scenario.cluster), scenario.cost().max(5), sink), extras)
    }

    /// Also counts the copies that are elsewhere in another cluster, which spares a run that would place the keys in
    /// this one again.
    pub fn compare_with(&mut self, other: &Chooser) {
        self.0.sinks.iter_mut().for_each(|sink| sink.others.push((other.clone(), Picks::new(false), 0)));
    }

    /// Those for the cluster that was given as the one of this number.
    pub fn moved_to(&self, other: usize) -> u64 {
        self.0.sinks.iter().map(|sink| sink.others[other].2).sum()
    }

    pub fn counted(&self) -> u64 {
        self.0.counted
    }

    pub fn advance(&mut self, scenario: &Scenario, level: Level, target: u64, stop: Stop) -> Result<(), Stopped> {
        self.0.advance(scenario, level, target, stop)
    }

    /// The tally of just these keys.
    pub fn of_stretch(
        mut self,
        scenario: &Scenario,
        level: Level,
        keys: std::ops::Range<u64>,
        stop: Stop,
    ) -> Result<Tally, Stopped> {
        self.0.counted = keys.start;
        self.0.advance(scenario, level, keys.end, stop)?;
        let tallies = self.0.sinks.into_iter().map(|sink| sink.tally);
        Ok(tallies.reduce(|mut sum, other| (sum.absorb(other), sum).1).expect("there is a thread"))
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
