//! Rings placed by hand: their answers, their picture, its motion and its keys.

use crate::screens::{after, assert_shows, click, open, text};
use crate::support::{Folder, assert_refused, column, command, json, number, seeded, stdout, succeeded};
use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use proptest::prelude::*;
use ringlab::tui::Headless;
use serde_json::{Value, json};

const SKETCH: &str =
    "--ring-size 64 --place A=8,B=24,C=50 --key ann=3,bob=12,cat=19,dan=28,eve=35,fay=45,gus=54,hal=59";

fn blackboard() -> Headless {
    let mut app = open("");
    after(&mut app, "B");
    app
}

/// The ring, without the lists beside it.
fn picture(screen: &str) -> String {
    screen.lines().skip(3).take(19).map(|line| line.chars().take(48).collect::<String>() + "\n").collect()
}

fn place_of(screen: &str, word: &str) -> Option<(u16, u16)> {
    let column = |line: &str| Some(line[..line.find(word)?].chars().count() as u16);
    screen.lines().zip(0..).find_map(|(line, row)| Some((column(line)?, row)))
}

#[test]
fn each_node_owns_the_arc_that_ends_at_it() {
    let ring = "--ring-size 100 --place A=10,B=30,C=60,D=85";
    assert_eq!(column(&json(&format!("run {ring} --hash none --keys 100"))["nodes"], "load"), json!([25, 20, 30, 25]));
    let rows = json(&format!("where {ring} --key a=12,b=30,c=31,d=85,e=86,f=0"));
    assert_eq!(column(&rows, "replicas"), json!([["B"], ["B"], ["C"], ["D"], ["A"], ["A"]]));
    assert_eq!(column(&rows, "position"), json!([12, 30, 31, 85, 86, 0]));
    // MD5("abc") begins 0x90015098, which is 2,416,005,272.
    assert_eq!(json(&format!("where abc {ring}"))[0]["position"], 72);
}

#[test]
fn tokens_that_cut_the_ring_in_three_own_a_third_each() {
    let tokens = ["0", "56713727820156410577229101238628035242", "113427455640312821154458202477256070484"];
    let folder = Folder::new();
    let table = folder.write("ring.csv", format!("Node;Token\nA;{}\nB;{}\nC;{}\n", tokens[0], tokens[1], tokens[2]));
    for ring in [format!("--place A={},B={},C={}", tokens[0], tokens[1], tokens[2]), format!("--cluster {table}")] {
        let report = json(&format!("run {ring} --keys 300k"));
        assert!(
            report["nodes"].as_array().unwrap().iter().all(|node| (number(&node["load"]) / 1e5 - 1.0).abs() < 0.01)
        );
        let rows = json(&format!("where {ring} --key on={},past=56713727820156410577229101238628035243", tokens[1]));
        assert_eq!(column(&rows, "replicas"), json!([["B"], ["C"]]));
    }
    let mut app = open(&format!("cluster = '{table}'"));
    assert_eq!(after(&mut app, "2 < < < < < < < < < < < < < < < < <").matches("owns 33% of the ring").count(), 3);
}

#[test]
fn a_join_moves_the_keys_of_one_arc_and_nothing_else() {
    let rows = json(&format!("where {SKETCH} --join D=40"));
    let moved: Vec<&Value> = rows.as_array().unwrap().iter().filter(|row| row["moved"] == true).collect();
    let row =
        |key, position| json!({"key": key, "position": position, "replicas": ["D"], "before": ["C"], "moved": true});
    assert_eq!(moved, [&row("dan", 28), &row("eve", 35)]);
    assert_eq!(json(&format!("run {SKETCH} --join D=40"))["change"]["copies_moved"], 2);
    assert_eq!(json(&format!("trace dan {SKETCH} --join D=40"))["before"], json!(["C"]));
    assert_eq!(json(&format!("where {SKETCH}"))[0], json!({"key": "ann", "position": 3, "replicas": ["A"]}));
    let csv = stdout(&format!("where {SKETCH} --join D=40 --format csv"));
    assert!(csv.starts_with("key,position,replicas,before,moved\n") && csv.contains("\ndan,28,D,C,true\n"), "{csv}");
    assert_eq!(stdout(&format!("where {SKETCH} --join D=40")).lines().count(), 9);
    assert_eq!(
        column(&json(&format!("run {SKETCH} --add-nodes 2"))["nodes"], "name"),
        json!(["A", "B", "C", "D", "E"])
    );
}

