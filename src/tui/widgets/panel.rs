//! A framed box that lies on top of the screen, and the lists in it.

use crate::tui::prelude::*;
use ratatui::widgets::{Block, BorderType, Clear};

/// Clears `area`, frames it, and returns the room inside.
pub fn open(canvas: &mut Canvas, area: Rect, title: &str, hint: &str) -> Rect {
    canvas.clicks.retain(|(button, _)| !button.intersects(area));
    Clear.render(area, canvas.buffer);
    let padded = |text: &str, style| Line::styled(when(!text.is_empty(), format!(" {text} ")), style);
    let frame = Block::bordered().border_type(BorderType::Rounded).border_style(canvas.theme.accent().not_bold());
    let (title, hint) = (padded(title, canvas.theme.accent()), padded(hint, canvas.theme.muted()));
    frame.title(title).title_bottom(hint.right_aligned()).render(area, canvas.buffer);
    area.inner(Margin::new(2, 1))
}

/// One row of a list. The chosen one is marked by a glyph as well as by its style. Returns the rest of the row.
pub fn item(canvas: &mut Canvas, line: Rect, click: Click, chosen: bool, label: &str, width: u16) -> Rect {
    let style = if chosen { canvas.theme.accent() } else { Style::new() };
    canvas.styled(line, format!("{} {label}", if chosen { '▶' } else { ' ' }), style);
    canvas.clicks.push((line, click));
    after(line, width + 2)
}
