//! The Compare view: all models side by side, and the tabs that lead to the sweeps.

use super::{Act, Keyed, Page, Tab};
use crate::Model;
use crate::sim::study::Study;
use crate::tui::panels::sweep;
use crate::tui::prelude::*;

use crate::report::compare::{COLUMNS, MOVES_NOTE, remark};
use crate::sim::compare::Row;
use crate::sim::study::Findings;
use crate::sim::sweep::Setting;
use crate::tui::widgets::meter::{self, Meter};
use crate::tui::widgets::panel;

const NAME_WIDTH: u16 = 12;
const SPOTS: [Spot; COLUMNS.len()] =
    [Spot::Balance, Spot::Balance, Spot::Moved, Spot::Moved, Spot::Takeover, Spot::Copysets, Spot::Cost, Spot::Cost];

pub static TAB: Tab = Tab {
    study: |settings, scenario| {
        Some(settings.sweep.map_or(Study::Compare(scenario.clone()), |setting| Study::Sweep(scenario.clone(), setting)))
    },
    shows_study: |_| true,
    spots: |settings, _, _| SPOTS.into_iter().dedup().filter(|_| settings.sweep.is_none()).collect(),
    ..Tab::of::<Compare>("compare", "All models, and sweeps of one setting")
};

/// The place of the highlighted model.
#[derive(Default)]
pub struct Compare(usize);

const LEFT: Key<Act<Compare>> = Key("←", |page, session| page.move_cursor(session, -1, false));
const RIGHT: Key<Act<Compare>> = Key("→", |page, session| page.move_cursor(session, 1, false));
const UP: Key<Act<Compare>> = Key("↑", |page, session| page.move_cursor(session, -1, true));
const DOWN: Key<Act<Compare>> = Key("↓", |page, session| page.move_cursor(session, 1, true));
const OPEN: Key<Act<Compare>> = Key("Enter", open);

impl Keyed for Compare {
    const KEYS: &[Binding<Act<Self>>] = &[
        Binding(&[LEFT, RIGHT], "", "sweeps"),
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
    fn wants_answers(&self, _: Rect) -> bool {
        false
    }

    /// The cause of the scenario's own imbalance would be about another model.
    fn explain(&self, _: &Outcome) -> Option<String> {
        Some(String::new())
    }

    fn enter(&mut self, session: &Session) {
        self.0 = session.scenario.in_force.model.map_or(Model::ALL.len(), |model| model as usize);
    }

    fn move_cursor(&mut self, session: &mut Session, way: Way, among_models: bool) {
        session.view_settings.sweep = cycled(&pages(), session.view_settings.sweep, way).filter(|_| !among_models);
        if among_models {
            self.0 = stepped(self.0, way, 1, session.scenario.placers().len());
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
        for (page, item) in pages().into_iter().zip(FIRST_PAGE..).take(if canvas.is_calm { 0 } else { usize::MAX }) {
            let name = page.map_or("Models", |setting| setting.entry().tab);
            let is_open = page == session.view_settings.sweep;
            let tab = if is_open { format!("▶{name} ").bold().reversed() } else { format!(" {name} ").into() };
            rest = canvas.button(rest, tab, Click::Item(item));
        }
        let done = match &session.results.findings {
            Some(Findings::Compare(_, done) | Findings::Sweep(_, done)) => *done,
            Some(_) => 1.0,
            None => 0.0,
        };
        canvas.heading_of(Spot::Chart, rest, "", &[when(done < 1.0, format!("running, {:.0}%", 100.0 * done))]);
        let inside = below(area, 1 + u16::from(area.height > 24));
        match &session.results.findings {
            Some(Findings::Compare(rows, _)) => draw_models(canvas, inside, self.0, rows),
            Some(Findings::Sweep(sweep, done)) => sweep::draw(canvas, inside, session, sweep, *done),
            Some(Findings::Refused(refusal)) => canvas.paragraph(below(inside, 1), &refusal.to_string(), Style::new()),
            _ => {}
        }
    }
}

fn draw_models(canvas: &mut Canvas, area: Rect, highlighted: usize, rows: &[Row]) {
    let (is_calm, count) = (canvas.is_calm, rows.len() as u16);
    let pitch = (area.height.saturating_sub(if is_calm { 1 } else { 4 }) / count).clamp(1, 4);
    let line_of = |at: usize| row(area, 2 + at as u16 * pitch);
    for (at, model) in rows.iter().enumerate() {
        let is_chosen = at == highlighted && (!is_calm || at > 0);
        panel::item(canvas, line_of(at), Click::Item(at), is_chosen, model.name(), NAME_WIDTH);
    }
    let is_shown = |&(_, spot): &(_, Spot)| canvas.shows(spot) || canvas.shows(Spot::Chart);
    let columns: Vec<_> = COLUMNS.iter().zip(SPOTS).filter(is_shown).collect();
    let widths = columns.iter().map(|(column, _)| column.title.map(str::len).into_iter().fold(6, usize::max) as u16);
    let places = Layout::horizontal(widths.map(Constraint::Min)).spacing(1).split(after(area, NAME_WIDTH + 3));
    for (&(column, spot), place) in columns.iter().zip(places.iter()) {
        let cells = |line: Rect| Rect { x: place.x, width: place.width, ..line };
        canvas.lines(cells(area), column.title.map(|title| title.bold()));
        (0..2).for_each(|line| canvas.spot(spot, cells(row(area, line))));
        let largest = rows.iter().filter_map(column.value).fold(f64::MIN_POSITIVE, f64::max);
        for (at, value) in rows.iter().map(column.value).enumerate() {
            let cell = cells(line_of(at));
            let Some(value) = value else {
                canvas.text(cell, canvas.muted("·"));
                continue;
            };
            let verdict = (column.verdict)(&rows[at], value);
            let fill = verdict.map_or(canvas.theme.neutral(), |verdict| canvas.theme.verdict(verdict));
            canvas.styled(cell, (column.text)(value), verdict.map_or(Style::new(), |_| fill.style()));
            // A bar stands beside its figure where there is room, or else is a thin line under it.
            let part = value / largest;
            if cell.width >= 14 {
                meter::draw_bar(
                    canvas,
                    left(after(cell, 7), cell.width - 8),
                    &Meter::new("", part, String::new(), fill),
                );
            } else if pitch > 1 {
                let line = "▔".repeat((part * f64::from(cell.width)).round() as usize);
                canvas.text(Rect { y: cell.y + 1, ..cell }, Span::styled(line, fill.style()));
            }
        }
    }
    if is_calm {
        return;
    }
    let notes = below(area, 2 + pitch * count);
    canvas.text(notes, canvas.muted(MOVES_NOTE));
    if let Some(chosen) = rows.get(highlighted) {
        canvas.paragraph(below(notes, 1), &format!("{}: {}", chosen.name(), remark(chosen)), Style::new().bold());
    }
}
