//! Multi-probe consistent hashing (Appleton and O'Reilly, 2015): one anchor a node, and many tries a key.

use super::label::{self, ANCHOR_LABEL};
use crate::cluster::members;
use crate::keys::Points;
use crate::placement::circle::Circle;
use crate::placement::lanes::{self, BLOCK, Column, Orders, UNSURE};
use crate::placement::{Candidate, Chooser, FirstStep, Pool, Ranking, SCRAMBLERS, Shortlists, Slots, Table};
use crate::settings::{PLACEMENT, SEED, Steps, by_hand::RING_SIZE};
use crate::source::prelude::*;
use crate::text::share;
use fearless_simd::{Level, dispatch, prelude::*};
use foldhash::HashSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

static ABOUT: About = About {
    weakness: "It bounds the fullest node, but not the emptiest.",
    uses: &[&PROBES, &ANCHOR_LABEL, &SEED],
    finer: Some((&PROBES, &FEW_PROBES)),
    cost: |scenario| super::cost_of_an_order(scenario) + probes(scenario) / 2,
    space: |usual, _| match usual.span >= u128::from(SPAN) && usual.span.is_power_of_two() {
        true => Ok(usual),
        false => refuse!(RING_SIZE.name => " is too small for probes, which need a power of two from 2^32 on"),
    },
    worked,
    describe: |scenario| format!("{} a key", counted(probes(scenario), "probe")),
    ..About::new("multi-probe", "Many probes a key (Appleton and O'Reilly)", "anchor")
};

pub static PROBES: Setting = Setting::new(PLACEMENT, "probes", "N")
    .help("Probes a key in the multi-probe model (default 21)")
    .row("Probes a key", Steps::Counts(&[1, 2, 5, 21, 100, 1_000]))
    .settled_by(|draft| PROBES.within(*draft.all.probes.get_or_insert(21), 1..=limits::PROBES));

static FEW_PROBES: Suspect = Suspect {
    is_last_resort: true,
    ..Suspect::new("few-probes", "Too few probes", |scenario| {
        let more = (5 * probes(scenario)).clamp(100, limits::PROBES);
        scenario.undone(&format!("with {more} probes"), |settings| settings.probes = Some(more))
    })
};

fn probes(scenario: &Scenario) -> u64 {
    scenario.in_force.probes.unwrap_or(1)
}

/// Probes and anchors lie on a circle of a point's first 32 bits.
const SPAN: u64 = 1 << 32;
/// A key that needs more candidates than this is placed the slow way.
const TURNS: usize = 256;

struct NearestOfProbes {
    circle: Circle,
    probes: u32,
    /// The bits of a point that a wide space has beyond the first 32.
    unused_bits: u32,
    widths: Vec<u64>,
    /// For each value of a probe's top bits, the positions of the next two anchors.
    next_two: Vec<u64>,
    low_bits: u32,
}

/// The first probe is the hash itself, so that one probe is the plain ring.
#[inline(always)]
fn probe(hash: u32, number: u32) -> u32 {
    let mixed = (hash ^ number.wrapping_mul(0x9e37_79b9)).wrapping_mul(SCRAMBLERS[0]);
    if number == 0 { hash } else { (mixed ^ (mixed >> 15)).wrapping_mul(SCRAMBLERS[1]) }
}

impl NearestOfProbes {
    fn new(circle: Circle, probes: u32, unused_bits: u32) -> Self {
        let points = circle.points();
        let low_bits = 32 - (points.len().next_power_of_two().ilog2() + 4).clamp(12, 23);
        let next_two = |bucket: u32| {
            let first = circle.successor(bucket << low_bits) as usize;
            u64::from(points[first]) << 32 | u64::from(points[(first + 1) % points.len()])
        };
        let next_two = (0..=u32::MAX >> low_bits).map(next_two).collect();
        Self { next_two, low_bits, widths: widths(&circle, probes), circle, probes, unused_bits }
    }

    fn next_anchor(&self, probe: u32) -> usize {
        self.circle.successor(probe) as usize
    }

    fn all_probes(&self, point: Point) -> impl Iterator<Item = u32> + use<> {
        (0..self.probes).map(move |number| probe(point.top, number))
    }

