//! Curves on linear or logarithmic axes.

use crate::tui::prelude::*;

const AXIS_WIDTH: u16 = 7;

/// It runs from its first tick to `to`.
pub struct Axis<'a> {
    pub ticks: Vec<f64>,
    pub to: f64,
    pub log: bool,
    pub label: &'a dyn Fn(f64) -> String,
}

impl Axis<'_> {
    /// Where a value lies, from 0 to 1.
    fn place(&self, value: f64) -> f64 {
        let ends = [self.ticks[0], self.to, value.clamp(self.ticks[0], self.to)];
        let [from, to, value] = ends.map(|value| if self.log { value.ln() } else { value });
        if to > from { (value - from) / (to - from) } else { 0.5 }
    }
}

pub enum Pen {
    /// A solid line in half blocks.
    Solid,
    /// A line of this glyph, one to a column.
    Dotted(char),
    /// This glyph at each point only.
    Points(char),
}

pub struct Series {
    /// Its words in the legend; with none it is left out.
    pub name: &'static str,
    pub points: Vec<(f64, f64)>,
    pub pen: Pen,
    pub style: Style,
}

pub struct Plot<'a> {
    pub x: Axis<'a>,
    pub y: Axis<'a>,
    pub x_name: &'a str,
    /// Later ones lie on top.
    pub series: Vec<Series>,
}

impl Plot<'_> {
    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let plot = above(after(area, AXIS_WIDTH), 2);
        if plot.height < 2 || plot.width < 8 {
            return;
        }
        let column = |x: f64| (self.x.place(x) * f64::from(plot.width - 1)).round() as u16;
        // In half rows from the top.
        let line = |part: f64| ((1.0 - part) * f64::from(2 * plot.height - 1)).round() as u16;
        (plot.top()..plot.bottom()).for_each(|y| canvas.put(plot.x - 1, y, '│', canvas.theme.rule()));
        let mut taken = None;
        for &tick in &self.y.ticks {
            let cells = Rect { width: AXIS_WIDTH - 1, ..row(area, line(self.y.place(tick)) / 2) };
            if taken.replace(cells.y) != Some(cells.y) {
                canvas.text_right(cells, canvas.muted((self.y.label)(tick)));
            }
        }
        let mut free = area.x;
        for &tick in &self.x.ticks {
            let label = canvas.muted((self.x.label)(tick));
            let width = label.width() as u16;
            let x = (plot.x + column(tick)).saturating_sub(width / 2).min(area.right().saturating_sub(width));
            if x >= free {
                free = canvas.text(Rect { x, width: area.right() - x, ..row(area, plot.height) }, label).x + 1;
            }
        }

        for series in &self.series {
            let points: Vec<(u16, f64)> = series.points.iter().map(|&(x, y)| (column(x), self.y.place(y))).collect();
            let between = points.windows(2).flat_map(|ends| {
                let [(left, from), (right, to)] = [ends[0], ends[1]];
                (left..right).map(move |x| (x, from + (to - from) * f64::from(x - left) / f64::from(right - left)))
            });
            let path: Vec<(u16, f64)> = match series.pen {
                Pen::Points(_) => points.clone(),
                _ => between.chain(points.last().copied()).collect(),
            };
            for (at, &(x, y)) in path.iter().enumerate() {
                let (here, next) = (line(y), path.get(at + 1).map_or(line(y), |&(_, next)| line(next)));
                // A solid line is filled up to the next column's height, so that steep stretches have no gaps.
                let halves = here.min(next + 1)..=here.max(next.saturating_sub(1));
                let block = |cell: u16| match (halves.contains(&(2 * cell)), halves.contains(&(2 * cell + 1))) {
                    (true, true) => '█',
                    (true, false) => '▀',
                    (false, _) => '▄',
                };
                let mut put = |cell: u16, glyph| canvas.put(plot.x + x, plot.y + cell, glyph, series.style);
                match series.pen {
                    Pen::Dotted(glyph) | Pen::Points(glyph) => put(here / 2, glyph),
                    Pen::Solid => (halves.start() / 2..=halves.end() / 2).for_each(|cell| put(cell, block(cell))),
                }
            }
        }
        self.draw_legend(canvas, row(area, plot.height + 1));
    }

    fn draw_legend(&self, canvas: &mut Canvas, mut line: Rect) {
        for series in self.series.iter().rev().filter(|series| !series.name.is_empty()) {
            let sample = match series.pen {
                Pen::Solid => "▄▄".into(),
                Pen::Dotted(glyph) => format!("{glyph}{glyph}"),
                Pen::Points(glyph) => glyph.to_string(),
            };
            line = canvas.styled(line, sample, series.style);
            line = after(canvas.text(line, format!(" {}", series.name)), 2);
        }
        canvas.text_right(line, canvas.muted(self.x_name));
    }
}
