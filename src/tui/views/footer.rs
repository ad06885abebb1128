//! The last two rows: the answer to the last key or the cause of what is on screen, and the keys to try.

use crate::look::View;
use crate::report::answers::Verdict;
use crate::report::{cause, failure_cause, movement_cause};
use crate::tui::app::App;
use crate::tui::canvas::{Canvas, after, row};
use crate::tui::command::Command;
use crate::tui::keymap::{self, Scope, key_for};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

pub fn draw(canvas: &mut Canvas, area: Rect, app: &App) {
    let (text, style) = match (&app.notice, &app.shown) {
        (Some(notice), _) if notice.is_refusal => {
            (notice.text.clone(), canvas.theme.verdict(Verdict::Doubtful).style().bold())
        }
        (Some(notice), _) => (notice.text.clone(), canvas.theme.accent()),
        (None, Some(shown)) if shown.is_exact() => {
            ("These are the exact shares, with no sampling luck. Press i to count keys again.".into(), Style::new())
        }
        (None, Some(shown)) => {
            let of_the_view = match app.look.view {
                View::Failure => failure_cause(&shown.outcome),
                View::Growth => movement_cause(&shown.outcome),
                _ => None,
            };
            (of_the_view.map_or_else(|| cause(&shown.outcome), String::from), Style::new())
        }
        (None, None) => (String::new(), Style::new()),
    };
    canvas.paragraph(area, &text, style);
    // A long message borrows the row of the keys.
    if text.width() <= area.width.into() {
        draw_keys(canvas, row(area, 1), app);
    }
}

fn draw_keys(canvas: &mut Canvas, line: Rect, app: &App) {
    let hint =
        |canvas: &Canvas, keys: &str, word: &str| Line::from(vec![canvas.key(keys), canvas.muted(format!(" {word}"))]);
    let mut corner = after(line, line.width.saturating_sub(14));
    let mut rest = Rect { width: line.width - corner.width, ..line };
    for (command, word) in [(Command::Help, "keys"), (Command::Quit, "quit")] {
        corner = after(canvas.button(corner, hint(canvas, key_for(command), word), command), 2);
    }
    let mut bindings: Vec<_> = keymap::bindings().filter(|binding| binding.applies(app.look.view)).collect();
    bindings.sort_by_key(|binding| binding.scope == Scope::Everywhere);
    for binding in bindings {
        let Some(word) = binding.hint else { continue };
        let button = hint(canvas, &binding.key_names(), word);
        if button.width() + 2 <= rest.width.into() {
            rest = after(canvas.button(rest, button, binding.keys[0].1), 2);
        }
    }
}
