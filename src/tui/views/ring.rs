//! The Ring view: the hash space, a zoomed strip of it, and one key's journey.

use super::hash_space::{self, fill_of};
use crate::look::Spot;
use crate::placement::{HASH_SPACE, Table};
use crate::report::answers::Verdict;
use crate::sim::trace::{Step, StepKind};
use crate::tui::app::{App, Overlay, Shown};
use crate::tui::canvas::{Canvas, row};
use crate::words::{clipped, grouped, printable};
use crate::{Model, Outcome};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_truncate::UnicodeTruncateStr;
use unicode_width::UnicodeWidthStr;

const JOURNEY_WIDTH: u16 = 47;

pub fn draw(canvas: &mut Canvas, area: Rect, app: &App, shown: &Shown) {
    let width = (2 * area.height).max(28).min(area.width.saturating_sub(JOURNEY_WIDTH + 2).max(area.width / 3));
    let [left, right] = Layout::horizontal([Length(width), Fill(1)]).spacing(2).areas(area);
    let colours = if app.look.by_node { "by node" } else { "by zone" };
    let inside = canvas.heading_of(Spot::Chart, left, hash_space::title(&shown.outcome), &[colours.into()]);
    hash_space::draw(canvas, inside, app, &shown.outcome, Some(&app.journey));

    let table = shown.outcome.ring.now.first_choices();
    let strip_rows = table.map_or(0, |_| (3 + right.height / 8).clamp(4, 8));
    let [strip, journey] = Layout::vertical([Length(strip_rows), Fill(1)])
        .spacing(u16::from(right.height > 20 && table.is_some()))
        .areas(right);
    table.inspect(|table| draw_strip(canvas, strip, app, &shown.outcome, table));
    draw_journey(canvas, journey, app, &shown.outcome);
}

fn sign(canvas: &Canvas, step: &Step) -> Span<'static> {
    match step.kind {
        StepKind::Taken => Span::styled("✓", canvas.theme.verdict(Verdict::Good).style().bold()),
        StepKind::Md5 | StepKind::Hash | StepKind::Lookup => canvas.muted("↓"),
        _ => Span::styled("✗", canvas.theme.verdict(Verdict::Doubtful).style()),
    }
}

fn draw_strip(canvas: &mut Canvas, area: Rect, app: &App, outcome: &Outcome, table: &Table) {
    let (cluster, model, slots) = (&outcome.scenario.cluster, outcome.scenario.plan.model, table.cut().slot_count());
    let Some((focus, owner)) = table.lap(app.journey.focus().min(slots - 1)).next() else { return };
    let place = format!("◆ {} {}", model.slot_noun(), grouped(focus as u64));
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
        let usual = 3.0 * table.cut().width(slot) as f64 * slots as f64 / HASH_SPACE as f64;
        let width =
            if model == Model::Anchor { usual.round().min(8.0) as u16 } else { 2 }.max(name.width() as u16).max(1);
        if x + width > inside.right() {
            break;
        }
        let (tile, fill) = (Rect { x, width, ..inside }, fill_of(canvas, app, outcome, node));
        Rect { height: thickness, ..tile }.positions().for_each(|at| canvas.put(at.x, at.y, fill.glyph, fill.style()));
        canvas.text(row(tile, thickness), Line::from(name).centered());
        let step = app.journey.steps().iter().find(|step| step.slot == Some(slot)).map(|step| sign(canvas, step));
        let cursor = (slot == focus).then(|| Span::styled("◆", Style::new().bold()));
        canvas.text(row(tile, thickness + 1), Line::from_iter(cursor.into_iter().chain(step)).centered());
        x += width + 1;
    }
}

fn draw_journey(canvas: &mut Canvas, area: Rect, app: &App, outcome: &Outcome) {
    if let Some(Overlay::Key(typed)) = &app.overlay {
        let inside = canvas.heading(area, "Type a key", &["Enter follows it".into()]);
        let typed = printable(typed);
        canvas.text(
            row(inside, 1),
            canvas.key(format!("▶ {}_", typed.unicode_truncate_start(usize::from(area.width).saturating_sub(3)).0)),
        );
        return;
    }
    let title = format!("Key \"{}\"", clipped(&app.journey.key, usize::from(area.width / 2)));
    let inside = canvas.heading_of(
        Spot::Journey,
        area,
        &title,
        &[if app.journey.is_whole() { "" } else { "Enter: next step" }.into()],
    );
    if let Some(Err(refusal)) = app.journey.trace() {
        return canvas.paragraph(inside, &refusal.to_string(), Style::new());
    }
    let steps = app.journey.steps();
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
            && (app.journey.is_whole() || at + 1 < steps.len())
        {
            surplus -= 1;
            if let Some(line) = lines.last_mut().filter(|line| line.spans.len() == 3) {
                line.push_span(canvas.muted(" …"));
            }
            continue;
        }
        let style = match (step.kind, step.node) {
            (StepKind::Taken, Some(node)) => fill_of(canvas, app, outcome, node).style().bold(),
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
