//! What `ringlab sweep` prints.

use super::{Format, json, sheet};
use crate::sim::sweep::{Point, Sweep};
use crate::words::{grouped, signed, significant};
use serde_json::{Value, json};
use std::io::{self, Write};

/// The answer to "how many are enough?".
pub fn answer(sweep: &Sweep, within_pct: f64) -> String {
    let noun = sweep.setting.noun();
    match sweep.smallest_within(within_pct) {
        Some(value) => {
            format!("Smallest tried with the fullest node within +{within_pct}%: {noun} = {}", grouped(value))
        }
        None => format!("No value tried keeps the fullest node within +{within_pct}%."),
    }
}

/// The figures of a point that has been run, without its settings.
fn figures(sweep: &Sweep, point: &Point, within_pct: f64) -> Value {
    let (over, cv) = (point.spread(|balance| balance.over_pct).unzip(), point.spread(|balance| balance.cv_pct).unzip());
    json!({
        "theory_cv_pct": point.theory_cv_pct,
        "seeds": point.balances.len(),
        "over_pct_min": over.0,
        "over_pct_max": over.1,
        "cv_pct_min": cv.0,
        "cv_pct_max": cv.1,
        "within": point.is_within(within_pct),
        "smallest_within": sweep.smallest_within(within_pct) == Some(point.value),
    })
}

/// A point as JSON.
pub fn to_json(sweep: &Sweep, point: &Point, within_pct: f64) -> Value {
    let head = json!({ "value": point.value, "settings": json::settings(&sweep.scenario_of(point)), "node_balance": point.balances.first().map(json::balance) });
    json::joined([head, figures(sweep, point, within_pct)])
}

/// Writes a sweep that has been run.
pub fn write(out: &mut dyn Write, sweep: &Sweep, within_pct: f64, format: Format) -> io::Result<()> {
    match format {
        Format::Json => {
            json::write(out, &sweep.points.iter().map(|point| to_json(sweep, point, within_pct)).collect::<Vec<_>>())
        }
        Format::Csv => {
            let flat = |point: &Point| {
                json::joined([
                    json!({ "value": point.value }),
                    json::balance(&point.balances[0]),
                    figures(sweep, point, within_pct),
                ])
            };
            let rows: Vec<Value> = sweep.points.iter().map(flat).collect();
            let objects = || rows.iter().filter_map(Value::as_object);
            let header = objects().take(1).map(|row| row.keys().cloned().collect::<Vec<_>>());
            let cell = |value: &Value| if value.is_null() { String::new() } else { value.to_string() };
            sheet::write_csv(out, header.chain(objects().map(|row| row.values().map(cell).collect())))
        }
        Format::Text => {
            let percent = |value: f64| format!("{}%", significant(value, 3));
            let row = |point: &Point| {
                let balance = point.balances[0];
                let seeds = point.spread(|balance| balance.over_pct).filter(|_| point.balances.len() > 1);
                let seeds =
                    seeds.map(|(least, most)| format!("{} to {}", signed(least), signed(most))).unwrap_or_default();
                let theory = point.theory_cv_pct.map(percent).unwrap_or_default();
                vec![
                    grouped(point.value),
                    signed(balance.over_pct),
                    signed(-balance.under_pct),
                    percent(balance.cv_pct),
                    theory,
                    seeds,
                ]
            };
            let seeds = if sweep.points[0].balances.len() > 1 { "fullest over seeds" } else { "" };
            let theory = format!("theory ({})", sweep.setting.theory());
            let header = [sweep.setting.noun(), "fullest", "emptiest", "cv", &theory, seeds].map(String::from).to_vec();
            writeln!(out, "First row: {}\n", sweep.scenario_of(&sweep.points[0]).describe())?;
            sheet::write_aligned(
                out,
                0,
                &[header].into_iter().chain(sweep.points.iter().map(row)).collect::<Vec<_>>(),
            )?;
            writeln!(out, "\n{}", answer(sweep, within_pct))
        }
    }
}
