//! The Growth view: what a change moved, beside what it had to.

use super::{Act, Figure, Keyed, Page, Tab, load, spots_if, with_side};
use crate::Outcome;
use crate::cluster::Change;
use crate::report::answers::{MOVEMENT_GRADES, Verdict, graded};
use crate::settings::{CHANGES, WEIGHTS};
use crate::sim::Movement;
use crate::text::{compact, counted, share, significant, whole};
use crate::tui::canvas::{Canvas, below, row};
use crate::tui::keymap::{Binding, Key};
use crate::tui::panels::node_chart::{self, NodeBars};
use crate::tui::panels::side_by_side::usual_figures;
use crate::tui::session::Way;
use crate::tui::session::scale::round_up;
use crate::tui::session::{Charted, Session};
use crate::tui::view_settings::Spot;
use crate::tui::widgets::bars::Bar;
use crate::tui::widgets::big;
use crate::tui::widgets::meter::{self, Meter};
use ratatui::layout::Constraint::Fill;
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;

pub static TAB: Tab = Tab {
    needs_cursor: true,
    spots: |_, scenario, pinned| {
        spots_if(&[(Spot::Moved, pinned || scenario.cluster.weights_before.is_some()), (Spot::Balance, pinned)])
    },
    ..Tab::of::<Growth>("growth", "Added, removed and reweighted nodes")
};

#[derive(Default)]
pub struct Growth;

const ADD: Key<Act<Growth>> = Key("+", add_node);
const REMOVE: Key<Act<Growth>> = Key("-", remove_node);
const DOUBLE: Key<Act<Growth>> = Key("w", reweight::<1>);

impl Keyed for Growth {
    const KEYS: &[Binding<Act<Self>>] = &[
        Binding(&[ADD, REMOVE], "add, remove a node", "add, remove"),
        Binding(&[DOUBLE, Key("W", reweight::<-1>)], "double, halve its weight", "weight"),
        Binding(&[Key("u", undo_change)], "undo the last change", "undo"),
    ];
}

fn edit(session: &mut Session, edit: impl FnOnce(&mut crate::Settings)) -> bool {
    session.may_change(&CHANGES) && session.edit(edit)
}

fn add_node(_: &mut Growth, session: &mut Session) {
    let added = edit(session, |settings| match settings.changes.get_or_insert_default().as_mut_slice() {
        [.., Change::Add(count)] => *count += 1,
        _ => settings.changes.get_or_insert_default().push(Change::Add(1)),
    });
    if added {
        session.cursor = Some(session.scenario.cluster.node_count() - 1);
    }
}

pub(super) fn remove_node<P>(_: &mut P, session: &mut Session) {
    let (_, name) = session.target();
    edit(session, |settings| {
        settings.fail_node.iter_mut().for_each(|failed| failed.retain(|failed| *failed != name));
        settings.changes.get_or_insert_default().push(Change::Remove(name));
    });
}

fn reweight<const WAY: Way>(_: &mut Growth, session: &mut Session) {
    let (node, name) = session.target();
    let cluster = session.scenario.cluster.clone();
    let weight =
        if cluster.weights[node] > 0.0 { cluster.weights[node] * 2f64.powi(WAY.into()) } else { cluster.unit_weight() };
    if edit(session, |settings| settings.changes.get_or_insert_default().push(Change::Reweight(name, weight)))
        && session.scenario.honours(&WEIGHTS)
    {
        session.say(format!("Node {} now has weight {}.", cluster.nodes.label(node), significant(weight, 4)));
    }
}

pub(super) fn undo_change<P>(_: &mut P, session: &mut Session) {
    if !session.may_change(&CHANGES) {
        return;
    }
    let Some(mut changes) = session.scenario.in_force.changes.clone() else {
        return session.refuse(format!("There is no change to undo. Press {ADD} to add a node."));
    };
    let cluster = session.scenario.cluster.clone();
    let mut taken_back = None;
    let last = changes.pop();
    if let Some(Change::Add(count @ 2..)) = last {
        changes.push(Change::Add(count - 1));
    }
    if let Some(Change::Add(_) | Change::Join(_)) = last {
        taken_back = Some(cluster.nodes.name(cluster.node_count() - 1));
    }
    edit(session, |settings| {
        settings.changes = Some(changes);
        settings
            .fail_node
            .iter_mut()
            .for_each(|failed| failed.retain(|name| Some(name.as_str()) != taken_back.as_deref()));
    });
}

impl Page for Growth {
    fn explain(&self, outcome: &Outcome) -> Option<String> {
        outcome.change.as_ref().map(|_| crate::report::movement_cause(outcome).unwrap_or_default())
    }

    fn draw_half(&self, canvas: &mut Canvas, area: Rect, session: &Session, both @ [own, other]: [&Charted; 2]) {
        match own.outcome.change.as_ref().filter(|_| other.outcome.change.is_some()) {
            Some(change) => draw_flow(canvas, area, session, own, change, &both),
            None => load::draw_nodes(canvas, area, session, own),
        }
    }

