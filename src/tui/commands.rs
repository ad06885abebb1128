//! The keys that work in every view, and what they do.

use super::overlays::{command_line::CommandLine, help::Help, picker::Picker, settings::Editor};
use super::{TerminalTask, Theme, to_svg};
use crate::keys::Hash;
use crate::registry::name_of;
use crate::settings::{HASH, MODEL, REPLICAS, SEED, SHUFFLE, Setting, ZONE_AWARE};
use crate::sim::{cascade::CAPACITY, in_order::bound};
use crate::tui::prelude::*;
use crate::{Preset, Settings, files};
use clap::ValueEnum;

pub type AppKey = Key<fn(&mut App)>;
type Bindings = &'static [Binding<fn(&mut App)>];

/// A Zipf exponent under which one key outweighs a node of the opening scenario.
const HOT: f64 = 1.2;

/// A capacity that the opening scenario survives only if shuffled, and a bound that saves it if not.
const USUAL_CAPACITY: f64 = 1.25;
const USUAL_BOUND: f64 = 1.1;

pub const LESSONS: AppKey =
    Key("l", |app| app.open(Picker::of_lessons(app.lesson.as_ref().and_then(|lesson| lesson.number()).unwrap_or(0))));
pub const BLACKBOARD: AppKey = Key("B", toggle_blackboard);
pub const BACK_TO_SCRIPT: AppKey = Key("Home", |app| app.turn_page(0));
pub const STEP_BACK: AppKey = Key("←", |app| app.turn_page(-1));
pub const STEP_ON: AppKey = Key("→", |app| app.turn_page(1));
const LEFT: AppKey = Key("←", cursor::<-1, false>);
const RIGHT: AppKey = Key("→", cursor::<1, false>);
pub const UP: AppKey = Key("↑", cursor::<-1, true>);
pub const DOWN: AppKey = Key("↓", cursor::<1, true>);
pub const DISMISS: AppKey = Key("Esc", dismiss);
pub const TOGGLE_SHUFFLE: AppKey = Key("s", |app| toggle_shuffle(&mut app.session));
pub const TOGGLE_ZONES: AppKey = Key("z", |app| app.session.toggle(&ZONE_AWARE));
pub const MORE_REPLICAS: AppKey = Key("r", |app| app.session.turn(&REPLICAS, 1));
pub const FLIP_MODEL: AppKey = Key("a", |app| flip_model(&mut app.session));
pub const NEXT_HASH: AppKey = Key("H", |app| next_hash(&mut app.session));
pub const HOT_KEYS: AppKey = Key("h", |app| {
    let exponent = if app.session.scenario.zipf.is_some() { 0.0 } else { HOT };
    app.session.edit(|settings| settings.zipf = Some(exponent));
});
pub const OVERLOAD: AppKey = Key("O", |app| toggle_capacity(&mut app.session));
pub const BOUND: AppKey = Key("L", |app| toggle_bound(&mut app.session));
pub static OVERLOAD_KEYS: [(&Setting, AppKey); 2] = [(&CAPACITY, OVERLOAD), (&bound::BOUND, BOUND)];
pub const SETTINGS: AppKey = Key("c", |app| app.open(Editor::default()));
pub const PIN: AppKey = Key("p", |app| app.session.toggle_pin());
pub const EXACT: AppKey = Key("i", |app| toggle_exact(&mut app.session));
pub const PAUSE: AppKey = Key("Space", |app| pause(&mut app.session));
pub const STEP: AppKey = Key("n", |app| step(&mut app.session));
pub const REPLAY: AppKey = Key("b", |app| {
    if !app.session.replay_cascade() {
        app.session.replay(false)
    }
});
pub const SAVE: AppKey = Key("S", |app| save_scenario(&mut app.session));
pub const HELP: AppKey = Key("?", |app| app.open(Help));
pub const QUIT: AppKey = Key("q", |app| app.task = Some(TerminalTask::Quit));

pub const FIRST_KEYS: Bindings =
    &[Binding(&[LESSONS], "pick a guided lesson", ""), Binding(&[BLACKBOARD], "the blackboard, and back", "")];

#[rustfmt::skip]
pub const LESSON_KEYS: Bindings = &[
    Binding(&[STEP_BACK, STEP_ON], "step back, on", "steps"),
    Binding(&[Key("PgUp", STEP_BACK.1), Key("PgDn", STEP_ON.1)], "the same, for clickers", ""),
    Binding(&[BACK_TO_SCRIPT, Key("Backspace", BACK_TO_SCRIPT.1)], "return to the script", ""),
    Binding(&[DISMISS], "", "leave"),
];

