//! Counts keys whose order matters.
//!
//! Hashing, looking up and tallying run on every core, and only the decisions on one. Under a bound even those
//! are spared while no node fills: a long stretch of keys is counted like any others, and kept if it fits.

use super::bound::{self, Bound, Bounded};
use super::{Offers, Placer, Placers};
use crate::keys::Points;
use crate::placement::Placements;
use crate::sim::copies::{Copies, Sets};
use crate::sim::counts::SlotCounts;
use crate::sim::deaths::Victims;
use crate::sim::fold::Fold;
use crate::sim::per_key::KeyTally;
use crate::sim::states::{State, States};

use crate::sim::tally::{Extras, Flow, Mass, Tally};
use crate::{Scenario, Stop, Stopped};
use fearless_simd::Level;
use rayon::prelude::*;
use std::ops::Range;

/// Keys that are offered, decided and recorded together, so that their replicas stay in the cache.
const CHUNK: u64 = 2_500;
/// Chunks between two meetings of the threads, where every key needs a decision.
const CHUNKS_A_ROUND: u64 = 16;

struct Chunk {
    first: u64,
    points: Points,
    popularity: Vec<u64>,
    offers: [Option<Offers>; 3],
}

pub struct InOrder {
    pub placers: Placers,
    ring: Placements,
    states: States,
    extras: Extras,
    /// One a thread.
    tallies: Vec<Tally>,
    unrecorded: Vec<Chunk>,
    /// How many keys were placed when a node last filled, and the room that each state's nodes had then.
    since: (u64, Vec<Vec<u64>>),
    /// The length of the last stretch, if it did not fit.
    too_long: u64,
}

impl InOrder {
    pub fn new(scenario: &Scenario, ring: &Placements, copysets: bool) -> Option<Self> {
        let (placers, mut states) = (Placers::new(scenario, ring)?, States::new(scenario, ring));
        states.unbounded = scenario.in_force.bound.map(|_| states.live.clone());
        let extras = Extras { victims: Victims::None, copysets };
        let tallies =
            (0..Tally::threads(&scenario.cluster)).map(|_| Tally::new(scenario, &states, extras, 0)).collect();
        let (ring, unrecorded, since) = (ring.clone(), Vec::new(), (0, Vec::new()));
        let mut counter = Self { placers, ring, states, extras, tallies, unrecorded, since, too_long: u64::MAX };
        counter.measure_from_here();
        Some(counter)
    }

    fn bounds(&self) -> impl Iterator<Item = &Bound> {
        self.placers.states.iter().flatten().filter_map(Placer::bound)
    }

    fn measure_from_here(&mut self) {
        self.since = (self.placers.placed, self.bounds().map(|bound| bound.room.clone()).collect());
    }

    /// Fewer keys are not worth a pass over the slots or the nodes.
    pub fn shortest_stretch(&self) -> u64 {
        let slots = self.ring.now.table().map_or(0, |table| table.owners().len());
        (slots + 4 * self.placers.scenario.cluster.node_count()) as u64 + CHUNK
    }

    /// How many more keys will most likely fill no node, going by those since the last did.
    fn safe_stretch(&self) -> u64 {
        let keys = (self.placers.placed - self.since.0) as f64;
        let of_state = |(bound, earlier): (&Bound, &Vec<u64>)| {
            let open = || (0..earlier.len()).filter(|&node| bound.open.pool.has(node as u32));
            let gains = || open().map(|node| ((earlier[node] - bound.room[node]) as f64, bound.room[node] as f64));
            let unit = (gains().map(|(gain, _)| gain).sum::<f64>() / (keys * bound.open.pool.copies() as f64)).max(1.0);
            let lasts = |(gain, room): (f64, f64)| {
                keys * (room - 3.0 * (room * unit).sqrt()) / (gain + 3.0 * (gain * unit).sqrt() + 3.0 * unit)
            };
            gains().map(lasts).fold(f64::INFINITY, f64::min) as u64
        };
        self.bounds().zip(&self.since.1).map(of_state).min().unwrap_or(0).min(self.too_long / 4)
    }

    pub fn advance(&mut self, level: Level, target: u64, stop: Stop) -> Result<(), Stopped> {
        // On one of the pool's threads, the many short rounds need not wake another each time.
        rayon::scope(|_| self.advance_in_pool(level, target, stop))
    }

