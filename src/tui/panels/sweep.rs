//! Imbalance against one setting, beside theory.

use crate::report::sweep::answer;
use crate::sim::Balance;
use crate::sim::sweep::{Point, Sweep};
use crate::tui::prelude::*;
use crate::tui::widgets::plot::{Axis, Pen, Plot, Series};

pub fn draw(canvas: &mut Canvas, area: Rect, session: &Session, sweep: &Sweep, done: f64) {
    let (within, axis) = (session.view_settings.within_pct(), sweep.setting.entry());
    if !canvas.is_calm && (done >= 1.0 || (sweep.cheapest_within(within).is_some() && !axis.more_is_worse)) {
        canvas.text(area, canvas.key(answer(sweep, within)));
    }
    let values: Vec<f64> = sweep.points.iter().map(|point| point.value).collect();
    let (first, last) = (values[0], values[values.len() - 1]);
    let curve = |figure: &dyn Fn(&Point) -> Option<f64>| -> Vec<_> {
        sweep.points.iter().filter_map(|point| Some((point.value, figure(point)?))).collect()
    };
    let own = |figure: fn(&Balance) -> f64| curve(&|point| point.balances.first().map(figure));
    let seeds = |point: &Point| point.spread(|balance| balance.over_pct).filter(|_| point.balances.len() > 1);
    let spread = [curve(&|point| Some(seeds(point)?.0)), curve(&|point| Some(seeds(point)?.1))].concat();
    let (theme, harm) = (canvas.theme, canvas.theme.verdict(Verdict::Doubtful).style());
    let series = [
        ("", vec![(first, within), (last, within)], Pen::Dotted('╌'), theme.rule()),
        ("other seeds", spread, Pen::Points('×'), harm),
        ("theory", curve(&|point| point.theory_cv_pct), Pen::Dotted('·'), Style::new().bold()),
        ("typical node", own(|balance| balance.cv_pct), Pen::Points('●'), theme.accent()),
        ("keys displaced", curve(&|point| Some(point.price?.0)), Pen::Solid, theme.accent()),
        ("fullest node", own(|balance| balance.over_pct), Pen::Solid, harm),
    ];
    let mut series =
        series.map(|(name, points, pen, style)| Series { name, points, pen, style }).into_iter().collect_vec();
    series.retain(|series| !(series.points.is_empty() || canvas.is_calm && ["", "other seeds"].contains(&series.name)));
    let heights =
        series.iter().flat_map(|series| &series.points).map(|point| point.1).filter(|&percent| percent > 1e-4);
    let (low, high) = heights.chain([within]).minmax().into_option().unwrap_or_default();
    let ticks = (low.log10().floor() as i32..=high.log10().ceil() as i32).map(|zeros| 10f64.powi(zeros)).collect_vec();
    let label = &|percent| format!("{}%", if percent < 1e5 { significant(percent, 1) } else { compact(percent) });
    let x = Axis { ticks: values, to: last, log: axis.is_logarithmic, label: &compact };
    let y = Axis { to: ticks[ticks.len() - 1], ticks, log: true, label };
    Plot { x, y, x_name: axis.noun, series }.draw(canvas, below(area, 2));
    let has_theory = sweep.points.iter().any(|point| point.theory_cv_pct.is_some());
    let theory = when(has_theory, format!("; the dots are theory ({})", axis.theory.0));
    canvas.text(below(area, 1), canvas.muted(format!("Distance from fair. Colour is measured{theory}.")));
}
