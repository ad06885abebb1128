//! The side panel in which every setting can be stepped or typed, while the charts follow.

use crate::tui::app::{App, fields};
use crate::tui::canvas::{Canvas, row};
use crate::tui::command::Command;
use crate::tui::widgets::panel;
use crate::words::clipped;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

pub const WIDTH: u16 = 38;

pub fn draw(canvas: &mut Canvas, area: Rect, app: &App, chosen: usize, typed: &str) {
    let hint = if typed.is_empty() { "←→ or type a number  Esc" } else { "Enter sets it" };
    let inside =
        panel::open(canvas, Rect { height: area.height.min(fields::ALL.len() as u16 + 2), ..area }, "Settings", hint);
    let first = (chosen + 1).saturating_sub(inside.height.into());
    for ((number, field), line) in fields::ALL.iter().enumerate().skip(first).zip(0..) {
        let rest = panel::item(canvas, row(inside, line), Command::Choose(number), number == chosen, field.label, 7);
        let (value, style) = match (number == chosen, typed) {
            (true, "") => (field.value(&app.scenario), canvas.theme.accent().reversed()),
            (true, typed) => (format!("{typed}_"), canvas.theme.accent()),
            (false, _) => (field.value(&app.scenario), Style::new().bold()),
        };
        canvas.text_right(rest, Span::styled(clipped(&value, 17), style));
    }
}
