//! Axes that stay put while they can, so that a toggle moves the bars and not the ruler.

use super::Shown;

/// A bar shorter than this part of its axis is too small to read.
const LEAST_FILL: f64 = 0.3;

#[derive(Clone, Copy, Default)]
pub struct Sticky {
    pub end: f64,
    /// Where the axis ended before, if it has been rescaled since the last key.
    pub was: Option<f64>,
}

impl Sticky {
    fn fit(&mut self, needed: f64, fresh: f64) {
        if needed > 0.0 && !(LEAST_FILL * self.end..=self.end).contains(&needed) {
            self.was = self.was.or(Some(self.end)).filter(|&was| was > 0.0 && was != fresh);
            self.end = fresh;
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Scales {
    /// In copies a key, so that it holds while the keys stream in.
    pub load: Sticky,
    /// In percent of the fair share.
    pub deviation: Sticky,
}

impl Scales {
    /// A run in progress is given the axes that it will need at its end; its early, wild bars are clipped.
    pub fn fit<'a>(&mut self, all: impl Iterator<Item = &'a Shown>, paused: bool) {
        let (mut load, mut fair, mut deviation, mut keys) = (0.0f64, 0.0f64, 0.0f64, 1.0);
        for shown in all {
            let outcome = &shown.outcome;
            keys = outcome.scenario.keys.count() as f64;
            let counted = outcome.keys.max(1) as f64;
            let foreseen =
                outcome.exact.as_ref().filter(|_| counted < keys && !paused && !outcome.scenario.counts_requests());
            let nodes = &foreseen.unwrap_or(shown.figures()).nodes;
            let largest = |values: &[f64]| values.iter().copied().fold(0.0, f64::max) / counted;
            let luck = shown.luck()(nodes.fair[nodes.balance.fullest]).over_pct;
            let to_come = if foreseen.is_some() { luck * (counted / keys).sqrt() } else { 0.0 };
            let off = nodes.balance.over_pct.max(nodes.balance.under_pct);
            let ghosts = shown
                .figures()
                .failure
                .iter()
                .flat_map(|failure| &failure.shift)
                .fold(0.0, |most, shift| (-shift / counted).max(most));
            load = load.max(largest(&nodes.load) * (1.0 + to_come / 100.0)).max(largest(&nodes.fair)).max(ghosts);
            fair = fair.max(largest(&nodes.fair));
            deviation = deviation.max(if foreseen.is_some() { off + to_come } else { off.max(luck) });
        }
        // Room above the fair line lets one more replica or a takeover grow without a rescale.
        self.load.fit(load, round_up(load.max(1.45 * fair) * keys) / keys);
        // Perfectly even loads fit any axis, and show best on the one that was there.
        if deviation > 1e-9 || self.deviation.end == 0.0 {
            self.deviation.fit(deviation.max(0.01), round_up(deviation.max(0.01)));
        }
    }

    pub fn forget_rescales(&mut self) {
        (self.load.was, self.deviation.was) = (None, None);
    }
}

/// The next round number.
pub fn round_up(value: f64) -> f64 {
    if value <= 0.0 {
        return 1.0;
    }
    let decade = 10f64.powf(value.log10().floor());
    [1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0]
        .into_iter()
        .map(|round| round * decade)
        .find(|&round| round >= value)
        .unwrap_or(10.0 * decade)
}
