//! The real app and worker without a terminal: from a key press to the settled screen.

use crate::{median, scenario, seconds};
use crossterm::event::{Event, KeyCode};
use ringlab::tui::{Headless, Start};

const SIZES: [(&str, &str); 3] = [
    ("opening", ""),
    ("Holt's", "preset = 'holt-zones'"),
    ("10x Holt's", "preset = 'holt-zones'; nodes = 2560; keys = '100M'"),
];

/// What is timed, the keys that lead up to it, and its key.
const PRESSES: &[(&str, &str, &str)] = &[
    ("shuffle", "s", "s"),
    ("zone rule", "z", "z"),
    ("a replica more", "", "r"),
    ("to anchors", "", "a"),
    ("zone rule on anchors", "a", "z"),
    ("more anchors", "a", "v"),
    ("partition power", "", "v"),
    ("more nodes", "c", "Right"),
    ("replay", "", "b"),
    ("to modulo", "m Down Down", "Enter"),
    ("to jump", "m Down Down Down", "Enter"),
    ("to rendezvous", "m Up Up Up", "Enter"),
    ("to maglev", "m Up Up", "Enter"),
    ("to multi-probe", "m Up", "Enter"),
    ("hot keys", "", "h"),
    ("pin", "", "p"),
    ("open a lesson", "l", "5"),
    ("Ring view", "", "2"),
    ("Failure view with its plot", "", "3"),
    ("fail a node", "3", "f"),
    ("fail a zone", "3", "F"),
    ("add a node", "4", "+"),
    ("remove a node", "4", "-"),
    ("add a node to anchors", "a 4", "+"),
    ("Compare", "", "5"),
    ("sweep anchors", "5", "Right"),
    ("sweep partitions", "5 Right", "Right"),
    ("sweep keys", "5 Right Right", "Right"),
    ("sweep nodes", "5 Left", "Left"),
    ("sweep replicas", "5", "Left"),
];

pub fn key_presses() {
    println!("{:<28}{}", "ms, median of 5", SIZES.map(|(name, _)| format!("{name:>12}")).concat());
    for (name, before, key) in PRESSES {
        let time = |(_, settings): (&str, &str)| {
            // Each sweep is reached through Compare, which takes a long while at the largest size.
            if before.starts_with('5') && settings.contains("100M") {
                return format!("{:>12}", "");
            }
            let once = || {
                let mut app = Headless::new(Start::new(scenario(settings)));
                app.press(before).unwrap().draw(120, 40);
                match key.parse().ok().filter(|_| !before.starts_with('5') && !["3", "5"].contains(key)) {
                    Some(letter) => seconds(|| {
                        app.send(Event::Key(KeyCode::Char(letter).into()));
                        app.await_figures().draw(120, 40)
                    }),
                    None => seconds(|| app.press(key).unwrap().draw(120, 40)),
                }
            };
            format!("{:>12.1}", 1e3 * median(if settings.contains("100M") { 1 } else { 5 }, once))
        };
        println!("{name:<28}{}", SIZES.map(time).concat());
    }
}

const VIEWS: &[(&str, &str)] = &[
    ("load", ""),
    ("deviation", "d Right"),
    ("by load", "o"),
    ("distribution", "g"),
    ("ring", "2"),
    ("failure", "3 F"),
    ("growth", "4 +"),
    ("pinned", "1 p s"),
    ("compare", "p c Up Up Up 1 k Enter Esc 5"),
    ("sweep", "Left"),
    ("help", "?"),
];

const MOTIONS: &[(&str, &str, &str)] = &[
    ("a join", "preset = 'blackboard'", "2 + Enter"),
    ("a journey", "preset = 'blackboard'; replicas = 3", "2 k x Enter"),
    ("a new deal", "partition-power = 6; keys = 40", "2 s"),
    ("crowded anchors", "model = 'anchor'; nodes = 30; vnodes = 2; keys = 400", "2 v"),
];

pub fn drawing() {
    println!("ms a frame at 200x60 with 65,536 nodes, median of 51");
    let mut app = Headless::new(Start::new(scenario("nodes = 65536; zones = 16; partition-power = 20")));
    for (name, keys) in VIEWS {
        app.press(keys).unwrap();
        println!("{name:<28}{:>12.2}", 1e3 * median(51, || seconds(|| app.draw(200, 60))));
    }
    println!("ms for the slowest frame of a motion at 200x60");
    for (name, settings, keys) in MOTIONS {
        let mut app = Headless::new(Start::new(scenario(settings)));
        app.press(keys).unwrap();
        let frames = (0..30).map(|frame| median(5, || seconds(|| app.draw_at(f64::from(frame) / 30.0, 200, 60))));
        println!("{name:<28}{:>12.2}", 1e3 * frames.fold(0.0, f64::max));
    }
}

/// From a key press to the first screen with figures of the new scenario, for the slowest of several keys.
pub fn first_answers() {
    println!("{:<28}{}", "ms, slowest key", SIZES.map(|(name, _)| format!("{name:>14}")).concat());
    for model in ringlab::Model::ALL {
        let slowest = |(_, settings): (&str, &str)| {
            let time = |(before, key): (&str, char)| {
                let once = || {
                    let mut app =
                        Headless::new(Start::new(scenario(&format!("model = '{}'; {settings}", model.name()))));
                    before.chars().for_each(|key| app.send(Event::Key(KeyCode::Char(key).into())));
                    app.await_first_figures().draw(120, 40);
                    seconds(|| {
                        app.send(Event::Key(KeyCode::Char(key).into()));
                        app.await_first_figures().draw(120, 40)
                    })
                };
                (1e3 * median(3, once), key)
            };
            let keys = "szrvNHhOLp".chars().map(|key| ("", key)).chain([
                ("3", 'f'),
                ("3", 'F'),
                ("4", '+'),
                ("4", '-'),
                ("2", 'r'),
            ]);
            let (time, key) = keys.map(time).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            format!("{time:>12.0} {key}")
        };
        println!("{:<28}{}", model.name(), SIZES.map(slowest).concat());
    }
}
