//! Each node with the keys that it holds: by name, as stacks when they are many, and at last as bars.

use super::Stage;
use crate::tui::motion::eased;
use crate::tui::prelude::*;
use crate::tui::widgets::meter::{self, Meter};

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Hold {
    First,
    Further,
    /// It had a copy before the changes and failures.
    Former,
    /// So had only failed nodes.
    Lost,
}

/// One key in one node's list.
struct Entry {
    key: usize,
    node: NodeId,
    hold: Hold,
    text: String,
    at: Position,
}

/// The row on which each node begins, and the entries.
struct List {
    rows: Vec<u16>,
    /// The rows left free after each node.
    space: u16,
    entries: Vec<Entry>,
}

/// `longest` is the room for a name. Without any, a key is one mark.
fn lay_out(area: Rect, stage: &Stage, longest: usize) -> Option<List> {
    let (scene, nodes) = (stage.scene, stage.scenario.cluster.node_count());
    let (mut list, mut y) = (List { rows: Vec::new(), space: 0, entries: Vec::new() }, 0);
    for node in 0..nodes as NodeId {
        let hold = |key: &super::scene::Key| match key.at.now.iter().position(|&holder| holder == node) {
            _ if let Some(before) = scene.last_holders(key) => before.contains(&node).then_some(Hold::Lost),
            Some(copy) => Some(if copy == 0 { Hold::First } else { Hold::Further }),
            None => key.at.before.as_ref().filter(|before| before.contains(&node)).map(|_| Hold::Former),
        };
        let mut held: Vec<(Hold, usize)> =
            scene.keys.iter().enumerate().filter_map(|(at, key)| Some((hold(key)?, at))).collect();
        held.sort();
        list.rows.push(y);
        let mut x = 0;
        for (hold, key) in held {
            let name = shortened(&scene.keys[key].name, longest);
            let text = match hold {
                Hold::First => format!("●{name}"),
                Hold::Further => format!("○{name}"),
                Hold::Lost => format!("✗{name}"),
                Hold::Former if longest == 0 => "·".into(),
                Hold::Former => format!("({name})"),
            };
            let width = text.width() as u16;
            if x + width > area.width {
                (x, y) = (0, y + 1);
            }
            (width <= area.width).then_some(())?;
            list.entries.push(Entry { key, node, hold, text, at: Position::new(x, y) });
            x += width + u16::from(longest > 0);
        }
        y += 1;
    }
    let space = (area.height.checked_sub(y)? / nodes as u16).min(2);
    list.space = space;
    list.rows.iter_mut().zip(0..).for_each(|(y, node)| *y += area.y + space * node);
    list.entries.iter_mut().for_each(|entry| {
        entry.at = Position::new(area.x + entry.at.x, area.y + entry.at.y + space * entry.node as u16)
    });
    Some(list)
}

/// The sentences under the list.
fn summary(stage: &Stage) -> Vec<(String, Style)> {
    let (outcome, bold) = (&stage.outcome, Style::new().bold());
    let (noun, mut lines) = (if outcome.scenario.rule.replicas > 1 { "copy" } else { "key" }, Vec::new());
    if let Some(change) = &outcome.change {
        lines.push((format!("{} of {} moved.", grouped(change.copies_moved), counted(change.copies, noun)), bold));
        let by_modulo = change.modulo_would_move.filter(|_| stage.has_ring()).map(grouped);
        lines
            .push((by_modulo.map(|moved| format!("hash mod N would move {moved}.")).unwrap_or_default(), Style::new()));
    }
    if let Some(failure) = outcome.counted.failure.as_ref().filter(|_| outcome.scenario.needs.is_some()) {
        let keys = counted(outcome.keys, "key");
        let lost = if outcome.scenario.needs > Some(1) { "too short" } else { "lost" };
        lines.push((format!("{} of {keys} hit, {} {lost}.", whole(failure.keys_hit), whole(failure.keys_lost)), bold));
    }
    let ceilings = outcome.bound.as_ref().map(|bound| (largest(&bound.ceilings), "takes"));
    let most = ceilings.or(outcome.capacities().map(|all| (largest(all), "carries")));
    if let Some((most, verb)) = most.filter(|_| !outcome.scenario.cluster.is_weighted()) {
        lines.push((format!("A node {verb} {} at most.", whole(most.floor())), Style::new()));
    }
    lines
}

/// The rows that it needs at least.
pub fn least_rows(stage: &Stage) -> usize {
    stage.scenario.cluster.node_count() + summary(stage).len() + 2
}

pub fn draw(canvas: &mut Canvas, area: Rect, stage: &Stage) {
    let (outcome, cluster, summary) = (&stage.outcome, &stage.scenario.cluster, summary(stage));
    let legend = when(outcome.copies > 1 && stage.has_every_key(), "● first copy");
    let title = format!("Who holds the {}", counted(outcome.keys, "key"));
    let inside = canvas.heading_of(Spot::Holdings, area, &title, &[legend]);
    let notes = if summary.is_empty() { 0 } else { summary.len() as u16 + 1 };
    let spare = u16::from(usize::from(inside.height) > 2 * cluster.node_count() + usize::from(notes));
    let body = above(below(inside, spare), notes);
    let names =
        (0..cluster.node_count()).map(|node| cluster.nodes.brief(node, usize::from(area.width / 3))).collect_vec();
    let end = draw_lists(canvas, body, stage, &names).unwrap_or_else(|| draw_bars(canvas, body, stage, &names));
    let lines = summary.into_iter().filter(|_| stage.progress >= 1.0).map(|(text, style)| Span::styled(text, style));
    canvas.lines(below(inside, end.saturating_sub(inside.y) + 1), lines);
}

