//! Points on the ring, and a fast way to the first one at or after a hash.

use super::slots::width_of;
use crate::keys::{Point, Points};
use rayon::prelude::*;
use std::hash::BuildHasher;

/// Marks a bucket that one addition cannot answer for.
const CROWDED: u32 = 1 << 31;

/// Sorted points with an index on the hash's top bits.
pub(crate) struct Circle {
    points: Vec<u32>,
    /// The whole of each point, in a wide space.
    exact: Vec<u128>,
    span: u128,
    /// A bucket holds its first point's number above `low_bits`. Below them it holds an addend that carries
    /// into that number exactly for the hashes past the point, so a lookup is one load and no comparison.
    buckets: Vec<u32>,
    low_bits: u32,
}

impl Circle {
    /// Sorts `given` clockwise, the earlier first on a tie. It also says where each point was in `given`.
    pub fn new(given: &Points, span: u128) -> (Self, Vec<u32>) {
        let mut order: Vec<u64> = given.top.iter().zip(0..).map(|(&top, at)| u64::from(top) << 32 | at).collect();
        order.par_sort_unstable();
        for same_top in order.chunk_by_mut(|a, b| a >> 32 == b >> 32).take_while(|_| !given.exact.is_empty()) {
            same_top.sort_by_key(|&entry| given.exact[entry as u32 as usize]);
        }
        let (points, order): (Vec<u32>, Vec<u32>) =
            order.into_iter().map(|entry| ((entry >> 32) as u32, entry as u32)).unzip();
        let exact = order.iter().map_while(|&at| given.exact.get(at as usize).copied()).collect();
        // Eight buckets a point leave about one in a hundred crowded; the flag needs one bit to spare.
        let point_bits = (points.len() + 1).next_power_of_two().ilog2();
        let low_bits = 32 - (point_bits + 3).clamp(13, 26);
        let low_mask = (1 << low_bits) - 1;
        let mut next = 0;
        let bucket = |bucket: u32| {
            let first = next;
            next += points[first..].iter().take_while(|&&point| point >> low_bits == bucket).count();
            match next - first {
                0 => ((first % points.len()) as u32) << low_bits,
                1 if next < points.len() => ((first as u32) << low_bits) + (low_mask - (points[first] & low_mask)),
                _ => CROWDED | first as u32,
            }
        };
        (Self { buckets: (0..=u32::MAX >> low_bits).map(bucket).collect(), points, exact, span, low_bits }, order)
    }

    pub fn points(&self) -> &[u32] {
        &self.points
    }

    /// The number of the first point at or after `hash`, wrapping.
    #[inline(always)]
    pub fn successor(&self, hash: u32) -> u32 {
        let bucket = self.buckets[(hash >> self.low_bits) as usize];
        if bucket & CROWDED == 0 {
            return (bucket + (hash & ((1 << self.low_bits) - 1))) >> self.low_bits;
        }
        let (first, mut reach) = ((bucket ^ CROWDED) as usize, 2);
        while self.points.get(first + reach).is_some_and(|&position| position < hash) {
            reach *= 4;
        }
        let point = first
            + self.points[first..self.points.len().min(first + reach)].partition_point(|&position| position < hash);
        if point == self.points.len() { 0 } else { point as u32 }
    }

    /// [`Self::successor`] in a space of any width.
    #[inline(always)]
    pub fn successor_of(&self, point: Point) -> usize {
        let first = self.successor(point.top) as usize;
        if self.exact.is_empty() || self.points[first] != point.top {
            return first;
        }
        (first + self.exact[first..].partition_point(|&position| position < point.exact)) % self.exact.len()
    }

    pub fn position(&self, point: usize) -> u128 {
        self.exact.get(point).copied().unwrap_or_else(|| self.points[point].into())
    }

    /// The width of the arc that ends at this point. A weak hash may not reach all of the circle.
    pub fn gap(&self, point: usize) -> u64 {
        let reached = |point: usize| (self.position(point) + 1).min(self.span);
        let points = match point {
            0 => self.span - reached(self.points.len() - 1) + reached(0),
            _ => reached(point) - reached(point - 1),
        };
        width_of(points, self.span)
    }

    pub fn fingerprint(&self) -> u64 {
        foldhash::quality::FixedState::default().hash_one((&self.points, &self.exact))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_on_a_point_belongs_to_it_and_the_next_does_not() {
        for points in [vec![7], vec![0, 0, 1, 1 << 19, (1 << 20) - 1, 3 << 29, u32::MAX], vec![5 << 20, 9 << 20]] {
            let (circle, _) = Circle::new(&Points { top: points.clone(), exact: Vec::new() }, 1 << 32);
            for hash in points.iter().flat_map(|point| [point.wrapping_sub(1), *point, point.wrapping_add(1)]) {
                assert_eq!(
                    circle.successor(hash) as usize,
                    points.partition_point(|&point| point < hash) % points.len()
                );
            }
            assert_eq!((0..points.len()).map(|point| circle.gap(point)).sum::<u64>(), 1 << 32);
        }
    }
}
