//! The Failure view: what is lost, who takes over, and how likely a loss is.

use super::{Act, Figure, Keyed, Page, Tab, spots_if, with_side};
use crate::report::answers::takeover_verdict;
use crate::report::{POLICY_REQUEST, chance_of_loss, failure_cause};
use crate::sim::risk::{self, Curve};
use crate::sim::study::Findings;
use crate::sim::study::Study;
use crate::tui::commands::{OVERLOAD, toggle_capacity};
use crate::tui::panels::{copysets, node_chart, side_by_side::usual_figures};
use crate::tui::prelude::*;
use crate::tui::session::scale::round_up;
use crate::tui::widgets::big;
use crate::tui::widgets::meter::{self, Meter};
use crate::tui::widgets::plot::{Axis, Pen, Plot, Series};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::IteratorRandom};

pub static TAB: Tab = Tab {
    needs_cursor: true,
    study: |_, scenario| Some(Study::Risk(risk::subject(scenario))),
    shows_study: |settings| settings.risk,
    spots: |_, scenario, pinned| {
        let has_takeover = pinned || scenario.about().no_takeover.is_none();
        spots_if(&[(Spot::Lost, true), (Spot::Takeover, has_takeover), (Spot::Copysets, true)])
    },
    ..Tab::of::<Failure>("failure", "Failed nodes and who takes over")
};

#[derive(Default)]
pub struct Failure {
    /// How often nodes have been failed at random.
    throws: u64,
}

const FAIL: Key<Act<Failure>> = Key("f", toggle_node);
const REVIVE: Key<Act<Failure>> = Key("u", revive_all);

impl Keyed for Failure {
    const KEYS: &[Binding<Act<Self>>] = &[
        Binding(&[FAIL, Key("F", toggle_zone)], "fail or revive node, zone", "fail node, zone"),
        Binding(&[Key(OVERLOAD.0, |_, session| toggle_capacity(session))], "", "capacity"),
        Binding(&[Key("x", fail_at_random)], "fail several at random", "random"),
        Binding(&[REVIVE], "revive all", "revive"),
        Binding(&[Key("g", |_, session| session.view_settings.risk ^= true)], "chance of losing data", "risk"),
    ];
}

/// Sets the failed nodes, naming a zone where all of it is down.
fn set_failed(session: &mut Session, is_failed: impl Fn(usize) -> bool) {
    let cluster = session.scenario.cluster.clone();
    let present = || (0..cluster.node_count()).filter(|&node| !cluster.removed[node]);

    let (mut down, mut up) = (vec![0; cluster.zones.count()], vec![0; cluster.zones.count()]);
    present().for_each(|node| (if is_failed(node) { &mut down } else { &mut up })[cluster.zone(node)] += 1);
    let whole = |zone: usize| down[zone] > 1 && up[zone] == 0;
    let zones = (0..down.len()).filter(|&zone| whole(zone)).map(|zone| cluster.zones.name(zone).into_owned());
    let singly = present().filter(|&node| is_failed(node) && !whole(cluster.zone(node)));
    let nodes = singly.map(|node| cluster.nodes.name(node).into_owned());
    session.edit(|settings| (settings.fail_zone, settings.fail_node) = (Some(zones.collect()), Some(nodes.collect())));
}

pub(super) fn toggle_node<P>(_: &mut P, session: &mut Session) {
    let ((target, _), scenario) = (session.target(), session.scenario.clone());
    let name = scenario.cluster.nodes.label(target);
    if scenario.cluster.removed[target] {
        session.refuse(format!("Node {name} has been removed, so it cannot fail."));
    } else if scenario.cluster.down.contains(&(target as u32)) {
        session.refuse(format!("The file says that {name} is down."));
    } else {
        set_failed(session, |node| scenario.failed[node] != (node == target));
    }
}

fn toggle_zone(_: &mut Failure, session: &mut Session) {
    let ((target, _), scenario) = (session.target(), session.scenario.clone());
    let in_zone = |node: usize| scenario.cluster.zone_of[node] == scenario.cluster.zone_of[target];
    let any_up = (0..scenario.failed.len()).any(|node| in_zone(node) && scenario.is_up(node));
    set_failed(session, |node| if in_zone(node) { any_up } else { scenario.failed[node] });
}

/// As many nodes as there are replicas: the fewest that can take every copy of a key.
fn fail_at_random(page: &mut Failure, session: &mut Session) {
    let scenario = session.scenario.clone();
    page.throws += 1;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(scenario.seed().wrapping_add(page.throws));
    let up = (0..scenario.failed.len()).filter(|&node| scenario.is_up(node));
    let struck = up.sample(&mut random, scenario.rule.replicas);
    if struck.is_empty() {
        return session.refuse(format!("Every node is down already. Press {REVIVE} to revive them."));
    }
    set_failed(session, |node| scenario.failed[node] || struck.contains(&node));
    session.say(format!("{} failed at random. Press {REVIVE} to revive all.", counted(struck.len(), "node")));
}