    fn distance(&self, probe: u32, anchor: usize) -> u32 {
        self.circle.points()[anchor].wrapping_sub(probe)
    }

    /// The distance to the nearest anchor, its number, and the number of the probe that found it.
    fn nearest(&self, hash: u32) -> (u32, usize, u32) {
        let reach = |number: u32| {
            let anchor = self.next_anchor(probe(hash, number));
            (self.distance(probe(hash, number), anchor), anchor, number)
        };
        (0..self.probes).map(reach).min().unwrap_or_default()
    }
}

/// For a block of keys, how far each probe is from the next anchor that it has not yet offered.
struct Distances<'a> {
    ring: &'a NearestOfProbes,
    by_probe: Vec<Column>,
}

impl<'a> Distances<'a> {
    fn new(ring: &'a NearestOfProbes) -> Self {
        Self { ring, by_probe: vec![[0; BLOCK]; ring.probes as usize] }
    }

    /// One load a probe. A probe that lies past both anchors of its bucket comes out at nearly a lap, and is redone.
    #[inline(always)]
    fn measure(&mut self, hashes: &Column) {
        let (next_two, low_bits) = (self.ring.next_two.as_slice(), self.ring.low_bits);
        let (mut probes, mut anchors) = ([0; BLOCK], [0; BLOCK]);
        for (number, distances) in (0..).zip(&mut self.by_probe) {
            for key in 0..BLOCK {
                probes[key] = probe(hashes[key], number);
            }
            for key in 0..BLOCK {
                anchors[key] = next_two[(probes[key] >> low_bits) as usize];
            }
            let mut longest = 0;
            for key in 0..BLOCK {
                let [first, second] = [anchors[key] as u32, (anchors[key] >> 32) as u32];
                distances[key] = first.wrapping_sub(probes[key]).min(second.wrapping_sub(probes[key]));
                longest = longest.max(distances[key]);
            }
            for key in (0..BLOCK).take_while(|_| longest >= u32::MAX << low_bits) {
                if distances[key] >= u32::MAX << low_bits {
                    distances[key] = self.ring.distance(probes[key], self.ring.next_anchor(probes[key]));
                }
            }
        }
    }

    /// Replaces each key with its nearest anchor, which that probe then passes. Any tie makes it [`UNSURE`].
    #[inline(always)]
    fn take_nearest<S: Simd>(&mut self, simd: S, hashes: &Column, keys: &mut [u32]) {
        let (mut winners, mut done_to, points) = ([0; BLOCK], 0, self.ring.circle.points());
        for key in keys.iter().map(|&key| key as usize) {
            if key >= done_to {
                let first = key & !(S::u32s::LEN - 1);
                done_to = first + S::u32s::LEN;
                let (mut least, mut winner) = (S::u32s::splat(simd, u32::MAX), S::u32s::splat(simd, UNSURE));
                for (number, distances) in (0..).zip(&self.by_probe) {
                    let distance = S::u32s::from_slice(simd, &distances[first..done_to]);
                    let claim =
                        distance.simd_eq(least).select(S::u32s::splat(simd, UNSURE), S::u32s::splat(simd, number));
                    (winner, least) = (distance.simd_le(least).select(claim, winner), least.min(distance));
                }
                winner.store_slice(&mut winners[first..done_to]);
            }
        }
        for key in keys {
            let at = *key as usize % BLOCK;
            *key = self.by_probe.get_mut(winners[at] as usize).map_or(UNSURE, |distances| {
                let position = probe(hashes[at], winners[at]).wrapping_add(distances[at]);
                let anchor = self.ring.circle.successor(position);
                let gap = points.get(anchor as usize + 1).unwrap_or(&points[0]).wrapping_sub(position);
                distances[at] = distances[at].saturating_add(gap);
                if gap == 0 && points.len() > 1 { UNSURE } else { anchor }
            });
        }
    }
}

struct Probing {
    ring: Arc<NearestOfProbes>,
    table: Arc<Table>,
    anchor_of: Vec<u32>,
}

struct InPool<'a> {
    model: &'a Probing,
    distances: Distances<'a>,
    walks: &'a Shortlists,
}

