//! What `ringlab sweep` prints.

use super::figure::Figure::{self, Over, Percent};
use super::{Format, json};
use crate::sim::sweep::{Point, Sweep};
use crate::tabular;
use crate::text::{grouped, signed, significant};
use serde::Serialize;
use serde_json::Value;
use std::io::{self, Write};

/// The answer to "how many are enough?".
pub fn answer(sweep: &Sweep, within_pct: f64) -> String {
    let (noun, which) =
        (sweep.setting.entry().noun, if sweep.setting.entry().more_is_worse { "Largest" } else { "Smallest" });
    match sweep.cheapest_within(within_pct) {
        Some(value) => {
            format!("{which} tried with the fullest node within +{within_pct}%: {noun} = {}", in_words(value))
        }
        None => format!("No value tried keeps the fullest node within +{within_pct}%."),
    }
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
    match format {
        Format::Json => {
            json::write(out, &sweep.points.iter().map(|point| to_json(sweep, point, within_pct)).collect::<Vec<_>>())
        }
        Format::Csv => {
            // The balance's figures get columns of their own, and the settings none.
            let flat = |point: &Point| -> Vec<(String, Value)> {
                let fields = |value: Value| serde_json::from_value::<serde_json::Map<_, _>>(value).unwrap_or_default();
                let spread = |(name, value): (String, Value)| {
                    if value.is_object() { fields(value).into_iter().collect() } else { vec![(name, value)] }
                };
                fields(serde_json::json!(to_json(sweep, point, within_pct)))
                    .into_iter()
                    .filter(|(name, _)| name != "settings")
                    .flat_map(spread)
                    .collect()
            };
            let header: Vec<String> = flat(&sweep.points[0]).into_iter().map(|(name, _)| name).collect();
            let cell = |(_, value): (String, Value)| if value.is_null() { String::new() } else { value.to_string() };
            tabular::write_csv(
                out,
                [header]
                    .into_iter()
                    .chain(sweep.points.iter().map(|point| flat(point).into_iter().map(cell).collect())),
            )
        }
        Format::Text => {
            let percent = |value: f64| format!("{}%", significant(value, 3));
            let row = |point: &Point| {
                let balance = point.balances[0];
                let seeds = point.spread(|balance| balance.over_pct).filter(|_| point.balances.len() > 1);
                let seeds =
                    seeds.map(|(least, most)| format!("{} to {}", signed(least), signed(most))).unwrap_or_default();
                let price = point.price.map(|(displaced, walk)| format!("{}, {walk:>3}", percent(displaced)));
                let theory = point.theory_cv_pct.map(percent).or(price).unwrap_or_default();
                vec![
                    in_words(point.value),
                    signed(balance.over_pct),
                    signed(-balance.under_pct),
                    percent(balance.cv_pct),
                    theory,
                    seeds,
                ]
            };
            let seeds = if sweep.points[0].balances.len() > 1 { "fullest over seeds" } else { "" };
            let theory = match sweep.points[0].price {
                Some(_) => "keys displaced, longest walk".into(),
                None => format!("theory ({})", sweep.setting.entry().theory.0),
            };
            let header = [sweep.setting.entry().noun, "fullest", "emptiest", "typical node", &theory, seeds]
                .map(String::from)
                .to_vec();
            writeln!(out, "First row: {}\n", sweep.scenario_of(&sweep.points[0]).describe())?;
            tabular::write_aligned(
                out,
                0,
                &[header].into_iter().chain(sweep.points.iter().map(row)).collect::<Vec<_>>(),
            )?;
            writeln!(out, "\n{}", answer(sweep, within_pct))
        }
    }
}
