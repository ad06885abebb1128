//! The Ring view: the hash space, a zoomed strip of it, and one key's journey.

use super::{Act, Figure, Input, Journey, Keyed, Page, Tab, spots_if};
use crate::Outcome;
use crate::placement::Table;
use crate::report::answers::Verdict;
use crate::sim::trace::{Step, StepKind};
use crate::text::{clipped, grouped, printable};
use crate::tui::canvas::{Canvas, row};
use crate::tui::keymap::{Binding, Key};
use crate::tui::panels::hash_space::{self, fill_of};
use crate::tui::session::Way;
use crate::tui::session::{Charted, Session};
use crate::tui::view_settings::Spot;
use crossterm::event::KeyCode;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_truncate::UnicodeTruncateStr;
use unicode_width::UnicodeWidthStr;

const JOURNEY_WIDTH: u16 = 47;

pub static TAB: Tab = Tab {
    follows_a_key: true,
    spots: |_, _, pinned| spots_if(&[(Spot::Journey, !pinned)]),
    ..Tab::of::<Ring>("ring", "The hash space and one key's journey")
};

#[derive(Default)]
pub struct Ring {
    journey: Journey,
    /// A key to follow, as far as it has been typed.
    typed: Option<String>,
}

// A journey needs the room of a pinned ring.
const TYPE_KEY: Key<Act<Ring>> = Key("k", |ring, session| {
    session.pin_result_of(None);
    ring.typed = Some(String::new());
});
const NEXT_STEP: Key<Act<Ring>> = Key("Enter", |ring, session| {
    session.pin_result_of(None);
    ring.journey.advance();
});

impl Keyed for Ring {
    const KEYS: &[Binding<Act<Self>>] = &[
        Binding(&[TYPE_KEY], "type a key to follow", "type a key"),
        Binding(&[NEXT_STEP], "next step of its journey", "step"),
        Binding(&[Key("o", |_, session| session.view_settings.by_node ^= true)], "colour by zone, by node", "colours"),
    ];
}

impl Page for Ring {
    fn update(&mut self, session: &Session) {
        if self.journey.key != session.followed || self.journey.key.is_empty() {
            self.journey = Journey::of(&session.followed);
        }
        session.results.live.iter().for_each(|live| self.journey.follow(&live.outcome));
    }

    fn move_cursor(&mut self, session: &mut Session, way: Way, far: bool) {
        match session.results.live.as_ref().map_or(0, |live| live.outcome.ring.now.slot_owners().len()) {
            0 => session.refuse(format!("This model has no slots to move along. Press {TYPE_KEY} to try another key.")),
            slots => self.journey.move_cursor(way, far, slots),
        }
    }

    fn takes(&mut self, input: Input, session: &mut Session) -> bool {
        let Some(typed) = &mut self.typed else { return false };
        match input {
            Input::Key(KeyCode::Char(letter)) => session.append(typed, &letter.to_string()),
            Input::Text(text) => session.append(typed, text),
            Input::Key(KeyCode::Backspace) => _ = typed.pop(),
            Input::Key(KeyCode::Enter) if !typed.is_empty() => {
                (self.journey, session.followed, self.typed) = (Journey::beginning(typed), typed.clone(), None)
            }
            Input::Key(KeyCode::Enter | KeyCode::Esc) => self.typed = None,
            _ => {}
        }
        true
    }

    fn draw_half(&self, canvas: &mut Canvas, area: Rect, session: &Session, [own, _]: [&Charted; 2]) {
        hash_space::draw(canvas, area, session, &own.outcome, None);
    }

    fn figures(&self, _: &Charted) -> Vec<Figure> {
        Vec::new()
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted) {
        let width = (2 * area.height).max(28).min(area.width.saturating_sub(JOURNEY_WIDTH + 2).max(area.width / 3));
        let [left, right] = Layout::horizontal([Length(width), Fill(1)]).spacing(2).areas(area);
        let colours = if session.view_settings.by_node { "by node" } else { "by zone" };
        let inside = canvas.heading_of(Spot::Chart, left, charted.outcome.scenario.about().picture, &[colours.into()]);
        hash_space::draw(canvas, inside, session, &charted.outcome, Some(&self.journey));

        let table = charted.outcome.ring.now.first_choices();
        let strip_rows = table.map_or(0, |_| (3 + right.height / 8).clamp(4, 8));
        let [strip, journey] = Layout::vertical([Length(strip_rows), Fill(1)])
            .spacing(u16::from(right.height > 20 && table.is_some()))
            .areas(right);
        table.inspect(|table| draw_strip(canvas, strip, session, &self.journey, &charted.outcome, table));
        draw_journey(canvas, journey, session, self, &charted.outcome);
    }
}

