//! The Growth view: what a change moved, beside what it had to.

use super::node_chart::{self, NodeBars};
use super::{hash_space, with_side};
use crate::look::Spot;
use crate::report::answers::{MOVEMENT_GRADES, Verdict, graded};
use crate::sim::Movement;
use crate::tui::app::scale::round_up;
use crate::tui::app::{App, Shown};
use crate::tui::canvas::{Canvas, below, row};
use crate::tui::widgets::bars::Bar;
use crate::tui::widgets::big;
use crate::tui::widgets::meter::{self, Meter};
use crate::words::{compact, counted, share, times, whole};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;

pub fn draw(canvas: &mut Canvas, area: Rect, app: &App, shown: &Shown) {
    let [main, side] = with_side(area);
    let [flow, loads] = match &shown.outcome.change {
        None => [Rect::ZERO, main],
        Some(_) if main.height >= 30 => Layout::vertical([Fill(1); 2]).spacing(1).areas(main),
        Some(_) => [main, Rect::ZERO],
    };
    let inside = canvas.heading_of(Spot::Chart, loads, "Load per node", &[]);
    node_chart::draw(canvas, inside, app, shown, app.look.deviation);
    let Some(change) = &shown.outcome.change else {
        let inside = canvas.heading(side, "Copies moved", &[]);
        big::draw(canvas, inside, "0%", canvas.theme.muted());
        let invitation = match shown.outcome.scenario.swift {
            Some(_) => "Open the ring with --previous-ring FILE to see what a rebalance moved.",
            None => "Press + to add a node, - to remove the one at the cursor, or w to double its weight.",
        };
        return canvas.paragraph(below(inside, big::HEIGHT), invitation, Style::new());
    };
    let inside = canvas.heading_of(Spot::Chart, flow, "Who gave, who received", &[describe_changes(shown)]);
    draw_flow(canvas, inside, app, shown, change, &[shown]);

    let meters = if side.height >= 26 { 6 } else { 3 };
    let [moved, ring] =
        Layout::vertical([Length(2 + big::HEIGHT + meters), Fill(1)]).spacing(u16::from(side.height >= 20)).areas(side);
    draw_moved(
        canvas,
        moved,
        change,
        shown.outcome.scenario.swift.as_ref().and_then(|swift| swift.part_replicas_moved),
    );
    if ring.height >= 6 {
        let inside = canvas.heading(ring, "Moved arcs", &["sampled".into()]);
        hash_space::draw_moved(canvas, inside, app, &shown.outcome);
    }
}

fn describe_changes(shown: &Shown) -> String {
    let cluster = &shown.outcome.scenario.cluster;
    let reweighted =
        |&node: &usize| !cluster.removed[node] && cluster.weights[node] != cluster.starting_weights()[node];
    let counts = [
        (cluster.node_count() - cluster.starting_len, "added"),
        (cluster.node_count() - cluster.present(), "removed"),
        ((0..cluster.starting_len).filter(reweighted).count(), "reweighted"),
    ];
    counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, verb)| format!("{} {verb}", counted(*count, "node")))
        .collect::<Vec<_>>()
        .join(", ")
}

/// The axis has room for each of `on_one_scale`.
pub fn draw_flow(
    canvas: &mut Canvas,
    area: Rect,
    app: &App,
    shown: &Shown,
    change: &Movement,
    on_one_scale: &[&Shown],
) {
    let longest = |bars: fn(&Movement) -> &Vec<u64>| {
        let changes = on_one_scale.iter().filter_map(|shown| shown.outcome.change.as_ref());
        round_up(changes.flat_map(bars).copied().max().unwrap_or(0) as f64)
    };
    let (up, down) = (longest(|change| &change.received), longest(|change| &change.gave));
    let bars = NodeBars {
        bar: &|node| Bar {
            value: change.received[node] as f64,
            hanging: change.gave[node] as f64,
            crossed: shown.outcome.scenario.cluster.removed[node],
            ..Bar::default()
        },
        band: None,
        up,
        down,
        tick: &|copies| format!("{}{}", if copies > 0.0 { "+" } else { "" }, compact(copies)),
        mark_name: "0",
        legend: "↑ copies received  ↓ copies given up".into(),
        rescaled_from: None,
    };
    bars.draw(canvas, area, app, shown);
}

fn draw_moved(canvas: &mut Canvas, area: Rect, change: &Movement, part_replicas: Option<u64>) {
    let (moved, copies) = (change.copies_moved as f64, change.copies as f64);
    let verdict = change.times_fewest().map_or(Verdict::Doubtful, |times| graded(times, MOVEMENT_GRADES));
    let inside = canvas.heading_of(Spot::Moved, area, "Copies moved", &[whole(moved), compact(moved)]);
    big::draw(canvas, inside, &share(moved, copies), canvas.theme.verdict(verdict).style());
    canvas.text(
        row(inside, big::HEIGHT),
        change.times_fewest().map_or("none had to move".into(), |ratio| format!("{} the fewest", times(ratio))),
    );
    let rows = [
        ("moved", moved, canvas.theme.verdict(verdict)),
        ("fewest", change.fewest_possible, canvas.theme.neutral()),
        ("mod N", change.modulo_would_move.unwrap_or(0) as f64, canvas.theme.neutral()),
    ];
    let meters = rows.map(|(label, part, fill)| Meter::new(label, part / copies, share(part, copies), fill));
    let area = below(inside, big::HEIGHT + 1);
    match part_replicas {
        None if change.modulo_would_move.is_none() => {
            meter::draw_all(canvas, Rect { height: area.height * 2 / 3, ..area }, &meters[..2])
        }
        None => meter::draw_all(canvas, area, &meters),
        Some(moved) => {
            meter::draw_all(canvas, Rect { height: area.height * 2 / 3, ..area }, &meters[..2]);
            canvas.text(row(area, area.height * 2 / 3), counted(moved, "part-replica"));
        }
    }
}