#[rustfmt::skip]
pub const SCENARIO_KEYS: Bindings = &[
    Binding(&[TOGGLE_SHUFFLE], "shuffle on, off", ""),
    Binding(&[TOGGLE_ZONES], "zone rule on, off", ""),
    Binding(&[MORE_REPLICAS, Key("R", |app| app.session.turn(&REPLICAS, -1))], "one replica more, fewer", ""),
    Binding(&[FLIP_MODEL], "anchors or partition table", ""),
    Binding(&[Key("m", pick_model)], "pick a model", ""),
    Binding(&[Key("v", |app| refine(&mut app.session, 1)), Key("V", |app| refine(&mut app.session, -1))], "finer, coarser ring", ""),
    Binding(&[Key("N", |app| next_seed(&mut app.session)), NEXT_HASH], "next seed, next hash", ""),
    Binding(&[HOT_KEYS, OVERLOAD, BOUND], "hot keys, capacity, bound", ""),
    Binding(&[SETTINGS], "nodes, keys and all settings", "settings"),
];

#[rustfmt::skip]
pub const CHART_KEYS: Bindings = &[
    Binding(&[LEFT, RIGHT, Key(",", LEFT.1), Key(".", RIGHT.1)], "move the cursor", ""),
    Binding(&[UP, DOWN], "move it far", ""),
    Binding(&[PIN], "pin a result, side by side", "pin"),
    Binding(&[EXACT], "infinitely many keys", ""),
];

#[rustfmt::skip]
pub const LAST_GROUPS: &[(&str, Bindings)] = &[
    ("Run", &[
        Binding(&[PAUSE], "pause, go on", ""),
        Binding(&[STEP], "step: twice the keys", ""),
        Binding(&[REPLAY], "replay from the beginning", "replay"),
        Binding(&[Key("e", |app| full_speed(&mut app.session))], "full speed to the end", ""),
    ]),
    ("Keep", &[
        Binding(&[SAVE], "save the scenario", ""),
        Binding(&[Key("E", |app| app.task = Some(TerminalTask::SavePicture))], "export the screen as SVG", ""),
        Binding(&[Key("C", |app| app.open(CommandLine))], "this screen's command line", ""),
    ]),
    ("App", &[
        Binding(&[Key("t", next_theme), Key("T", |app| app.display.ascii ^= true)], "next theme, ASCII mode", ""),
        Binding(&[DISMISS], "close, leave a lesson", ""),
        #[cfg(unix)]
        Binding(&[Key("Ctrl-Z", |app| app.task = Some(TerminalTask::Suspend))], "suspend", ""),
        Binding(&[HELP], "this list of keys", ""),
        Binding(&[QUIT, Key("Ctrl-C", QUIT.1)], "quit", ""),
    ]),
];

fn cursor<const WAY: Way, const FAR: bool>(app: &mut App) {
    let (page, session) = app.page_mut();
    page.move_cursor(session, WAY, FAR);
}

fn dismiss(app: &mut App) {
    if app.overlay.take().is_some() {
    } else if app.lesson.take().is_some() {
        app.session.say(format!("The lesson is closed, and its scenario is yours. Press {LESSONS} for the lessons."));
    } else if !app.session.view_settings.view.entry().needs_cursor {
        (app.session.cursor, app.session.followed) = (None, None);
    }
}

/// Opens a fresh blackboard, or goes back to what it replaced.
fn toggle_blackboard(app: &mut App) {
    let blackboard = Settings { preset: Some(Preset::Blackboard), ..Settings::default() };
    let fresh = || (Scenario::new(blackboard).expect("presets are tested"), View::Ring);
    let (session, is_open) = (&mut app.session, app.put_aside.is_some());
    let (scenario, view) = app.put_aside.take().unwrap_or_else(fresh);
    app.put_aside =
        Some((std::mem::replace(&mut session.scenario, scenario), session.view_settings.view)).filter(|_| !is_open);
    (session.followed, session.results.previous, app.lesson) = (None, None, None);
    (session.playback.paused, session.playback.full_speed) = (false, true);
    session.pin_result_of(None);
    let hint =
        format!("Put the cursor on the ring with {LEFT} {RIGHT}, and try the keys below. {BLACKBOARD} goes back.");
    (!is_open).then(|| session.say(hint));
    app.reopen_pages();
    app.show(view);
}

fn toggle_shuffle(session: &mut Session) {
    if session.scenario.honours(&SHUFFLE) {
        session.toggle(&SHUFFLE);
    } else if session.may_change(&SHUFFLE) {
        let name = session.scenario.about().name;
        session
            .refuse(format!("The {name} model has no table to shuffle. Press {FLIP_MODEL} for the partition table."));
    }
}

/// Between the first two models, or between a system and the first.
fn flip_model(session: &mut Session) {
    let placers = session.scenario.placers();
    let second = if placers.contains(&None) { None } else { placers[1] };
    session.use_model(if session.scenario.in_force.model == placers[0] { second } else { placers[0] });
}

