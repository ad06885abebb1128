//! The Failure view: what is lost, who takes over, and how likely a loss is.

use super::{node_chart, with_side};
use crate::look::Spot;
use crate::report::answers::{Verdict, takeover_verdict};
use crate::report::chance_of_loss;
use crate::report::swift::POLICY_REQUEST;
use crate::sim::risk::{self, Curve};
use crate::sim::study::Findings;
use crate::tui::app::{App, Shown};
use crate::tui::canvas::{Canvas, below, row};
use crate::tui::widgets::big;
use crate::tui::widgets::meter::{self, Meter};
use crate::tui::widgets::plot::{Axis, Pen, Plot, Series};
use crate::words::{counted, grouped, share, signed, whole};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;

pub fn draw(canvas: &mut Canvas, area: Rect, app: &App, shown: &Shown) {
    let [main, side] = with_side(area);
    let [bars, plot] = match () {
        _ if app.look.risk => [Rect::ZERO, main],
        _ if main.height >= 30 => Layout::vertical([Fill(3), Fill(2)]).spacing(1).areas(main),
        _ => [main, Rect::ZERO],
    };
    let note = match shown.outcome.scenario.failed.iter().filter(|&&failed| failed).count() {
        0 => "f fails the node at the cursor".into(),
        down => format!("{} down", counted(down, "node")),
    };
    let inside = canvas.heading_of(
        Spot::Chart,
        bars,
        if shown.outcome.scenario.swift.is_some() { "Copies left" } else { "Who takes over" },
        &[note],
    );
    node_chart::draw(canvas, inside, app, shown, false);
    draw_risk(canvas, plot, app, shown);
    if app.look.risk {
        canvas.spot(Spot::Chart, plot);
    }

    let gap = u16::from(side.height >= 20);
    let meters = if side.height >= 26 { 6 } else { 3 };
    let [keys, takeover, price] =
        Layout::vertical([Length(1 + big::HEIGHT + meters), Length(2 + big::HEIGHT), Fill(1)]).spacing(gap).areas(side);
    draw_keys(canvas, keys, shown);
    draw_takeover(canvas, takeover, shown);
    draw_price(canvas, price, shown);
}

fn draw_keys(canvas: &mut Canvas, area: Rect, shown: &Shown) {
    let keys = shown.outcome.keys as f64;
    let (hit, lost) =
        shown.figures().failure.as_ref().map_or((0.0, 0.0), |failure| (failure.keys_hit, failure.keys_lost));
    let Some(needs) = shown.outcome.scenario.needs else {
        let inside = canvas.heading_of(Spot::Lost, area, "Keys lost", &["unknown".into()]);
        return canvas.paragraph(inside, POLICY_REQUEST, Style::new());
    };
    let inside = canvas.heading_of(Spot::Lost, area, "Keys lost", &[whole(lost)]);
    big::draw(
        canvas,
        inside,
        &share(lost, keys),
        canvas.theme.verdict(if lost > 0.0 { Verdict::Bad } else { Verdict::Good }).style(),
    );
    let left = [
        ("all left", keys - hit, Verdict::Good),
        ("some left", (hit - lost).max(0.0), Verdict::Doubtful),
        (if needs > 1 { "too few" } else { "none left" }, lost, Verdict::Bad),
    ];
    let meters = left
        .map(|(label, part, verdict)| Meter::new(label, part / keys, share(part, keys), canvas.theme.verdict(verdict)));
    meter::draw_all(canvas, below(inside, big::HEIGHT), &meters);
}

