//! The top three rows: tabs, toggles and progress.

use crate::Scenario;
use crate::settings::{MODEL, SHUFFLE};
use crate::text::{compact, counted, grouped, on_off};
use crate::tui::App;
use crate::tui::canvas::Click;
use crate::tui::canvas::{Canvas, after, row};
use crate::tui::commands::{
    AppKey, FLIP_MODEL, LESSONS, MORE_REPLICAS, PAUSE, REPLAY, SETTINGS, TOGGLE_SHUFFLE, TOGGLE_ZONES,
};
use crate::tui::views::View;

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use std::time::Duration;

pub fn draw(canvas: &mut Canvas, area: Rect, app: &App) {
    // Settings are those of the numbers on screen, never newer.
    let scenario = app.session.results.live.as_ref().map_or(&app.session.scenario, |charted| &charted.outcome.scenario);
    draw_tabs(canvas, row(area, 0), app);
    draw_toggles(canvas, row(area, 1), app, scenario);
    draw_progress(canvas, row(area, 2), app, scenario);
}

fn draw_tabs(canvas: &mut Canvas, line: Rect, app: &App) {
    let mut rest = after(canvas.text(line, canvas.key("ringlab")), 1);
    for &view in View::ALL {
        let tab = match view == app.session.view_settings.view {
            true => vec![Span::styled(format!("▶{} {view:?} ", view.key()), Style::new().bold().reversed())],
            false => vec![canvas.key(format!(" {}", view.key())), format!(" {view:?} ").into()],
        };
        rest = canvas.button(rest, tab, Click::Key(view.key()));
    }
    let lessons = format!(" {LESSONS} Lessons ");
    let style = if app.lesson.is_some() { canvas.theme.accent() } else { canvas.theme.pointer() };
    if canvas.text_right(rest, Span::styled(&lessons, style)) {
        canvas.clicks.push((after(rest, rest.width - lessons.len() as u16), Click::Key(LESSONS.0)));
    }
}

fn toggles(scenario: &Scenario) -> [(AppKey, String); 4] {
    let shuffle = if scenario.honours(&SHUFFLE) { on_off(scenario.is_shuffled()) } else { "n/a" };
    [
        (FLIP_MODEL, scenario.about().name.into()),
        (TOGGLE_SHUFFLE, format!("shuffle {shuffle}")),
        (TOGGLE_ZONES, format!("zones {}", on_off(scenario.rule.zone_aware))),
        (MORE_REPLICAS, scenario.describe_replicas()),
    ]
}

fn draw_toggles(canvas: &mut Canvas, line: Rect, app: &App, scenario: &Scenario) {
    let before = toggles(app.session.results.previous.as_ref().map_or(scenario, |previous| &previous.scenario));
    let mut rest = line;
    let is_fixed = scenario.fixer_of(&MODEL).is_some();
    if is_fixed {
        let fixed =
            Span::styled(format!("{}, {}", scenario.about().name, scenario.describe_replicas()), Style::new().bold());
        rest = canvas.text(rest, vec![fixed, canvas.muted("  fixed by its file  ")]);
    }
    for ((key, text), (_, was)) in toggles(scenario).into_iter().zip(before).filter(|_| !is_fixed) {
        let style = if text == was { Style::new().bold() } else { Style::new().bold().reversed() };
        let toggle = vec![canvas.key(key.0), " ".into(), Span::styled(text, style)];
        rest = after(canvas.button(rest, toggle, Click::Key(key.0)), if line.width < 90 { 2 } else { 4 });
    }
    if canvas.text_right(rest, scenario.describe_cluster())
        || canvas.text_right(rest, counted(scenario.cluster.present(), "node"))
    {
        canvas.clicks.push((rest, Click::Key(SETTINGS.0)));
    }
}

fn draw_progress(canvas: &mut Canvas, line: Rect, app: &App, scenario: &Scenario) {
    let (progress, all) = (app.session.results.progress, app.session.scenario.keys.count());
    let ignored = if scenario.ignored().contains(&"weights") { ", weights ignored" } else { "" };
    let hot = scenario.zipf.map(|zipf| format!(", zipf {}", zipf.exponent())).unwrap_or_default();
    let rest = canvas.text(line, canvas.muted(format!("{}{ignored}{hot}  ", scenario.describe_model())));
    let done = progress.counted >= all;
    let (keys, status) = match () {
        _ if let Some(built) = progress.built => {
            (counted(all, "key"), format!("building the table, {:.0}%", 100.0 * built))
        }
        _ if app.session.is_behind() && (done || progress.counted == 0) => {
            (counted(scenario.keys.count(), "key"), "working…".into())
        }
        _ if done => (counted(all, "key"), "done".to_owned()),
        _ if app.session.playback.paused => {
            (format!("{} of {} keys", grouped(progress.counted), compact(all as f64)), "paused".into())
        }
        _ => {
            let left = indicatif::HumanDuration(Duration::from_secs_f64(progress.seconds_left.ceil().min(1e9)));
            let keys = format!("{:>5} of {} keys", compact(progress.counted as f64), compact(all as f64));
            (keys, format!("{:>5}/s, {left:#} left", compact(progress.keys_a_second.round())))
        }
    };
    let rest = after(canvas.text(rest, keys), 1);
    let track = rest.width.saturating_sub(status.chars().count() as u16 + 1);
    let filled = (f64::from(track) * progress.built.unwrap_or(progress.counted as f64 / all as f64).min(1.0)) as usize;
    let style = if done { canvas.theme.rule() } else { canvas.theme.accent() };
    let empty = Span::styled("╌".repeat(usize::from(track) - filled), canvas.theme.rule());
    canvas.button(
        rest,
        vec![Span::styled("━".repeat(filled), style), empty],
        Click::Key(if done { REPLAY.0 } else { PAUSE.0 }),
    );
    canvas.text_right(rest, status);
}
