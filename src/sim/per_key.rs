//! Feeds the tally one key at a time, where no one table of slots decides everything.

use super::copies::Copies;
use super::deaths::Victims;
use super::in_order::bound;
use super::states::{State, States};
use super::stream::{Sink, Stream};
use super::tally::{Extras, Tally};
use crate::keys::Points;
use crate::placement::{Chooser, Picks};
use crate::{Scenario, Stop, Stopped};
use fearless_simd::Level;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Arc;

/// Keys that are placed and then recorded together, so that their replicas stay in the cache.
const KEYS_AT_ONCE: usize = 1024;

pub(super) struct KeySink {
    tally: Tally,
    /// The cluster as it stands, before its failures, before its changes, and without its bound.
    states: [Option<(Chooser, Picks)>; 4],
    /// Under a bound, what it takes to follow one key in so many.
    walks: Option<Arc<(States, u32)>>,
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
                Some((states, one_in)) if bound::is_followed(points.point(key), *one_in) => {
                    let is_full = |node| states.is_full(node);
                    bound::walk_of(&states.live.placement, points.point(key), live.of(key), is_full, record)
                }
                _ => record,
            };
            let copies = Copies::of_picks(live, [intact, before, unbounded]);
            self.tally.record_keys(points.top.len(), copies, popularity, &walk);
        }
    }
}

pub(super) struct KeyTally {
    pub stream: Stream<KeySink>,
    extras: Extras,
}

impl KeyTally {
    pub fn new(scenario: &Scenario, states: &States, extras: Extras) -> Self {
        let chooser = |state: &State, with_heirs| (state.chooser(with_heirs), Picks::new(with_heirs));
        let [_, others @ ..] = states.all();
        let [intact, before, unbounded] = others.map(|state| Some(chooser(state?, false)));
        let choosers = [Some(chooser(&states.live, extras.victims != Victims::None)), intact, before, unbounded];
        let one_in = bound::one_walk_in(scenario, &states.live.placement);
        let walks = states.unbounded.is_some().then(|| Arc::new((states.clone(), one_in)));
        let tally = || Tally::new(scenario, states, extras, scenario.keys.count());
        let sink = || KeySink { tally: tally(), walks: walks.clone(), others: Vec::new(), states: choosers.clone() };
        Self { stream: Stream::new(Tally::threads(&scenario.cluster), scenario.cost().max(5), sink), extras }
    }

    /// Also counts the copies that are elsewhere in another cluster, which spares a run that would place the keys in
    /// this one again.
    pub fn compare_with(&mut self, other: &Chooser) {
        self.stream.sinks.iter_mut().for_each(|sink| sink.others.push((other.clone(), Picks::new(false), 0)));
    }

    /// Those for the cluster that was given as the one of this number.
    pub fn moved_to(&self, other: usize) -> u64 {
        self.stream.sinks.iter().map(|sink| sink.others[other].2).sum()
    }

    /// The tally of just these keys.
    pub fn of_stretch(
        mut self,
        scenario: &Scenario,
        level: Level,
        keys: Range<u64>,
        stop: Stop,
    ) -> Result<Tally, Stopped> {
        self.stream.counted = keys.start;
        self.stream.advance(scenario, level, keys.end, stop)?;
        Ok(std::mem::take(Tally::gather(self.stream.sinks.iter_mut().map(|sink| &mut sink.tally), Tally::default)))
    }

    /// Gathers every thread's sums into the first one's.
    pub fn tally(&mut self, scenario: &Scenario, states: &States) -> &mut Tally {
        self.stream.sinks.par_iter_mut().for_each(|sink| sink.tally.settle());
        let fresh = || Tally::new(scenario, states, self.extras, scenario.keys.count());
        Tally::gather(self.stream.sinks.iter_mut().map(|sink| &mut sink.tally), fresh)
    }
}
