//! A stretch of slots, magnified, and the worked pictures of the models that need one.

use super::{Stage, journey};
use crate::source::Worked;
use crate::tui::prelude::*;
use crate::tui::widgets::meter::{self, Meter};

/// The slots around `focus`, each as wide as its part of the ring. Returns how many fit.
pub fn draw_slots(canvas: &mut Canvas, area: Rect, stage: &Stage, focus: usize, with_numbers: bool) -> usize {
    let outcome = &stage.outcome;
    let Some(table) = outcome.ring.now.first_choices() else { return 0 };
    let (count, slots, names) = (table.owners().len(), table.slots(), &outcome.scenario.cluster.nodes);
    let number = |slot: usize| if with_numbers { slot.to_string() } else { String::new() };
    let least = number(count - 1).len().max(if count < 8 { 5 } else { 2 });
    let all_fit = count * (least + 1) <= usize::from(area.width) + 1;
    let first =
        if all_fit { 0 } else { (focus + count - (usize::from(area.width) / (least + 1) / 4).min(count - 1)) % count };
    let near: Vec<(usize, u32)> = table.lap(first).take(area.width.into()).collect();
    let usual = near.iter().map(|&(slot, _)| slots.width(slot) as f64).sum::<f64>() / near.len() as f64;
    let (thickness, mut x, mut drawn) = (area.height.saturating_sub(2), area.x, 0);
    for (slot, node) in near {
        let (name, share) = (names.brief(node as usize, 8), slots.width(slot) as f64 / usual.max(1.0));
        let is_arc = slots.end(0).is_some() && !slots.is_table();
        let width =
            if is_arc { (3.0 * share).round().min(8.0) as usize } else { least }.max(name.width()).max(1) as u16;
        if x + width > area.right() {
            break;
        }
        let (tile, is_up) = (Rect { x, width, ..area }, !outcome.scenario.failed[node as usize]);
        let fill = stage.fill_of(canvas, is_up.then_some(node));
        Rect { height: thickness, ..tile }.positions().for_each(|at| canvas.put(at.x, at.y, fill.glyph, fill.style()));
        let label = Span::styled(number(slot), fill.style().reversed());
        canvas.text(row(tile, thickness / 2), label.into_centered_line());
        canvas.text(row(tile, thickness), Line::from(name).centered());
        let step = stage.walk.and_then(|walk| walk.done().iter().find(|step| step.slot == Some(slot)));
        let step = step.map(|step| journey::sign(canvas, step));
        let cursor = (slot == focus).then(|| Span::styled(if with_numbers { "▲" } else { "◆" }, Style::new().bold()));
        canvas.text(row(tile, thickness + 1), Line::from_iter(cursor.into_iter().chain(step)).centered());
        (x, drawn) = (x + width + 1, drawn + 1);
    }
    drawn
}

/// A line of buckets, with an arch for each jump.
fn draw_hops(canvas: &mut Canvas, area: Rect, buckets: usize, stops: &[u64], progress: f64) {
    let length = area.width.saturating_sub(8);
    let offset = |stop: u64| (stop as f64 / buckets as f64 * f64::from(length)) as u16;
    let column = |stop: u64| area.x + if stop < buckets as u64 { offset(stop) } else { length + 2 };
    let (mut free, shown) = (area.x, (progress.min(1.0) * (stops.len() - 1) as f64).ceil() as usize + 1);
    canvas.text(row(area, 1), vec![Span::styled("─".repeat(length.into()), canvas.theme.muted()), canvas.muted("┤")]);
    for (at, &stop) in stops.iter().enumerate().take(shown) {
        let (x, is_past) = (column(stop), stop >= buckets as u64);
        let style = if is_past { canvas.theme.muted() } else { canvas.theme.accent() };
        if let Some(from) = at.checked_sub(1).map(|before| column(stops[before])).filter(|&from| from < x) {
            (from + 1..x).for_each(|x| canvas.put(x, area.y, if is_past { '╌' } else { '─' }, style));
            canvas.put(from, area.y, if from == area.x { '╭' } else { '┬' }, canvas.theme.accent());
            canvas.put(x, area.y, '╮', style);
        }
        canvas.put(x, area.y + 1, if is_past { '✗' } else { '●' }, style);
        if x >= free {
            free = canvas.styled(after(row(area, 2), x - area.x), grouped(stop), style).x + 1;
        }
    }
}

pub fn draw(canvas: &mut Canvas, mut area: Rect, stage: &Stage, parts: &[Worked]) {
    let (names, tall) = (&stage.scenario.cluster.nodes, u16::from(area.height > 24));
    for part in parts {
        let rows = match part {
            Worked::Words(words) => {
                canvas.paragraph(area, words, Style::new());
                wrap(words, area.width).len() as u16
            }
            Worked::Slots(focus) => {
                let strip = top(area, if area.height > 6 { 5 } else { 3 } + 2 * tall);
                draw_slots(canvas, strip, stage, *focus, true);
                strip.height
            }
            Worked::Hops(buckets, stops) if area.height >= 3 => {
                draw_hops(canvas, area, *buckets, stops, stage.progress);
                3
            }
            Worked::Hops(..) => 0,
            Worked::Bars(bars) => {
                let bars = &bars[..bars.len().min(area.height.into())];
                let longest = bars.iter().map(|&(_, value, _)| value).fold(f64::MIN_POSITIVE, f64::max);
                let meter = |(node, value, text): &(u32, f64, String)| {
                    let is_taken = stage.walk.is_some_and(|walk| {
                        walk.done().iter().any(|step| step.node == Some(*node)) && walk.trace.replicas.contains(node)
                    });
                    let label = format!("{} node {}", if is_taken { '✓' } else { ' ' }, names.label(*node as usize));
                    Meter::new(label, value / longest, text.clone(), stage.fill_of(canvas, Some(*node)))
                };
                meter::draw_all(
                    canvas,
                    top(area, (2 + tall) * bars.len() as u16),
                    &bars.iter().map(meter).collect_vec(),
                );
                area.height
            }
        };
        area = below(area, rows + u16::from(area.height > 8));
    }
}
