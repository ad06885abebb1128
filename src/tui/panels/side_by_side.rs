//! A pinned result and the live one, on one scale, with their differences marked.

use crate::tui::prelude::*;
use crate::tui::views::Page;
use crate::tui::widgets::big;

pub struct Figure {
    /// Its last word stands in where the whole does not fit.
    label: &'static str,
    spot: Option<Spot>,
    value: f64,
    text: String,
}

impl Figure {
    pub fn new(label: &'static str, spot: Option<Spot>, value: f64, text: impl Fn(f64) -> String) -> Self {
        Self { label, spot, value, text: text(value) }
    }

    pub fn percentage(label: &'static str, spot: Option<Spot>, percent: f64) -> Self {
        Self::new(label, spot, percent, |value| share(value, 100.0))
    }
}

/// The fullest node, the keys that share a zone, the emptiest node and the copysets.
pub fn usual_figures(charted: &Charted) -> [Figure; 4] {
    let all = charted.figures();
    let sharing = charted.for_safety(all).safety.keys_sharing_a_zone;
    [
        Figure::new("fullest", Some(Spot::Balance), all.nodes.balance.over_pct, signed),
        Figure::percentage("zone shared", Some(Spot::Sharing), charted.pct(sharing)),
        Figure::new("emptiest", None, -all.nodes.balance.under_pct, signed),
        Figure::new("copysets", Some(Spot::Copysets), charted.copysets.count as f64, whole),
    ]
}

pub fn draw(canvas: &mut Canvas, area: Rect, session: &Session, page: &dyn Page, both: [&Charted; 2]) {
    let halves: [Rect; 2] = Layout::horizontal([Fill(1); 2]).spacing(2).areas(area);
    let spreads = both.iter().any(|charted| charted.copies > 1 && charted.scenario.cluster.has_zones());
    let has_copies = both.iter().any(|charted| charted.copies > 1);
    let is_wanted = |figure: &Figure| match (canvas.pointed, figure.spot) {
        (Some(pointed), spot) => spot == Some(pointed),
        (None, Some(Spot::Sharing)) => spreads,
        (None, spot) => spot != Some(Spot::Copysets) || has_copies,
    };
    let all = both.map(|charted| page.figures(charted).into_iter().filter(is_wanted).collect::<Vec<_>>());
    let stands_out = |&at: &usize| {
        let [pinned, live] = [0, 1].map(|side| all[side][at].value.abs());
        pinned.max(live) > 2.0 * pinned.min(live) + 0.005
    };
    let pointed = all[0].iter().position(|figure| figure.spot.is_some() && figure.spot == canvas.pointed);
    let headline = pointed.or((0..all[0].len()).find(stands_out)).unwrap_or(0);
    for (side, name) in if canvas.is_calm { ["Before", "Now"] } else { ["Pinned", "Live"] }.into_iter().enumerate() {
        let (charted, other) = (both[side], both[1 - side]);
        let rows = [Fill(1), Length(if all[side].is_empty() { 0 } else { 1 + big::HEIGHT })];
        let [chart, table] = Layout::vertical(rows).spacing(u16::from(area.height > 20)).areas(halves[side]);
        let inside = draw_heading(canvas, chart, name, charted, other);
        page.draw_half(canvas, inside, session, [charted, other]);
        if !table.is_empty() {
            draw_figures(canvas, table, &all[side], &all[1 - side], headline);
        }
    }
}

fn draw_heading(canvas: &mut Canvas, area: Rect, name: &str, charted: &Charted, other: &Charted) -> Rect {
    let mut differences = charted.scenario.differences_from(&other.scenario);
    // A lesson's words say the rest.
    let [own, others] = [charted, other].map(|charted| &charted.scenario);
    if canvas.is_calm && own.about().name == others.about().name && own.describe_model() != others.describe_model() {
        differences = vec![own.describe_model()];
    }
    differences.truncate(if canvas.is_calm { 1 } else { usize::MAX });
    if charted.is_exact() != other.is_exact() {
        differences.push(if charted.is_exact() { "exact" } else { "counted" }.into());
    }
    if !charted.is_whole() {
        differences.push(format!("at {} keys", compact(charted.keys as f64)));
    }
    let mut rest = canvas.text(area, format!("{name} ").bold());
    if !differences.is_empty() {
        let text = clipped(&differences.join(", "), usize::from(rest.width).saturating_sub(3));
        rest = canvas.text(rest, format!(" {text} ").bold().reversed());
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
        let sign = when(own.len() > 1, if differs(at) { "≠ " } else { "= " });
        clipped(&format!("{sign}{words}"), room.into())
    };
    let digits = big::width(&own[headline].text).max(big::width(&others[headline].text));
    let large = left(area, (digits + 1 + area.width / 50).clamp(16, area.width.max(38) - 16));
    canvas.styled(large, label(headline, large.width), style(headline).bold());
    own[headline].spot.inspect(|&spot| canvas.spot(spot, Rect { width: large.width.saturating_sub(2), ..large }));
    big::draw(canvas, below(large, 1), &own[headline].text, style(headline));
    let small = after(area, large.width);
    for (line, at) in (1..).zip((0..own.len()).filter(|&at| at != headline)) {
        let (line, digits) = (left(row(small, line), 24), own[at].text.len().max(others[at].text.len()) as u16);
        canvas.styled(line, label(at, line.width.saturating_sub(digits + 1)), style(at));
        canvas.text_right(line, Span::styled(format!(" {}", own[at].text), style(at)));
    }
}
