//! The top two rows: tabs and switches.

use crate::settings::{HASH, MODEL, REPLICAS, SHUFFLE, Setting, ZONE_AWARE};
use crate::tui::commands::{
    AppKey, BLACKBOARD, FLIP_MODEL, LESSONS, MORE_REPLICAS, NEXT_HASH, OVERLOAD_KEYS, SETTINGS, TOGGLE_SHUFFLE,
    TOGGLE_ZONES,
};
use crate::tui::prelude::*;

pub fn draw(canvas: &mut Canvas, area: Rect, app: &App) {
    draw_tabs(canvas, row(area, 0), app);
    let rest = draw_switches(canvas, row(area, 1), app, |_| true);
    let scenario = app.session.scenario_shown();
    if canvas.text_right(rest, scenario.describe_cluster())
        || canvas.text_right(rest, counted(scenario.cluster.present(), scenario.about().node_noun))
    {
        canvas.clicks.push((rest, Click::Key(SETTINGS.0)));
    }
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
    for (key, word) in [(LESSONS, "Lessons"), (BLACKBOARD, "Blackboard")] {
        let (button, room) = (format!("{key} {word}"), rest.width);
        if canvas.text_right(rest, Span::styled(&button, canvas.theme.pointer())) {
            rest.width = room.saturating_sub(button.len() as u16 + 1);
            canvas.clicks.push((Rect { x: rest.right() + 1, width: button.len() as u16, ..rest }, Click::Key(key.0)));
        }
    }
}

/// A setting's key, its words, and its position if it is on or off.
type Switch = (&'static Setting, AppKey, String, Option<bool>);

/// Those that the scenario has.
fn switches(scenario: &Scenario) -> Vec<Switch> {
    let (has_slots, name) =
        (scenario.about().finer.is_some_and(|(_, too_few)| !too_few.is_last_resort), scenario.about().name);
    let model = match (scenario.has_system(), has_slots) {
        (true, _) => format!("{name}: {}", scenario.describe_model()),
        (_, true) => scenario.describe_model(),
        _ => name.into(),
    };
    let (hash, rule) = (scenario.hash_to_name(), scenario.rule);
    let all = [
        Some((&MODEL, FLIP_MODEL, model, None)),
        hash.map(|hash| (&HASH, NEXT_HASH, hash.name().into(), None)),
        scenario.honours(&SHUFFLE).then(|| (&SHUFFLE, TOGGLE_SHUFFLE, "shuffle".into(), Some(scenario.is_shuffled()))),
        scenario.cluster.has_zones().then(|| (&ZONE_AWARE, TOGGLE_ZONES, "zones".into(), Some(rule.zone_aware))),
        Some((&REPLICAS, MORE_REPLICAS, scenario.describe_replicas(), None)),
    ];
    all.into_iter().flatten().filter(|(setting, ..)| scenario.fixer_of(setting).is_none()).collect()
}

/// Draws the wanted ones of the result on screen, never newer ones, and returns the rest of the row.
pub fn draw_switches(canvas: &mut Canvas, line: Rect, app: &App, is_wanted: impl Fn(&Setting) -> bool) -> Rect {
    let (scenario, mut rest, bold) = (app.session.scenario_shown(), line, Style::new().bold());
    let hint = |canvas: &Canvas, key: AppKey| canvas.key(when(!app.display.is_slide, format!("[{key}] ")));
    let before = switches(app.session.results.previous.as_ref().map_or(scenario, |previous| &previous.scenario));
    if scenario.fixer_of(&MODEL).is_some() && is_wanted(&MODEL) {
        let replicas = when(scenario.fixer_of(&REPLICAS).is_some(), format!(", {}", scenario.describe_replicas()));
        let fixed = format!("{}: {}{replicas}", scenario.about().name, scenario.describe_model());
        rest = after(canvas.text(rest, fixed.bold()), 2);
    }
    for (_, key, words, is_on) in switches(scenario).into_iter().filter(|(setting, ..)| is_wanted(setting)) {
        let is_as_before = before.iter().any(|(_, _, old, was_on)| (old, *was_on) == (&words, is_on));
        let mut spans = vec![hint(canvas, key), Span::styled(words, if is_as_before { bold } else { bold.reversed() })];
        spans.extend(is_on.map(|on| if on { canvas.key(" on ━●") } else { " off ○─".into() }));
        rest = after(canvas.button(rest, spans, Click::Key(key.0)), if line.width < 90 { 2 } else { 4 });
    }
    for (setting, words) in scenario.describe_overload().filter(|(setting, _)| is_wanted(setting)) {
        let key = OVERLOAD_KEYS.iter().find(|(own, _)| *own == setting).map_or(SETTINGS, |(_, key)| *key);
        let spans = vec![hint(canvas, key), Span::styled(&words, bold)];
        // The chart names its limit too.
        if words.len() + 4 <= rest.width.into() {
            rest = after(canvas.button(rest, spans, Click::Key(key.0)), 2);
        }
    }
    let ignored = if canvas.is_calm { Vec::new() } else { scenario.ignored_inputs().collect() };
    ignored.iter().fold(rest, |rest, name| after(canvas.text(rest, canvas.muted(format!("{name} ignored"))), 2))
}