fn revive_all(_: &mut Failure, session: &mut Session) {
    match session.scenario.has_failure() {
        true => set_failed(session, |_| false),
        false => session.refuse(format!("No node is down. Press {FAIL} to fail the one at the cursor.")),
    }
}

impl Page for Failure {
    fn explain(&self, outcome: &Outcome) -> Option<String> {
        outcome.scenario.has_failure().then(|| failure_cause(outcome).unwrap_or_default())
    }

    fn draw_half(&self, canvas: &mut Canvas, area: Rect, session: &Session, [own, _]: [&Charted; 2]) {
        match session.view_settings.copysets {
            true => copysets::draw(canvas, area, &own.outcome),
            false => node_chart::draw_loads(canvas, area, session, own),
        }
    }

    fn figures(&self, charted: &Charted) -> Vec<Figure> {
        let (no_failure, [.., copysets]) = (Default::default(), usual_figures(charted));
        let failure = charted.figures().failure.as_ref().unwrap_or(&no_failure);
        let lost = match charted.scenario.needs {
            Some(_) => Figure::percentage("keys lost", Some(Spot::Lost), charted.pct(failure.keys_lost)),
            None => Figure::new("keys lost", Some(Spot::Lost), 0.0, |_| "unknown".into()),
        };
        let worst = Figure::new("worst extra", Some(Spot::Takeover), failure.worst_extra_pct, signed);
        vec![lost, worst, Figure::new("helping nodes", None, failure.nodes_taking_over as f64, whole), copysets]
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted) {
        let parts = [Spot::Lost, Spot::Takeover, Spot::Copysets].map(|spot| canvas.shows(spot));
        let [main, side] = with_side(area, parts.contains(&true));
        let [bars, plot] = match () {
            _ if session.view_settings.risk => [Rect::ZERO, main],
            _ if main.height >= 30 && !canvas.is_calm => Layout::vertical([Fill(3), Fill(2)]).spacing(1).areas(main),
            _ => [main, Rect::ZERO],
        };
        let note = match charted.scenario.failed.iter().filter(|&&failed| failed).count() {
            0 if canvas.is_calm => "every node is up".into(),
            0 => format!("{FAIL} fails the node at the cursor"),
            down => format!("{} down", counted(down, "node")),
        };
        let title = match () {
            _ if session.view_settings.copysets => "Nodes that share keys",
            _ if !charted.scenario.has_failure() => "Load per node",
            _ if charted.scenario.about().no_takeover.is_some() => "Copies left",
            _ => "Who takes over",
        };
        let in_full = charted.scenario.in_force.capacity.map(|capacity| format!("{note}, capacity {capacity}"));
        let inside = canvas.heading_of(Spot::Chart, bars, title, &[in_full.unwrap_or_default(), note]);
        self.draw_half(canvas, inside, session, [charted; 2]);
        draw_risk(canvas, plot, session, charted);
        if session.view_settings.risk {
            canvas.spot(Spot::Chart, plot);
        }

        let gap = u16::from(side.height >= 20);
        let meters = if side.height >= 26 { 6 } else { 3 };
        let rows = [Length(1 + big::HEIGHT + meters), Length(2 + big::HEIGHT), Fill(1)];
        let [keys, takeover, price] = match parts {
            [true, true, true] => Layout::vertical(rows).spacing(gap).areas(side),
            _ => parts.map(|is_shown| if is_shown { top(side, 10) } else { Rect::ZERO }),
        };
        draw_keys(canvas, keys, charted);
        draw_takeover(canvas, takeover, charted);
        draw_price(canvas, price, charted);
    }
}

fn draw_keys(canvas: &mut Canvas, area: Rect, charted: &Charted) {
    let keys = charted.keys as f64;
    let (hit, lost) =
        charted.figures().failure.as_ref().map_or((0.0, 0.0), |failure| (failure.keys_hit, failure.keys_lost));
    if charted.scenario.needs.is_none() {
        let inside = canvas.heading_of(Spot::Lost, area, "Keys lost", &["unknown".into()]);
        return canvas.paragraph(inside, POLICY_REQUEST, Style::new());
    }
    let inside = canvas.heading_of(Spot::Lost, area, "Keys lost", &[whole(lost)]);
    let verdict = if lost > 0.0 { Verdict::Bad } else { Verdict::Good };
    big::draw(canvas, inside, &share(lost, keys), canvas.theme.verdict(verdict).style());
    let left = [
        ("unharmed", keys - hit, Verdict::Good),
        ("copy gone", (hit - lost).max(0.0), Verdict::Doubtful),
        ("lost", lost, Verdict::Bad),
    ];
    let meters = left
        .map(|(label, part, verdict)| Meter::new(label, part / keys, share(part, keys), canvas.theme.verdict(verdict)));
    meter::draw_all(canvas, below(inside, big::HEIGHT), &meters);
}

