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
}

/// The first probe is the hash itself, so that one probe is the plain ring.
#[inline(always)]
fn probe(hash: u32, number: u32) -> u32 {
    let mixed = (hash ^ number.wrapping_mul(0x9e37_79b9)).wrapping_mul(SCRAMBLERS[0]);
    if number == 0 { hash } else { (mixed ^ (mixed >> 15)).wrapping_mul(SCRAMBLERS[1]) }
}

impl NearestOfProbes {
    /// The distance to the next anchor above that anchor's number, so that the least is the nearest.
    #[inline(always)]
    fn reach(&self, probe: u32) -> u64 {
        let anchor = self.circle.successor(probe);
        u64::from(self.circle.points()[anchor as usize].wrapping_sub(probe)) << 32 | u64::from(anchor)
    }
}

impl Cut for NearestOfProbes {
    fn slot_count(&self) -> usize {
        self.widths.len()
    }

    fn slice(&self, level: Level, hashes: &mut [u32]) {
        dispatch!(level, _ => for hashes in hashes.chunks_mut(BLOCK) {
            let (mut nearest, mut probes) = ([u64::MAX; BLOCK], [0; BLOCK]);
            for number in 0..self.probes {
                probes.iter_mut().zip(&*hashes).for_each(|(slot, &hash)| *slot = probe(hash, number));
                for (nearest, &probe) in nearest.iter_mut().zip(&probes[..hashes.len()]) {
                    *nearest = self.reach(probe).min(*nearest);
                }
            }
            hashes.iter_mut().zip(nearest).for_each(|(hash, nearest)| *hash = nearest as u32);
        });
    }

    fn width(&self, slot: usize) -> u64 {
        self.widths[slot]
    }

    fn identity(&self) -> (&'static str, u64) {
        ("probes", self.circle.fingerprint() ^ u64::from(self.probes))
    }

    fn explain(&self, hash: u32) -> Vec<String> {
        let (reach, number) =
            (0..self.probes).map(|number| (self.reach(probe(hash, number)), number)).min().unwrap_or_default();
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
        let cut = NearestOfProbes { widths: widths(&circle, probes), circle, probes };
        Ok(Table::walked(Arc::new(cut), anchors.iter().map(|anchor| anchor.node).collect(), cluster.node_count()))
    })
}
