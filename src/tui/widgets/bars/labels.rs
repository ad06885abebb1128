//! What is written around the bars: the axis, their names and their zones.

use super::{AXIS_WIDTH, Bars, Column, Frame};
use crate::tui::prelude::*;

impl Bars<'_> {
    pub(super) fn draw_axis(&self, canvas: &mut Canvas, area: Rect, frame: &Frame, columns: &[Column]) {
        let label = |canvas: &mut Canvas, y: u16, text: Span| {
            let cells = Rect { y, width: AXIS_WIDTH - 1, height: 1, ..area };
            canvas.text(cells, " ".repeat(cells.width.into()));
            canvas.text_right(cells, text);
        };
        let tick = |canvas: &mut Canvas, y: u16, value: f64| label(canvas, y, canvas.muted((self.tick)(value)));
        // An end that fills less than half a row gives way to the value of that row's edge.
        let end = |value: f64| match value * frame.per_unit {
            ..0.5 => (1, 1.0 / frame.per_unit),
            rows => ((rows - 1e-9).ceil() as u16, value),
        };
        tick(canvas, frame.foot - end(self.up).0, end(self.up).1);
        if self.down > 0.0 {
            tick(canvas, frame.foot + end(self.down).0, -end(self.down).1);
            label(canvas, frame.foot, self.mark_name.into());
            canvas.text(Rect { y: frame.foot, ..frame.plot }, "─".repeat(frame.plot.width.into()));
        } else {
            tick(canvas, frame.foot - 1, 0.0);
            let mark = largest(columns.iter().map(|column| column.mark)) * frame.per_unit;
            if mark > 0.0 && (mark as u16) + 1 < frame.rows_up {
                label(canvas, frame.foot - 1 - mark as u16, self.mark_name.into());
            }
        }
    }

    pub(super) fn draw_names(&self, canvas: &mut Canvas, area: Rect, columns: &[Column], pitch: u16, width: u16) {
        let middle = |at: usize| columns[at].x.start + (width - 1) / 2;
        let harm = canvas.theme.harm();
        let sign = |column: &Column| match () {
            _ if self.cursor.is_some_and(|cursor| column.bars.contains(&cursor)) => {
                Some(if column.any_gone { ('✗', harm.reversed()) } else { ('▲', Style::new().bold()) })
            }
            _ if column.any_gone => Some(('✗', harm)),
            _ => column.any_extra.then_some(('+', harm)),
        };
        let signs: Vec<_> =
            columns.iter().enumerate().filter_map(|(at, column)| Some((middle(at), sign(column)?))).collect();
        let room = usize::from(pitch - 1).max(6);
        let names: Vec<String> = columns.iter().map(|column| (self.name)(column.bars.start, room)).collect();
        let longest = names.iter().map(|name| name.width() as u16).max().unwrap_or(0);
        // Those who leave some names out have spaced the others themselves.
        let spaced = longest < pitch || names.iter().any(String::is_empty);
        let stride = if spaced { 1 } else { (longest + 2).div_ceil(pitch) };
        for (at, name) in names.into_iter().enumerate().step_by(stride.into()) {
            let length = name.width() as u16;
            let centred = (columns[at].x.start + width / 2).saturating_sub(length / 2);
            let x = centred.min(area.right().saturating_sub(length)).max(1);
            if !signs.iter().any(|(sign, _)| (x - 1..=x + length).contains(sign)) {
                canvas.text(Rect { x, width: length, ..area }, canvas.muted(name));
            }
        }
        signs.into_iter().for_each(|(x, (glyph, style))| canvas.put(x, area.y, glyph, style));
    }

    pub(super) fn draw_zones(&self, canvas: &mut Canvas, area: Rect, columns: &[Column], pitch: u16, width: u16) {
        let Some(zone_name) = self.zone_name else { return };
        for run in columns.chunk_by(|a, b| a.zone == b.zone) {
            let cells = Rect { x: run[0].x.start, width: run[run.len() - 1].x.start + width - run[0].x.start, ..area };
            let Some(zone) = run[0].zone else { continue };
            let (name, room) = (zone_name(zone), usize::from(cells.width));
            let forms = [format!(" zone {name} "), format!(" {name} ")];
            let label = match forms.iter().find(|label| label.width() + 2 <= room) {
                Some(label) => {
                    let spare = room - 2 - label.width();
                    format!("╰{}{label}{}╯", "─".repeat(spare / 2), "─".repeat(spare - spare / 2))
                }
                None if name.width() < room + usize::from(pitch - width) || room > 4 => {
                    shortened(&name, room - usize::from(pitch == width))
                }
                None => continue,
            };
            canvas.text(cells, Line::styled(label, canvas.theme.zone(zone as usize).style()).centered());
        }
    }
}