fn pick_model(app: &mut App) {
    if app.session.may_change(&MODEL) {
        app.open(Picker::of_models(&app.session.scenario));
    }
}

/// The next that this scenario can have.
fn next_hash(session: &mut Session) {
    if session.may_change(&HASH) {
        let now = session.scenario.in_force.hash.map_or(0, |hash| hash as usize);
        let others = Hash::ALL.iter().cycle().skip(now + 1).take(Hash::ALL.len() - 1);
        let is_useful = |hash: &&Hash| {
            **hash != Hash::None && (**hash != Hash::Crc32a || session.scenario.in_force.system.is_some())
        };
        let mut tried =
            others.filter(is_useful).map(|&hash| session.scenario.with(|settings| settings.hash = Some(hash)));
        let first = tried.next().expect("there are several hashes");
        let next = first.or_else(|refusal| tried.find_map(Result::ok).ok_or(refusal));
        session.adopt(next);
    }
}

fn refine(session: &mut Session, way: Way) {
    match session.scenario.about().finer {
        Some((setting, _)) if !session.may_change(setting) => {}
        Some((setting, _)) if !session.scenario.honours(setting) => session.multiply_anchors(way),
        Some((setting, _)) => session.turn(setting, way),
        None if session.may_change(&MODEL) => {
            session.refuse(format!("There is nothing to make finer: {} has no ring.", session.scenario.about().name))
        }
        None => {}
    }
}

fn next_seed(session: &mut Session) {
    match session.scenario.honours(&SEED) || session.scenario.fixer_of(&SEED).is_some() {
        true => session.turn(&SEED, 1),
        false => session.refuse("Nothing here is drawn from the seed, which shuffles partitions and places anchors."),
    }
}

pub fn toggle_capacity(session: &mut Session) {
    let capacity = session.scenario.in_force.capacity.xor(Some(USUAL_CAPACITY));
    session.edit(|settings| settings.capacity = capacity);
}

/// The keys stream in again, since it is their order that matters.
fn toggle_bound(session: &mut Session) {
    let bound = session.scenario.in_force.bound.xor(Some(USUAL_BOUND));
    if session.edit(|settings| (settings.bound, settings.choices) = (bound, None)) && bound.is_some() {
        session.replay(false);
    }
}

fn toggle_exact(session: &mut Session) {
    match &session.results.live {
        _ if session.view_settings.exact => session.view_settings.exact = false,
        _ if session.scenario.is_in_order() => {
            session.refuse("A key's nodes depend on the keys before it here, so there are no exact shares.")
        }
        Some(live) if live.exact.is_none() => {
            session.refuse("Each key has an order of its own here, so shares can only be counted.")
        }
        _ if session.scenario.counts_requests() => {
            session.refuse(format!("Exact shares would hide the hot keys. Press {HOT_KEYS} to turn those off first."))
        }
        _ => session.view_settings.exact = true,
    }
}

fn pause(session: &mut Session) {
    match session.is_finished() {
        true if session.pause_cascade() => {}
        true => {
            session.refuse(format!("The run has ended. Press {REPLAY} to replay it, or {STEP} to step through it."))
        }
        false => session.playback.paused ^= true,
    }
}

fn step(session: &mut Session) {
    match session.is_finished() {
        true if session.step_cascade() => {}
        true => session.replay(true),
        false => (session.playback.paused, session.playback.steps) = (true, session.playback.steps + 1),
    }
}

fn full_speed(session: &mut Session) {
    match session.is_finished() {
        true => session.refuse(format!("Every key is counted already. Press {REPLAY} to replay.")),
        false => (session.playback.paused, session.playback.full_speed) = (false, true),
    }
}

fn next_theme(app: &mut App) {
    app.display.theme = cycled(Theme::value_variants(), app.display.theme, 1);
    app.session.say(format!("Theme: {}.", name_of(&app.display.theme)));
}

fn save(session: &mut Session, extension: &str, contents: &str, advice: impl Fn(&str) -> String) {
    match files::save_new(extension, contents) {
        Ok(name) => session.say(format!("Saved {name}. {}", advice(&name))),
        Err(cause) => session.refuse(format!("Not saved: cannot write in this folder. {cause}.")),
    }
}

pub fn save_picture(app: &mut App, screen: Buffer) {
    save(&mut app.session, "svg", &to_svg(&[screen], app.display.theme), |_| {
        "It is this screen, ready for a slide.".into()
    });
}

fn save_scenario(session: &mut Session) {
    let Settings { keys_file, cluster, .. } = &session.scenario.in_force;
    let piped = [keys_file, cluster].into_iter().flatten().any(|path| path == files::STDIN);
    let (how, text) = (if piped { "Pipe the same text into" } else { "Open it with" }, session.scenario.to_toml());
    save(session, "toml", &text, |name| format!("{how} ringlab --scenario {name}"));
}
