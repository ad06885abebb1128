//! A decimal factor times a fair share, without rounding errors: 1.1 times 125,000 is 137,500 and no more.

use ethnum::U256;

/// A number as it is written, in billionths.
fn billionths(value: f64) -> U256 {
    let (text, ten) = (format!("{value:e}"), U256::new(10));
    let (digits, exponent) = text.split_once('e').expect("the format has an exponent");
    let digits = digits.replace('.', "");
    let (number, zeros) =
        (U256::new(digits.parse().unwrap_or(0)), exponent.parse().unwrap_or(0) + 10 - digits.len() as i32);
    if zeros < 0 { number / ten.pow(zeros.unsigned_abs()) } else { number * ten.pow(zeros as u32) }
}

/// `factor` times each weight's share of `all`, rounded down and up.
pub(super) fn times_fair(factor: f64, all: u64, weights: &[f64]) -> Vec<[u64; 2]> {
    let runs = || weights.chunk_by(|a, b| a == b).map(|same| (billionths(same[0]), same.len()));
    let above = billionths(factor) * U256::from(all);
    let below = runs().map(|(weight, nodes)| weight * nodes as u128).sum::<U256>() * 1_000_000_000;
    let rounded = |weight: U256| match (above * weight).checked_div(below) {
        Some(down) => {
            [down, down + u128::from(down * below < above * weight)].map(|whole| whole.min(u64::MAX.into()).as_u64())
        }
        None => [0; 2],
    };
    runs().flat_map(|(weight, nodes)| std::iter::repeat_n(rounded(weight), nodes)).collect()
}

#[test]
fn decimals_are_exact() {
    assert_eq!(times_fair(1.1, 3_000_000, &[0.1; 24])[0], [137_500; 2]);
    assert_eq!(times_fair(1.25, 10, &[0.0, 1e18, 2e18]), [[0, 0], [4, 5], [8, 9]]);
}
