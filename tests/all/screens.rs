//! The dashboard's screens and keys, on the real worker.

use crate::support::scenario;
use clap::ValueEnum;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::style::Color;
use ringlab::tui::{Headless, Start, Theme};
use unicode_width::UnicodeWidthStr;

pub fn open(settings: &str) -> Headless {
    Headless::new(Start::new(scenario(settings)))
}

pub fn text(screen: &Buffer) -> String {
    let line = |cells: &[ratatui::buffer::Cell]| {
        let mut line = String::new();
        // The cell after a wide character is hidden by it.
        cells
            .iter()
            .enumerate()
            .for_each(|(column, cell)| line += if line.width() > column { "" } else { cell.symbol() });
        line.trim_end().to_owned() + "\n"
    };
    screen.content.chunks(screen.area.width.into()).map(line).collect()
}

pub fn after(app: &mut Headless, keys: &str) -> String {
    text(&app.press(keys).unwrap().draw(80, 24))
}

#[track_caller]
pub fn assert_shows(app: &mut Headless, keys: &str, expected: &[&str]) {
    let screen = after(app, keys);
    let words = screen.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(expected.iter().all(|text| words.contains(text)), "after {keys:?}, not all of {expected:?} in:\n{screen}");
}

pub fn click(column: u16, row: u16) -> Event {
    Event::Mouse(MouseEvent {
        kind: MouseEventKind::Down(MouseButton::Left),
        column,
        row,
        modifiers: KeyModifiers::NONE,
    })
}

/// Each screen by name, with its settings and the keys that lead to it.
pub const SCREENS: &[(&str, &str, &str)] = &[
    ("opening", "", ""),
    ("hot_spot", "", "s"),
    ("deviation_with_cursor", "", "a d Right"),
    ("distribution", "preset = 'holt-replicas'", "g"),
    ("one_node", "nodes = 1", ""),
    ("many_nodes", "nodes = 65536\nmodel = 'anchor'\nvnodes = 1", "o"),
    ("settings", "", "c Right"),
    ("help", "", "?"),
    ("ring", "", "2"),
    ("blackboard", "preset = 'blackboard'\nchanges = ['join D=40']", "2"),
    ("small_table", "nodes = 4\nzones = 2\nreplicas = 2\npartition-power = 4\nkeys = 12", "2 k a Enter"),
    ("ring_of_anchors", "model = 'anchor'\nvnodes = 1\nchanges = ['add-nodes 1']", "2 o"),
    ("ring_of_modulo", "model = 'modulo'", "2"),
    ("failure", "shuffle = false\nzone-aware = false", "3 F"),
    ("risk", "preset = 'holt-zones'", "3 g"),
    ("growth", "", "4 +"),
    ("scores", "model = 'rendezvous'\nkeys = '50k'", "2"),
    ("probes", "model = 'multi-probe'", "2"),
    ("maglev", "model = 'maglev'", "2"),
    ("jump", "model = 'jump'\nlayout = 'striped'", "2"),
    ("models", "", "m"),
    ("hot_keys", "", "h"),
    ("cluster_file", "cluster = 'sample:cluster.csv'", ""),
    ("swift", "swift-ring = 'sample:object.ring.gz'", ""),
    ("swift_rebalance", "swift-ring = 'sample:object.ring.gz'\nprevious-ring = 'sample:previous.ring.gz'", "4"),
    ("twemproxy", "cluster = 'sample:nutcracker.yml'", ""),
    ("cassandra", "cluster = 'sample:nodetool-ring.txt'\nreplicas = 1", "2"),
    ("redis", "cluster = 'sample:cluster-nodes.txt'", "2"),
    ("nginx", "cluster = 'sample:nginx.conf'", "3 f"),
    ("kafka", "system = 'kafka'\nnodes = 6", "4 +"),
    ("cascade", "shuffle = false\nzone-aware = false\nfail-node = 7", "3 O n n"),
    ("bounded", "model = 'anchor'\nvnodes = 2", "L"),
    ("choices", "choices = 2\nkeys = 12\nnodes = 4", "2"),
    ("command_line", "preset = 'holt-zones'", "3 x C"),
    ("lessons", "", "l"),
    ("lesson", "", "l 5 Right"),
    ("lesson_copysets", "", "l 6 Right"),
    ("homework", "", "l Up Enter"),
    ("lesson_off_script", "", "l 5 Right z"),
    ("pinned", "", "p s"),
    ("pinned_rings", "", "p s 2"),
    ("pinned_growth", "", "4 + p a"),
    ("compare", "keys = '50k'", "5"),
    ("sweep", "replicas = 1\nkeys = '200k'", "5 Right"),
];

#[test]
fn screens_look_as_recorded() {
    // Compare shows measured times, and only the help on Unix has Ctrl-Z.
    for (name, settings, keys) in
        SCREENS.iter().filter(|(name, ..)| *name != "compare" && (cfg!(unix) || *name != "help"))
    {
        insta::assert_snapshot!(*name, after(&mut open(settings), keys));
    }
}

