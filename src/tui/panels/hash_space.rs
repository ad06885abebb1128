//! Pictures of who owns which hashes: a ring, a table, or one key's scores, whichever the model has.

use crate::Outcome;
use crate::cluster::NodeId;
use crate::keys::{Point, Points};
use crate::placement::Table;
use crate::text::{grouped, significant};
use crate::tui::canvas::{Canvas, row};
use crate::tui::session::Session;
use crate::tui::theme::Fill;
use crate::tui::views::Journey;
use crate::tui::widgets::meter::{self, Meter};
use crate::tui::widgets::ring::Round;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use std::cmp::Reverse;

const HASH_SPACE: u64 = 1 << 32;

fn has_equal_arcs(outcome: &Outcome) -> bool {
    outcome.ring.now.first_choices().is_some_and(|table| table.slots().identity().0 == "equal arcs")
}

pub fn fill_of(canvas: &Canvas, session: &Session, outcome: &Outcome, node: NodeId) -> Fill {
    match outcome.scenario.failed[node as usize] {
        true => canvas.theme.faint(),
        false if session.view_settings.by_node => canvas.theme.zone(node as usize),
        false => canvas.theme.zone(outcome.scenario.cluster.zone_of[node as usize] as usize),
    }
}

/// A hash to stand for each of up to `most` equal arcs.
///
/// Evenly spaced samples of a repeating table would alias into patterns that are not there. So the n-th arc
/// shows one of its own partitions that is n-th in the deal, which keeps the table's true rhythm.
fn samples(outcome: &Outcome, most: usize) -> Vec<u32> {
    let most = most as u64;
    if !has_equal_arcs(outcome) {
        return (0..most).map(|arc| ((2 * arc + 1) * HASH_SPACE / (2 * most)) as u32).collect();
    }
    let (partitions, nodes) =
        (outcome.ring.now.slot_owners().len() as u64, outcome.scenario.cluster.starting_len as u64);
    let arcs = most.min(partitions);
    let partition = |arc: u64| {
        let (first, end) = (arc * partitions / arcs, (arc + 1) * partitions / arcs);
        first + (arc % nodes + nodes - first % nodes) % nodes % (end - first)
    };
    (0..arcs).map(|arc| (partition(arc) * (HASH_SPACE / partitions)) as u32).collect()
}

/// For each of up to `most` equal arcs, its new first node if it counts as moved.
///
/// Moved slots can be far narrower than an arc. So each arc is sampled several times, and those with the most
/// moves are marked until the marks are as large a part of the ring as the moves are.
fn moved_arcs(outcome: &Outcome, most: usize) -> Vec<Option<NodeId>> {
    let (Some(before), cluster) = (&outcome.ring.before, &outcome.scenario.cluster) else { return Vec::new() };
    let hashes = samples(outcome, most * if outcome.scenario.cost() < 100 { 16 } else { 1 });
    let points = Points { top: hashes.clone(), exact: Vec::new() };
    let [now, before] = [&outcome.ring.now, before].map(|side| side.first_owners(cluster, points.all()));
    let arcs = most.min(hashes.len());
    let moves_in =
        |arc: usize| (arc * hashes.len() / arcs..(arc + 1) * hashes.len() / arcs).filter(|&at| now[at] != before[at]);
    let mut by_moves: Vec<usize> = (0..arcs).collect();
    // Multiplying scatters the arcs that tie.
    by_moves.sort_by_cached_key(|&arc| (Reverse(moves_in(arc).count()), (arc as u32).wrapping_mul(0x9e37_79b9)));
    let (moves, mut marked) = ((0..arcs).flat_map(moves_in).count(), vec![None; arcs]);
    for arc in by_moves.into_iter().take((moves * arcs).div_ceil(hashes.len())) {
        marked[arc] = moves_in(arc).next().map(|at| now[at]);
    }
    marked
}

/// The ring with only the arcs lit whose first node changed.
pub fn draw_moved(canvas: &mut Canvas, area: Rect, session: &Session, outcome: &Outcome) {
    let round = Round::within(area);
    let lit = |node| Fill { glyph: '█', ..fill_of(canvas, session, outcome, node) };
    let arcs: Vec<Fill> = moved_arcs(outcome, round.resolution())
        .into_iter()
        .map(|moved| moved.map_or(canvas.theme.faint(), lit))
        .collect();
    round.draw(canvas, &arcs);
}

pub fn draw(canvas: &mut Canvas, area: Rect, session: &Session, outcome: &Outcome, journey: Option<&Journey>) {
    match (outcome.ring.now.first_choices(), journey) {
        (Some(table), _) if table.slots().end(0).is_some() => {
            let round = Round::within(area);
            draw_ring(canvas, &round, session, outcome, table);
            journey.inspect(|journey| mark_journey(canvas, &round, table, journey));
        }
        (Some(table), _) => draw_table(canvas, area, session, outcome, table, journey.map_or(0, Journey::focus)),
        (None, Some(journey)) => draw_scores(canvas, area, session, outcome, journey),
        (None, None) => canvas.paragraph(area, "This model has no ring: every key scores every node.", Style::new()),
    }
}

