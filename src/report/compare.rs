//! What `ringlab compare` prints, and the columns that the dashboard draws.

use super::answers::{BALANCE_GRADES, MOVEMENT_GRADES, Verdict, graded};
use super::figure::Figure;
use super::{Format, json};
use crate::Scenario;
use crate::settings::WEIGHTS;
use crate::sim::compare::{self, Row};
use crate::tabular;
use crate::text::{compact, signed, significant, times, when};
use serde::Serialize;
use std::io::{self, Write};

/// One figure of the comparison. Smaller is better in each.
pub(crate) struct Column {
    /// Its heading, in two short lines.
    pub title: [&'static str; 2],
    /// Its name in CSV.
    pub name: &'static str,
    /// The figure, once it is known.
    pub value: fn(&Row) -> Option<f64>,
    /// The figure in a few characters.
    pub text: fn(f64) -> String,
    /// Its verdict, as the other views give it, if the figure can be judged by itself.
    pub verdict: fn(&Row, f64) -> Option<Verdict>,
}

/// The figures that set the models apart.
#[rustfmt::skip]
pub(crate) const COLUMNS: [Column; 8] = [
    Column { title: ["fullest", "vs fair"], name: "over_pct", text: signed, verdict: |_, off| Some(graded(off, BALANCE_GRADES)),
        value: |row| Some(row.standing.as_ref()?.balance.over_pct) },
    Column { title: ["emptiest", "vs fair"], name: "under_pct", text: |under| signed(-under), verdict: |_, off| Some(graded(off, BALANCE_GRADES)),
        value: |row| Some(row.standing.as_ref()?.balance.under_pct) },
    Column { title: ["add 1", "moves"], name: "add_times_fewest", text: times, verdict: |_, times| Some(graded(times, MOVEMENT_GRADES)),
        value: |row| row.add?.times_fewest },
    Column { title: ["drop 1", "moves"], name: "remove_times_fewest", text: times, verdict: |_, times| Some(graded(times, MOVEMENT_GRADES)),
        value: |row| row.remove?.times_fewest },
    Column { title: ["worst", "extra"], name: "worst_extra_pct", text: signed, verdict: |row, _| row.standing.as_ref()?.death.as_ref().map(super::answers::takeover_verdict),
        value: |row| Some(row.standing.as_ref()?.death.as_ref()?.worst_extra_pct) },
    Column { title: ["copy-", "sets"], name: "copysets", text: compact, verdict: |_, _| None,
        value: |row| Some(row.standing.as_ref()?.copysets as f64) },
    Column { title: ["table", "memory"], name: "table_bytes", text: |bytes| format!("{}B", compact(bytes)), verdict: |_, _| None,
        value: |row| Some(row.standing.as_ref()?.table_bytes as f64) },
    Column { title: ["batched", "lookup"], name: "lookup_ns", verdict: |_, _| None,
        text: |ns| if ns < 1e4 { format!("{}ns", significant(ns, 2)) } else { format!("{}us", significant(ns / 1e3, 2)) },
        value: |row| Some(row.standing.as_ref()?.lookup_ns) },
];

/// What the columns of moves mean.
pub const MOVES_NOTE: &str = "1x moves keep shares fair. Drop 1: the middle node. Extra: when a node dies.";

#[derive(Serialize)]
struct Moved {
    copies_moved: u64,
    fewest_possible: f64,
    times_fewest: Option<Figure>,
}

#[derive(Serialize)]
struct Report {
    model: &'static str,
    settings: serde_json::Value,
    node_balance: Option<json::Balance>,
    add: Option<Moved>,
    remove: Option<Moved>,
    worst_extra_pct: Option<Figure>,
    copysets: Option<usize>,
    table_bytes: Option<usize>,
    lookup_ns: Option<f64>,
    refused: Option<String>,
}

/// One row as JSON. `base` stands in for the settings of a model that was refused.
pub fn to_json(row: &Row, base: &Scenario) -> impl Serialize + use<> {
    let moved = |moved: compare::Moved| Moved {
        copies_moved: moved.copies,
        fewest_possible: moved.fewest_possible,
        times_fewest: moved.times_fewest.map(Figure::Times),
    };
    let (standing, mut settings) = (row.standing.as_ref(), json::settings(row.scenario.as_ref().unwrap_or(base)));
    row.model.inspect(|model| settings["model"] = model.name().into());
    Report {
        model: row.name(),
        settings,
        node_balance: standing.map(|standing| (&standing.balance).into()),
        add: row.add.map(moved),
        remove: row.remove.map(moved),
        worst_extra_pct: standing.and_then(|standing| Some(Figure::Over(standing.death.as_ref()?.worst_extra_pct))),
        copysets: standing.map(|standing| standing.copysets),
        table_bytes: standing.map(|standing| standing.table_bytes),
        lookup_ns: standing.map(|standing| standing.lookup_ns),
        refused: row.scenario.as_ref().err().map(ToString::to_string),
    }
}

/// Writes the comparison.
pub fn write(out: &mut dyn Write, base: &Scenario, rows: &[Row], format: Format) -> io::Result<()> {
    let cells = |row: &Row, cell: &dyn Fn(&Column, f64) -> String| -> Vec<String> {
        let figures =
            COLUMNS.iter().map(|column| (column.value)(row).map(|value| cell(column, value)).unwrap_or_default());
        [row.name().into()].into_iter().chain(figures).collect()
    };
    let header = |first, title: fn(&Column) -> &'static str| [first].into_iter().chain(COLUMNS.iter().map(title));
    let in_words = |first, title| header(first, title).map(String::from).collect();
    match format {
        Format::Json => json::write(out, &rows.iter().map(|row| to_json(row, base)).collect::<Vec<_>>()),
        Format::Csv => {
            let body = rows.iter().map(|row| cells(row, &|_, value| value.to_string()));
            tabular::write_csv(out, [in_words("model", |column| column.name)].into_iter().chain(body))
        }
        Format::Text => {
            writeln!(out, "{}\n", base.describe_job())?;
            let body = rows.iter().map(|row| cells(row, &|column, value| (column.text)(value)));
            let body = [in_words("model", |column| column.title[1])].into_iter().chain(body);
            tabular::write_aligned(out, 1, &Vec::from_iter(header("", |column| column.title[0])), body)?;
            writeln!(out, "\n{MOVES_NOTE}")?;
            rows.iter().try_for_each(|row| writeln!(out, "{}: {}", row.name(), remark(row)))
        }
    }
}

/// Why a model has no figures, or else its weakness.
pub fn remark(row: &Row) -> String {
    let weakness = |scenario: &Scenario| {
        when(scenario.ignored().contains(&WEIGHTS.name), "It ignores the weights. ") + scenario.about().weakness
    };
    row.scenario.as_ref().map_or_else(ToString::to_string, weakness)
}
