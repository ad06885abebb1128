//! What probability says the simulation should find.

/// The spread that chance alone gives a node that expects a copy of `fair` out of `keys` keys: the
/// binomial's standard deviation, in percent of its mean.
pub fn sampling_cv_pct(fair: f64, keys: f64) -> f64 {
    if fair > 0.0 { 100.0 * ((1.0 - fair / keys).max(0.0) / fair).sqrt() } else { 0.0 }
}

/// The spread of the shares of `nodes` nodes with `anchors` random anchors each and one replica: a share is
/// Beta-distributed, which gives sqrt((N - 1) / (kN + 1)).
pub fn anchor_cv_pct(nodes: usize, anchors: u32) -> f64 {
    100.0 * ((nodes as f64 - 1.0) / (f64::from(anchors) * nodes as f64 + 1.0)).sqrt()
}

/// The spread that comes from giving `nodes` nodes whole partitions.
pub fn rounding_cv_pct(nodes: usize, partitions: u64) -> f64 {
    let each = partitions as f64 / nodes as f64;
    100.0 * (each.fract() * (1.0 - each.fract())).sqrt() / each
}

/// How far above its share, in percent, some zone must be if no zone may hold two of a key's `copies`.
pub fn forced_by_zone_rule_pct(shares: &[f64], copies: usize) -> Option<f64> {
    let mut shares: Vec<f64> = shares.iter().copied().filter(|&share| share > 0.0).collect();
    shares.sort_by(|a, b| b.total_cmp(a));
    let all: f64 = shares.iter().sum();
    // With the heaviest zones at one copy each, the others share the remaining copies.
    let of_the_rest = |full: usize| (copies - full) as f64 / copies as f64 * all / shares[full..].iter().sum::<f64>();
    (shares.len() >= copies).then(|| 100.0 * ((0..copies).map(of_the_rest).fold(1.0, f64::max) - 1.0))
}
