//! The Compare view: all models side by side, and the tabs that lead to the sweeps.

use super::{Act, Input, Keyed, Page, Tab, spots_if};
use crate::Model;
use crate::sim::study::Study;
use crate::tui::canvas::Click;
use crate::tui::keymap::{Binding, Key};
use crate::tui::panels::sweep;
use crate::tui::session::Session;
use crate::tui::session::{Charted, Way, cycled};
use crate::tui::view_settings::Spot;

use crate::report::compare::{COLUMNS, MOVES_NOTE, remark};
use crate::sim::compare::Row;
use crate::sim::study::Findings;
use crate::sim::sweep::Setting;
use crate::tui::canvas::{Canvas, after, below, row};
use crate::tui::widgets::meter::{self, Meter};
use crate::tui::widgets::panel;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

const NAME_WIDTH: u16 = 12;
const SPOTS: [Spot; COLUMNS.len()] =
    [Spot::Balance, Spot::Balance, Spot::Moved, Spot::Moved, Spot::Takeover, Spot::Copysets, Spot::Cost, Spot::Cost];

pub static TAB: Tab = Tab {
    study: |settings, scenario| {
        Some(settings.sweep.map_or(Study::Compare(scenario.clone()), |setting| Study::Sweep(scenario.clone(), setting)))
    },
    shows_study: |_| true,
    spots: |settings, _, _| {
        spots_if(
            &[Spot::Balance, Spot::Moved, Spot::Takeover, Spot::Copysets, Spot::Cost]
                .map(|spot| (spot, settings.sweep.is_none())),
        )
    },
    ..Tab::of::<Compare>("compare", "All models, and sweeps of one setting")
};

/// The place of the highlighted model.
#[derive(Default)]
pub struct Compare(usize);

const UP: Key<Act<Compare>> = Key("↑", |page, session| page.move_cursor(session, -1, true));
const DOWN: Key<Act<Compare>> = Key("↓", |page, session| page.move_cursor(session, 1, true));
const OPEN: Key<Act<Compare>> = Key("Enter", open);

impl Keyed for Compare {
    const KEYS: &[Binding<Act<Self>>] = &[
        Binding(
            &[
                Key("←", |page, session| page.move_cursor(session, -1, false)),
                Key("→", |page, session| page.move_cursor(session, 1, false)),
            ],
            "",
            "sweeps",
        ),
        Binding(&[UP, DOWN], "", "model"),
        Binding(&[OPEN], "open the chosen model", "open"),
        Binding(&[Key("w", next_target)], "a sweep's target percentage", "target"),
    ];
}

/// The models, then each sweep.
fn pages() -> Vec<Option<Setting>> {
    [None].into_iter().chain(Setting::ALL.iter().copied().map(Some)).collect()
}

fn open(page: &mut Compare, session: &mut Session) {
    match session.view_settings.sweep {
        Some(_) => session.refuse(format!("{OPEN} opens a model. Press {UP} or {DOWN} for the models.")),
        None => session.open_model(Model::ALL.get(page.0).copied()),
    }
}

fn next_target(_: &mut Compare, session: &mut Session) {
    session.view_settings.within =
        cycled(&[1, 2, 5, 10, 20, 50], session.view_settings.within.get(), 1).try_into().expect("none is zero");
    session.say(format!("Sweeps look for a fullest node within +{}%.", session.view_settings.within));
}

/// In clicks the pages are numbered after the models and the system.
const FIRST_PAGE: usize = Model::ALL.len() + 1;

impl Page for Compare {
    fn enter(&mut self, session: &Session) {
        self.0 = session.scenario.in_force.model.map_or(Model::ALL.len(), |model| model as usize);
    }

    fn move_cursor(&mut self, session: &mut Session, way: Way, among_models: bool) {
        match among_models {
            true => {
                (self.0, session.view_settings.sweep) =
                    (crate::tui::session::stepped(self.0, way, 1, session.scenario.placers().len()), None)
            }
            false => session.view_settings.sweep = cycled(&pages(), session.view_settings.sweep, way),
        }
    }

    /// The models are its first items, and the pages follow.
    fn takes(&mut self, input: Input, session: &mut Session) -> bool {
        match input {
            Input::Click(item) if item == self.0 => open(self, session),
            Input::Click(item) if item < FIRST_PAGE => self.0 = item,
            Input::Click(item) => session.view_settings.sweep = pages().get(item - FIRST_PAGE).copied().flatten(),
            _ => return false,
        }
        true
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect, session: &Session, _: &Charted) {
        let mut rest = area;
        for (page, item) in pages().into_iter().zip(FIRST_PAGE..) {
            let name = page.map_or("Models", |setting| setting.entry().tab);
            let tab = if page == session.view_settings.sweep {
                Span::styled(format!("▶{name} "), Style::new().bold().reversed())
            } else {
                format!(" {name} ").into()
            };
            rest = canvas.button(rest, tab, Click::Item(item));
        }
        let done = match &session.results.findings {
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
        match &session.results.findings {
            Some(Findings::Compare(rows, _)) => draw_models(canvas, inside, self.0, rows),
            Some(Findings::Sweep(sweep, done)) => sweep::draw(canvas, inside, session, sweep, *done),
            Some(Findings::Refused(refusal)) => canvas.paragraph(below(inside, 1), &refusal.to_string(), Style::new()),
            _ => {}
        }
    }
}

fn draw_models(canvas: &mut Canvas, area: Rect, highlighted: usize, rows: &[Row]) {
    let pitch = (area.height.saturating_sub(3) / rows.len() as u16).clamp(1, 4);
    let width = area.width.saturating_sub(NAME_WIDTH + 2) / COLUMNS.len() as u16;
    let line_of = |at: usize| row(area, 2 + at as u16 * pitch);
    for (at, model) in rows.iter().enumerate() {
        panel::item(canvas, line_of(at), Click::Item(at), at == highlighted, model.name(), NAME_WIDTH);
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
    if let Some(chosen) = rows.get(highlighted) {
        canvas.paragraph(notes, &format!("{}: {}", chosen.name(), remark(chosen)), Style::new().bold());
    }
    if notes.height > 2 {
        canvas.text(row(notes, 2), canvas.muted(MOVES_NOTE));
    }
}
