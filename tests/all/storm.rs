//! Seeded storms of input, drawn while the worker is still busy.

use crate::lessons::play;
use crate::screens::{SCREENS, click, open};
use crate::support::{Folder, json};
use crossterm::event::{Event, KeyCode};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use ringlab::lesson::Lesson;
use ringlab::tui::Headless;

const PASTES: [&str; 5] = ["7", "", "\x1b[2J\x07", "東京\nx", "/a/c/o"];

pub fn random_event(random: &mut Xoshiro256PlusPlus) -> Event {
    let unbound = [KeyCode::Tab, KeyCode::F(5)].into_iter().chain("0/=é東".chars().map(KeyCode::Char));
    let keys: Vec<_> = ringlab::tui::bound_keys().chain(unbound.map(Into::into)).collect();
    match random.random_range(0..20) {
        0 => Event::Paste(PASTES.choose(random).unwrap().to_string()),
        1..4 => click(random.random_range(0..100), random.random_range(0..30)),
        // It would write a file.
        _ => Event::Key(
            keys.choose(random).copied().filter(|key| key.code != KeyCode::Char('S')).unwrap_or(KeyCode::Enter.into()),
        ),
    }
}

fn weather(mut app: Headless, seed: u64) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    for _ in 0..400 {
        app.send(random_event(&mut random));
        if random.random_ratio(1, 8) {
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        match random.random_range(0..4) {
            0 => app.draw(random.random_range(0..130), random.random_range(0..45)),
            _ => app.draw(80, 24),
        };
    }
    // Close whatever is open, and ask for few enough keys that any scenario ends soon.
    let keys =
        [KeyCode::Esc, KeyCode::Esc, KeyCode::Char('1'), KeyCode::Char('c'), KeyCode::Up, KeyCode::Up, KeyCode::Up];
    let events = keys.into_iter().chain("2k".chars().map(KeyCode::Char)).chain([
        KeyCode::Enter,
        KeyCode::Esc,
        KeyCode::Char('e'),
    ]);
    events.for_each(|key| app.send(Event::Key(key.into())));
    app.press("e").unwrap();

    let (folder, saved) = (Folder::new(), app.scenario().to_toml());
    let (report, on_screen) = (
        json(&format!("run --scenario {}", folder.write("end.toml", &saved))),
        ringlab::report::json::summary(app.outcome().unwrap()),
    );
    // Floats are compared as the report's reader sees them.
    let on_screen: serde_json::Value = serde_json::from_str(&serde_json::to_string(&on_screen).unwrap()).unwrap();
    for figure in ["settings", "keys", "node_balance", "zone_balance", "safety", "change", "if_a_node_dies", "hot_key"]
    {
        assert_eq!(on_screen[figure], report[figure], "seed {seed}: {saved}");
    }
}

/// `RINGLAB_STORMS=50` makes fifty times as many.
fn rounds() -> std::ops::Range<u64> {
    0..std::env::var("RINGLAB_STORMS").map_or(1, |rounds| rounds.parse().unwrap())
}

#[test]
fn after_a_storm_on_any_screen_the_figures_equal_ringlab_run() {
    for (round, (seed, (_, settings, keys))) in
        rounds().flat_map(|round| (0..).zip(SCREENS).map(move |screen| (round, screen)))
    {
        let mut app = open(settings);
        app.press(keys).unwrap();
        weather(app, 1000 * round + seed);
    }
}

#[test]
fn after_a_storm_in_any_lesson_the_figures_equal_ringlab_run() {
    for round in rounds() {
        (500..).zip(Lesson::built_in()).for_each(|(seed, lesson)| weather(play(&lesson.name), 1000 * round + seed));
    }
}