#[test]
fn a_ring_that_cannot_be_is_refused_with_the_cause() {
    assert_refused("run --ring-size 64 --place A=8,B=8", &["A", "B", "8"]);
    assert_refused("run --ring-size 64 --place A=8,B=64", &["64", "0 to 63"]);
    assert_refused("run --place A=8,B=24", &["--ring-size"]);
    assert_refused("run --ring-size 64 --place A=8 --join B=8", &["A", "B", "8"]);
    assert_refused("run --ring-size 64 --place A=8 --key ann=70", &["ann", "0 to 63"]);
    assert_refused("run --ring-size 64 --place A=8 --join A=9", &["A", "already"]);
    assert_refused("run --hash none --key ann", &["ann", "number"]);
}

#[test]
fn where_agrees_with_the_run_for_piped_keys_in_every_model() {
    use std::io::Write;
    for model in ringlab::Model::ALL {
        let options = format!("--model {} --nodes 7 --fail-node 2 --add-nodes 1", model.name());
        let mut child = command(&format!("where --keys-file - {options} --format json"));
        let pipe = std::process::Stdio::piped;
        let mut child = child.stdin(pipe()).stdout(pipe()).stderr(pipe()).spawn().unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all((0..3000).map(|key| format!("{key}\n")).collect::<String>().as_bytes())
            .unwrap();
        let rows: Vec<Value> = serde_json::from_str(&succeeded(child.wait_with_output().unwrap())).unwrap();
        for node in json(&format!("run --keys 3000 {options}"))["nodes"].as_array().unwrap() {
            let held = rows.iter().filter(|row| row["replicas"].as_array().unwrap().contains(&node["name"])).count();
            assert_eq!(node["load"], held, "{options}");
        }
    }
}

#[test]
fn nodes_and_keys_are_added_moved_and_removed_at_the_cursor() {
    let mut app = blackboard();
    assert_shows(&mut app, "", &["A ●ann ●gus ●hal", "owns 41% of the ring"]);
    // From eve at 35, five steps on.
    assert_shows(
        &mut app,
        "Down Down Down Down Down Down Down Right Right Right Right Right + Enter",
        &["D 40", "●fay (dan) (eve)", "D ●dan ●eve", "2 of 8 keys moved", "would move 7"],
    );
    assert_shows(&mut app, "g Left Left Left Left Left Left g", &["D 34", "●eve ●fay (dan)", "1 of 8 keys moved"]);
    assert_shows(&mut app, "Left K z e d Enter", &["zed 33", "D ●dan ●zed"]);
    assert_shows(&mut app, "-", &["the 8 keys"]);
    assert_shows(&mut app, "u Up Up -", &["✗B", "(bob) (cat)"]);
    assert_shows(&mut app, "B", &["Load per node", "24 nodes"]);
}

#[test]
fn an_anchor_is_dragged_with_the_mouse() {
    let mut app = blackboard();
    let screen = picture(&after(&mut app, ""));
    let [anchor, goal] =
        ["■ B", "● fay"].map(|mark| place_of(&screen, mark).map(|(column, row)| (column, row + 3)).unwrap());
    app.send(click(anchor.0, anchor.1));
    for kind in [MouseEventKind::Drag(MouseButton::Left), MouseEventKind::Up(MouseButton::Left)] {
        app.send(Event::Mouse(MouseEvent { kind, column: goal.0 + 1, row: goal.1 + 2, modifiers: KeyModifiers::NONE }));
    }
    assert_shows(&mut app, "", &["B ●bob ●cat ●dan ●eve", "C ●fay", "B 43"]);
}

