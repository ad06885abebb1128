//! `hash mod N`: perfectly even, until N changes.

use super::{Cut, HASH_SPACE, Ring, Table, draws};
use crate::Stopped;
use crate::cluster::{Cluster, members};
use crate::words::grouped;
use fearless_simd::Level;
use std::sync::Arc;

pub(super) struct Remainder {
    pub divisor: u32,
    pub slot_noun: &'static str,
    pub bytes_a_slot: usize,
}

impl Cut for Remainder {
    fn slot_count(&self) -> usize {
        self.divisor as usize
    }

    /// Two multiplications give the exact remainder (Lemire, Kaser and Kurz, 2019).
    fn slice(&self, _level: Level, hashes: &mut [u32]) {
        let reciprocal = (u64::MAX / u64::from(self.divisor)).wrapping_add(1);
        for hash in hashes {
            let fraction = reciprocal.wrapping_mul(u64::from(*hash));
            *hash = ((u128::from(fraction) * u128::from(self.divisor)) >> 64) as u32;
        }
    }

    fn width(&self, slot: usize) -> u64 {
        (HASH_SPACE - slot as u64).div_ceil(self.divisor.into())
    }

    fn bytes_a_slot(&self) -> usize {
        self.bytes_a_slot
    }

    fn identity(&self) -> (&'static str, u64) {
        ("remainder", self.divisor.into())
    }

    fn explain(&self, hash: u32) -> Vec<String> {
        let [hash, divisor, slot] = [hash.into(), self.divisor.into(), self.slot(hash) as u64].map(grouped);
        vec![format!("{hash} mod {divisor} = {} {slot}", self.slot_noun)]
    }
}

/// A bucket for each node that has weight.
pub(super) fn table(weights: &[f64]) -> Table {
    let owners = members(weights);
    let cut = Remainder { divisor: owners.len() as u32, slot_noun: "bucket", bytes_a_slot: 0 };
    Table::walked(Arc::new(cut), owners, weights.len())
}

pub(super) fn build(shuffle: bool, cluster: &Cluster) -> Result<Ring, Stopped> {
    Ring::rebuilt(cluster, |weights| Ok(draws::ordered(table(weights), shuffle)))
}
