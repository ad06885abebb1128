//! Horizontal bars, each with a label and a figure.

use crate::tui::canvas::{Canvas, after, row};
use crate::tui::theme::Fill;
use crate::words::shortened;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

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

pub fn draw_bar(canvas: &mut Canvas, track: Rect, meter: &Meter) {
    if track.is_empty() {
        return;
    }
    let cells = |part: f64| part.clamp(0.0, 1.0) * f64::from(track.width);
    let (from, to) = (cells(meter.span.0), cells(meter.span.1));
    for cell in 0..track.width {
        let covered = to.min(f64::from(cell + 1)) - from.max(cell.into());
        let glyph = match ((covered * 8.0).round() as usize, from > cell.into()) {
            _ if covered <= 0.0 => continue,
            (8, _) => meter.fill.glyph,
            (eighths, true) => {
                if eighths > 5 {
                    meter.fill.glyph
                } else {
                    '▐'
                }
            }
            (eighths, false) => EIGHTHS[eighths.max(1)],
        };
        canvas.put(track.x + cell, track.y, glyph, meter.fill.style());
    }
    if let Some(mark) = meter.mark.map(|mark| (cells(mark) as u16).min(track.width - 1)) {
        let inside = from <= f64::from(mark) && f64::from(mark) + 0.5 <= to;
        let paper = if inside { meter.fill.colour } else { ratatui::style::Color::Reset };
        canvas.put(track.x + mark, track.y, '┃', Style::new().bg(paper));
    }
}
