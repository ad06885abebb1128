//! Axes that stay put while they can, so that a toggle moves the bars and not the ruler.

use crate::tui::prelude::*;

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

/// How far one result's bars and fair lines reach, in copies a key.
struct Needs {
    load: f64,
    fair: f64,
    deviation_pct: f64,
    keys: f64,
}

impl Needs {
    /// A run in progress is given the axes that it will need at its end; its early, wild bars are clipped.
    fn of(charted: &Charted, paused: bool) -> Self {
        let outcome = &charted.outcome;
        let (keys, counted) = (outcome.scenario.keys.count() as f64, outcome.keys.max(1) as f64);
        let at_the_end =
            outcome.exact.as_ref().filter(|_| counted < keys && !paused && !outcome.scenario.counts_requests());
        let nodes = &at_the_end.unwrap_or(charted.figures()).nodes;
        let luck_now = charted.luck_band()(nodes.fair[nodes.balance.fullest]).over_pct;
        let luck_at_the_end = at_the_end.map_or(0.0, |_| luck_now * (counted / keys).sqrt());
        let off = nodes.balance.over_pct.max(nodes.balance.under_pct);

        let largest = |values: &[f64]| largest(values) / counted;
        let shifts = charted.figures().failure.iter().flat_map(|failure| &failure.shift);
        let (fair, of_failed_nodes) =
            (largest(&nodes.fair), shifts.fold(0.0, |most, shift| (-shift / counted).max(most)));
        let load = (largest(&nodes.load) * (1.0 + luck_at_the_end / 100.0)).max(fair).max(of_failed_nodes);
        // A cascade's last bars would dwarf its first, so they are clipped.
        let has_fallen = outcome.fallen() > 0;
        let limit = charted.limits().map(|(limits, _)| largest(&limits) * counted / charted.axis_keys());
        let limit = limit.filter(|&limit| limit > 0.0 && (limit < 3.0 * load || outcome.bound.is_some() || has_fallen));
        let (load, fair) = limit.map_or((load, fair), |limit| (limit * if has_fallen { 1.5 } else { 1.1 }, 0.0));
        let deviation_pct = if at_the_end.is_some() { off + luck_at_the_end } else { off.max(luck_now) };
        Self { load, fair, deviation_pct, keys }
    }
}

impl Scales {
    /// Fits both axes to all of these results, of which the last is the live one.
    pub fn fit<'a>(&mut self, all: impl Iterator<Item = &'a Charted>, paused: bool) {
        let needs: Vec<Needs> = all.map(|charted| Needs::of(charted, paused)).collect();
        let most = |figure: fn(&Needs) -> f64| largest(needs.iter().map(figure));
        let (load, deviation, keys) =
            (most(|needs| needs.load), most(|needs| needs.deviation_pct), needs[needs.len() - 1].keys);
        // Room above the fair line lets one more replica or a takeover grow without a rescale.
        self.load.fit(load, round_up(load.max(1.45 * most(|needs| needs.fair)) * keys) / keys);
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
    let rounds = [1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0].map(|round| round * decade);
    rounds.into_iter().find(|&round| round >= value).unwrap_or(10.0 * decade)
}
