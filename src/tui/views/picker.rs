//! A list in the middle of the screen, from which one thing is picked.

use crate::tui::canvas::{Canvas, row};
use crate::tui::command::Command;
use crate::tui::widgets::panel;
use crate::words::clipped;
use ratatui::layout::Constraint::Length;
use ratatui::layout::Rect;

/// `items` are each a name and a few words about it.
pub fn draw(canvas: &mut Canvas, screen: Rect, title: &str, items: &[(String, String)], chosen: usize) {
    let pitch = if 2 * items.len() as u16 + 4 <= screen.height { 2 } else { 1 };
    let area = screen.centered(Length(84), Length(pitch * items.len() as u16 + pitch + 1));
    canvas.clicks = vec![(screen, Command::Dismiss)];
    let inside = panel::open(canvas, area, title, "↑↓ Enter picks  Esc");
    let width = items.iter().map(|(name, _)| name.chars().count() as u16 + 4).max().unwrap_or(0);
    for (number, (name, about)) in items.iter().enumerate() {
        let rest = panel::item(
            canvas,
            row(inside, pitch * number as u16 + pitch - 1),
            Command::Choose(number),
            number == chosen,
            &format!("{} {name}", number + 1),
            width,
        );
        canvas.text(rest, canvas.muted(clipped(about, rest.width.into())));
    }
}
