//! Horizontal bars, each with a label and a figure.

use crate::tui::prelude::*;
use crate::tui::theme::Fill;

const EIGHTHS: [char; 8] = [' ', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];

pub struct Meter {
    pub label: String,
    /// Where the bar begins and ends, from 0 to 1.
    pub span: (f64, f64),
    pub mark: Option<f64>,
    pub figure: String,
    pub fill: Fill,
}

impl Meter {
    /// A bar from the left edge.
    pub fn new(label: impl Into<String>, part: f64, figure: String, fill: Fill) -> Self {
        Self { label: label.into(), span: (0.0, part), mark: None, figure, fill }
    }
}

/// Draws one meter under the other, as thick as `area` allows.
pub fn draw_all(canvas: &mut Canvas, area: Rect, meters: &[Meter]) {
    let widest = |width: fn(&Meter) -> usize| meters.iter().map(width).max().unwrap_or(0) as u16;
    let figure = widest(|meter| meter.figure.width()).max(6);
    let label = widest(|meter| meter.label.width()).min(area.width.saturating_sub(figure + 6));
    let pitch = (area.height / meters.len().max(1) as u16).clamp(1, 4);
    let thickness = (pitch - 1).max(1);
    for (meter, top) in meters.iter().zip((0..area.height).step_by(pitch.into())) {
        let line = row(area, top + (thickness - 1) / 2);
        canvas.text(line, shortened(&meter.label, label.into()));
        canvas.text_right(line, Span::styled(&meter.figure, Style::new().bold()));
        for line in top..top + thickness {
            let track = after(row(area, line), label + 1);
            draw_bar(canvas, Rect { width: track.width.saturating_sub(figure + 1), ..track }, meter);
        }
    }
}

/// A mark has a cell of its own, so that a bar which is over it always passes it, and no other bar does.
pub fn draw_bar(canvas: &mut Canvas, track: Rect, meter: &Meter) {
    let Some(mark) = meter.mark.filter(|_| track.width > 2) else {
        return draw_span(canvas, track, meter.span, meter.fill);
    };
    let left = ((mark * f64::from(track.width - 1)).round() as u16).clamp(1, track.width - 2);
    let (from, to) = meter.span;
    // Only a bar that reaches the mark touches it.
    let short = if to < mark { 1.0 - 0.125 / f64::from(left) } else { 1.0 };
    draw_span(canvas, Rect { width: left, ..track }, (from / mark, (to / mark).min(short)), meter.fill);
    canvas.put(track.x + left, track.y, '┃', Style::new());
    if to > mark {
        draw_span(canvas, after(track, left + 1), (0.0, (to - mark) / (1.0 - mark).max(to - mark)), meter.fill);
    }
}

fn draw_span(canvas: &mut Canvas, track: Rect, span: (f64, f64), fill: Fill) {
    let cells = |part: f64| part.clamp(0.0, 1.0) * f64::from(track.width);
    let (from, to) = (cells(span.0), cells(span.1));
    for cell in (0..track.width).filter(|_| !track.is_empty()) {
        let covered = to.min(f64::from(cell + 1)) - from.max(cell.into());
        let glyph = match ((covered * 8.0).round() as usize, from > cell.into()) {
            _ if covered <= 0.0 => continue,
            (8, _) | (6.., true) => fill.glyph,
            (_, true) => '▐',
            (eighths, false) => EIGHTHS[eighths.max(1)],
        };
        canvas.put(track.x + cell, track.y, glyph, fill.style());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::Theme;
    use ratatui::buffer::Buffer;

    #[test]
    fn a_bar_passes_its_mark_exactly_when_it_is_over_it() {
        for (mark, off) in
            [0.1, 0.33, 0.5, 0.97].into_iter().flat_map(|mark| [-0.02, -1e-4, 1e-4, 0.02].map(|off| (mark, off)))
        {
            let mut buffer = Buffer::empty(Rect::new(0, 0, 9, 1));
            let meter = Meter { mark: Some(mark), ..Meter::new("", mark + off, String::new(), Theme::Dark.neutral()) };
            draw_bar(&mut Canvas::new(&mut buffer, Theme::Dark, false), Rect::new(0, 0, 9, 1), &meter);
            let text: String = buffer.content.iter().map(|cell| cell.symbol()).collect();
            assert_eq!((!text.contains("┃ "), text.contains("█┃")), (off > 0.0, off > 0.0), "{text}");
        }
    }
}