fn draw_ring(canvas: &mut Canvas, round: &Round, session: &Session, outcome: &Outcome, table: &Table) {
    let slots = table.slots().slot_count();
    // A few anchors are drawn at every pixel, so that their arcs end where they really do.
    let finer = if !has_equal_arcs(outcome) && slots <= round.resolution() { 8 } else { 1 };
    let hashes = samples(outcome, finer * round.resolution());
    let owners =
        hashes.iter().map(|&hash| table.first_owner(table.slots().arc(Point { exact: hash.into(), top: hash })));
    round.draw(canvas, &owners.map(|node| fill_of(canvas, session, outcome, node)).collect::<Vec<_>>());

    let noun = outcome.scenario.about().slot_noun;
    let sampled = if slots > hashes.len() { "sampled" } else { "" };
    let hole = round.hole(3);
    for (line, text) in (0..).zip([
        Line::styled(grouped(slots as u64), Style::new().bold()),
        format!("{noun}s").into(),
        canvas.muted(sampled).into(),
    ]) {
        if text.width() <= hole.width.into() {
            canvas.text(row(hole, line), text.centered());
        }
    }
    let moved = moved_arcs(outcome, round.resolution());
    for arc in (0..moved.len()).filter(|&arc| moved[arc].is_some()) {
        round.mark(canvas, (arc as f64 + 0.5) / moved.len() as f64, '+', Style::new().bold());
    }
}

fn mark_journey(canvas: &mut Canvas, round: &Round, table: &Table, journey: &Journey) {
    let (cut, slots) = (table.slots(), table.slots().slot_count());
    let turn = |hash: u128| hash as f64 / HASH_SPACE as f64;
    let focus = cut.end(journey.focus().min(slots - 1));
    focus.inspect(|&position| round.mark(canvas, turn(position), '◆', Style::new().bold()));
    if let Some(Ok(trace)) = journey.trace().filter(|_| journey.steps().len() > 1) {
        let probes = cut.probes(trace.point);
        probes.iter().for_each(|&probe| {
            round.mark(canvas, turn(probe), if probes.len() > 1 { '·' } else { '●' }, canvas.theme.accent())
        });
        focus
            .filter(|_| probes.len() > 1)
            .inspect(|&position| round.mark(canvas, turn(position), '◆', Style::new().bold()));
    }
}

/// The slots in reading order, as large as fits, a page at a time.
fn draw_table(canvas: &mut Canvas, area: Rect, session: &Session, outcome: &Outcome, table: &Table, focus: usize) {
    let slots = table.slots().slot_count();
    let grid = Rect { height: area.height.saturating_sub(1), ..area };
    let fits = |(width, height): (u16, u16)| usize::from(grid.width / width) * usize::from(grid.height / height);
    let (width, height) =
        [(12, 6), (8, 4), (6, 3), (4, 2), (2, 1)].into_iter().find(|&size| fits(size) >= slots).unwrap_or((2, 1));
    let (page, columns, focus) =
        (fits((width, height)).max(1), usize::from(grid.width / width).max(1), focus.min(slots - 1));
    let first = focus - focus % page;
    let last = slots.min(first + page) - 1;
    for (slot, node) in table.lap(first).take(last + 1 - first) {
        let (x, y) =
            (grid.x + ((slot - first) % columns) as u16 * width, grid.y + ((slot - first) / columns) as u16 * height);
        let (fill, gap) = (fill_of(canvas, session, outcome, node), u16::from(height > 1));
        let tile = Rect { x, y, width: width - gap, height: height - gap }.intersection(grid);
        tile.positions().for_each(|at| canvas.put(at.x, at.y, fill.glyph, fill.style()));
        if height > 1 {
            let name = crate::text::clipped(&outcome.scenario.cluster.nodes.name(node as usize), tile.width.into());
            canvas.text(
                row(tile, tile.height / 2),
                Line::from(ratatui::text::Span::styled(name, fill.style().reversed().bold())).centered(),
            );
        }
        if slot == focus {
            canvas.put(
                x + (tile.width.max(1) - 1) / 2,
                y + tile.height * gap,
                if gap == 0 { '◆' } else { '▲' },
                Style::new().bold(),
            );
        }
    }
    let [first, last, slots] = [first, last, slots].map(|slot| grouped(slot as u64));
    canvas.text(row(area, grid.height), canvas.muted(format!("{first} to {last} of {slots}")));
}

fn draw_scores(canvas: &mut Canvas, area: Rect, session: &Session, outcome: &Outcome, journey: &Journey) {
    let Some(Ok(trace)) = journey.trace() else { return };
    let best = trace.best_scores.first().map_or(1.0, |&(_, score)| score);
    let meter = |&(node, score): &(NodeId, f64)| {
        let taken = if journey.is_whole() && trace.replicas.contains(&node) { '✓' } else { ' ' };
        let label = format!("{taken} {}", outcome.scenario.cluster.nodes.label(node as usize));
        Meter::new(label, score / best, significant(score, 3), fill_of(canvas, session, outcome, node))
    };
    meter::draw_all(canvas, area, &trace.best_scores.iter().take(area.height.into()).map(meter).collect::<Vec<_>>());
}
