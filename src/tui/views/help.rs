//! Every key, straight from the key table.

use crate::tui::canvas::{Canvas, after, row};
use crate::tui::command::Command;
use crate::tui::keymap::{GROUPS, documented};
use crate::tui::widgets::panel;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

pub fn draw(canvas: &mut Canvas, screen: Rect) {
    let rows = |titled: bool| {
        GROUPS.iter().map(|(_, bindings)| documented(bindings).count() + usize::from(titled)).sum::<usize>().div_ceil(2)
            as u16
    };
    let titled = rows(true) + 2 <= screen.height;
    let height = rows(titled);
    let inside = panel::open(canvas, screen.centered(Length(100), Length(height + 2)), "Keys", "Esc closes");
    canvas.clicks = vec![(screen, Command::Dismiss)];
    let columns: [Rect; 2] = Layout::horizontal([Fill(1); 2]).spacing(1).areas(inside);
    let mut lines = columns.into_iter().flat_map(|column| (0..height).map(move |line| row(column, line)));
    for (title, bindings) in GROUPS {
        if titled {
            canvas.heading(lines.next().unwrap_or_default(), title, &[]);
        }
        for (binding, line) in documented(bindings).zip(&mut lines) {
            let rest = canvas.text(line, canvas.key(binding.key_names()));
            canvas.text(after(line, (line.width - rest.width + 1).max(6)), binding.help);
        }
    }
}
