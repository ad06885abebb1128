//! A round ring in half-block pixels, clockwise from the top.

use crate::tui::canvas::Canvas;
use crate::tui::theme::Fill;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use std::f64::consts::TAU;

pub struct Round {
    area: Rect,
    /// In pixels, which are one column wide and half a row high.
    outer: f64,
    inner: f64,
}

impl Round {
    /// The largest ring that fits in the middle of `area`.
    pub fn within(area: Rect) -> Self {
        let rows = area.height.min(area.width / 2);
        let area = Rect {
            x: area.x + (area.width - 2 * rows) / 2,
            y: area.y + (area.height - rows) / 2,
            width: 2 * rows,
            height: rows,
        };
        Self { area, outer: rows.into(), inner: f64::from(rows) - (f64::from(rows) / 4.0).max(2.0) }
    }

    /// How many arcs it can tell apart.
    pub fn resolution(&self) -> usize {
        ((TAU * self.inner) as usize).max(1)
    }

    /// The rows in its hole, for a few centred words.
    pub fn hole(&self, rows: u16) -> Rect {
        let width = (1.6 * self.inner).max(0.0) as u16 & !1;
        Rect {
            x: self.area.x + (self.area.width - width) / 2,
            y: self.area.y + self.area.height.saturating_sub(rows) / 2,
            width,
            height: rows.min(self.area.height),
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, arcs: &[Fill]) {
        let pixel = |column: u16, line: u16| {
            let (x, y) = (f64::from(column) + 0.5 - self.outer, f64::from(line) + 0.5 - self.outer);
            let on_ring = (self.inner..=self.outer).contains(&(x * x + y * y).sqrt());
            on_ring.then(|| arcs[((x.atan2(-y) / TAU).rem_euclid(1.0) * arcs.len() as f64) as usize % arcs.len()])
        };
        for at in self.area.positions() {
            let (column, line) = (at.x - self.area.x, 2 * (at.y - self.area.y));
            let (glyph, style) = match (pixel(column, line), pixel(column, line + 1)) {
                (None, None) => continue,
                (Some(fill), _) | (_, Some(fill)) if fill.colour == Color::Reset || canvas.ascii => {
                    (fill.glyph, fill.style())
                }
                (Some(top), Some(bottom)) if top == bottom => ('█', top.style()),
                (Some(top), Some(bottom)) => ('▀', top.style().bg(bottom.colour)),
                (Some(top), None) => ('▀', top.style()),
                (None, Some(bottom)) => ('▄', bottom.style()),
            };
            canvas.put(at.x, at.y, glyph, style);
        }
    }

    /// Puts a glyph just inside the ring, `turn` of the way round.
    pub fn mark(&self, canvas: &mut Canvas, turn: f64, glyph: char, style: Style) {
        if self.inner > 2.0 {
            let (sin, cos) = (turn * TAU).sin_cos();
            let (x, y) = (self.outer + (self.inner - 1.5) * sin, self.outer - (self.inner - 1.5) * cos);
            canvas.put(self.area.x + x as u16, self.area.y + (y / 2.0) as u16, glyph, style);
        }
    }
}
