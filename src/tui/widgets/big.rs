//! A figure three rows high, for the back of the room.

use crate::tui::prelude::*;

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
    let glyph = |letter| FONT.iter().find(|(known, _)| *known == letter).map(|(_, rows)| rows);
    let glyphs: Vec<_> = figure.chars().map(glyph).collect::<Option<_>>()?;
    Some([0, 1, 2].map(|line| glyphs.iter().map(|rows| rows[line]).join(" ")))
}

pub fn width(figure: &str) -> u16 {
    lines(figure).map_or(0, |[top, ..]| top.chars().count() as u16)
}

/// Where it does not fit, or half blocks are not to be had, the figure is written plainly.
pub fn draw(canvas: &mut Canvas, area: Rect, figure: &str, style: Style) {
    match lines(figure).filter(|_| !canvas.ascii && width(figure) <= area.width && area.height >= HEIGHT) {
        Some(lines) => canvas.lines(area, lines.map(|line| Span::styled(line, style))),
        None => {
            _ = canvas.styled(row(area, area.height.min(HEIGHT) / 2), format!(" {figure} "), style.bold().reversed())
        }
    }
}