impl Orders for InPool<'_> {
    fn begin(&mut self, level: Level, hashes: &Column, _exact: &[u128]) -> usize {
        dispatch!(level, _ => self.distances.measure(hashes));
        TURNS
    }

    fn offer(&mut self, level: Level, _turn: usize, hashes: &Column, keys: &mut [u32]) {
        dispatch!(level, simd => self.distances.take_nearest(simd, hashes, keys));
        let owners = self.model.table.owners();
        keys.iter_mut().for_each(|anchor| *anchor = owners.get(*anchor as usize).copied().unwrap_or(UNSURE));
    }

    /// A node that matters to the key also matters to the walk from its nearest probe.
    fn enough_of(&self, point: Point) -> Vec<NodeId> {
        let Probing { ring, table, anchor_of } = self.model;
        let reached = |probe: u32| {
            let anchors =
                self.walks.of(table, ring.next_anchor(probe)).iter().map(|&node| anchor_of[node as usize] as usize);
            anchors.map(move |anchor| (ring.distance(probe, anchor), anchor))
        };
        let mut all: Vec<(u32, usize)> = ring.all_probes(point).flat_map(reached).collect();
        all.sort_unstable();
        all.into_iter().map(|(_, anchor)| table.owners()[anchor]).collect()
    }
}

impl Ranking for Probing {
    fn order(&self, point: Point) -> Box<dyn Iterator<Item = Candidate> + '_> {
        let (ring, owners) = (&self.ring, self.table.owners());
        let reach = move |probe: u32, anchor: usize| Reverse((ring.distance(probe, anchor), anchor, probe));
        let mut next: BinaryHeap<_> =
            ring.all_probes(point).map(|probe| reach(probe, ring.next_anchor(probe))).collect();
        let mut seen = HashSet::default();
        let anchors = std::iter::from_fn(move || {
            let Reverse((_, anchor, probe)) = next.pop()?;
            next.push(reach(probe, (anchor + 1) % owners.len()));
            Some(anchor)
        });
        let new = anchors.filter(move |&anchor| seen.insert(anchor)).take(owners.len());
        Box::new(new.map(|anchor| Candidate::in_slot(anchor, owners[anchor])))
    }

    fn first_step(&self) -> FirstStep<'_> {
        FirstStep::Table(&self.table)
    }

    fn chooser(self: Arc<Self>, pool: &Pool) -> Chooser {
        let walks = Shortlists::new(pool);
        Arc::new(move |level, hashes, out| {
            let mut orders = InPool { model: &self, distances: Distances::new(&self.ring), walks: &walks };
            lanes::pick_all(level, &walks.pool, hashes, &mut orders, out)
        })
    }
}

impl Slots for NearestOfProbes {
    fn slot_count(&self) -> usize {
        self.widths.len()
    }

    fn needs_only_the_top(&self) -> bool {
        true
    }

    fn find_narrow(&self, level: Level, hashes: &mut [u32]) {
        let mut distances = Distances::new(self);
        dispatch!(level, simd => for hashes in hashes.chunks_mut(BLOCK) {
            let (mut block, mut anchors) = ([0; BLOCK], std::array::from_fn::<_, BLOCK, _>(|key| key as u32));
            block[..hashes.len()].copy_from_slice(hashes);
            distances.measure(&block);
            distances.take_nearest(simd, &block, &mut anchors);
            for (hash, anchor) in hashes.iter_mut().zip(anchors) {
                *hash = if anchor == UNSURE { self.nearest(*hash).1 as u32 } else { anchor };
            }
        });
    }

    fn slot(&self, point: Point) -> usize {
        self.nearest(point.top).1
    }

    fn width(&self, slot: usize) -> u64 {
        self.widths[slot]
    }

    fn identity(&self) -> (&'static str, u64) {
        ("probes", self.circle.fingerprint() ^ u64::from(self.probes))
    }

    fn explain(&self, point: Point) -> Vec<String> {
        let (distance, anchor, number) = self.nearest(point.top);
        let (distance, anchor) = (share(distance.into(), SPAN as f64), grouped(anchor as u64));
        let winner = format!("of {}, no. {} lands nearest", counted(self.probes, "probe"), number + 1);
        vec![winner, format!("{distance} of the ring before anchor {anchor}")]
    }

