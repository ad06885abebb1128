//! Each node with the keys that it holds: by name, as stacks when they are many, and at last as bars.

use super::Stage;
use crate::cluster::NodeId;
use crate::report::answers::Verdict;
use crate::text::{counted, grouped, shortened, whole};
use crate::tui::canvas::{Canvas, after, below, row};
use crate::tui::motion::eased;
use crate::tui::widgets::meter::{self, Meter};
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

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
    let (scene, nodes) = (stage.scene, stage.scene.outcome.scenario.cluster.node_count());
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
    let (outcome, bold) = (&stage.scene.outcome, Style::new().bold());
    let (noun, mut lines) = (if outcome.scenario.rule.replicas > 1 { "copy" } else { "key" }, Vec::new());
    if let Some(change) = &outcome.change {
        lines.push((format!("{} of {} moved.", grouped(change.copies_moved), counted(change.copies, noun)), bold));
        let by_modulo = change.modulo_would_move.filter(|_| stage.scene.has_ring());
        lines.push((
            by_modulo.map(|moved| format!("hash mod N would move {}.", grouped(moved))).unwrap_or_default(),
            Style::new(),
        ));
    }
    if let Some(failure) = outcome.counted.failure.as_ref().filter(|_| outcome.scenario.needs.is_some()) {
        let keys = counted(outcome.keys, "key");
        let lost = if outcome.scenario.needs > Some(1) { "too short" } else { "lost" };
        lines.push((format!("{} of {keys} hit, {} {lost}.", whole(failure.keys_hit), whole(failure.keys_lost)), bold));
    }
    let most = outcome
        .bound
        .as_ref()
        .map(|bound| (bound.ceilings.clone(), "takes"))
        .or(outcome.capacities().map(|all| (all, "carries")));
    if let Some((limits, verb)) = most.filter(|_| !outcome.scenario.cluster.is_weighted()) {
        lines.push((
            format!("A node {verb} {} at most.", whole(limits.into_iter().fold(0.0, f64::max).floor())),
            Style::new(),
        ));
    }
    lines
}

/// The rows that it needs at least.
pub fn least_rows(stage: &Stage) -> usize {
    stage.scene.outcome.scenario.cluster.node_count() + summary(stage).len() + 2
}

pub fn draw(canvas: &mut Canvas, area: Rect, stage: &Stage) {
    let (outcome, summary) = (&stage.scene.outcome, summary(stage));
    let (scenario, cluster) = (&outcome.scenario, &outcome.scenario.cluster);
    let legend = (outcome.copies > 1 && stage.scene.has_every_key()).then(|| "● first copy".to_owned());
    let inside = canvas.heading_of(
        crate::tui::view_settings::Spot::Holdings,
        area,
        &format!("Who holds the {}", counted(outcome.keys, "key")),
        &Vec::from_iter(legend),
    );
    let notes = if summary.is_empty() { 0 } else { summary.len() as u16 + 1 };
    let spare = u16::from(usize::from(inside.height) > 2 * cluster.node_count() + usize::from(notes));
    let body = Rect { height: inside.height.saturating_sub(notes + spare), ..below(inside, spare) };
    let name = |node: usize| cluster.nodes.brief(node, usize::from(area.width / 3));
    let has_zones = (2..cluster.node_count()).contains(&cluster.zones.count());
    let zone = |node: usize| {
        if has_zones {
            let name = cluster.zones.brief(cluster.zone(node), 6);
            if name.parse::<u32>().is_ok() { format!(" zone {name}") } else { format!(" {name}") }
        } else {
            String::new()
        }
    };
    let head =
        (0..cluster.node_count()).map(|node| name(node).width() + zone(node).width()).max().unwrap_or(0) as u16 + 3;

    let forms = [24, 10, 0].into_iter().filter(|&longest| {
        stage.scene.has_every_key() && (longest == 0 || stage.scene.named == stage.scene.keys.len())
    });
    let list = forms.filter_map(|longest| lay_out(after(body, head), stage, longest)).next();
    let end = match &list {
        Some(list) => {
            for (node, &y) in list.rows.iter().enumerate() {
                let plate = match scenario.is_up(node) {
                    true => Span::styled(
                        format!(" {} ", name(node)),
                        stage.fill_of(canvas, Some(node as NodeId)).style().bold().reversed(),
                    ),
                    false => {
                        Span::styled(format!("✗{} ", name(node)), canvas.theme.verdict(Verdict::Bad).style().bold())
                    }
                };
                canvas.text(Rect { y, ..body }, vec![plate, canvas.muted(zone(node))]);
            }
            let last_row = |node: usize| {
                list.entries
                    .iter()
                    .filter(|entry| entry.node as usize == node)
                    .fold(list.rows[node], |y, entry| y.max(entry.at.y))
            };
            let share = |node: usize| {
                stage.scene.share_of(node as NodeId).filter(|_| {
                    list.space == 2
                        && scenario.is_up(node)
                        && stage.probes.len() <= 1
                        && !stage.scene.is_table()
                        && !scenario.is_in_order()
                        && body.width >= head + 21
                })
            };
            for (node, share) in (0..cluster.node_count()).filter_map(|node| Some((node, share(node)?))) {
                canvas.text(
                    Rect { y: last_row(node) + 1, ..after(body, head) },
                    canvas.muted(format!("owns {:.0}% of the ring", 100.0 * share)),
                );
            }
            draw_entries(canvas, area, stage, list);
            last_row(cluster.node_count() - 1) + list.space.max(1)
        }
        None => {
            let nodes = &outcome.counted.nodes;
            let most = nodes.load.iter().chain(&nodes.fair).copied().fold(1.0, f64::max);
            let meter = |node: usize| Meter {
                mark: Some(nodes.fair[node] / most).filter(|&mark| mark > 0.0),
                ..Meter::new(
                    name(node),
                    eased(stage.growth(), 0.0, 1.0) * nodes.load[node] / most,
                    whole(nodes.load[node]),
                    stage.fill_of(canvas, Some(node as NodeId)),
                )
            };
            let bars = Rect { height: body.height.min(3 * cluster.node_count() as u16), ..body };
            meter::draw_all(canvas, bars, &(0..cluster.node_count()).map(meter).collect::<Vec<_>>());
            bars.bottom()
        }
    };
    for ((text, style), line) in summary.into_iter().zip(1..).filter(|_| stage.progress >= 1.0) {
        canvas.text(row(below(inside, end.saturating_sub(inside.y)), line), Span::styled(text, style));
    }
}

