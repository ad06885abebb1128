//! The Load view: is it even, and are the copies apart?

use super::{distribution, node_chart, with_side};
use crate::look::Spot;
use crate::report::{self, answers::answers};
use crate::swift::Swift;
use crate::tui::app::{App, Shown};
use crate::tui::canvas::{Canvas, row};
use crate::tui::widgets::bars::{Bar, Bars};
use crate::tui::widgets::big;
use crate::tui::widgets::meter::{self, Meter};
use crate::words::{clipped, compact, share, signed, whole};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Span;

pub fn draw(canvas: &mut Canvas, area: Rect, app: &App, shown: &Shown) {
    let [main, side] = with_side(area);
    let balance = shown.figures().nodes.balance;
    // With weights, the node that holds the most need not be the fullest for its size.
    let (most, least) =
        if shown.outcome.scenario.cluster.is_weighted() { ("most", "least") } else { ("fullest", "emptiest") };
    let notes = [
        format!("{most} {}, {least} {}", whole(balance.max), whole(balance.min)),
        format!("{most} {}, {least} {}", compact(balance.max), compact(balance.min)),
        format!("{} to {}", compact(balance.min), compact(balance.max)),
    ];
    let title = match () {
        _ if app.look.distribution => "Nodes by load",
        _ if shown.is_exact() => "Exact shares",
        _ if shown.outcome.scenario.counts_requests() => "Requests per node",
        _ => "Load per node",
    };
    let chart = canvas.heading_of(Spot::Chart, main, title, &notes);
    draw_nodes(canvas, chart, app, shown);

    let swift = shown.outcome.scenario.swift.as_deref();
    let headline_rows = if swift.is_some() && side.height < 16 { 0 } else { big::HEIGHT + 2 };
    let [zones, audit, headline] =
        Layout::vertical([Fill(1), Length(swift.map_or(0, |_| 5)), Length(headline_rows)]).areas(side);
    swift.inspect(|swift| draw_audit(canvas, audit, swift));
    draw_zones(canvas, zones, app, shown);
    draw_headline(canvas, headline, shown);
}

pub fn draw_nodes(canvas: &mut Canvas, area: Rect, app: &App, shown: &Shown) {
    if app.look.distribution {
        distribution::draw(canvas, area, app, shown);
    } else {
        node_chart::draw(canvas, area, app, shown, app.look.deviation);
    }
}

/// Zones are on the nodes' scale, so that the two charts can be compared and are rescaled together.
fn draw_zones(canvas: &mut Canvas, area: Rect, app: &App, shown: &Shown) {
    let (names, figures) = (&shown.outcome.scenario.cluster.zones, shown.figures());
    let zones = &figures.zones;
    let largest = |values: &[f64]| values.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let top = (app.scales.load.end * shown.outcome.keys as f64 * (largest(&zones.fair) / largest(&figures.nodes.fair)))
        .min(8.0 * largest(&zones.fair))
        .max(largest(&zones.load));
    let reach = app.scales.deviation.end;
    if names.count() < area.height.into() {
        let meter = |zone: usize| {
            let off = zones.deviation_pct(zone);
            let end = 0.5 + off.unwrap_or(0.0) / reach / 2.0;
            let (span, mark) = match app.look.deviation {
                true => ((end.min(0.5), end.max(0.5)), 0.5),
                false => ((0.0, zones.load[zone] / top), zones.fair[zone] / top),
            };
            let figure = off.map_or("out".into(), signed);
            Meter { label: names.label(zone), span, mark: off.map(|_| mark), figure, fill: canvas.theme.zone(zone) }
        };
        let meters: Vec<Meter> = (0..names.count()).map(meter).collect();
        let inside = canvas.heading_of(Spot::Zones, area, "Load per zone", &[]);
        return meter::draw_all(canvas, inside, &meters);
    }
    let spread = format!("{} / {}", signed(zones.balance.over_pct), signed(-zones.balance.under_pct));
    let inside = canvas.heading_of(Spot::Zones, area, "Zones", &[spread]);
    let bar = |zone: usize| match app.look.deviation {
        true => Bar { value: zones.deviation_pct(zone).unwrap_or(0.0), ..Bar::default() },
        false => Bar { value: zones.load[zone], mark: zones.fair[zone], ..Bar::default() },
    };
    let bars = Bars {
        count: names.count(),
        bar: &|zone| Bar { zone: Some(zone as u32), ..bar(zone) },
        name: &|zone| names.label(zone),
        zone_name: None,
        up: if app.look.deviation { reach } else { top },
        down: if app.look.deviation { reach.min(100.0) } else { 0.0 },
        tick: if app.look.deviation { &node_chart::percent_tick } else { &compact },
        mark_name: "fair",
        band: None,
        cursor: None,
        click: None,
    };
    bars.draw(canvas, inside);
}

fn draw_audit(canvas: &mut Canvas, area: Rect, swift: &Swift) {
    let inside = canvas.heading_of(Spot::Swift, area, "Swift's figures", &[]);
    for (line, (name, figure, cause)) in (0..).step_by(2).zip(report::swift::verdicts(swift)) {
        canvas.text(row(inside, line), name);
        canvas.text_right(row(inside, line), Span::styled(figure, Style::new().bold()));
        let cause = clipped(&cause.unwrap_or_default(), inside.width.into());
        canvas.text_right(row(inside, line + 1), canvas.muted(cause));
    }
}

/// How far the copies are apart, or where there is no choice about that, how even the nodes are.
fn draw_headline(canvas: &mut Canvas, area: Rect, shown: &Shown) {
    let (outcome, figures) = (&shown.outcome, shown.figures());
    let (safety, balance, keys) = (outcome.for_safety(figures).safety, figures.nodes.balance, outcome.keys as f64);
    let [even, safe, _] = answers(outcome, figures);
    let (spot, title, figure, verdict, note) = if outcome.copies > 1 && outcome.scenario.cluster.zones.count() > 1 {
        let note = format!("{} all in one", share(safety.keys_in_one_zone, keys));
        (Spot::Sharing, "Keys sharing a zone", share(safety.keys_sharing_a_zone, keys), safe.verdict, note)
    } else {
        (
            Spot::Balance,
            "Fullest node",
            signed(balance.over_pct),
            even.verdict,
            format!("emptiest {}", signed(-balance.under_pct)),
        )
    };
    let inside = canvas.heading_of(spot, area, title, &[]);
    big::draw(canvas, inside, &figure, canvas.theme.verdict(verdict).style());
    canvas.text(row(inside, big::HEIGHT), note);
}