#[test]
fn every_screen_draws_at_every_size_and_in_pure_ascii() {
    for (name, settings, keys) in SCREENS {
        let mut app = open(settings);
        app.press(keys).unwrap();
        let widths = (0..4).chain(58..84).chain([89, 90, 131, 200, 700]);
        for (columns, rows) in widths.flat_map(|columns| [0, 1, 19, 20, 21, 24, 31, 32, 60].map(|rows| (columns, rows)))
        {
            app.draw(columns, rows);
        }
        let mut ascii = Headless::new(Start { ascii: true, ..Start::new(scenario(settings)) });
        let screen = after(&mut ascii, keys) + &text(&ascii.draw(160, 50));
        assert!(screen.is_ascii(), "{name}:\n{screen}");
    }
}

#[test]
fn every_theme_keeps_the_terminals_background_and_stays_within_256_colours() {
    for (name, settings, keys) in SCREENS.iter().filter(|(_, settings, _)| settings.is_empty()) {
        for &theme in Theme::value_variants() {
            let screen =
                Headless::new(Start { theme, ..Start::new(scenario(settings)) }).press(keys).unwrap().draw(80, 24);
            let is_allowed = |colour| {
                matches!(
                    (colour, theme),
                    (Color::Reset, _) | (Color::Indexed(16..), Theme::Dark | Theme::Light | Theme::Projector)
                )
            };
            assert!(
                screen.content.iter().all(|cell| is_allowed(cell.fg) && is_allowed(cell.bg)),
                "{name} in {theme:?}"
            );
            assert!(
                screen.content.iter().filter(|cell| cell.bg == Color::Reset).count() > 80 * 20,
                "{name} in {theme:?}"
            );
            assert!(!text(&screen).contains(|glyph| ('\u{2800}'..='\u{28ff}').contains(&glyph)), "{name} has Braille");
        }
    }
}

#[test]
fn a_key_that_changes_nothing_says_why() {
    assert_shows(&mut open("model = 'anchor'"), "s", &["no table to shuffle"]);
    assert_shows(&mut open("preset = 'holt-replicas'"), "z", &["zones on", "No load changed"]);
    assert_shows(&mut open("replicas = 1"), "R", &["1 replica", "use 1 to 24"]);
    assert_shows(&mut open("nodes = 40\nreplicas = 32"), "r", &["32 replicas", "use 1 to 32"]);
    assert_shows(&mut open("nodes = 3"), "r", &["more than the 3 nodes"]);
    assert_shows(&mut open("nodes = 3"), "v", &["every node holds every key"]);
    assert_shows(&mut open(""), "y", &["y does nothing"]);
}

#[test]
fn settings_can_be_stepped_and_typed() {
    let mut app = open("zones = 4");
    assert_shows(&mut app, "c Right", &["Nodes 32"]);
    assert_shows(&mut app, "2 Enter", &["Nodes 2", "Zones 2"]);
    assert_shows(&mut app, "2 M Enter", &["Nodes 2", "use 1 to 1,000,000"]);
    assert_shows(&mut app, "Up Left Esc", &["fullest 351,282, emptiest 15,965"]);
}

#[test]
fn failures_outlast_a_new_node_count_or_are_dropped_aloud() {
    let mut app = open("fail-node = 20");
    assert_shows(&mut app, "3 c Right Esc", &["1 node down"]);
    assert_shows(&mut app, "1", &["32 nodes"]);
    assert_shows(&mut app, "c 8 Enter", &["Nodes 8", "were dropped"]);
}

#[test]
fn one_hot_node_among_many_stays_visible() {
    let screen = after(&mut open("nodes = 65536\nzones = 1\nmodel = 'modulo'\nreplicas = 1\nzipf = 2"), "");
    assert_eq!(screen.lines().nth(8).unwrap().chars().take(56).filter(|&glyph| glyph == '█').count(), 1, "{screen}");
}

#[test]
fn only_presses_count_and_altgr_is_not_ctrl() {
    let mut app = open("");
    app.send(Event::Key(KeyEvent::new_with_kind(KeyCode::Char('s'), KeyModifiers::NONE, KeyEventKind::Release)));
    app.send(Event::Key(KeyEvent::new(KeyCode::Char('z'), KeyModifiers::CONTROL | KeyModifiers::ALT)));
    assert_shows(&mut app, "", &["shuffle on", "zones off"]);
}

#[test]
fn a_screen_never_has_new_settings_with_old_numbers() {
    let mut app = open("partition-power = 12");
    app.settle();
    for press in 0..200 {
        app.send(Event::Key(KeyCode::Char('s').into()));
        let screen = text(&if press % 7 == 0 { app.settle() } else { &mut app }.draw(80, 24));
        assert!(screen.contains("fullest") && screen.contains("shuffle off") == screen.contains("543,110"), "{screen}");
        assert!(press % 7 > 0 || screen.contains("shuffle off") == (press % 2 == 0), "{screen}");
    }
}

#[test]
fn tabs_toggles_and_bars_can_be_clicked() {
    let mut app = open("");
    after(&mut app, "");
    app.send(click(28, 1));
    assert_shows(&mut app, "", &["shuffle off"]);
    app.send(click(20, 10));
    assert_shows(&mut app, "", &["▲ node 6"]);
    app.send(click(20, 0));
    assert_shows(&mut app, "", &["▶2 Ring"]);
    app.send(click(72, 0));
    assert_shows(&mut app, "", &["Why zones?"]);
}
