//! The last rows: the answer to the last key or the cause of what is on screen, and the keys to try.

use crate::tui::prelude::*;

use crate::report::{cause, cure, effect, overload, shortage};
use crate::tui::commands::{EXACT, HELP, PAUSE, PIN, QUIT, REPLAY, STEP};
use crate::tui::keymap::{self, Scope};
use crate::tui::session::Notice;

/// The answer to the last key, if it needs one.
pub fn notice(canvas: &Canvas, app: &App) -> Option<(String, Style)> {
    match &app.session.notice {
        Notice::Said(text) => Some((text.clone(), canvas.theme.accent())),
        Notice::Refused(text) => Some((text.clone(), canvas.theme.judged(Verdict::Doubtful))),
        _ => None,
    }
}

fn explanation(app: &App) -> String {
    let (session, Some(charted)) = (&app.session, &app.session.results.live) else { return String::new() };
    let answers_an_edit = session.notice == Notice::Edited && !session.is_behind() && charted.is_whole();
    let previous = session.results.previous.as_ref().filter(|previous| answers_an_edit && previous.is_whole());
    let exact = format!("These are the exact shares, free of luck. Press {EXACT} to count keys again.");
    let offer = when(cure(charted).is_some() && session.results.pinned.is_none(), format!(" Press {PIN} for a cure."));
    let is_about_order = charted.change.is_none() && !session.view_settings.shows_study();
    overload::cascade(charted)
        .filter(|_| charted.fallen() > 0 || !charted.scenario.is_in_order())
        .or_else(|| overload::in_order(charted).filter(|_| is_about_order))
        .or_else(|| shortage(charted))
        .or_else(|| effect(previous?, charted))
        .or_else(|| if charted.is_exact() { Some(exact) } else { app.page().explain(charted) })
        .or_else(|| Some(cause(charted)? + &offer))
        .unwrap_or_default()
}

/// What the worker is busy with, and the part of it that is done, while the figures are not all there.
pub fn progress(session: &Session) -> Option<(String, f64)> {
    let (progress, all) = (session.results.progress, session.scenario.keys.count());
    let keys = format!("{} of {} keys", compact(progress.counted as f64), compact(all as f64));
    let (done, rate) = (progress.counted as f64 / all as f64, compact(progress.keys_a_second.round()));
    let left = indicatif::HumanDuration(std::time::Duration::from_secs_f64(progress.seconds_left.ceil().min(1e9)));
    Some(match progress.built {
        Some(built) => (format!("Building the table, {:.0}%", 100.0 * built), built),
        None if session.is_behind() && (done >= 1.0 || progress.counted == 0) => (String::new(), 0.0),
        None if done >= 1.0 => return None,
        None if session.playback.paused => (format!("Paused at {keys}"), done),
        None => (format!("Counting {keys:>18}, {rate:>5} a second, {left:#} left"), done),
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
        canvas.styled(area, text, canvas.theme.harm());
        let keys = [(PAUSE, "pause, go on"), (STEP, "next round"), (REPLAY, "replay")];
        keys.into_iter().fold(row(area, 1), |rest, (key, word)| canvas.hint(rest, key.0, word));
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
    let corner = after(line, line.width.saturating_sub(14));
    let mut rest = left(line, line.width - corner.width);
    [(HELP, "keys"), (QUIT, "quit")].into_iter().fold(corner, |rest, (key, word)| canvas.hint(rest, key.0, word));
    let is_in_force =
        |row: &&keymap::Row| keymap::in_force(row.keys[0].0, app).is_some_and(|(found, _)| std::ptr::eq(found, *row));
    let rows = keymap::TABLE.iter().filter(|row| !row.hint.is_empty()).filter(is_in_force);
    for row in rows.sorted_by_key(|row| row.scope == Scope::Everywhere) {
        let button = Line::from(vec![canvas.key(row.key_names()), canvas.muted(format!(" {}", row.hint))]);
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
