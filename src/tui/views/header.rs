//! The top three rows: tabs, toggles and progress.

use crate::Scenario;
use crate::look::View;
use crate::tui::app::App;
use crate::tui::canvas::{Canvas, after, row};
use crate::tui::command::Command;
use crate::tui::keymap::key_for;
use crate::words::{compact, counted, grouped, on_off};
use clap::ValueEnum;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use std::time::Duration;

pub fn draw(canvas: &mut Canvas, area: Rect, app: &App) {
    // Settings are those of the numbers on screen, never newer.
    let scenario = app.shown.as_ref().map_or(&app.scenario, |shown| &shown.outcome.scenario);
    draw_tabs(canvas, row(area, 0), app);
    draw_toggles(canvas, row(area, 1), app, scenario);
    draw_progress(canvas, row(area, 2), app, scenario);
}

fn draw_tabs(canvas: &mut Canvas, line: Rect, app: &App) {
    let mut rest = after(canvas.text(line, canvas.key("ringlab")), 1);
    for &view in View::value_variants() {
        let command = Command::Show(view);
        let tab = match view == app.look.view {
            true => vec![Span::styled(format!("▶{} {view:?} ", key_for(command)), Style::new().bold().reversed())],
            false => vec![canvas.key(format!(" {}", key_for(command))), format!(" {view:?} ").into()],
        };
        rest = canvas.button(rest, tab, command);
    }
    let lessons = format!(" {} Lessons ", key_for(Command::Lessons));
    let style = if app.script.is_some() { canvas.theme.accent() } else { canvas.theme.pointer() };
    if canvas.text_right(rest, Span::styled(&lessons, style)) {
        canvas.clicks.push((after(rest, rest.width - lessons.len() as u16), Command::Lessons));
    }
}

fn toggles(scenario: &Scenario) -> [(Command, String); 4] {
    let shuffle = if scenario.plan.model.shuffles() { on_off(scenario.plan.shuffle) } else { "n/a" };
    [
        (Command::FlipModel, scenario.plan.model.name().into()),
        (Command::Shuffle, format!("shuffle {shuffle}")),
        (Command::ZoneRule, format!("zones {}", on_off(scenario.rule.zone_aware))),
        (Command::Replicas(1), scenario.describe_replicas()),
    ]
}

fn draw_toggles(canvas: &mut Canvas, line: Rect, app: &App, scenario: &Scenario) {
    let before = toggles(app.previous.as_ref().map_or(scenario, |previous| &previous.scenario));
    let mut rest = line;
    if scenario.swift.is_some() {
        let fixed = Span::styled(format!("Swift ring, {}", scenario.describe_replicas()), Style::new().bold());
        rest = canvas.text(rest, vec![fixed, canvas.muted("  fixed by its file  ")]);
    }
    for ((command, text), (_, was)) in toggles(scenario).into_iter().zip(before).filter(|_| scenario.swift.is_none()) {
        let style = if text == was { Style::new().bold() } else { Style::new().bold().reversed() };
        let toggle = vec![canvas.key(key_for(command)), " ".into(), Span::styled(text, style)];
        rest = after(canvas.button(rest, toggle, command), if line.width < 90 { 2 } else { 4 });
    }
    if canvas.text_right(rest, scenario.describe_cluster())
        || canvas.text_right(rest, counted(scenario.cluster.present(), "node"))
    {
        canvas.clicks.push((rest, Command::OpenSettings));
    }
}

fn draw_progress(canvas: &mut Canvas, line: Rect, app: &App, scenario: &Scenario) {
    let (progress, all) = (app.progress, app.scenario.keys.count());
    let ignored = if scenario.ignored().contains(&"weights") { ", weights ignored" } else { "" };
    let hot = scenario.zipf.map(|zipf| format!(", zipf {}", zipf.exponent())).unwrap_or_default();
    let rest = canvas.text(line, canvas.muted(format!("{}{ignored}{hot}  ", scenario.describe_model())));
    let done = progress.counted >= all;
    let (keys, status) = match () {
        _ if let Some(built) = progress.built => {
            (counted(all, "key"), format!("building the table, {:.0}%", 100.0 * built))
        }
        _ if app.is_behind() && (done || progress.counted == 0) => {
            (counted(scenario.keys.count(), "key"), "working…".into())
        }
        _ if done => (counted(all, "key"), "done".to_owned()),
        _ if app.playback.paused => {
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
        if done { Command::Replay } else { Command::Pause },
    );
    canvas.text_right(rest, status);
}