    fn advance_in_pool(&mut self, level: Level, target: u64, stop: Stop) -> Result<(), Stopped> {
        while let first = self.placers.placed
            && first < target
        {
            stop.check()?;
            let open_nodes = |this: &Self| this.bounds().map(|bound| bound.open.len()).sum::<usize>();
            let (stretch, were_open) = (self.safe_stretch().min(target - first), open_nodes(self));
            if stretch >= self.shortest_stretch() {
                self.too_long = if self.try_stretch(level, first..first + stretch, stop)? { u64::MAX } else { stretch };
            } else {
                let under_a_bound = (self.shortest_stretch() / 8).clamp(2 * CHUNK, 100 * CHUNK);
                let round = if self.states.unbounded.is_some() { under_a_bound } else { CHUNKS_A_ROUND * CHUNK };
                self.place_each(level, first..target.min(first + round));
                self.too_long = self.too_long.saturating_add(round);
            }
            if open_nodes(self) < were_open {
                self.measure_from_here();
            }
        }
        Ok(())
    }

    /// Counts keys as if no node filled meanwhile, and says whether that was so.
    fn try_stretch(&mut self, level: Level, keys: Range<u64>, stop: Stop) -> Result<bool, Stopped> {
        let open = |bound: &Bound| State { placement: bound.own.placement.clone(), pool: bound.open.pool.clone() };
        let [live, intact, before] = self.placers.states.each_ref().map(|placer| placer.as_ref()?.bound().map(open));
        let (live, unbounded) = (live.expect("only a bound has stretches"), self.states.unbounded.clone());
        let (scenario, states, extras) =
            (&self.placers.scenario, &States { live, intact, before, unbounded }, self.extras);
        let tally = match self.ring.one_table() {
            Some(table) => {
                let mut counts = SlotCounts::new(scenario, table.slots(), keys.start);
                counts.advance(scenario, level, keys.end, stop)?;
                Fold { scenario, states, counts: &counts, extras }.run(stop)?
            }
            None => KeyTally::new(scenario, states, extras).of_stretch(scenario, level, keys.clone(), stop)?,
        };
        let load = |mass: &Mass| if scenario.counts_requests() { mass.popularity } else { mass.keys };
        let undone = |loads: &[u64], flow: &Flow| -> Vec<u64> {
            let of = |masses: &[Mass], node: usize| masses.get(node).map_or(0, load);
            (0..loads.len()).map(|node| loads[node] + of(&flow.shed, node) - of(&flow.gained, node)).collect()
        };
        let live: Vec<u64> = tally.loads.iter().map(load).collect();
        let intact = undone(&live, &tally.failure);
        let gains = [live, intact.clone(), undone(&intact, &tally.change)];

        let fits = |(placer, gains): (&Option<Placer>, &Vec<u64>)| {
            placer.iter().filter_map(Placer::bound).all(|bound| bound.has_room_for(gains))
        };
        if !self.placers.states.iter().zip(&gains).all(fits) {
            return Ok(false);
        }
        for (placer, gains) in self.placers.states.iter_mut().zip(gains) {
            if let Some(Placer::Bound(bound)) = placer {
                bound.add_all(&gains);
            }
        }
        self.tallies[0].absorb(tally);
        self.placers.placed = keys.end;
        Ok(true)
    }

    fn place_each(&mut self, level: Level, keys: Range<u64>) {
        let offered = |first: u64| {
            let (points, popularity) = self.placers.keys(level, first..keys.end.min(first + CHUNK));
            let offers =
                self.placers.states.each_ref().map(|placer| Some(placer.as_ref()?.offers(level, points.all())));
            Chunk { first, points, popularity, offers }
        };
        let mut chunks: Vec<Chunk> =
            keys.clone().step_by(CHUNK as usize).collect::<Vec<_>>().into_par_iter().map(offered).collect();
        let mut decide_all = |states: &mut [Option<Placer>]| {
            for Chunk { first, points, popularity, offers } in &mut chunks {
                for (placer, offers) in states.iter_mut().flatten().zip(offers.iter_mut().flatten()) {
                    placer.decide(*first, points.all(), popularity, offers);
                }
            }
        };
        // Without a bound, recording needs no loads, so the other threads record the last round meanwhile.
        if self.states.unbounded.is_none() {
            let record = || record_all(&self.unrecorded, &mut self.tallies, None, 1);
            rayon::join(|| decide_all(&mut self.placers.states), record);
            self.unrecorded = chunks;
        } else {
            decide_all(&mut self.placers.states);
            let one_walk_in = bound::one_walk_in(&self.placers.scenario, &self.ring.now);
            record_all(&chunks, &mut self.tallies, self.placers.live().bound(), one_walk_in);
        }
        self.placers.placed = keys.end;
    }

