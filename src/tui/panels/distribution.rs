//! How many nodes are how far from their fair share, beside the bell that luck alone would give.

use super::node_chart::percent_tick;
use crate::sim::luck::Loads;
use crate::tui::prelude::*;
use crate::tui::session::scale::round_up;
use crate::tui::widgets::bars::{Bar, Bars};

/// How many nodes are in each step of deviation.
struct Histogram {
    bins: Vec<f64>,
    /// The first bin's centre, and the steps from fair to the axis's end.
    first: f64,
    side: i32,
    step: f64,
    typical_fair: f64,
}

fn histogram(area: Rect, session: &Session, charted: &Charted) -> Histogram {
    let nodes = &charted.figures().nodes;
    let reach = session.scales.deviation.end;
    // Few nodes in many bins would be a row of ones.
    let side = match area.width {
        48.. if nodes.balance.live > 200 => 20,
        28.. => 10,
        _ => 5,
    };
    let typical_fair = nodes.fair.iter().sum::<f64>() / nodes.balance.live.max(1) as f64;
    // Bins finer than one key would be mostly empty.
    let step = (reach / f64::from(side)).max(if charted.is_exact() { 0.0 } else { 100.0 / typical_fair.max(0.01) });
    let side = ((reach / step - 1e-9).ceil() as i32).max(1);
    let first = -(100.0 / step).ceil().min(side.into());
    let mut bins = vec![0.0; (f64::from(side) - first) as usize + 1];
    let last = bins.len() - 1;
    for off in (0..nodes.load.len()).filter_map(|node| nodes.deviation_pct(node)) {
        bins[((off / step - first + 0.5) as usize).min(last)] += 1.0;
    }
    Histogram { bins, first, side, step, typical_fair }
}

pub fn draw(canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted) {
    let (nodes, Histogram { bins, first, side, step, typical_fair }) =
        (&charted.figures().nodes, histogram(area, session, charted));
    let centre = |bin: usize| (first + bin as f64) * step;
    let loads = Loads::new(typical_fair, charted.requests().max(typical_fair));
    let by_luck = |bin: usize| {
        let below = |edge: f64| loads.at_most(typical_fair * (1.0 + edge / 100.0));
        let part =
            if charted.is_exact() { 0.0 } else { below(centre(bin) + step / 2.0) - below(centre(bin) - step / 2.0) };
        nodes.balance.live as f64 * part
    };
    let on_one_scale = session.results.both().flat_map(|other| histogram(area, session, other).bins);
    let up = round_up(1.1 * largest(on_one_scale).max(largest(&bins))).ceil();
    let between_ticks = match (side, area.width) {
        (..=8, ..60) => 4,
        (..=8, _) => 1,
        (_, ..100) => side.min(10),
        _ => 5,
    };
    let mark = |bin| Some(by_luck(bin).min(0.999 * up)).filter(|&mark| mark > up / 50.0).unwrap_or(0.0);
    let bar = &|bin| Bar { value: bins[bin], mark: mark(bin), ..Bar::default() };
    let name = &|bin, _| when((first as i32 + bin as i32) % between_ticks == 0, percent_tick(centre(bin)));
    Bars { count: bins.len(), bar, name, up, ..Bars::default() }.draw(canvas, above(area, 1));
    let caption = match session.scales.deviation.was {
        Some(was) => canvas.key(format!("axis was {}", percent_tick(was))),
        None if area.width < 44 => canvas.muted("nodes by load  ╌╌ luck alone"),
        None => canvas.muted("nodes by distance from fair  ╌╌ luck alone"),
    };
    canvas.text(row(area, area.height.saturating_sub(1)), caption);
}