/// Each node with its keys, if they fit. It gives the row at which they end.
fn draw_lists(canvas: &mut Canvas, area: Rect, stage: &Stage, names: &[String]) -> Option<u16> {
    let (scenario, cluster) = (&stage.scenario, &stage.scenario.cluster);
    let zone = |node: usize| {
        let name = cluster.zones.brief(cluster.zone(node), 6);
        when(cluster.has_shared_zones(), format!(" {}{name}", when(name.parse::<u32>().is_ok(), "zone ")))
    };
    let head = (0..names.len()).map(|node| names[node].width() + zone(node).width()).max()? as u16 + 3;
    let is_known = |&longest: &usize| stage.has_every_key() && (longest == 0 || stage.named == stage.keys.len());
    let list =
        [24, 10, 0].into_iter().filter(is_known).find_map(|longest| lay_out(after(area, head), stage, longest))?;
    let last_row = |node: usize| {
        let entries = list.entries.iter().filter(|entry| entry.node as usize == node);
        entries.fold(list.rows[node], |y, entry| y.max(entry.at.y))
    };
    let owns_arcs = !stage.has_many_probes() && !stage.is_table() && !scenario.is_in_order();
    let has_shares = owns_arcs && list.space == 2 && area.width >= head + 21;
    for (node, (name, &y)) in names.iter().zip(&list.rows).enumerate() {
        let cross = Span::styled(format!("✗{name} "), canvas.theme.harm());
        let plate = if scenario.is_up(node) { stage.plate(canvas, node, name) } else { cross };
        canvas.text(Rect { y, ..area }, vec![plate, canvas.muted(zone(node))]);
        if let Some(share) = stage.share_of(node as NodeId).filter(|_| has_shares && scenario.is_up(node)) {
            let words = canvas.muted(format!("owns {:.0}% of the ring", 100.0 * share));
            canvas.text(Rect { y: last_row(node) + 1, ..after(area, head) }, words);
        }
    }
    draw_entries(canvas, area, stage, &list);
    Some(last_row(names.len() - 1) + list.space.max(1))
}

fn draw_bars(canvas: &mut Canvas, area: Rect, stage: &Stage, names: &[String]) -> u16 {
    let (nodes, area) = (&stage.outcome.counted.nodes, top(area, 3 * names.len() as u16));
    let most = largest(nodes.load.iter().chain(&nodes.fair)).max(1.0);
    let meter = |(node, name): (usize, &String)| {
        let (part, fill) =
            (eased(stage.growth(), 0.0, 1.0) * nodes.load[node] / most, stage.fill_of(canvas, Some(node as NodeId)));
        let mark = Some(nodes.fair[node] / most).filter(|&mark| mark > 0.0);
        Meter { mark, ..Meter::new(name, part, whole(nodes.load[node]), fill) }
    };
    meter::draw_all(canvas, area, &names.iter().enumerate().map(meter).collect_vec());
    area.bottom()
}

/// A key that has just come to a node flies in from one that has lost it.
fn draw_entries(canvas: &mut Canvas, area: Rect, stage: &Stage, list: &List) {
    let (mut flights, from_here) = (Vec::new(), |x: u16, y: u16| Rect::new(x, y, area.right().saturating_sub(x), 1));
    for entry in list.entries.iter().filter(|entry| stage.has_landed(entry.key)) {
        let key = &stage.keys[entry.key];
        let is_newcomer = |before: &[NodeId]| entry.hold < Hold::Former && !before.contains(&entry.node);
        let own = stage.style_of(canvas, Some(entry.node));
        let style = match entry.hold {
            Hold::Former => canvas.theme.muted(),
            Hold::Lost => canvas.theme.harm(),
            _ if key.at.before.as_deref().is_some_and(is_newcomer) => own.bold().underlined(),
            _ => own,
        };
        let style = if stage.follows(&key.name) && entry.hold != Hold::Former { style.reversed() } else { style };
        let start = |before: &[NodeId]| {
            let arrivals =
                key.at.now.iter().filter(|node| !before.contains(node)).position(|&node| node == entry.node)?;
            let giver = *before.iter().filter(|node| !key.at.now.contains(node)).nth(arrivals).or(before.first())?;
            let shadow = list.entries.iter().find(|other| other.key == entry.key && other.node == giver);
            Some(shadow.map_or(Position::new(entry.at.x, *list.rows.get(giver as usize)?), |shadow| shadow.at))
        };
        match stage.came_from(key).filter(|before| is_newcomer(before) && stage.progress < 1.0).and_then(start) {
            Some(from) => flights.push((entry, from, style)),
            None => _ = canvas.styled(from_here(entry.at.x, entry.at.y), &entry.text, style),
        }
    }
    for (number, &(entry, from, style)) in flights.iter().enumerate() {
        // They leave one after another, so that the eye can count them.
        let start = 0.2 + 0.3 * number as f64 / flights.len() as f64;
        let flown = eased(stage.progress, start, start + 0.5);
        let [x, y] = [(from.x, entry.at.x), (from.y, entry.at.y)]
            .map(|(from, to)| (f64::from(from) + (f64::from(to) - f64::from(from)) * flown).round() as u16);
        canvas.styled(from_here(x, y), &entry.text, if flown < 1.0 { style.reversed() } else { style });
    }
}