    /// Gathers every thread's sums into the first one's.
    pub fn tally(&mut self) -> &mut Tally {
        record_all(&std::mem::take(&mut self.unrecorded), &mut self.tallies, None, 1);
        let fresh = || Tally::new(&self.placers.scenario, &self.states, self.extras, 0);
        let first = Tally::gather(&mut self.tallies, fresh);
        first.settle();
        first
    }

    /// `load` measures a mass as the figures do. It follows [`Self::tally`].
    pub fn bounded(&self, load: &dyn Fn(&Mass) -> f64) -> Option<Bounded> {
        let (bound, tally, scenario) = (self.placers.live().bound()?, &self.tallies[0], &self.placers.scenario);
        let of_units = |units: u64| load(&Mass { keys: units, popularity: units, width: 0 });
        Some(Bounded {
            keys_displaced: tally.displaced.keys,
            full_nodes: (0..bound.room.len() as u32).filter(|&node| bound.is_full(node)).count(),
            longest_walk: tally.longest_walk,
            is_walk_sampled: tally.displaced.keys > 0 && bound::one_walk_in(scenario, &self.ring.now) > 1,
            keys_short: tally.short.keys,
            ceilings: bound.ceilings.iter().copied().map(of_units).collect(),
            overflow: tally.overflow.iter().map(load).collect(),
            whole_run: scenario.zipf.map_or(scenario.keys.count() as f64, |_| of_units(bound.all_requests)),
        })
    }
}

fn record_all(chunks: &[Chunk], tallies: &mut [Tally], bound: Option<&Bound>, one_walk_in: u32) {
    let parts = chunks.par_chunks(chunks.len().div_ceil(tallies.len()).max(1)).zip(tallies);
    parts.for_each(|(chunks, tally)| chunks.iter().for_each(|chunk| chunk.record(tally, bound, one_walk_in)));
}

impl Chunk {
    fn record(&self, tally: &mut Tally, bound: Option<&Bound>, one_walk_in: u32) {
        let [Some(live), intact, before] = self.offers.each_ref().map(Option::as_ref) else { return };
        let [intact, before] = [intact, before].map(|offers| offers.map(|offers| &offers.picks[0]));
        let copies = Copies::of_picks(&live.picks[0], [intact, before, bound.map(|_| &live.picks[1])]);
        let mut popularity = self.popularity.clone();
        if self.offers.iter().flatten().any(|offers| !offers.spills.is_empty()) {
            for (key, requests) in popularity.iter_mut().enumerate() {
                let row = |sets| Sets::of(&sets, key).to_vec();
                if self.offers.iter().flatten().any(|offers| !offers.spills_of(key).is_empty()) {
                    *requests -= self.record_spills(tally, key, &copies.map(row));
                }
            }
        }
        let walk = |key: usize, record: usize| match (bound, self.points.all().point(key)) {
            (Some(bound), point) if bound::is_followed(point, one_walk_in) => {
                bound.walk(point, self.first + key as u64, live.picks[0].of(key), record)
            }
            _ => record,
        };
        tally.record_keys(self.points.top.len(), copies, &popularity, &walk);
    }

    /// Records the requests of a hot key up to where it last moved on in any state, and says how many those are.
    fn record_spills(&self, tally: &mut Tally, key: usize, last: &Copies<Vec<u32>>) -> u64 {
        let spills =
            self.offers.each_ref().map(|offers| offers.as_ref().map_or(&[][..], |offers| offers.spills_of(key)));
        let mut done = 0;
        while let Some(up_to) =
            spills.iter().flat_map(|spills| *spills).map(|spill| spill.up_to).filter(|&up_to| up_to > done).min()
        {
            let [live, intact, before] =
                spills.map(|spills| spills.iter().find(|spill| spill.up_to >= up_to).map(|spill| &spill.nodes[..]));
            let copies = Copies {
                live: live.unwrap_or(&last.live),
                heirs: None,
                intact: intact.or(last.intact.as_deref()),
                before: before.or(last.before.as_deref()),
                unbounded: last.unbounded.as_deref(),
            };
            tally.record(1, copies, |_| Mass { popularity: up_to - done, ..Mass::default() }, |_, record| record);
            done = up_to;
        }
        done
    }
}
