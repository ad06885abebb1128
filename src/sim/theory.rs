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