    fn figures(&self, charted: &Charted) -> Vec<Figure> {
        let [fullest, _, emptiest, _] = usual_figures(charted);
        let [moved, fewest, all] = charted
            .outcome
            .change
            .as_ref()
            .map_or([0.0; 3], |change| [change.copies_moved as f64, change.fewest_possible, change.copies as f64]);
        vec![
            Figure::percentage("moved", Some(Spot::Moved), moved, all),
            Figure::percentage("if fair", None, fewest, all),
            fullest,
            emptiest,
        ]
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted) {
        let [main, side] = with_side(area, canvas.shows(Spot::Moved));
        let title = format!("{} moved", crate::text::capitalised(things(&charted.outcome)));
        let [flow, loads] = match &charted.outcome.change {
            None => [Rect::ZERO, main],
            Some(_) if main.height >= 30 => Layout::vertical([Fill(1); 2]).spacing(1).areas(main),
            Some(_) => [main, Rect::ZERO],
        };
        let inside = canvas.heading_of(Spot::Chart, loads, "Load per node", &[]);
        node_chart::draw(canvas, inside, session, charted, session.view_settings.deviation);
        let Some(change) = &charted.outcome.change else {
            let inside = canvas.heading(side, &title, &[]);
            big::draw(canvas, inside, "0%", canvas.theme.muted());
            let invitation = match charted.outcome.scenario.fixer_of(&CHANGES) {
                Some(_) => "Open the ring with --previous-ring FILE to see what a rebalance moved.".into(),
                None => format!(
                    "Press {ADD} to add a node, {REMOVE} to remove the one at the cursor, or {DOUBLE} to double its weight."
                ),
            };
            return canvas.paragraph(below(inside, big::HEIGHT), &invitation, Style::new());
        };
        let inside = canvas.heading_of(Spot::Chart, flow, "Who gave, who received", &[describe_changes(charted)]);
        draw_flow(canvas, inside, session, charted, change, &[charted]);

        draw_moved(
            canvas,
            Rect { height: side.height.min(2 + big::HEIGHT + 9), ..side },
            &title,
            change,
            charted.outcome.scenario.source.own_movement(),
        );
    }
}

/// With one replica a copy is simply a key.
fn things(outcome: &Outcome) -> &'static str {
    if outcome.scenario.rule.replicas > 1 { "copies" } else { "keys" }
}

fn describe_changes(charted: &Charted) -> String {
    let cluster = &charted.outcome.scenario.cluster;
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
    session: &Session,
    charted: &Charted,
    change: &Movement,
    on_one_scale: &[&Charted],
) {
    let longest = |bars: fn(&Movement) -> &Vec<u64>| {
        let changes = on_one_scale.iter().filter_map(|charted| charted.outcome.change.as_ref());
        round_up(changes.flat_map(bars).copied().max().unwrap_or(0) as f64)
    };
    let (up, down) = (longest(|change| &change.received), longest(|change| &change.gave));
    let bars = NodeBars {
        bar: &|node| Bar {
            value: change.received[node] as f64,
            hanging: change.gave[node] as f64,
            crossed: charted.outcome.scenario.cluster.removed[node],
            ..Bar::default()
        },
        band: None,
        up,
        down,
        tick: &|copies| format!("{}{}", if copies > 0.0 { "+" } else { "" }, compact(copies)),
        mark_name: "0",
        legend: format!("↑ {0} received  ↓ {0} given up", things(&charted.outcome)),
        rescaled_from: None,
    };
    bars.draw(canvas, area, session, charted);
}

fn draw_moved(canvas: &mut Canvas, area: Rect, title: &str, change: &Movement, own_count: Option<String>) {
    let (moved, copies) = (change.copies_moved as f64, change.copies as f64);
    let verdict = change.times_fewest().map_or(Verdict::Doubtful, |times| graded(times, MOVEMENT_GRADES));
    let inside = canvas.heading_of(Spot::Moved, area, title, &[whole(moved), compact(moved)]);
    big::draw(canvas, inside, &share(moved, copies), canvas.theme.verdict(verdict).style());
    canvas.text(
        row(inside, big::HEIGHT),
        change.times_fewest().map_or("none had to move".into(), crate::report::answers::against_need),
    );
    let rows = [
        ("moved", moved, canvas.theme.verdict(verdict)),
        ("if fair", change.fewest_possible, canvas.theme.neutral()),
        ("mod N", change.modulo_would_move.unwrap_or(0) as f64, canvas.theme.neutral()),
    ];
    let meters = rows.map(|(label, part, fill)| Meter::new(label, part / copies, share(part, copies), fill));
    let area = below(inside, big::HEIGHT + 1);
    match own_count {
        None if change.modulo_would_move.is_none() => {
            meter::draw_all(canvas, Rect { height: area.height * 2 / 3, ..area }, &meters[..2])
        }
        None => meter::draw_all(canvas, area, &meters),
        Some(moved) => {
            meter::draw_all(canvas, Rect { height: area.height * 2 / 3, ..area }, &meters[..2]);
            canvas.text(row(area, area.height * 2 / 3), moved);
        }
    }
}
