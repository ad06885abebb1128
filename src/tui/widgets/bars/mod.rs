//! Vertical bars. With more bars than columns a column shows its bars' range, so that no outlier is hidden.

mod labels;

use crate::tui::prelude::*;
use crate::tui::theme::Fill;
use std::ops::Range;

const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const AXIS_WIDTH: u16 = 7;

#[derive(Clone, Copy, Default)]
pub struct Bar {
    pub value: f64,
    /// The part of the value that is stacked on top in the colour of harm.
    pub extra: f64,
    /// Where its dashed line lies; zero for none.
    pub mark: f64,
    pub zone: Option<u32>,
    /// A second bar, which hangs from zero.
    pub hanging: f64,
    /// It is drawn as a shadow of what was.
    pub gone: bool,
    /// It has a cross under it.
    pub crossed: bool,
}

#[derive(smart_default::SmartDefault)]
pub struct Bars<'a> {
    pub count: usize,
    #[default(&|_| Bar::default())]
    pub bar: &'a dyn Fn(usize) -> Bar,
    #[default(&|_, _| String::new())]
    pub name: &'a dyn Fn(usize, usize) -> String,
    /// Names for the runs of one zone, in a row of their own.
    pub zone_name: Option<&'a dyn Fn(u32) -> String>,
    /// The axis runs from `-down` to `up`. With anything below zero, zero gets a line of its own.
    pub up: f64,
    pub down: f64,
    #[default(&compact)]
    pub tick: &'a dyn Fn(f64) -> String,
    /// What the axis calls the marks, or the line at zero.
    pub mark_name: &'a str,
    /// The dotted band's reach below and above a bar's mark, or zero.
    #[default(&|_| [0.0; 2])]
    pub band: &'a dyn Fn(usize) -> [f64; 2],
    pub cursor: Option<usize>,
    pub click: Option<&'a dyn Fn(usize) -> Click>,
}

/// What one column shows of its bars.
struct Column {
    bars: Range<usize>,
    /// Where it begins, and where the next one does.
    x: Range<u16>,
    least: f64,
    most: f64,
    most_without_extra: f64,
    hanging: (f64, f64),
    mark: f64,
    zone: Option<u32>,
    any_gone: bool,
    all_gone: bool,
    any_extra: bool,
}

/// Heights in rows from the foot of a bar: solid to the first, shaded to the second, stacked to the third.
type Heights = [f64; 3];

