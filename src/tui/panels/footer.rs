//! The last rows: the answer to the last key or the cause of what is on screen, and the keys to try.

use crate::tui::App;

use crate::report::answers::Verdict;
use crate::report::{cause, effect, overload, shortage};
use crate::text::compact;
use crate::tui::canvas::Click;
use crate::tui::canvas::{Canvas, after, row};
use crate::tui::commands::{EXACT, HELP, PAUSE, PIN, QUIT, REPLAY, STEP};
use crate::tui::keymap::{self, Key, Scope};
use crate::tui::session::{Charted, Notice, Session};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

/// The answer to the last key, if it needs one.
pub fn notice(canvas: &Canvas, app: &App) -> Option<(String, Style)> {
    match &app.session.notice {
        Notice::Said(text) => Some((text.clone(), canvas.theme.accent())),
        Notice::Refused(text) => Some((text.clone(), canvas.theme.verdict(Verdict::Doubtful).style().bold())),
        _ => None,
    }
}

fn explanation(app: &App) -> String {
    let Some(charted) = &app.session.results.live else { return String::new() };
    let edited = app.session.results.previous.as_ref().filter(|previous| {
        app.session.notice == Notice::Edited
            && !app.session.is_behind()
            && charted.is_whole()
            && previous.keys == previous.scenario.keys.count()
    });
    let of_the_view = || match charted.is_exact() {
        true => Some(format!("These are the exact shares, free of luck. Press {EXACT} to count keys again.")),
        false => app.page().explain(&charted.outcome),
    };
    let has_cure = crate::report::cure(&charted.outcome).is_some() && app.session.results.pinned.is_none();
    let offer = if has_cure { format!(" Press {PIN} for a cure.") } else { String::new() };
    let of_the_edit = || effect(edited?, &charted.outcome);
    let has_fallen = charted.outcome.cascade.as_ref().is_some_and(|cascade| cascade.fallen() > 0);
    let of_overload =
        || overload::cascade(&charted.outcome).filter(|_| has_fallen || !charted.outcome.scenario.is_in_order());
    let is_about_order = charted.outcome.change.is_none() && !app.session.view_settings.shows_study();
    of_overload()
        .or_else(|| overload::in_order(&charted.outcome).filter(|_| is_about_order))
        .or_else(|| shortage(&charted.outcome))
        .or_else(of_the_edit)
        .or_else(of_the_view)
        .or_else(|| Some(cause(&charted.outcome)? + &offer))
        .unwrap_or_default()
}

/// What the worker is busy with, and the part of it that is done, while the figures are not all there.
pub fn progress(session: &Session) -> Option<(String, f64)> {
    let (progress, all) = (session.results.progress, session.scenario.keys.count());
    let (keys, done) = (
        format!("{} of {} keys", compact(progress.counted as f64), compact(all as f64)),
        progress.counted as f64 / all as f64,
    );
    let left = indicatif::HumanDuration(std::time::Duration::from_secs_f64(progress.seconds_left.ceil().min(1e9)));
    Some(match progress.built {
        Some(built) => (format!("Building the table, {:.0}%", 100.0 * built), built),
        None if session.is_behind() && (done >= 1.0 || progress.counted == 0) => (String::new(), 0.0),
        None if done >= 1.0 => return None,
        None if session.playback.paused => (format!("Paused at {keys}"), done),
        None => (
            format!("Counting {keys:>18}, {:>5} a second, {left:#} left", compact(progress.keys_a_second.round())),
            done,
        ),
    })
}

pub fn draw_progress(canvas: &mut Canvas, line: Rect, (text, done): (String, f64)) {
    let track = after(canvas.text(line, text), 1);
    let filled = (f64::from(track.width) * done.min(1.0)) as usize;
    let empty =
        Span::styled("╌".repeat(if done > 0.0 { usize::from(track.width) - filled } else { 0 }), canvas.theme.rule());
    canvas.button(track, vec![canvas.key("━".repeat(filled)), empty], Click::Key(PAUSE.0));
}

/// What happens in a round of a cascade, unless it is the end.
pub fn of_round(charted: &Charted) -> Option<String> {
    let round = charted.round.as_ref().filter(|round| !round.falling.is_empty())?;
    let (nodes, verb) =
        (overload::named(&charted.outcome, &round.falling), if round.falling.len() == 1 { "is" } else { "are" });
    Some(format!("Round {} of {}: {nodes} {verb} over capacity.", round.number, round.of))
}

pub fn draw(canvas: &mut Canvas, area: Rect, app: &App, round: Option<&Charted>) {
    if let Some(text) = round.and_then(of_round) {
        canvas.text(area, Span::styled(text, canvas.theme.verdict(Verdict::Bad).style().bold()));
        let keys = [(PAUSE, "pause, go on"), (STEP, "next round"), (REPLAY, "replay")];
        let button = |rest: Rect, (Key(name, _), word)| {
            after(canvas.button(rest, vec![canvas.key(name), canvas.muted(format!(" {word}"))], Click::Key(name)), 2)
        };
        keys.into_iter().fold(row(area, 1), button);
        return;
    }
    if let (None, Some(progress)) = (notice(canvas, app), progress(&app.session)) {
        draw_progress(canvas, area, progress);
        return draw_keys(canvas, row(area, 1), app);
    }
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
    for (Key(name, _), word) in [(HELP, "keys"), (QUIT, "quit")] {
        corner = after(canvas.button(corner, hint(canvas, name, word), Click::Key(name)), 2);
    }
    let is_in_force =
        |row: &&keymap::Row| keymap::in_force(row.keys[0].0, app).is_some_and(|(found, _)| std::ptr::eq(found, *row));
    let mut rows: Vec<_> = keymap::TABLE.iter().filter(|row| !row.hint.is_empty()).filter(is_in_force).collect();
    rows.sort_by_key(|row| row.scope == Scope::Everywhere);
    for row in rows {
        let button = hint(canvas, &row.key_names(), row.hint);
        if button.width() + 2 <= rest.width.into() {
            // Each key is a button of its own, and the word belongs to the first.
            let mut keys = rest;
            rest = after(canvas.button(rest, button, Click::Key(row.keys[0].0)), 2);
            for &Key(name, _) in &row.keys {
                keys = after(canvas.button(keys, canvas.key(name), Click::Key(name)), 1);
            }
        }
    }
}