fn draw_takeover(canvas: &mut Canvas, area: Rect, shown: &Shown) {
    let figures = shown.figures();
    if shown.outcome.scenario.swift.is_some() {
        let inside = canvas.heading(area, "Takeover", &[]);
        return canvas.paragraph(
            inside,
            "Not shown: Swift's handoff order is not in the ring's table.",
            canvas.theme.muted(),
        );
    }
    let inside = canvas.heading_of(Spot::Takeover, area, "Worst extra load", &[]);
    let (worst, verdict, note) = match &figures.failure {
        None => (0.0, Verdict::Good, "no node is down".into()),
        Some(failure) if failure.nodes_taking_over == 1 => {
            (failure.worst_extra_pct, takeover_verdict(failure), "1 node takes over".into())
        }
        Some(failure) => (
            failure.worst_extra_pct,
            takeover_verdict(failure),
            format!("{} take over", counted(failure.nodes_taking_over, "node")),
        ),
    };
    big::draw(canvas, inside, &signed(worst), canvas.theme.verdict(verdict).style());
    canvas.text(row(inside, big::HEIGHT), note);
}

fn draw_price(canvas: &mut Canvas, area: Rect, shown: &Shown) {
    let outcome = &shown.outcome;
    if outcome.copies > 0 {
        let inside = canvas.heading_of(Spot::Copysets, area, "Copysets", &[grouped(outcome.copysets.count as u64)]);
        let text = match outcome.chance_of_loss().filter(|_| inside.height < 3 && outcome.copysets.fatal_size > 0) {
            Some(chance) => {
                format!("{} of {} fail: {} risk", outcome.copysets.fatal_size, outcome.nodes_up(), share(chance, 1.0))
            }
            None => chance_of_loss(outcome).unwrap_or_default(),
        };
        canvas.paragraph(inside, &text, Style::new());
    }
}

fn draw_risk(canvas: &mut Canvas, area: Rect, app: &App, shown: &Shown) {
    let title = "Chance of losing data";
    let curves = match &app.findings {
        Some(Findings::Risk(curves)) if !curves.is_empty() => curves,
        other => {
            let inside = canvas.heading(area, title, &[]);
            let text = if shown.outcome.scenario.needs.is_none() {
                POLICY_REQUEST
            } else if other.is_some() {
                "There are too many copysets or keys to sample."
            } else {
                "Trying random failures…"
            };
            return canvas.paragraph(inside, text, canvas.theme.muted());
        }
    };
    let all = format!("all {} up at first", counted(shown.outcome.scenario.cluster.present(), "node"));
    let trials = curves.iter().map(|curve| curve.trials).min().unwrap_or(0);
    let inside = canvas.heading(area, title, &[format!("{all}, {}", counted(trials, "trial")), all]);
    let style = |curve: &Curve| {
        if curve.shuffled == Some(false) { canvas.theme.neutral() } else { canvas.theme.verdict(Verdict::Bad) }.style()
    };
    let reach = risk::reach(curves).max(1);
    let series = |curve: &Curve| Series {
        name: curve.name().into(),
        points: (0..=reach).map(|failed| (failed as f64, curve.at(failed))).collect(),
        pen: if curve.shuffled.is_none_or(|shuffled| shuffled == shown.outcome.scenario.plan.shuffle) {
            Pen::Solid
        } else {
            Pen::Dotted('•')
        },
        style: style(curve),
    };
    let step = crate::tui::app::scale::round_up(reach as f64 / 8.0).ceil() as usize;
    let plot = Plot {
        x: Axis {
            from: 0.0,
            to: reach as f64,
            log: false,
            ticks: (0..=reach).step_by(step).map(|tick| tick as f64).collect(),
            label: &whole,
        },
        y: Axis {
            from: 0.0,
            to: 1.0,
            log: false,
            ticks: vec![0.0, 0.5, 1.0],
            label: &|chance| format!("{:.0}%", 100.0 * chance),
        },
        x_name: "nodes failing at once",
        series: curves.iter().rev().map(series).collect(),
    };
    let exact = |curve: &Curve| {
        let (sets, chance) = (counted(curve.copysets, "copyset"), share(curve.at(curve.exact_to), 1.0));
        ratatui::text::Span::styled(
            format!("{}: {sets}, {chance} at {}", curve.name(), counted(curve.exact_to, "failure")),
            style(curve).bold(),
        )
    };
    let lines: Vec<_> = curves.iter().map(exact).collect();
    plot.draw(canvas, below(inside, lines.len() as u16));
    (0..).zip(lines).for_each(|(line, text)| _ = canvas.text(row(inside, line), text));
}