fn sign(canvas: &Canvas, step: &Step) -> Span<'static> {
    match step.kind {
        StepKind::Taken => Span::styled("✓", canvas.theme.verdict(Verdict::Good).style().bold()),
        StepKind::Md5 | StepKind::Hash | StepKind::Lookup => canvas.muted("↓"),
        _ => Span::styled("✗", canvas.theme.verdict(Verdict::Doubtful).style()),
    }
}

fn draw_strip(canvas: &mut Canvas, area: Rect, session: &Session, journey: &Journey, outcome: &Outcome, table: &Table) {
    let (cluster, model, slots) = (&outcome.scenario.cluster, outcome.scenario.about(), table.slots().slot_count());
    let Some((focus, owner)) = table.lap(journey.focus().min(slots - 1)).next() else { return };
    let place = format!("◆ {} {}", model.slot_noun, grouped(focus as u64));
    let node = format!("{place}: node {}", cluster.nodes.label(owner as usize));
    let zone = format!("{node}, zone {}", cluster.zones.label(cluster.zone_of[owner as usize] as usize));
    let listed = table.is_listed().then(|| {
        let names: Vec<String> = table.candidates(focus).map(|(_, node)| cluster.nodes.label(node as usize)).collect();
        format!("{place}: devices {}", names.join(", "))
    });
    let inside = canvas.heading(area, "Zoom", &listed.into_iter().chain([zone, node, place]).collect::<Vec<_>>());
    let thickness = inside.height.saturating_sub(2);
    let mut x = inside.x;
    for (slot, node) in table.lap((focus + slots - 3.min(slots / 4)) % slots) {
        let name = clipped(&cluster.nodes.name(node as usize), 8);
        let usual = 3.0 * table.slots().width(slot) as f64 * slots as f64 / outcome.scenario.space.span as f64;
        let width = if table.slots().identity().0 == "anchors" { usual.round().min(8.0) as u16 } else { 2 }
            .max(name.width() as u16)
            .max(1);
        if x + width > inside.right() {
            break;
        }
        let (tile, fill) = (Rect { x, width, ..inside }, fill_of(canvas, session, outcome, node));
        Rect { height: thickness, ..tile }.positions().for_each(|at| canvas.put(at.x, at.y, fill.glyph, fill.style()));
        canvas.text(row(tile, thickness), Line::from(name).centered());
        let step = journey.steps().iter().find(|step| step.slot == Some(slot)).map(|step| sign(canvas, step));
        let cursor = (slot == focus).then(|| Span::styled("◆", Style::new().bold()));
        canvas.text(row(tile, thickness + 1), Line::from_iter(cursor.into_iter().chain(step)).centered());
        x += width + 1;
    }
}

fn draw_journey(canvas: &mut Canvas, area: Rect, session: &Session, Ring { journey, typed }: &Ring, outcome: &Outcome) {
    if let Some(typed) = typed {
        let inside = canvas.heading(area, "Type a key", &["Enter follows it".into()]);
        let typed = printable(typed);
        canvas.text(
            row(inside, 1),
            canvas.key(format!("▶ {}_", typed.unicode_truncate_start(usize::from(area.width).saturating_sub(3)).0)),
        );
        return;
    }
    let title = format!("Key \"{}\"", clipped(&journey.key, usize::from(area.width / 2)));
    let inside = canvas.heading_of(
        Spot::Journey,
        area,
        &title,
        &[if journey.is_whole() { "" } else { "Enter: next step" }.into()],
    );
    if let Some(Err(refusal)) = journey.trace() {
        return canvas.paragraph(inside, &refusal.to_string(), Style::new());
    }
    let steps = journey.steps();
    let pitch = if 2 * steps.len().max(8) <= inside.height.into() { 2 } else { 1 };
    // When it is too long, skipped candidates give way first, and then the oldest steps.
    let mut surplus = steps.len().saturating_sub(inside.height.into());
    let mut lines: Vec<Line> = Vec::new();
    for (at, step) in steps.iter().enumerate() {
        let skipped =
            |step: &Step| !matches!(step.kind, StepKind::Md5 | StepKind::Hash | StepKind::Lookup | StepKind::Taken);
        if surplus > 0
            && at > 0
            && skipped(step)
            && skipped(&steps[at - 1])
            && (journey.is_whole() || at + 1 < steps.len())
        {
            surplus -= 1;
            if let Some(line) = lines.last_mut().filter(|line| line.spans.len() == 3) {
                line.push_span(canvas.muted(" …"));
            }
            continue;
        }
        let style = match (step.kind, step.node) {
            (StepKind::Taken, Some(node)) => fill_of(canvas, session, outcome, node).style().bold(),
            _ if skipped(step) => canvas.theme.muted(),
            _ => Style::new(),
        };
        lines.push(
            vec![
                sign(canvas, step),
                " ".into(),
                Span::styled(clipped(&step.text, usize::from(inside.width).saturating_sub(2)), style),
            ]
            .into(),
        );
    }
    for (line, text) in (0..).step_by(pitch).zip(lines.into_iter().skip(surplus)) {
        canvas.text(row(inside, line), text);
    }
}
