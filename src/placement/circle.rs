//! Points on the ring, and a fast way to the first one at or after a hash.

use super::HASH_SPACE;
use std::hash::BuildHasher;

/// Marks a bucket that one addition cannot answer for.
const CROWDED: u32 = 1 << 31;

/// Sorted points with an index on the hash's top bits.
pub(super) struct Circle {
    points: Vec<u32>,
    /// A bucket holds its first point's number above `low_bits`. Below them it holds an addend that carries
    /// into that number exactly for the hashes past the point, so a lookup is one load and no comparison.
    buckets: Vec<u32>,
    low_bits: u32,
}

impl Circle {
    pub fn new(points: Vec<u32>) -> Self {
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
        Self { buckets: (0..=u32::MAX >> low_bits).map(bucket).collect(), points, low_bits }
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
        let mut point = (bucket ^ CROWDED) as usize;
        while self.points.get(point).is_some_and(|&position| position < hash) {
            point += 1;
        }
        if point == self.points.len() { 0 } else { point as u32 }
    }

    /// How many hashes have this point as their successor.
    pub fn gap(&self, point: usize) -> u64 {
        match point {
            0 => HASH_SPACE - u64::from(self.points[self.points.len() - 1] - self.points[0]),
            _ => (self.points[point] - self.points[point - 1]).into(),
        }
    }

    pub fn fingerprint(&self) -> u64 {
        foldhash::quality::FixedState::default().hash_one(&self.points)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_on_a_point_belongs_to_it_and_the_next_does_not() {
        for points in [vec![7], vec![0, 0, 1, 1 << 19, (1 << 20) - 1, 3 << 29, u32::MAX], vec![5 << 20, 9 << 20]] {
            let circle = Circle::new(points.clone());
            for hash in points.iter().flat_map(|point| [point.wrapping_sub(1), *point, point.wrapping_add(1)]) {
                assert_eq!(
                    circle.successor(hash) as usize,
                    points.partition_point(|&point| point < hash) % points.len()
                );
            }
            assert_eq!((0..points.len()).map(|point| circle.gap(point)).sum::<u64>(), HASH_SPACE);
        }
    }
}
