//! The Load view: is it even, and are the copies apart?

use super::{Act, Keyed, Page, Tab, spots_if, with_side};
use crate::report::answers::answers;
use crate::source::OwnFigure;
use crate::tui::panels::{distribution, node_chart};
use crate::tui::prelude::*;
use crate::tui::widgets::bars::{Bar, Bars};
use crate::tui::widgets::big;
use crate::tui::widgets::meter::{self, Meter};

pub static TAB: Tab = Tab {
    spots: |_, scenario, pinned| {
        let (spreads, has_own) = (pinned || scenario.can_spread(), !pinned && scenario.source.own_figures().is_some());
        spots_if(&[(Spot::Zones, !pinned), (Spot::Swift, has_own), (Spot::Sharing, spreads), (Spot::Balance, true)])
    },
    ..Tab::of::<Load>("load", "Load per node and per zone")
};

#[derive(Default)]
pub struct Load;

impl Keyed for Load {
    const KEYS: &[Binding<Act<Self>>] = &[
        Binding(&[Key("d", flip_scale)], "scale: from zero, from fair", "scale"),
        Binding(&[Key("o", next_order)], "order: zone, load, node", "order"),
        Binding(&[Key("g", flip_chart)], "distribution of the loads", "distribution"),
    ];
}

fn flip_chart(_: &mut Load, session: &mut Session) {
    session.view_settings.distribution ^= true;
}

fn flip_scale(_: &mut Load, Session { view_settings, .. }: &mut Session) {
    (view_settings.deviation, view_settings.distribution) = (!view_settings.deviation, false);
}

fn next_order(_: &mut Load, session: &mut Session) {
    let order = cycled(&[Order::Zone, Order::Load, Order::Node], session.view_settings.order, 1);
    (session.view_settings.order, session.view_settings.distribution) = (order, false);
    session.say(format!("Bars in order of {}.", crate::registry::name_of(&order)));
}

impl Page for Load {
    fn draw(&self, canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted) {
        let (scenario, all) = (&charted.scenario, charted.scenario.keys.count());
        let has_zones = canvas.shows(Spot::Zones) && (scenario.cluster.has_zones() || canvas.pointed.is_some());
        let (has_own, has_headline) =
            (canvas.shows(Spot::Swift), canvas.shows(Spot::Sharing) || canvas.shows(Spot::Balance));
        let [main, side] = with_side(area, has_zones || has_own || has_headline);
        let so_far = when(!charted.is_whole(), format!("{} of ", compact(charted.keys as f64)));
        let keys = format!("{so_far}{} key{}", compact(all as f64), when(all != 1, "s"));
        let notes = [format!("{keys} on {}", scenario.describe_cluster()), keys];
        let title = match () {
            _ if session.view_settings.distribution => "Nodes by load",
            _ if charted.is_exact() => "Exact shares",
            _ if charted.scenario.counts_requests() => "Requests per node",
            _ => "Load per node",
        };
        let chart = canvas.heading_of(Spot::Chart, main, title, &notes);
        draw_nodes(canvas, chart, session, charted);

        let own = charted.scenario.source.own_figures().filter(|_| has_own);
        let headline_rows = if !has_headline || (own.is_some() && side.height < 16) { 0 } else { big::HEIGHT + 2 };
        let rows =
            [if has_zones { Fill(1) } else { Length(0) }, Length(5 * u16::from(own.is_some())), Length(headline_rows)];
        let [zones, audit, headline] = Layout::vertical(rows).areas(side);
        own.into_iter().for_each(|own| draw_own_figures(canvas, audit, own));
        draw_zones(canvas, zones, session, charted);
        draw_headline(canvas, headline, charted);
    }
}

pub fn draw_nodes(canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted) {
    let draw = if session.view_settings.distribution { distribution::draw } else { node_chart::draw };
    draw(canvas, area, session, charted);
}

