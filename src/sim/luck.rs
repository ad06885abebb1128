//! How far sampling alone takes a node from its fair share. Each key puts a copy on a node or does not, so its
//! load is binomial, and with few keys the upper tail is much longer than a bell's.

use crate::extremes::largest;
use foldhash::HashMap;
use std::cell::RefCell;
use std::f64::consts::SQRT_2;

/// The part of all runs in which some node may leave its band.
const UNUSUAL: f64 = 0.05;
/// From this variance on, a bell that is corrected for skew is as good as adding up the tail.
const NEARLY_NORMAL: f64 = 2_500.0;

/// Percentages of a fair share, without signs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Band {
    /// How far below fair it reaches.
    pub under_pct: f64,
    /// How far above.
    pub over_pct: f64,
}

/// The loads of a node that expects a copy of `fair` out of `keys` keys.
pub struct Loads {
    fair: f64,
    spread: f64,
    skew: f64,
    /// Where it is not nearly normal: the least load worth counting, and the chance of at most each load from it on.
    sums: Option<(f64, Vec<f64>)>,
}

impl Loads {
    /// `fair` is at most `keys`.
    pub fn new(fair: f64, keys: f64) -> Self {
        let chance = (fair / keys).clamp(1e-300, 1.0 - 1e-12);
        let spread = (keys * chance * (1.0 - chance)).sqrt();
        let sums = (spread * spread < NEARLY_NORMAL).then(|| {
            let (first, last) = ((fair - 8.0 * spread - 16.0).floor().max(0.0), (fair + 8.0 * spread + 16.0).min(keys));
            // Each load's chance is a simple multiple of the one before. Logarithms keep the products in range.
            let ratio = |load: f64| (keys - load) / (load + 1.0) * chance / (1.0 - chance);
            let step = |log: &mut f64, load: u64| Some(std::mem::replace(log, *log + libm::log(ratio(load as f64))));
            let logs: Vec<f64> = (first.min(last) as u64..=last as u64).scan(0.0, step).collect();
            let peak = largest(&logs);
            let mut sums: Vec<f64> = logs.iter().map(|log| libm::exp(log - peak)).collect();
            (1..sums.len()).for_each(|load| sums[load] += sums[load - 1]);
            (first.min(last), sums.iter().map(|sum| sum / sums[sums.len() - 1]).collect())
        });
        Self { fair, spread, skew: (1.0 - 2.0 * chance) / spread, sums }
    }

    /// The chance of a load of at most `load`.
    pub fn at_most(&self, load: f64) -> f64 {
        match &self.sums {
            Some((first, _)) if load < *first => 0.0,
            Some((first, sums)) => sums.get((load - first) as usize).copied().unwrap_or(1.0),
            None => libm::erfc((self.fair - load) / self.spread / SQRT_2) / 2.0,
        }
    }

    /// The least and the most load, beyond each of which the chance is at most `tail`.
    fn reach(&self, tail: f64, deviations: f64) -> [f64; 2] {
        match &self.sums {
            Some((first, sums)) => {
                [tail, 1.0 - tail].map(|chance| first + sums.partition_point(|&sum| sum < chance) as f64)
            }
            // Cornish and Fisher's first correction.
            None => [-deviations, deviations].map(|z| self.fair + self.spread * (z + self.skew * (z * z - 1.0) / 6.0)),
        }
    }
}

/// How many standard deviations leave a normal tail of this size.
fn deviations(tail: f64) -> f64 {
    let halvings = (0..24).map(|halving| 4.0 / f64::from(1 << halving));
    halvings.fold(0.0, |far, step| if libm::erfc((far + step) / SQRT_2) / 2.0 > tail { far + step } else { far })
}

/// From a fair share to its band: all of `nodes` nodes stay inside theirs in at least 19 runs of 20.
pub(super) fn bands(nodes: usize, keys: u64, requests_a_key: f64) -> impl Fn(f64) -> Band {
    let tail = UNUSUAL / 2.0 / nodes.max(1) as f64;
    let (deviations, known) = (deviations(tail), RefCell::new(HashMap::default()));
    move |fair| {
        let fair = (fair / requests_a_key).min(keys as f64);
        *known.borrow_mut().entry(fair.to_bits()).or_insert_with(|| match fair > 0.0 {
            false => Band::default(),
            true => {
                let [least, most] =
                    Loads::new(fair, keys as f64).reach(tail, deviations).map(|load| 100.0 * (load / fair - 1.0));
                Band { under_pct: (-least).max(0.0), over_pct: most.max(0.0) }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_match_tables_of_the_binomial() {
        // Of 100 fair coins, 40 to 60 come up heads in 19 tries of 20.
        let band = bands(1, 100, 1.0)(50.0);
        assert_eq!([band.under_pct.round(), band.over_pct.round()], [20.0, 20.0]);
        // Poisson with a mean of 10: at most 3 has a chance of 0.0103, and at most 17 one of 0.9857.
        let loads = Loads::new(10.0, 1e12);
        assert!((loads.at_most(3.0) - 0.0103).abs() < 1e-4 && (loads.at_most(17.0) - 0.9857).abs() < 1e-4);
        assert!((deviations(0.025) - 1.960).abs() < 1e-3 && (deviations(0.0005) - 3.291).abs() < 1e-3);
    }

    #[test]
    fn the_two_ways_agree_where_they_meet() {
        let [summed, skewed] = [2_499.0, 2_501.0].map(|fair| bands(65_536, 1 << 40, 1.0)(fair));
        assert!((summed.over_pct - skewed.over_pct).abs() < 0.05 && (summed.under_pct - skewed.under_pct).abs() < 0.05);
    }
}
