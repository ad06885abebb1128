//! A figure three rows high, for the back of the room.

use crate::tui::canvas::{Canvas, row};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

pub const HEIGHT: u16 = 3;

#[rustfmt::skip]
const FONT: [(char, [&str; 3]); 18] = [
    ('0', ["█▀█", "█ █", "▀▀▀"]), ('1', ["▄█ ", " █ ", "▀▀▀"]), ('2', ["▀▀█", "█▀▀", "▀▀▀"]),
    ('3', ["▀▀█", "▀▀█", "▀▀▀"]), ('4', ["█ █", "▀▀█", "  ▀"]), ('5', ["█▀▀", "▀▀█", "▀▀▀"]),
    ('6', ["█▀▀", "█▀█", "▀▀▀"]), ('7', ["▀▀█", "  █", "  ▀"]), ('8', ["█▀█", "█▀█", "▀▀▀"]),
    ('9', ["█▀█", "▀▀█", "▀▀▀"]), ('.', [" ", " ", "▀"]), ('%', ["▀ █", "▄▀ ", "▀ ▀"]),
    ('+', [" ▄ ", "▀█▀", "   "]), ('-', ["   ", "▀▀▀", "   "]), ('<', [" ▄", "█ ", " ▀"]),
    ('>', ["▄ ", " █", "▀ "]), (',', [" ", " ", "█"]), ('k', ["█ ▄", "█▀▄", "▀ ▀"]),
];

fn lines(figure: &str) -> Option<[String; 3]> {
    let glyphs: Vec<[&str; 3]> = figure
        .chars()
        .map(|c| FONT.iter().find(|(known, _)| *known == c).map(|(_, rows)| *rows))
        .collect::<Option<_>>()?;
    Some([0, 1, 2].map(|line| glyphs.iter().map(|rows| rows[line]).collect::<Vec<_>>().join(" ")))
}

pub fn width(figure: &str) -> u16 {
    lines(figure).map_or(0, |[top, ..]| top.chars().count() as u16)
}

/// Where it does not fit, or half blocks are not to be had, the figure is written plainly.
pub fn draw(canvas: &mut Canvas, area: Rect, figure: &str, style: Style) {
    match lines(figure)
        .filter(|lines| !canvas.ascii && lines[0].chars().count() <= area.width.into() && area.height >= HEIGHT)
    {
        Some(lines) => {
            (0..).zip(lines).for_each(|(line, text)| _ = canvas.text(row(area, line), Span::styled(text, style)))
        }
        None => {
            _ = canvas.text(
                row(area, area.height.min(HEIGHT) / 2),
                Span::styled(format!(" {figure} "), style.bold().reversed()),
            )
        }
    }
}