/// Zones are on the nodes' scale, so that the two charts can be compared and are rescaled together.
fn draw_zones(canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted) {
    let (names, figures) = (&charted.scenario.cluster.zones, charted.figures());
    let zones = &figures.zones;
    let largest = |values: &[f64]| values.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let top = (session.scales.load.end * charted.axis_keys() * (largest(&zones.fair) / largest(&figures.nodes.fair)))
        .min(8.0 * largest(&zones.fair))
        .max(largest(&zones.load));
    let reach = session.scales.deviation.end;
    if names.count() < area.height.into() {
        let meter = |zone: usize| {
            let off = zones.deviation_pct(zone);
            let end = 0.5 + off.unwrap_or(0.0) / reach / 2.0;
            let (span, mark) = match session.view_settings.deviation {
                true => ((end.min(0.5), end.max(0.5)), 0.5),
                false => ((0.0, zones.load[zone] / top), zones.fair[zone] / top),
            };
            let (label, figure) = (names.brief(zone, usize::from(area.width / 3)), off.map_or("out".into(), signed));
            Meter { label, span, mark: off.map(|_| mark), figure, fill: canvas.theme.zone(zone) }
        };
        let meters: Vec<Meter> = (0..names.count()).map(meter).collect();
        let inside = canvas.heading_of(Spot::Zones, area, "Load per zone", &[]);
        return meter::draw_all(canvas, inside, &meters);
    }
    let spread = format!("up to {}", signed(zones.balance.over_pct));
    let inside = canvas.heading_of(Spot::Zones, area, "Zones", &[spread]);
    let as_deviation = session.view_settings.deviation;
    let bar = &|at: usize| {
        let (value, mark) =
            if as_deviation { (zones.deviation_pct(at).unwrap_or(0.0), 0.0) } else { (zones.load[at], zones.fair[at]) };
        Bar { value, mark, zone: Some(at as u32), ..Bar::default() }
    };
    let axis = if as_deviation { node_chart::of_deviations(session) } else { Bars { up: top, ..Bars::default() } };
    let name = &|zone, room| names.brief(zone, room);
    Bars { count: names.count(), bar, name, mark_name: "fair", ..axis }.draw(canvas, inside);
}

fn draw_own_figures(canvas: &mut Canvas, area: Rect, (system, figures): (&str, Vec<OwnFigure>)) {
    let inside = canvas.heading_of(Spot::Swift, area, &format!("{system}'s figures"), &[]);
    for (line, (name, figure, cause)) in (0..).step_by(2).zip(figures) {
        canvas.text(row(inside, line), name);
        canvas.text_right(row(inside, line), figure.bold());
        let cause = clipped(&cause.unwrap_or_default(), inside.width.into());
        canvas.text_right(row(inside, line + 1), canvas.muted(cause));
    }
}

/// How far the copies are apart, or where there is no choice about that, how even the nodes are.
fn draw_headline(canvas: &mut Canvas, area: Rect, charted: &Charted) {
    let (outcome, figures) = (&charted.outcome, charted.figures());
    let (safety, balance, keys) = (outcome.for_safety(figures).safety, figures.nodes.balance, outcome.keys as f64);
    let [even, safe, _] = answers(outcome, figures);
    let spreads = outcome.copies > 1 && outcome.scenario.cluster.has_zones();
    let (spot, title, figure, verdict, note) = if spreads && canvas.shows(Spot::Sharing) {
        let note = format!("one zone only: {}", share(safety.keys_in_one_zone, keys));
        (Spot::Sharing, "Keys sharing a zone", share(safety.keys_sharing_a_zone, keys), safe.verdict, note)
    } else {
        let note = format!("emptiest {}", signed(-balance.under_pct));
        (Spot::Balance, "Fullest node", signed(balance.over_pct), even.verdict, note)
    };
    let inside = canvas.heading_of(spot, area, title, &[]);
    big::draw(canvas, inside, &figure, canvas.theme.verdict(verdict).style());
    canvas.text(row(inside, big::HEIGHT), note);
}
