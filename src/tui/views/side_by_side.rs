//! A pinned result and the live one, on one scale, with their differences marked.

use super::{growth, hash_space, load, node_chart};
use crate::look::{Spot, View};
use crate::tui::app::{App, Shown};
use crate::tui::canvas::{Canvas, after, below, row};
use crate::tui::widgets::big;
use crate::words::{clipped, grouped, percent, share, signed};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Span;

struct Figure {
    /// Its last word stands in where the whole does not fit.
    label: &'static str,
    spot: Option<Spot>,
    value: f64,
    text: String,
}

/// What matters in a view, the most important first.
fn figures(view: View, shown: &Shown) -> Vec<Figure> {
    let (outcome, all) = (&shown.outcome, shown.figures());
    let figure =
        |label, spot, value: f64, text: &dyn Fn(f64) -> String| Figure { label, spot, value, text: text(value) };
    let (keys, of_hundred, count) = (outcome.keys as f64, |value| share(value, 100.0), |value| grouped(value as u64));
    let fullest = figure("fullest", Some(Spot::Balance), all.nodes.balance.over_pct, &signed);
    let emptiest = figure("lowest", None, -all.nodes.balance.under_pct, &signed);
    let copysets = figure("copy sets", Some(Spot::Copysets), outcome.copysets.count as f64, &count);
    match view {
        View::Failure => {
            let (lost, worst, takers) = all.failure.as_ref().map_or((0.0, 0.0, 0), |failure| {
                (failure.keys_lost, failure.worst_extra_pct, failure.nodes_taking_over)
            });
            vec![
                figure("keys lost", Some(Spot::Lost), percent(lost, keys), &|lost| {
                    outcome.scenario.needs.map_or("unknown".into(), |_| of_hundred(lost))
                }),
                figure("worst extra", Some(Spot::Takeover), worst, &signed),
                figure("takers", None, takers as f64, &count),
                copysets,
            ]
        }
        View::Growth => {
            let (moved, fewest) = outcome.change.as_ref().map_or((0.0, 0.0), |change| {
                (
                    percent(change.copies_moved as f64, change.copies as f64),
                    percent(change.fewest_possible, change.copies as f64),
                )
            });
            vec![
                figure("moved", Some(Spot::Moved), moved, &of_hundred),
                figure("fewest", None, fewest, &of_hundred),
                fullest,
                emptiest,
            ]
        }
        _ => {
            let sharing = percent(outcome.for_safety(all).safety.keys_sharing_a_zone, keys);
            vec![fullest, figure("zone shared", Some(Spot::Sharing), sharing, &of_hundred), emptiest, copysets]
        }
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect, app: &App, both: [&Shown; 2]) {
    let halves: [Rect; 2] = Layout::horizontal([Fill(1); 2]).spacing(2).areas(area);
    let all = both.map(|shown| figures(app.look.view, shown));
    let stands_out = |&at: &usize| {
        let [pinned, live] = [0, 1].map(|side| all[side][at].value.abs());
        pinned.max(live) > 2.0 * pinned.min(live) + 0.005
    };
    let pointed = all[0].iter().position(|figure| figure.spot.is_some() && figure.spot == canvas.pointed);
    let headline = pointed.or((0..all[0].len()).find(stands_out)).unwrap_or(0);
    for (side, name) in ["Pinned", "Live"].into_iter().enumerate() {
        let (shown, other) = (both[side], both[1 - side]);
        let is_ring = app.look.view == View::Ring;
        let [chart, table] = Layout::vertical([Fill(1), Length(if is_ring { 0 } else { 1 + big::HEIGHT })])
            .spacing(u16::from(area.height > 20))
            .areas(halves[side]);
        let inside = draw_heading(canvas, chart, name, shown, other);
        match (app.look.view, &shown.outcome.change, &other.outcome.change) {
            (View::Ring, ..) => hash_space::draw(canvas, inside, app, &shown.outcome, None),
            (View::Failure, ..) => node_chart::draw(canvas, inside, app, shown, false),
            (View::Growth, Some(change), Some(_)) => growth::draw_flow(canvas, inside, app, shown, change, &both),
            _ => load::draw_nodes(canvas, inside, app, shown),
        }
        draw_figures(canvas, table, &all[side], &all[1 - side], headline);
    }
}

fn draw_heading(canvas: &mut Canvas, area: Rect, name: &str, shown: &Shown, other: &Shown) -> Rect {
    let mut differences = shown.outcome.scenario.differences_from(&other.outcome.scenario);
    if shown.is_exact() != other.is_exact() {
        differences.push(if shown.is_exact() { "exact" } else { "counted" }.into());
    }
    if !shown.is_whole() {
        differences.push(format!("at {} keys", crate::words::compact(shown.outcome.keys as f64)));
    }
    let mut rest = canvas.text(area, Span::styled(format!("{name} "), Style::new().bold()));
    if !differences.is_empty() {
        let text = clipped(&differences.join(", "), usize::from(rest.width).saturating_sub(3));
        rest = canvas.text(rest, Span::styled(format!(" {text} "), Style::new().bold().reversed()));
    }
    canvas.heading_of(Spot::Chart, rest, "", &[]);
    below(area, 1)
}

fn draw_figures(canvas: &mut Canvas, area: Rect, own: &[Figure], others: &[Figure], headline: usize) {
    let differs = |at: usize| own[at].text != others[at].text;
    let (marked, plain) = (canvas.theme.accent(), Style::new());
    let style = |at: usize| if differs(at) { marked } else { plain };
    let label = |at: usize, room: u16| {
        let words = own[at].label;
        let words = if words.len() + 2 > room.into() { words.rsplit(' ').next().unwrap_or(words) } else { words };
        clipped(&format!("{} {words}", if differs(at) { '≠' } else { '=' }), room.into())
    };
    let digits = big::width(&own[headline].text).max(big::width(&others[headline].text));
    let large =
        Rect { width: (digits + 1 + area.width / 50).clamp(16, area.width.max(38) - 16).min(area.width), ..area };
    canvas.text(large, Span::styled(label(headline, large.width), style(headline).bold()));
    own[headline].spot.inspect(|&spot| canvas.spot(spot, Rect { width: large.width.saturating_sub(2), ..large }));
    big::draw(canvas, below(large, 1), &own[headline].text, style(headline));
    let small = after(area, large.width);
    for (line, at) in (1..).zip((0..own.len()).filter(|&at| at != headline)) {
        let line = Rect { width: small.width.min(24), ..row(small, line) };
        canvas.text(
            line,
            Span::styled(
                label(at, line.width.saturating_sub(own[at].text.len().max(others[at].text.len()) as u16 + 1)),
                style(at),
            ),
        );
        canvas.text_right(line, Span::styled(format!(" {}", own[at].text), style(at)));
    }
}