/// A key that has just come to a node flies in from one that has lost it.
fn draw_entries(canvas: &mut Canvas, area: Rect, stage: &Stage, list: &List) {
    let mut flights = Vec::new();
    for entry in list.entries.iter().filter(|entry| stage.has_landed(entry.key)) {
        let key = &stage.scene.keys[entry.key];
        let is_newcomer = |before: &[NodeId]| entry.hold < Hold::Former && !before.contains(&entry.node);
        let style = match entry.hold {
            Hold::Former => canvas.theme.muted(),
            Hold::Lost => canvas.theme.verdict(Verdict::Bad).style().bold(),
            _ if key.at.before.as_deref().is_some_and(is_newcomer) => {
                stage.fill_of(canvas, Some(entry.node)).style().bold().underlined()
            }
            _ => stage.fill_of(canvas, Some(entry.node)).style(),
        };
        let style = if stage.follows(&key.name) && entry.hold != Hold::Former { style.reversed() } else { style };
        let came_from =
            stage.came_from(key).filter(|before| is_newcomer(before) && stage.progress < 1.0).and_then(|before| {
                let arrivals =
                    key.at.now.iter().filter(|node| !before.contains(node)).position(|&node| node == entry.node)?;
                let giver = *before.iter().filter(|node| !key.at.now.contains(node)).nth(arrivals).or(before.first())?;
                let shadow = list.entries.iter().find(|other| other.key == entry.key && other.node == giver);
                Some(shadow.map_or(Position::new(entry.at.x, *list.rows.get(giver as usize)?), |shadow| shadow.at))
            });
        match came_from {
            Some(from) => flights.push((entry, from, style)),
            None => {
                _ = canvas.text(
                    Rect::new(entry.at.x, entry.at.y, area.right() - entry.at.x, 1),
                    Span::styled(&entry.text, style),
                )
            }
        }
    }
    for (number, &(entry, from, style)) in flights.iter().enumerate() {
        // They leave one after another, so that the eye can count them.
        let start = 0.2 + 0.3 * number as f64 / flights.len() as f64;
        let flown = eased(stage.progress, start, start + 0.5);
        let [x, y] = [(from.x, entry.at.x), (from.y, entry.at.y)]
            .map(|(from, to)| (f64::from(from) + (f64::from(to) - f64::from(from)) * flown).round() as u16);
        canvas.text(
            Rect::new(x, y, area.right().saturating_sub(x), 1),
            Span::styled(&entry.text, if flown < 1.0 { style.reversed() } else { style }),
        );
    }
}
