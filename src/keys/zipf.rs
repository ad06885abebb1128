//! Popularity by Zipf's law: the key at position `i` is asked for in proportion to `(i + 1)^-s`.

use std::ops::Range;

/// Popularities are integers, so that sums do not depend on the order in which threads add them.
/// All the keys together come to at most this, which leaves room for every replica in a `u64`.
const TOTAL: f64 = (1u64 << 58) as f64;
/// From this rank on, one `pow` and a short series serve a whole run of keys, to a part in 10^11.
const SERIES_FROM: u64 = 1 << 16;
const RUN: u64 = 256;

/// A Zipf law over a fixed number of keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zipf {
    exponent: f64,
    first: f64,
}

impl Zipf {
    /// The law with this exponent over `keys` keys.
    pub fn new(exponent: f64, keys: u64) -> Self {
        let log = libm::log(keys as f64);
        let integral = if exponent == 1.0 { log } else { libm::expm1((1.0 - exponent) * log) / (1.0 - exponent) };
        Self { exponent, first: TOTAL / (1.0 + integral) }
    }

    /// The `s` of the law.
    pub fn exponent(self) -> f64 {
        self.exponent
    }

    /// The popularity of the most popular key.
    pub fn hottest(self) -> u64 {
        self.first as u64
    }

    /// The popularity of the first `keys` keys. Past the first million it is an integral, to a part in 10^12.
    pub fn total(self, keys: u64) -> u64 {
        let (summed, mut each) = (keys.min(1 << 20), Vec::new());
        self.popularity(0..summed, &mut each);
        let (from, rest, power) = (summed as f64 + 0.5, (keys - summed) as f64, 1.0 - self.exponent);
        let log = libm::log1p(rest / from);
        let integral = if power == 0.0 { log } else { libm::pow(from, power) * libm::expm1(power * log) / power };
        // Each popularity is rounded down.
        each.iter().sum::<u64>() + (self.first * integral - rest / 2.0) as u64
    }

    /// Replaces `out` with the popularity of the keys at `positions`.
    pub fn popularity(self, positions: Range<u64>, out: &mut Vec<u64>) {
        let s = self.exponent;
        let at = |rank: u64| self.first * libm::pow(rank as f64, -s);
        let terms = [1.0, 2.0, 3.0, 4.0, 5.0].map(|k| -(s + k - 1.0) / k);
        let (mut rank, end) = (positions.start + 1, positions.end + 1);
        out.clear();
        out.extend((rank..end.min(SERIES_FROM)).map(|rank| at(rank) as u64));
        rank = rank.max(SERIES_FROM);
        while rank < end {
            let base = rank - rank % RUN;
            let (at_base, step) = (at(base), 1.0 / base as f64);
            out.extend(((rank - base) as i32..(end - base).min(RUN) as i32).map(|offset| {
                let x = f64::from(offset) * step;
                (at_base * terms.iter().rev().fold(1.0, |sum, term| 1.0 + term * x * sum)) as i64 as u64
            }));
            rank = base + RUN;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_agrees_with_pow() {
        let mut out = Vec::new();
        for exponent in [0.1, 0.99, 1.0, 1.3] {
            let zipf = Zipf::new(exponent, 1_000_000);
            zipf.popularity(65_000..67_001, &mut out);
            assert_eq!(out.len(), 2_001);
            for (position, &got) in (65_000..).zip(&out) {
                let want = zipf.first * f64::from(position + 1).powf(-exponent);
                assert!((got as f64 / want - 1.0).abs() < 1e-10, "s = {exponent}, key {position}");
            }
        }
    }
}