    fn end(&self, slot: usize) -> Option<u128> {
        Some(self.circle.position(slot) << self.unused_bits)
    }

    fn arc(&self, point: Point) -> usize {
        self.next_anchor(point.top)
    }

    fn probes(&self, point: Point) -> Vec<u128> {
        self.all_probes(point).map(|probe| u128::from(probe) << self.unused_bits).collect()
    }

    fn bytes_a_slot(&self) -> usize {
        8
    }
}

/// Each anchor's chance to win, for independent probes. The anchors whose gaps are longer than some distance
/// are equally likely to win at that distance, so the chance builds up from the shortest gap to the longest.
fn widths(circle: &Circle, probes: u32) -> Vec<u64> {
    let mut gaps: Vec<(u64, usize)> = (0..circle.points().len()).map(|anchor| (circle.gap(anchor), anchor)).collect();
    gaps.sort_unstable();
    let all_beyond = |within: u64| libm::pow(1.0 - within as f64 / SPAN as f64, probes.into());
    let (mut widths, mut chance, mut within, mut shorter) = (vec![0; gaps.len()], 0.0, 0, 0);
    for (&(gap, anchor), rivals) in gaps.iter().zip((1..=gaps.len() as u64).rev()) {
        let now_within = within + (gap - shorter) * rivals;
        chance += (all_beyond(within) - all_beyond(now_within)) / rivals as f64;
        (widths[anchor], within, shorter) = ((chance * SPAN as f64).round() as u64, now_within, gap);
    }
    widths
}

fn worked(scenario: &Scenario, placement: &Placement, point: Point) -> Vec<Worked> {
    let Some(table) = placement.first_choices() else { return Vec::new() };
    let (slots, probes) = (table.slots(), table.slots().probes(point));
    let reach = |node: Candidate| {
        let (anchor, span) = (slots.end(node.slot?)?, scenario.space.span);
        let distance = probes.iter().map(|&probe| anchor.wrapping_sub(probe) % span).min()? as f64;
        Some((node.node, distance, share(distance, scenario.space.span as f64)))
    };
    let count = counted(probes.len(), "probe");
    let words = format!("The key has {count} (×). The node with the shortest way from one wins:");
    vec![Worked::Words(words), Worked::Bars(placement.order(point).take(64).filter_map(reach).collect())]
}

pub struct MultiProbe;

impl Source for MultiProbe {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn build(&self, scenario: &Scenario, watch: Watch) -> Result<Placements, Stopped> {
        Placements::rebuilt(&scenario.cluster, |weights| {
            let anchors: Vec<_> = members(weights).into_iter().map(|node| (node, 0)).collect();
            let points = Points { exact: Vec::new(), ..label::points(&anchors, scenario, watch)? };
            let (circle, order) = Circle::new(&points, SPAN.into());
            let ring =
                Arc::new(NearestOfProbes::new(circle, probes(scenario) as u32, scenario.space.span.ilog2() - 32));
            let (owners, mut anchor_of): (Vec<_>, _) =
                (order.iter().map(|&at| anchors[at as usize].0).collect(), vec![0; weights.len()]);
            owners.iter().zip(0..).for_each(|(&node, anchor)| anchor_of[node as usize] = anchor);
            let table = Arc::new(Table::walked(ring.clone(), owners, weights.len()));
            Ok(Placement::Ranking(Arc::new(Probing { ring, table, anchor_of })))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crowded_buckets_do_not_mislead_the_fast_search() {
        for points in [vec![9], (0..4_000).map(|anchor: u32| ((anchor / 4) << 22) + anchor % 4 * 999).collect()] {
            let ring =
                NearestOfProbes::new(Circle::new(&Points { top: points, exact: Vec::new() }, SPAN.into()).0, 21, 0);
            let hashes: Vec<u32> = (0..20_000u32).map(|key| key.wrapping_mul(2_654_435_761)).collect();
            let mut slots = hashes.clone();
            ring.find_narrow(Level::new(), &mut slots);
            assert!(hashes.into_iter().map(|hash| ring.nearest(hash).1 as u32).eq(slots));
        }
    }
}
