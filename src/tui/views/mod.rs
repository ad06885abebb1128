//! The tabs of the dashboard. Each is a file with its own state, keys and drawing, and a line in the list below.

mod compare;
mod failure;
mod growth;

mod load;
mod ring;

use super::keymap::{self, Row};
use super::panels::side_by_side::{self, Figure};
use crate::sim::study::Study;
use crate::tui::prelude::*;
use std::any::Any;

crate::registry::registry! {
    /// A tab of the dashboard. The first is the opening one.
    View: &'static Tab, std::convert::identity;
    Load => &load::TAB,
    Ring => &ring::TAB,
    Failure => &failure::TAB,
    Growth => &growth::TAB,
    Compare => &compare::TAB,
}

impl View {
    /// The key that opens it.
    pub(super) fn key(self) -> &'static str {
        &"123456789"[self as usize..][..1]
    }
}

/// What is known of a view without opening it.
pub(crate) struct Tab {
    pub name: &'static str,
    pub summary: &'static str,
    /// Whether its keys act on the node at the cursor.
    pub needs_cursor: bool,
    pub follows_a_key: bool,
    /// The work that it needs besides the scenario's own result, and whether that is its main picture.
    pub study: fn(ViewSettings, &Scenario) -> Option<Study>,
    pub shows_study: fn(ViewSettings) -> bool,
    /// The parts of its own that a lesson can point at, alone or beside a pinned result.
    pub spots: fn(ViewSettings, &Scenario, bool) -> Vec<Spot>,
    pub(super) open: fn() -> Box<dyn Page>,
    pub(super) keys: fn(View) -> Vec<Row>,
}

impl Tab {
    const fn of<P: Keyed>(name: &'static str, summary: &'static str) -> Self {
        Self {
            name,
            summary,
            needs_cursor: false,
            follows_a_key: false,
            study: |_, _| None,
            shows_study: |_| false,
            spots: |_, _, _| Vec::new(),
            open: || Box::new(P::default()),
            keys: |view| keymap::rows_of_view(view, P::KEYS),
        }
    }
}

/// What a view's key does.
pub(super) type Act<P> = fn(&mut P, &mut Session);

/// A page with its keys.
trait Keyed: Page + Default {
    const KEYS: &[Binding<Act<Self>>];
}

/// What an overlay or a view is offered before the key table sees it.
#[derive(Clone, Copy)]
pub(super) enum Input<'a> {
    Key(KeyCode),
    Text(&'a str),
    Click(usize),
    /// The mouse, with its button held, has come to a numbered part.
    Drag(usize),
    Release,
}

/// An open view.
pub(super) trait Page: Any {
    fn draw(&self, canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted);

    /// Its picture of one of two results that stand side by side.
    fn draw_half(&self, canvas: &mut Canvas, area: Rect, session: &Session, [own, _]: [&Charted; 2]) {
        load::draw_nodes(canvas, area, session, own);
    }

    /// The figures under that picture, the most important first.
    fn figures(&self, charted: &Charted) -> Vec<Figure> {
        side_by_side::usual_figures(charted).into()
    }

    /// The sentence under it, if that is not the cause of the imbalance.
    fn explain(&self, _outcome: &Outcome) -> Option<String> {
        None
    }

    /// How long its picture moves after a change.
    fn motion_seconds(&self, _session: &Session) -> f64 {
        0.0
    }

    /// Whether the three answers stand under it on a screen of this size.
    fn wants_answers(&self, _screen: Rect) -> bool {
        true
    }

    /// Catches up with the session.
    fn update(&mut self, _session: &Session) {}

    fn move_cursor(&mut self, session: &mut Session, way: Way, far: bool) {
        session.move_cursor(way, far);
    }

    /// Its tab has been picked.
    fn enter(&mut self, _session: &Session) {}

    /// Says whether it wanted the input.
    fn takes(&mut self, _input: Input, _session: &mut Session) -> bool {
        false
    }
}

/// The spots for which the condition holds.
fn spots_if(spots: &[(Spot, bool)]) -> Vec<Spot> {
    spots.iter().filter(|(_, has)| *has).map(|(spot, _)| *spot).collect()
}

/// Splits off a side panel on the right, if one is wanted and the area is wide enough.
fn with_side(area: Rect, is_wanted: bool) -> [Rect; 2] {
    if area.width < 58 || !is_wanted {
        return [area, Rect::ZERO];
    }
    let gap = if area.width < 90 { 1 } else { 3 };
    Layout::horizontal([Fill(1), Length((area.width / 4).max(21))]).spacing(gap).areas(area)
}
