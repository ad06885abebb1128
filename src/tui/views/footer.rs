//! The last rows: the answer to the last key or the cause of what is on screen, and the keys to try.

use crate::look::View;
use crate::report::answers::Verdict;
use crate::report::{cause, effect, failure_cause, movement_cause, shortage};
use crate::tui::app::App;
use crate::tui::canvas::{Canvas, after, row};
use crate::tui::command::Command;
use crate::tui::keymap::{self, Scope, key_for};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

/// The answer to the last key, if it needs one.
pub fn notice(canvas: &Canvas, app: &App) -> Option<(String, Style)> {
    let refusal = canvas.theme.verdict(Verdict::Doubtful).style().bold();
    app.notice
        .as_ref()
        .map(|notice| (notice.text.clone(), if notice.is_refusal { refusal } else { canvas.theme.accent() }))
}

fn explanation(app: &App) -> String {
    let Some(shown) = &app.shown else { return String::new() };
    let edited = app.previous.as_ref().filter(|previous| {
        app.was_edited && !app.is_behind() && shown.is_whole() && previous.keys == previous.scenario.keys.count()
    });
    let of_the_view = || match app.look.view {
        _ if shown.is_exact() => Some("These are the exact shares, free of luck. Press i to count keys again.".into()),
        View::Failure if shown.outcome.scenario.has_failure() => {
            Some(failure_cause(&shown.outcome).unwrap_or_default())
        }
        View::Growth if shown.outcome.change.is_some() => Some(movement_cause(&shown.outcome).unwrap_or_default()),
        _ => None,
    };
    let of_the_edit = || effect(edited?, &shown.outcome);
    shortage(&shown.outcome)
        .or_else(of_the_edit)
        .or_else(of_the_view)
        .or_else(|| cause(&shown.outcome))
        .unwrap_or_default()
}

pub fn draw(canvas: &mut Canvas, area: Rect, app: &App) {
    let (text, style) = notice(canvas, app).unwrap_or_else(|| (explanation(app), Style::new()));
    canvas.paragraph(area, &text, style);
    // A long message borrows the row of the keys.
    if text.width() <= area.width.into() {
        draw_keys(canvas, row(area, 1), app);
    }
}

pub fn draw_keys(canvas: &mut Canvas, line: Rect, app: &App) {
    let hint =
        |canvas: &Canvas, keys: &str, word: &str| Line::from(vec![canvas.key(keys), canvas.muted(format!(" {word}"))]);
    let mut corner = after(line, line.width.saturating_sub(14));
    let mut rest = Rect { width: line.width - corner.width, ..line };
    for (command, word) in [(Command::Help, "keys"), (Command::Quit, "quit")] {
        corner = after(canvas.button(corner, hint(canvas, key_for(command), word), command), 2);
    }
    let is_in_force = |binding: &&keymap::Binding| {
        keymap::in_force(binding.keys[0].0, app.place()).is_some_and(|(found, _)| std::ptr::eq(found, *binding))
    };
    let mut bindings: Vec<_> = keymap::bindings().filter(is_in_force).collect();
    bindings.sort_by_key(|binding| binding.scope == Scope::Everywhere);
    for binding in bindings {
        let Some(word) = binding.hint else { continue };
        let button = hint(canvas, &binding.key_names(), word);
        if button.width() + 2 <= rest.width.into() {
            // Each key is a button of its own, and the word belongs to the first.
            let mut keys = rest;
            rest = after(canvas.button(rest, button, binding.keys[0].1), 2);
            for &(name, command) in binding.keys {
                keys = after(canvas.button(keys, canvas.key(name), command), 1);
            }
        }
    }
}
