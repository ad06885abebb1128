//! Imbalance against one setting, beside theory.

use crate::report::answers::Verdict;
use crate::report::sweep::answer;
use crate::sim::Balance;
use crate::sim::sweep::{Point, Sweep};
use crate::text::{compact, significant};
use crate::tui::canvas::{Canvas, below};
use crate::tui::session::Session;
use crate::tui::widgets::plot::{Axis, Pen, Plot, Series};
use ratatui::layout::Rect;
use ratatui::style::Style;

pub fn draw(canvas: &mut Canvas, area: Rect, session: &Session, sweep: &Sweep, done: f64) {
    let within = session.view_settings.within_pct();
    if !canvas.is_calm
        && (done >= 1.0 || (sweep.cheapest_within(within).is_some() && !sweep.setting.entry().more_is_worse))
    {
        canvas.text(area, canvas.key(answer(sweep, within)));
    }
    let values: Vec<f64> = sweep.points.iter().map(|point| point.value).collect();
    let (first, last) = (values[0], values[values.len() - 1]);
    let curve = |figure: &dyn Fn(&Point) -> Option<f64>| {
        sweep.points.iter().filter_map(|point| Some((point.value, figure(point)?))).collect()
    };
    let own = |figure: fn(&Balance) -> f64| curve(&|point| point.balances.first().map(figure));
    let seeds = |point: &Point| point.spread(|balance| balance.over_pct).filter(|_| point.balances.len() > 1);
    let spread: Vec<(f64, f64)> = [curve(&|point| Some(seeds(point)?.0)), curve(&|point| Some(seeds(point)?.1))]
        .into_iter()
        .flat_map(Vec::into_iter)
        .collect();
    let (theme, harm) = (canvas.theme, canvas.theme.verdict(Verdict::Doubtful).style());
    let series = [
        (String::new(), vec![(first, within), (last, within)], Pen::Dotted('╌'), theme.rule()),
        ("other seeds".into(), spread, Pen::Points('×'), harm),
        ("theory".into(), curve(&|point| point.theory_cv_pct), Pen::Dotted('·'), Style::new().bold()),
        ("typical node".into(), own(|balance| balance.cv_pct), Pen::Points('●'), theme.accent()),
        ("keys displaced".into(), curve(&|point| Some(point.price?.0)), Pen::Solid, theme.accent()),
        ("fullest node".into(), own(|balance| balance.over_pct), Pen::Solid, harm),
    ];
    let mut series: Vec<Series> =
        series.into_iter().map(|(name, points, pen, style)| Series { name, points, pen, style }).collect();
    series
        .retain(|series| !(series.points.is_empty() || canvas.is_calm && ["", "other seeds"].contains(&&*series.name)));
    let heights = || {
        series.iter().flat_map(|series| &series.points).map(|&(_, percent)| percent).filter(|&percent| percent > 1e-4)
    };
    let (low, high) = (
        heights().fold(within, f64::min).log10().floor() as i32,
        heights().fold(within, f64::max).log10().ceil() as i32,
    );
    let plot = Plot {
        x: Axis {
            from: first,
            to: last,
            log: sweep.setting.entry().is_logarithmic,
            ticks: values.clone(),
            label: &compact,
        },
        y: Axis {
            from: 10f64.powi(low),
            to: 10f64.powi(high),
            log: true,
            ticks: (low..=high).map(|zeros| 10f64.powi(zeros)).collect(),
            label: &|percent| format!("{}%", if percent < 1e5 { significant(percent, 1) } else { compact(percent) }),
        },
        x_name: sweep.setting.entry().noun,
        series,
    };
    plot.draw(canvas, below(area, 2));
    let theory = sweep.points.iter().any(|point| point.theory_cv_pct.is_some());
    let theory =
        if theory { format!("; the dots are theory ({})", sweep.setting.entry().theory.0) } else { String::new() };
    canvas.text(below(area, 1), canvas.muted(format!("Distance from fair. Colour is measured{theory}.")));
}