fn draw_takeover(canvas: &mut Canvas, area: Rect, charted: &Charted) {
    let figures = charted.figures();
    if let Some(reason) = charted.scenario.about().no_takeover {
        let inside = canvas.heading(area, "Takeover", &[]);
        return canvas.paragraph(inside, reason, canvas.theme.muted());
    }
    let inside = canvas.heading_of(Spot::Takeover, area, "Worst extra load", &[]);
    let failure = figures.failure.as_ref();
    let (worst, verdict) = failure.map_or((0.0, Verdict::Good), |own| (own.worst_extra_pct, takeover_verdict(own)));
    let note = match failure.map(|failure| failure.nodes_taking_over) {
        None => "no node is down".into(),
        Some(1) => "1 node takes over".into(),
        Some(nodes) => format!("{} take over", counted(nodes, "node")),
    };
    big::draw(canvas, inside, &signed(worst), canvas.theme.verdict(verdict).style());
    canvas.text(row(inside, big::HEIGHT), note);
}

fn draw_price(canvas: &mut Canvas, area: Rect, charted: &Charted) {
    let (sets, area) = (charted.copysets, if charted.copies > 0 { area } else { Rect::ZERO });
    let inside = canvas.heading_of(Spot::Copysets, area, "Copysets", &[grouped(sets.count)]);
    let text = chance_of_loss(charted).unwrap_or_default();
    if canvas.pointed == Some(Spot::Copysets) {
        big::draw(canvas, inside, &compact(sets.count as f64), canvas.theme.accent());
        return canvas.paragraph(below(inside, big::HEIGHT), &text, Style::new());
    }
    let brief = |chance| format!("{} of {} fail: {} risk", sets.fatal_size, charted.nodes_up(), share(chance, 1.0));
    let text = charted.chance_of_loss().filter(|_| inside.height < 3 && sets.fatal_size > 0).map_or(text, brief);
    canvas.paragraph(inside, &text, Style::new());
}

fn draw_risk(canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted) {
    let title = "Chance of losing data";
    let curves = match &session.results.findings {
        Some(Findings::Risk(curves)) if !curves.is_empty() => curves,
        other => {
            let inside = canvas.heading(area, title, &[]);
            let text = match other {
                _ if charted.scenario.needs.is_none() => POLICY_REQUEST,
                _ if charted.scenario.is_in_order() => {
                    "The copysets depend on the keys' order here, so there is no curve."
                }
                Some(_) => "There are too many copysets or keys to sample.",
                None => "Trying random failures…",
            };
            return canvas.paragraph(inside, text, canvas.theme.muted());
        }
    };
    let all = format!("all {} up at first", counted(charted.scenario.cluster.present(), "node"));
    let trials = curves.iter().map(|curve| curve.trials).min().unwrap_or(0);
    let inside = canvas.heading(area, title, &[format!("{all}, {}", counted(trials, "trial")), all]);
    let style = |curve: &Curve| {
        if curve.shuffled == Some(false) { canvas.theme.neutral() } else { canvas.theme.verdict(Verdict::Bad) }.style()
    };
    let reach = risk::reach(curves).max(1);
    let series = |curve: &Curve| {
        let is_own = curve.shuffled.is_none_or(|shuffled| shuffled == charted.scenario.is_shuffled());
        let (pen, style) = (if is_own { Pen::Solid } else { Pen::Dotted('•') }, style(curve));
        Series { name: curve.name(), points: (0..=reach).map(|at| (at as f64, curve.at(at))).collect(), pen, style }
    };
    let ticks = (0..=reach).step_by(round_up(reach as f64 / 8.0).ceil() as usize).map(|tick| tick as f64).collect();
    let x = Axis { ticks, to: reach as f64, log: false, label: &whole };
    let y =
        Axis { ticks: vec![0.0, 0.5, 1.0], to: 1.0, log: false, label: &|chance| format!("{:.0}%", 100.0 * chance) };
    let plot = Plot { x, y, x_name: "nodes failing at once", series: curves.iter().rev().map(series).collect() };
    let exact = |curve: &Curve| {
        let (sets, chance) = (counted(curve.copysets, "copyset"), share(curve.at(curve.exact_to), 1.0));
        let text = format!("{}: {sets}, {chance} at {}", curve.name(), counted(curve.exact_to, "failure"));
        Span::styled(text, style(curve).bold())
    };
    let lines = curves.iter().map(exact).collect_vec();
    plot.draw(canvas, below(inside, lines.len() as u16));
    canvas.lines(inside, lines);
}
