//! The Compare view: all models side by side, and the tabs that lead to the sweeps.

use super::sweep;
use crate::look::{PAGES, Spot};

use crate::report::compare::{COLUMNS, MOVES_NOTE, remark};
use crate::sim::compare::Row;
use crate::sim::study::Findings;
use crate::sim::sweep::Setting;
use crate::tui::app::App;
use crate::tui::canvas::{Canvas, after, below, row};
use crate::tui::command::Command;
use crate::tui::widgets::meter::{self, Meter};
use crate::tui::widgets::panel;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

const NAME_WIDTH: u16 = 12;
const SPOTS: [Spot; COLUMNS.len()] =
    [Spot::Balance, Spot::Balance, Spot::Moved, Spot::Moved, Spot::Takeover, Spot::Copysets, Spot::Cost, Spot::Cost];

pub fn draw(canvas: &mut Canvas, area: Rect, app: &App) {
    let mut rest = area;
    for page in PAGES {
        let name = match page {
            None => "Models",
            Some(Setting::Vnodes) => "Anchors",
            Some(Setting::PartitionPower) => "Partitions",
            Some(Setting::Keys) => "Keys",
            Some(Setting::Nodes) => "Nodes",
            Some(Setting::Replicas) => "Replicas",
        };
        let tab = if page == app.look.sweep {
            Span::styled(format!("▶{name} "), Style::new().bold().reversed())
        } else {
            format!(" {name} ").into()
        };
        rest = canvas.button(rest, tab, Command::Page(page));
    }
    let done = match &app.findings {
        Some(Findings::Compare(_, done) | Findings::Sweep(_, done)) => *done,
        Some(_) => 1.0,
        None => 0.0,
    };
    canvas.heading_of(
        Spot::Chart,
        rest,
        "",
        &[if done < 1.0 { format!("running, {:.0}%", 100.0 * done) } else { String::new() }],
    );
    let inside = below(area, 1 + u16::from(area.height > 16));
    match &app.findings {
        Some(Findings::Compare(rows, _)) => draw_models(canvas, inside, app, rows),
        Some(Findings::Sweep(sweep, done)) => sweep::draw(canvas, inside, app, sweep, *done),
        Some(Findings::Refused(refusal)) => canvas.paragraph(below(inside, 1), &refusal.to_string(), Style::new()),
        _ => {}
    }
}

fn draw_models(canvas: &mut Canvas, area: Rect, app: &App, rows: &[Row]) {
    let pitch = (area.height.saturating_sub(3) / rows.len() as u16).clamp(1, 4);
    let width = area.width.saturating_sub(NAME_WIDTH + 2) / COLUMNS.len() as u16;
    let line_of = |at: usize| row(area, 2 + at as u16 * pitch);
    for (at, model) in rows.iter().map(|row| row.model).enumerate() {
        panel::item(canvas, line_of(at), Command::Model(model), model == app.highlighted, model.name(), NAME_WIDTH);
    }
    for (number, column) in (0..).zip(&COLUMNS) {
        let cells =
            |line: Rect| Rect { width: width.saturating_sub(1), ..after(line, NAME_WIDTH + 2 + number * width) };
        (0..).zip(column.title).for_each(|(line, title)| {
            _ = canvas.text(cells(row(area, line)), Span::styled(title, Style::new().bold()))
        });
        (0..2).for_each(|line| canvas.spot(SPOTS[usize::from(number)], cells(row(area, line))));
        let largest = rows.iter().filter_map(column.value).fold(f64::MIN_POSITIVE, f64::max);
        for (at, value) in rows.iter().map(column.value).enumerate() {
            let cell = cells(line_of(at));
            let Some(value) = value else {
                canvas.text(cell, canvas.muted("·"));
                continue;
            };
            let verdict = (column.verdict)(&rows[at], value);
            let fill = verdict.map_or(canvas.theme.neutral(), |verdict| canvas.theme.verdict(verdict));
            canvas.text(
                cell,
                Span::styled((column.text)(value), if verdict.is_some() { fill.style() } else { Style::new() }),
            );
            if pitch > 1 {
                let meter = Meter::new("", value / largest, String::new(), fill);
                (1..pitch.max(3) - 1)
                    .for_each(|line| meter::draw_bar(canvas, Rect { y: cell.y + line, ..cell }, &meter));
            } else {
                // With one row a model, the bar lies behind its figure.
                let length = (value / largest * f64::from(cell.width)).round() as u16;
                canvas.buffer.set_style(Rect { width: length, ..cell }, fill.style().reversed());
            }
        }
    }
    let notes = below(area, 2 + pitch * rows.len() as u16 + u16::from(area.height > 4 + pitch * rows.len() as u16));
    if let Some(chosen) = rows.iter().find(|row| row.model == app.highlighted) {
        canvas.paragraph(notes, &format!("{}: {}", chosen.model.name(), remark(chosen)), Style::new().bold());
    }
    if notes.height > 2 {
        canvas.text(row(notes, 2), canvas.muted(MOVES_NOTE));
    }
}
