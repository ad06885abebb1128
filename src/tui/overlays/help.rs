//! Every key, straight from the key table.

use crate::tui::keymap::{Row, documented};
use crate::tui::prelude::*;
use crate::tui::widgets::panel;

enum Entry {
    Title(&'static str),
    Keys(&'static Row),
}

fn entries(wanted: impl Fn(&Row) -> bool) -> Vec<Entry> {
    let group =
        |rows: Vec<&'static Row>| [Entry::Title(&rows[0].group)].into_iter().chain(rows.into_iter().map(Entry::Keys));
    documented(wanted).into_iter().flat_map(group).collect()
}

pub struct Help;

impl super::Overlay for Help {
    fn draw(&self, canvas: &mut Canvas, screen: Rect, app: &App) {
        let room = 2 * usize::from(screen.height - 2);
        let (mut entries, hint) = match entries(|_| true) {
            all if all.len() < room => (all, "Esc closes"),
            _ => (entries(|binding| binding.applies(app)), "each view has more keys  Esc closes"),
        };
        if entries.len() > room {
            entries.retain(|entry| matches!(entry, Entry::Keys(_)));
        }
        // A title does not end the first column.
        let half = entries.len().div_ceil(2);
        let height = (half + usize::from(matches!(entries[half - 1], Entry::Title(_)))).min(room / 2) as u16;
        let inside = panel::open(canvas, screen.centered(Length(100), Length(height + 2)), "Keys", hint);
        canvas.clicks = vec![(screen, Click::Close)];
        let columns: [Rect; 2] = Layout::horizontal([Fill(1); 2]).spacing(1).areas(inside);
        let lines = columns.into_iter().flat_map(|column| (0..height).map(move |line| row(column, line)));
        for (entry, line) in entries.into_iter().zip(lines) {
            match entry {
                Entry::Title(title) => _ = canvas.heading(line, title, &[]),
                Entry::Keys(binding) => {
                    let rest = canvas.text(line, canvas.key(binding.key_names()));
                    canvas.text(after(line, (line.width - rest.width + 1).max(6)), binding.help);
                }
            }
        }
    }
}
