//! Multi-probe consistent hashing (Appleton and O'Reilly, 2015): one anchor a node, and many tries a key.

use super::anchor::{Anchor, place};
use super::circle::Circle;
use super::{Cut, HASH_SPACE, Ring, SCRAMBLERS, Table};
use crate::cluster::{Cluster, members};
use crate::words::{counted, grouped, share};
use crate::{Stop, Stopped};
use fearless_simd::{Level, dispatch};
use std::sync::Arc;

const BLOCK: usize = 256;

struct NearestOfProbes {
    circle: Circle,
    probes: u32,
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
    fn new(circle: Circle, probes: u32) -> Self {
        let points = circle.points();
        let low_bits = 32 - (points.len().next_power_of_two().ilog2() + 4).clamp(12, 23);
        let next_two = |bucket: u32| {
            let first = circle.successor(bucket << low_bits) as usize;
            u64::from(points[first]) << 32 | u64::from(points[(first + 1) % points.len()])
        };
        Self {
            next_two: (0..=u32::MAX >> low_bits).map(next_two).collect(),
            low_bits,
            widths: widths(&circle, probes),
            circle,
            probes,
        }
    }

    /// The winning probe's distance above its anchor's number, and that probe's number.
    fn nearest(&self, hash: u32) -> (u64, u32) {
        let reach = |probe: u32| {
            let anchor = self.circle.successor(probe);
            u64::from(self.circle.points()[anchor as usize].wrapping_sub(probe)) << 32 | u64::from(anchor)
        };
        (0..self.probes).map(|number| (reach(probe(hash, number)), number)).min().unwrap_or_default()
    }

    /// Each hash's winning probe, at one load a probe. It is unsure after a tie, and after a probe that lies
    /// past both anchors of its bucket, whose distance comes out as nearly a whole lap.
    #[inline(always)]
    fn best_probes(&self, hashes: &[u32; BLOCK]) -> ([u32; BLOCK], [u32; BLOCK]) {
        let (mut least, mut best, mut unsure) = ([u32::MAX; BLOCK], [0; BLOCK], [0; BLOCK]);
        let (mut probes, mut anchors) = ([0; BLOCK], [0; BLOCK]);
        let (next_two, low_bits) = (self.next_two.as_slice(), self.low_bits);
        for number in 0..self.probes {
            for key in 0..BLOCK {
                probes[key] = probe(hashes[key], number);
            }
            for key in 0..BLOCK {
                anchors[key] = next_two[(probes[key] >> low_bits) as usize];
            }
            for key in 0..BLOCK {
                let distance = (anchors[key] as u32)
                    .wrapping_sub(probes[key])
                    .min(((anchors[key] >> 32) as u32).wrapping_sub(probes[key]));
                unsure[key] |= u32::from((distance == least[key]) | (distance >= u32::MAX << low_bits));
                // An `if` here would keep the compiler from using vectors.
                best[key] ^= (best[key] ^ probes[key]) * u32::from(distance < least[key]);
                least[key] = least[key].min(distance);
            }
        }
        (best, unsure)
    }
}

impl Cut for NearestOfProbes {
    fn slot_count(&self) -> usize {
        self.widths.len()
    }

    fn slice(&self, level: Level, hashes: &mut [u32]) {
        dispatch!(level, _ => for hashes in hashes.chunks_mut(BLOCK) {
            let mut block = [0; BLOCK];
            block[..hashes.len()].copy_from_slice(hashes);
            let (best, unsure) = self.best_probes(&block);
            for (key, hash) in hashes.iter_mut().enumerate() {
                *hash = if unsure[key] == 0 { self.circle.successor(best[key]) } else { self.nearest(*hash).0 as u32 };
            }
        });
    }

    fn width(&self, slot: usize) -> u64 {
        self.widths[slot]
    }

    fn identity(&self) -> (&'static str, u64) {
        ("probes", self.circle.fingerprint() ^ u64::from(self.probes))
    }

    fn explain(&self, hash: u32) -> Vec<String> {
        let (reach, number) = self.nearest(hash);
        let (distance, anchor) = (share((reach >> 32) as f64, HASH_SPACE as f64), grouped(reach & u64::from(u32::MAX)));
        vec![
            format!("of {}, no. {} lands nearest", counted(self.probes, "probe"), number + 1),
            format!("{distance} of the ring before anchor {anchor}"),
        ]
    }

    fn position(&self, slot: usize) -> Option<u32> {
        Some(self.circle.points()[slot])
    }

    fn arc(&self, hash: u32) -> usize {
        self.circle.successor(hash) as usize
    }

    fn probes(&self, hash: u32) -> Vec<u32> {
        (0..self.probes).map(|number| probe(hash, number)).collect()
    }

    fn bytes(&self) -> usize {
        size_of_val(self.circle.points())
    }
}

/// Each anchor's chance to win, for independent probes. The anchors whose gaps are longer than some distance
/// are equally likely to win at that distance, so the chance builds up from the shortest gap to the longest.
fn widths(circle: &Circle, probes: u32) -> Vec<u64> {
    let mut gaps: Vec<(u64, usize)> = (0..circle.points().len()).map(|anchor| (circle.gap(anchor), anchor)).collect();
    gaps.sort_unstable();
    let all_beyond = |within: u64| libm::pow(1.0 - within as f64 / HASH_SPACE as f64, probes.into());
    let (mut widths, mut chance, mut within, mut shorter) = (vec![0; gaps.len()], 0.0, 0, 0);
    for (&(gap, anchor), rivals) in gaps.iter().zip((1..=gaps.len() as u64).rev()) {
        let now_within = within + (gap - shorter) * rivals;
        chance += (all_beyond(within) - all_beyond(now_within)) / rivals as f64;
        (widths[anchor], within, shorter) = ((chance * HASH_SPACE as f64).round() as u64, now_within, gap);
    }
    widths
}

pub(super) fn build(probes: u32, cluster: &Cluster, stop: Stop) -> Result<Ring, Stopped> {
    Ring::rebuilt(cluster, |weights| {
        let anchors = place(members(weights).into_iter().map(|node| Anchor::new(node, 0)).collect(), cluster, stop)?;
        let circle = Circle::new(anchors.iter().map(|anchor| anchor.position).collect());
        let cut = NearestOfProbes::new(circle, probes);
        Ok(Table::walked(Arc::new(cut), anchors.iter().map(|anchor| anchor.node).collect(), cluster.node_count()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crowded_buckets_do_not_mislead_the_fast_search() {
        for points in [vec![9], (0..4_000).map(|anchor: u32| ((anchor / 4) << 22) + anchor % 4 * 999).collect()] {
            let cut = NearestOfProbes::new(Circle::new(points), 21);
            let hashes: Vec<u32> = (0..20_000u32).map(|key| key.wrapping_mul(2_654_435_761)).collect();
            let mut slots = hashes.clone();
            cut.slice(Level::new(), &mut slots);
            assert!(hashes.into_iter().map(|hash| cut.nearest(hash).0 as u32).eq(slots));
        }
    }
}