#[test]
fn exactly_the_keys_that_move_fly() {
    let flying = |settings: &str| {
        let mut app = open(settings);
        after(&mut app, "2");
        let frames: Vec<String> =
            app.press("+ Enter").unwrap().film(80, 24).iter().map(|(frame, _)| text(frame)).collect();
        // A key that flies is seen in more than two places.
        let places = |key: &str| {
            frames
                .iter()
                .filter_map(|frame| place_of(frame, &format!("●{key}")))
                .map(|(_, row)| row)
                .collect::<std::collections::HashSet<_>>()
                .len()
        };
        let folder = Folder::new();
        let rows = json(&format!("where --scenario {} --join D=37", folder.write("board.toml", settings)));
        for row in rows.as_array().unwrap() {
            assert_eq!(places(row["key"].as_str().unwrap()) > 2, row["moved"] == true, "{row}");
        }
        rows.as_array().unwrap().iter().filter(|row| row["moved"] == true).count()
    };
    assert_eq!(flying("preset = 'blackboard'"), 2);
    assert_eq!(flying("preset = 'blackboard'\nmodel = 'modulo'"), 7);
}

#[test]
fn a_followed_key_travels_clockwise_and_marks_a_stand_in() {
    let mut app = open("preset = 'blackboard'\nreplicas = 2\nfail-node = 'B'");
    let frames = app.press("2 k b o b Enter").unwrap().film(80, 24);
    let trails: Vec<usize> = frames
        .iter()
        .map(|(frame, _)| picture(&text(frame)).matches(['↘', '↓', '↙', '←', '↖', '↑', '↗']).count())
        .collect();
    assert!(trails.len() > 15 && trails.is_sorted() && trails[0] == 0, "{trails:?}");
    assert_shows(&mut app, "", &["failed: node B", "copy 1: node C", "+ stand-in: node A"]);
    let film = stdout("svg --preset blackboard --animate --press '+_Enter'");
    assert!(film.matches("<animate ").count() > 15);
}

#[test]
fn more_keys_become_stacks_and_then_bars_and_more_anchors_too_fine() {
    let mut app = blackboard();
    assert_shows(&mut app, "> > > >", &["the 128 keys", "●●●●●●●●●●"]);
    assert_shows(&mut app, "> > > > > >", &["the 8,192 keys", "████", "ann 3"]);
    assert_shows(&mut app, "v", &["6 anchors"]);
    assert_shows(
        &mut open("shuffle = false"),
        "2",
        &["too fine to draw", "partitions, magnified", "17 18 19 20 21 22 23 0 1"],
    );
}

#[test]
fn a_small_table_shows_every_partitions_owner() {
    for power in [4, 5] {
        let mut app = open(&format!("nodes = 4\npartition-power = {power}\nkey = 'ann,bob'"));
        let (dealt, in_turn) = (picture(&after(&mut app, "2")), picture(&after(&mut app, "s")));
        for owner in ["1", "2", "3"] {
            assert_eq!(
                [&dealt, &in_turn].map(|picture| picture.matches(owner).count()),
                [1 << (power - 2); 2],
                "{dealt}"
            );
        }
        assert!(dealt != in_turn && dealt.contains("ann") && dealt.contains("bob"), "{dealt}");
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn six_nodes_and_twelve_keys_have_whole_labels_however_they_crowd(
        positions in proptest::sample::subsequence((0..40u32).collect::<Vec<_>>(), 18).prop_shuffle(),
        (first, pitch) in (0..1000u32, prop_oneof![Just(1u32), 1..25u32]),
    ) {
        let names = "alpha beta gamma delta kappa omega alice bobby carol david erin frank grace heidi ivan judy mallory oscar";
        let marks: Vec<String> = names.split(' ').zip(positions).map(|(name, at)| format!("{name}={}", (first + pitch * at) % 1000)).collect();
        let mut app = open(&format!("ring-size = 1000\nplace = '{}'\nkey = '{}'", marks[..6].join(","), marks[6..].join(",")));
        let picture = picture(&after(&mut app, "2"));
        let words: Vec<&str> = picture.split_whitespace().collect();
        prop_assert!(names.split(' ').all(|name| words.contains(&name)), "{picture}");
        prop_assert_eq!((picture.matches('■').count(), picture.matches('●').count()), (6, 12), "{}", picture);
    }
}
