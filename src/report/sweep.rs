//! What `ringlab sweep` prints.

use super::figure::Figure::{self, Over, Percent};
use super::{Format, json};
use crate::sim::sweep::{Point, Sweep};
use crate::tabular;
use crate::text::{grouped, signed, significant, when};
use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;
use std::io::{self, Write};

/// The answer to "how many are enough?".
pub fn answer(sweep: &Sweep, within_pct: f64) -> String {
    let (axis, goal) = (sweep.setting.entry(), format!("the fullest node within +{within_pct}%"));
    let Some(value) = sweep.cheapest_within(within_pct) else { return format!("No value tried keeps {goal}.") };
    let which = if axis.more_is_worse { "Largest" } else { "Smallest" };
    format!("{which} tried with {goal}: {} = {}", axis.noun, in_words(value))
}

fn in_words(value: f64) -> String {
    if value.fract() == 0.0 { grouped(value as u64) } else { value.to_string() }
}

/// A whole number stays one in JSON.
pub(crate) fn as_json(value: f64) -> Value {
    if value.fract() == 0.0 { (value as u64).into() } else { value.into() }
}

#[derive(Serialize)]
struct Report {
    value: Value,
    settings: Value,
    node_balance: Option<json::Balance>,
    theory_cv_pct: Option<Figure>,
    seeds: usize,
    over_pct_min: Option<Figure>,
    over_pct_max: Option<Figure>,
    cv_pct_min: Option<Figure>,
    cv_pct_max: Option<Figure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    keys_displaced_pct: Option<Figure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    longest_walk: Option<usize>,
    within: bool,
    smallest_within: bool,
}

/// A point as JSON.
pub fn to_json(sweep: &Sweep, point: &Point, within_pct: f64) -> impl Serialize + use<> {
    let (over, cv) = (point.spread(|balance| balance.over_pct).unzip(), point.spread(|balance| balance.cv_pct).unzip());
    Report {
        value: as_json(point.value),
        keys_displaced_pct: point.price.map(|price| Percent(price.0)),
        longest_walk: point.price.map(|price| price.1),
        settings: json::settings(&sweep.scenario_of(point)),
        node_balance: point.balances.first().map(Into::into),
        theory_cv_pct: point.theory_cv_pct.map(Percent),
        seeds: point.balances.len(),
        over_pct_min: over.0.map(Over),
        over_pct_max: over.1.map(Over),
        cv_pct_min: cv.0.map(Percent),
        cv_pct_max: cv.1.map(Percent),
        within: point.is_within(within_pct),
        smallest_within: sweep.cheapest_within(within_pct) == Some(point.value),
    }
}

/// Writes a sweep that has been run.
pub fn write(out: &mut dyn Write, sweep: &Sweep, within_pct: f64, format: Format) -> io::Result<()> {
    let reports = sweep.points.iter().map(|point| to_json(sweep, point, within_pct));
    match format {
        Format::Json => json::write(out, &reports.collect_vec()),
        Format::Csv => {
            let rows = reports.map(|report| cells("", &serde_json::json!(report))).collect_vec();
            let header = rows[0].iter().map(|(name, _)| name).collect_vec();
            let body = rows.iter().map(|row| row.iter().map(|(_, cell)| cell).collect());
            tabular::write_csv(out, [header].into_iter().chain(body))
        }
        Format::Text => write_text(out, sweep, within_pct),
    }
}

/// A report's CSV cells with their names. The balance's figures get columns of their own, and the settings none.
fn cells(name: &str, value: &Value) -> Vec<(String, String)> {
    match value {
        _ if name == "settings" => Vec::new(),
        Value::Object(fields) => fields.iter().flat_map(|(name, value)| cells(name, value)).collect(),
        _ => vec![(name.into(), when(!value.is_null(), value.to_string()))],
    }
}

fn write_text(out: &mut dyn Write, sweep: &Sweep, within_pct: f64) -> io::Result<()> {
    let (axis, first) = (sweep.setting.entry(), &sweep.points[0]);
    let percent = |value: f64| format!("{}%", significant(value, 3));
    let row = |point: &Point| {
        let seeds = point.spread(|balance| balance.over_pct).filter(|_| point.balances.len() > 1);
        let seeds = seeds.map(|(least, most)| format!("{} to {}", signed(least), signed(most))).unwrap_or_default();
        let price = point.price.map(|(displaced, walk)| format!("{}, {walk:>3}", percent(displaced)));
        let (own, theory) = (point.balances[0], point.theory_cv_pct.map(percent).or(price).unwrap_or_default());
        [in_words(point.value), signed(own.over_pct), signed(-own.under_pct), percent(own.cv_pct), theory, seeds]
    };
    let seeds = when(first.balances.len() > 1, "fullest over seeds");
    let theory = first.price.map_or(format!("theory ({})", axis.theory.0), |_| "keys displaced, longest walk".into());
    let header = [axis.noun, "fullest", "emptiest", "typical node", &theory, &seeds];
    writeln!(out, "First row: {}\n", sweep.scenario_of(first).describe())?;
    tabular::write_aligned(out, 0, &header, sweep.points.iter().map(row))?;
    writeln!(out, "\n{}", answer(sweep, within_pct))
}
