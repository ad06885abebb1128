//! The Growth view: what a change moved, beside what it had to.

use super::{Act, Figure, Keyed, Page, Tab, load, spots_if, with_side};
use crate::cluster::Change;
use crate::report::answers::{MOVEMENT_GRADES, against_need, graded};
use crate::settings::{CHANGES, WEIGHTS};
use crate::sim::Movement;
use crate::tui::panels::node_chart::{self, NodeBars};
use crate::tui::panels::side_by_side::usual_figures;
use crate::tui::prelude::*;
use crate::tui::session::scale::round_up;
use crate::tui::widgets::bars::{Bar, Bars};
use crate::tui::widgets::big;
use crate::tui::widgets::meter::{self, Meter};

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

/// A node that is gone cannot be down.
fn forget_failure(settings: &mut crate::Settings, name: &str) {
    settings.fail_node.iter_mut().for_each(|failed| failed.retain(|failed| failed != name));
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
        forget_failure(settings, &name);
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
    let (cluster, last) = (session.scenario.cluster.clone(), changes.pop());
    if let Some(Change::Add(count @ 2..)) = last {
        changes.push(Change::Add(count - 1));
    }
    edit(session, |settings| {
        settings.changes = Some(changes);
        if let Some(Change::Add(_) | Change::Join(_)) = last {
            forget_failure(settings, &cluster.nodes.name(cluster.node_count() - 1));
        }
    });
}

impl Page for Growth {
    fn explain(&self, outcome: &Outcome) -> Option<String> {
        outcome.change.as_ref().map(|_| crate::report::movement_cause(outcome).unwrap_or_default())
    }

    fn draw_half(&self, canvas: &mut Canvas, area: Rect, session: &Session, both @ [own, other]: [&Charted; 2]) {
        match own.change.is_some() && other.change.is_some() {
            true => draw_flow(canvas, area, session, both),
            false => load::draw_nodes(canvas, area, session, own),
        }
    }

    fn figures(&self, charted: &Charted) -> Vec<Figure> {
        let [fullest, _, emptiest, _] = usual_figures(charted);
        let parts = charted.change.as_ref().map(|change| (change.moved_pct(), change.pct(change.fewest_possible)));
        let (moved, fewest) = parts.unwrap_or_default();
        let moved = Figure::percentage("moved", Some(Spot::Moved), moved);
        vec![moved, Figure::percentage("if fair", None, fewest), fullest, emptiest]
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted) {
        let [main, side] = with_side(area, canvas.shows(Spot::Moved));
        let title = format!("{} moved", capitalised(things(&charted.outcome)));
        let [flow, loads] = match &charted.change {
            None => [Rect::ZERO, main],
            Some(_) if main.height >= 30 => Layout::vertical([Fill(1); 2]).spacing(1).areas(main),
            Some(_) => [main, Rect::ZERO],
        };
        let inside = canvas.heading_of(Spot::Chart, loads, "Load per node", &[]);
        node_chart::draw(canvas, inside, session, charted);
        let Some(change) = &charted.change else {
            let inside = canvas.heading(side, &title, &[]);
            big::draw(canvas, inside, "0%", canvas.theme.muted());
            let invitation = match charted.scenario.fixer_of(&CHANGES) {
                Some(_) => "Open the ring with --previous-ring FILE to see what a rebalance moved.".into(),
                None => format!(
                    "Press {ADD} to add a node, {REMOVE} to remove the one at the cursor, or {DOUBLE} to double its weight."
                ),
            };
            return canvas.paragraph(below(inside, big::HEIGHT), &invitation, Style::new());
        };
        let inside = canvas.heading_of(Spot::Chart, flow, "Who gave, who received", &[describe_changes(charted)]);
        draw_flow(canvas, inside, session, [charted; 2]);

        draw_moved(canvas, top(side, 2 + big::HEIGHT + 9), &title, change, charted.scenario.source.own_movement());
    }
}

/// With one replica a copy is simply a key.
fn things(outcome: &Outcome) -> &'static str {
    if outcome.scenario.rule.replicas > 1 { "copies" } else { "keys" }
}

fn describe_changes(charted: &Charted) -> String {
    let cluster = &charted.scenario.cluster;
    let counts = [
        (cluster.node_count() - cluster.starting_len, "added"),
        (cluster.node_count() - cluster.present(), "removed"),
        (cluster.reweighted(), "reweighted"),
    ];
    let happened = counts.into_iter().filter(|(count, _)| *count > 0);
    happened.map(|(count, verb)| format!("{} {verb}", counted(count, "node"))).join(", ")
}

/// The first of `both`, on an axis that has room for the other too.
fn draw_flow(canvas: &mut Canvas, area: Rect, session: &Session, both @ [charted, _]: [&Charted; 2]) {
    let Some(change) = &charted.change else { return };
    let longest = |bars: fn(&Movement) -> &Vec<u64>| {
        round_up(both.iter().flat_map(|charted| &charted.change).flat_map(bars).copied().max().unwrap_or(0) as f64)
    };
    let (up, down) = (longest(|change| &change.received), longest(|change| &change.gave));
    let bar = &|node: usize| {
        let (value, hanging) = (change.received[node] as f64, change.gave[node] as f64);
        Bar { value, hanging, crossed: charted.scenario.cluster.removed[node], ..Bar::default() }
    };
    let tick = &|copies| when(copies > 0.0, "+") + &compact(copies);
    let bars = Bars { bar, up, down, tick, mark_name: "0", ..Bars::default() };
    let legend = format!("↑ {0} received  ↓ {0} given up", things(charted));
    NodeBars { bars, legend, rescaled_from: None }.draw(canvas, area, session, charted);
}

fn draw_moved(canvas: &mut Canvas, area: Rect, title: &str, change: &Movement, own_count: Option<String>) {
    let (moved, copies) = (change.copies_moved as f64, change.copies as f64);
    let verdict = change.times_fewest().map_or(Verdict::Doubtful, |times| graded(times, MOVEMENT_GRADES));
    let inside = canvas.heading_of(Spot::Moved, area, title, &[whole(moved), compact(moved)]);
    big::draw(canvas, inside, &share(moved, copies), canvas.theme.verdict(verdict).style());
    canvas.text(row(inside, big::HEIGHT), change.times_fewest().map_or("none had to move".into(), against_need));
    let rows = [
        ("moved", moved, canvas.theme.verdict(verdict)),
        ("if fair", change.fewest_possible, canvas.theme.neutral()),
        ("mod N", change.modulo_would_move.unwrap_or(0) as f64, canvas.theme.neutral()),
    ];
    let meters = rows.map(|(label, part, fill)| Meter::new(label, part / copies, share(part, copies), fill));
    let area = below(inside, big::HEIGHT + 1);
    if own_count.is_none() && change.modulo_would_move.is_some() {
        return meter::draw_all(canvas, area, &meters);
    }
    meter::draw_all(canvas, top(area, area.height * 2 / 3), &meters[..2]);
    canvas.lines(below(area, area.height * 2 / 3), own_count);
}
