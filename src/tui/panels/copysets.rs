//! The copysets of a small cluster: a row a node and a column a set.

use crate::sim::locate::{Location, first_keys, loses_its_keys};
use crate::tui::prelude::*;
use std::collections::BTreeSet;

/// Each is looked up for every frame.
const MOST_KEYS: u64 = 10_000;
const NAME_WIDTH: u16 = 4;

/// The sets as they were before any failure, if there are few enough keys to look at each.
fn list(outcome: &Outcome) -> Option<BTreeSet<Vec<NodeId>>> {
    (outcome.keys <= MOST_KEYS && !outcome.scenario.is_in_order()).then_some(())?;
    let nodes = |key: Location| key.before.filter(|_| outcome.change.is_none()).unwrap_or(key.now);
    Some(first_keys(outcome, outcome.keys).into_iter().map(|key| nodes(key).into_iter().sorted().collect()).collect())
}

pub fn draw(canvas: &mut Canvas, area: Rect, outcome: &Outcome) {
    let (scenario, nodes, grid) = (&outcome.scenario, outcome.scenario.cluster.node_count(), after(area, NAME_WIDTH));
    let fits = |sets: &BTreeSet<_>| (1..=grid.width.into()).contains(&sets.len());
    let Some(sets) = Some(outcome).filter(|_| nodes < area.height.into()).and_then(list).filter(fits) else {
        let limits = format!("at most {} keys, with no bound or choices", grouped(MOST_KEYS));
        let text = format!("Too many to draw: it takes a row a node, a column a copyset, and {limits}.");
        return canvas.paragraph(area, &text, canvas.theme.muted());
    };
    let (pitch, harm) = ((grid.width / sets.len() as u16).min(6), canvas.theme.harm());
    let is_down = |node: &NodeId| scenario.failed[*node as usize];
    let is_lost = |set: &Vec<NodeId>| loses_its_keys(scenario, set);
    let rows = (area.height.saturating_sub(1) / nodes as u16).clamp(1, 3);
    for node in 0..nodes as NodeId {
        let (line, name) = (row(area, rows * node as u16), scenario.cluster.nodes.brief(node as usize, 2));
        let own = canvas.theme.zone(scenario.cluster.colour_of(node as usize)).style();
        let (sign, style) = if is_down(&node) { ('✗', harm) } else { (' ', own.bold()) };
        canvas.styled(line, format!("{sign}{name}"), style);
        for (set, x) in sets.iter().zip((grid.x..).step_by(pitch.into())) {
            let (glyph, style) = match (set.contains(&node), is_down(&node)) {
                (true, true) => ('✗', if is_lost(set) { harm.reversed() } else { harm }),
                (true, false) => ('●', own),
                _ if set.first() < Some(&node) && Some(&node) < set.last() => ('│', canvas.theme.rule()),
                _ => (' ', Style::new()),
            };
            canvas.put(x, line.y, glyph, style);
            if set.first() <= Some(&node) && Some(&node) < set.last() {
                (1..rows).for_each(|below| canvas.put(x, line.y + below, '│', canvas.theme.rule()));
            }
        }
    }
    let lost = when(scenario.has_failure(), format!(", {} lost", sets.iter().filter(|set| is_lost(set)).count()));
    let caption = format!("a column each: {}{lost}", counted(sets.len(), "copyset"));
    canvas.text(below(area, rows * nodes as u16), canvas.muted(caption));
}