impl Bars<'_> {
    /// How many of `count` bars share a column in an area this wide.
    pub fn per_column(count: usize, width: u16) -> usize {
        count.div_ceil(usize::from(width.saturating_sub(AXIS_WIDTH)).max(1))
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let label_rows = 1 + u16::from(self.zone_name.is_some());
        let plot = above(after(area, AXIS_WIDTH), label_rows);
        if plot.width == 0 || plot.height < 3 || self.count == 0 {
            return;
        }
        let shown = self.count.min(plot.width.into());
        // The last bar needs no gap after it.
        let room = plot.width + u16::from(shown > 1);
        let pitch = (room / shown as u16).min(24);
        let width = pitch - if pitch > 1 { (pitch / 4).max(1) } else { 0 };
        // Equal gaps look best, but not at the price of much of the width.
        let even = pitch * shown as u16;
        let used = if pitch < 24 && even < room - room / 8 { room } else { even };
        let left = plot.x + plot.width.saturating_sub(used) / 2;
        let x = |at: usize| left + (at * usize::from(used) / shown) as u16;
        let first = |at: usize| at * self.count / shown;
        let columns = (0..shown).map(|at| self.column(first(at)..first(at + 1), x(at)..x(at + 1))).collect_vec();

        let frame = Frame::new(plot, self.up, self.down);
        self.draw_axis(canvas, area, &frame, &columns);
        for (column, x) in columns.iter().map(|column| (column, column.x.start)) {
            (x..plot.right().min(column.x.end))
                .for_each(|at| self.draw_column(canvas, &frame, column, at, at < x + width || pitch == 1));
            if let Some(click) = self.click {
                let tallest =
                    column.bars.clone().find(|&at| (self.bar)(at).value == column.most).unwrap_or(column.bars.start);
                canvas.clicks.push((Rect { x, width: column.x.end - x, ..area }, click(tallest)));
            }
        }
        let labels = Rect { x: left, y: plot.bottom(), width: plot.right() - left, height: label_rows };
        self.draw_names(canvas, labels, &columns, pitch, width);
        self.draw_zones(canvas, row(labels, 1), &columns, pitch, width);
    }

    fn column(&self, bars: Range<usize>, x: Range<u16>) -> Column {
        let all = bars.clone().map(self.bar).collect_vec();
        let range = |figure: fn(&Bar) -> f64| all.iter().map(figure).minmax().into_option().unwrap_or_default();
        let (least, most_without_extra) = range(|bar| bar.value - bar.extra);
        // A column that only straddles the border of two zones goes with the one that has more of it.
        let has_one_zone = all.iter().map(|bar| bar.zone).dedup().count() <= 1 + usize::from(all.len() > 2);
        Column {
            bars,
            x,
            least,
            most: range(|bar| bar.value).1,
            most_without_extra,
            hanging: range(|bar| bar.hanging.max(-bar.value)),
            mark: range(|bar| bar.mark).1,
            zone: all[all.len() / 2].zone.filter(|_| has_one_zone),
            any_gone: all.iter().any(|bar| bar.crossed),
            all_gone: all.iter().all(|bar| bar.gone),
            any_extra: all.iter().any(|bar| bar.extra > 0.0),
        }
    }

    fn draw_column(&self, canvas: &mut Canvas, frame: &Frame, column: &Column, x: u16, is_bar: bool) {
        let theme = canvas.theme;
        let colour = column.zone.map_or(theme.neutral(), |zone| theme.zone(zone as usize)).colour;
        let fill = if column.all_gone { Fill { glyph: '░', ..theme.faint() } } else { Fill { colour, glyph: '█' } };
        let rows = |value: f64| if is_bar { (value * frame.per_unit).max(0.0) } else { 0.0 };
        let upward = [column.least, column.most_without_extra, column.most].map(rows);
        let downward = [column.hanging.0, column.hanging.1, column.hanging.1].map(rows);
        let mark = column.mark * frame.per_unit;
        let [under, over] = (self.band)(column.bars.start).map(|reach| reach * frame.per_unit);
        let upper = (0..frame.rows_up).map(|level| (level, frame.foot - 1 - level, upward, frame.rows_up));
        let lower = (0..frame.rows_down).map(|level| (level, frame.foot + 1 + level, downward, frame.rows_down));
        for (level, y, heights, levels) in upper.chain(lower) {
            let (floor, hanging) = (f64::from(level), y > frame.foot);
            let is_in_band = (mark - under..mark + over).contains(&if hanging { -floor - 0.5 } else { floor + 0.5 });
            let (glyph, style) = match slice(heights, floor, hanging, fill, theme.verdict(Verdict::Bad)) {
                _ if level + 1 == levels && heights[2] > f64::from(levels) + 0.1 => {
                    (if hanging { '▼' } else { '▲' }, fill.style())
                }
                Some(cell) => cell,
                None if mark > 0.0 && mark as u16 == level => {
                    (['▁', '╌', '╌', '▔'][(mark.fract() * 4.0) as usize], Style::new())
                }
                None if is_in_band => ('·', theme.muted()),
                None => continue,
            };
            canvas.put(x, y, glyph, style);
        }
    }
}

struct Frame {
    plot: Rect,
    rows_up: u16,
    rows_down: u16,
    /// The row just under the rising bars.
    foot: u16,
    per_unit: f64,
}

impl Frame {
    /// Shares out the rows above and below zero so that the bars come out as tall as they can.
    fn new(plot: Rect, up: f64, down: f64) -> Self {
        if down <= 0.0 {
            let per_unit = f64::from(plot.height) / up;
            return Self { plot, rows_up: plot.height, rows_down: 0, foot: plot.bottom(), per_unit };
        }
        let rows = plot.height - 1;
        let per_unit = |rows_down: u16| (f64::from(rows - rows_down) / up).min(f64::from(rows_down) / down);
        let rows_down = (1..rows).min_by(|&a, &b| per_unit(b).total_cmp(&per_unit(a))).unwrap_or(1);
        let rows_up = if down == up { rows_down } else { rows - rows_down };
        Self { plot, rows_up, rows_down, foot: plot.y + rows - rows_down, per_unit: per_unit(rows_down) }
    }
}

/// What a bar puts into the cell that begins `floor` rows from its foot.
fn slice(heights: Heights, floor: f64, hanging: bool, fill: Fill, harm: Fill) -> Option<(char, Style)> {
    let [solid, shaded, stacked] = heights;
    let eighths = |height: f64| ((height - floor) * 8.0).round().clamp(0.0, 8.0) as usize;
    // Whatever is not nothing stays visible.
    let (own, all) = (eighths(shaded), eighths(stacked).max(usize::from(floor == 0.0 && stacked > 1e-9)));
    let top = if stacked > shaded && 2 * own <= all { harm } else { fill };
    Some(match all {
        0 => return None,
        8 if (1..8).contains(&own) && harm.colour != Color::Reset => (EIGHTHS[own], fill.style().bg(harm.colour)),
        8 if top == fill && eighths(solid) < 4 && fill.glyph == '█' => ('▒', fill.style()),
        8 => (top.glyph, top.style()),
        _ if hanging => (EIGHTHS[8 - all], top.style().reversed()),
        _ if fill.glyph != '█' => (if all < 4 && floor > 0.0 { ' ' } else { fill.glyph }, fill.style()),
        _ => (EIGHTHS[all], top.style()),
    })
}
