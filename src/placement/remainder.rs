//! Slots that are a point's remainder.

use super::{Slots, Table, width_of};
use crate::cluster::members;
use crate::keys::Point;
use crate::text::grouped;
use fearless_simd::Level;
use std::sync::Arc;

pub struct Remainder {
    pub span: u128,
    pub divisor: u32,
    pub slot_noun: &'static str,
    pub bytes_a_slot: usize,
}

impl Slots for Remainder {
    fn slot_count(&self) -> usize {
        self.divisor as usize
    }

    fn slot(&self, point: Point) -> usize {
        // A 64-bit division is much the faster.
        let wide = |_| (point.exact % u128::from(self.divisor)) as u64;
        u64::try_from(point.exact).map_or_else(wide, |point| point % u64::from(self.divisor)) as usize
    }

    /// The exact remainder without a division (Lemire, Kaser and Kurz, 2019), in halves that vectors can multiply.
    fn find_narrow(&self, level: Level, hashes: &mut [u32]) {
        let divisor = u64::from(self.divisor);
        let reciprocal = (u64::MAX / divisor).wrapping_add(1);
        fearless_simd::dispatch!(level, _ => for hash in hashes {
            let fraction = reciprocal.wrapping_mul(u64::from(*hash));
            *hash = (((fraction >> 32) * divisor + ((u64::from(fraction as u32) * divisor) >> 32)) >> 32) as u32;
        });
    }

    fn width(&self, slot: usize) -> u64 {
        width_of(self.span.saturating_sub(slot as u128).div_ceil(self.divisor.into()), self.span)
    }

    fn bytes_a_slot(&self) -> usize {
        self.bytes_a_slot
    }

    fn identity(&self) -> (&'static str, u64) {
        ("remainder", self.divisor.into())
    }

    fn explain(&self, point: Point) -> Vec<String> {
        let [hash, divisor, slot] = [point.exact, self.divisor.into(), self.slot(point) as u128].map(grouped);
        vec![format!("{hash} mod {divisor} = {} {slot}", self.slot_noun)]
    }
}

/// A bucket for each node that has weight.
pub fn table(weights: &[f64], span: u128) -> Table {
    let owners = members(weights);
    let slots = Remainder { span, divisor: owners.len() as u32, slot_noun: "bucket", bytes_a_slot: 0 };
    Table::walked(Arc::new(slots), owners, weights.len())
}
