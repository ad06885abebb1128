//! The course, teachers' own lessons, and pinned results.

use crate::screens::{after, assert_shows, open, text};
use crate::support::*;
use itertools::Itertools;
use proptest::prelude::*;
use ratatui::style::Color;
use ringlab::Stop;
use ringlab::lesson::{Lesson, Results};
use ringlab::tui::{Headless, Opening, Start};

pub fn play(name: &str) -> Headless {
    Headless::new(Start { opening: Opening::Lesson(Lesson::open(name).unwrap()), ..Start::new(scenario("keys = 1")) })
}

const OWN: &str = r#"version = 2
title = "My lesson"

[[step]]
start = { nodes = 6, zones = 2, keys = 600, replicas = 2 }
say = "{keys} keys, {{in braces}}: the fullest holds {node_balance.max}, {node_balance.over_pct:3}."
ask = "And with anchors?"

[[step]]
set = { model = "anchor" }
look = { deviation = true }
pin = 1
point = "balance"
claims = ["node_balance.max != pinned.node_balance.max"]
say = "It was {pinned.node_balance.max}."
try = "Press v."
"#;

#[test]
fn every_step_fits_80x24_points_at_something_and_its_claims_hold() {
    for lesson in Lesson::built_in() {
        let mut app = play(&lesson.name);
        for (step, number) in lesson.steps.iter().zip(1..) {
            let screen = app.settle().draw(80, 24);
            let (place, shown) = (format!("{}, step {number}", lesson.name), text(&screen));
            // The run of ten billion keys is not made twice.
            let results = match step.watch {
                true => Results {
                    outcome: app.outcome().unwrap().clone().into(),
                    pinned: None,
                    findings: None,
                    trace: None,
                },
                false => Stop::never(|stop| Results::of(step, stop, &|_| ())),
            };
            let narration = step.narrate(&results).unwrap_or_else(|fault| panic!("{fault}"));
            let sentences = narration.say.text.matches(['.', '?', '!']).count()
                - narration
                    .say
                    .text
                    .split(' ')
                    .map(|word| word.trim_end_matches('.').matches('.').count())
                    .sum::<usize>();
            assert!(sentences <= 3, "{place} has {sentences} sentences");
            let words = shown.split_whitespace().collect::<Vec<_>>().join(" ");
            for whole in
                [Some(narration.say.text), narration.ask.map(|ask| ask.text), step.task.clone()].into_iter().flatten()
            {
                assert!(words.contains(&whole), "{place} cuts off {whole:?}:\n{shown}");
            }
            assert!(
                shown.lines().skip(18).any(|line| line.contains(&format!("step {number} of"))),
                "{place} crowds the charts:\n{shown}"
            );
            let is_lit = screen.content[80..].iter().any(|cell| cell.bg == Color::Indexed(220));
            assert_eq!(is_lit, step.point.is_some_and(|point| point != ringlab::tui::Spot::Chart), "{place}:\n{shown}");
            app.press("Right").unwrap();
        }
    }
}

#[test]
fn arrows_and_clickers_go_both_ways_and_on_to_the_next_lesson() {
    let mut app = open("");
    assert_shows(
        &mut app,
        "l",
        &["First class", "1 Why not hash mod N?", "9 Beyond the ring", "Self-study", "15 Homework"],
    );
    assert_shows(&mut app, "Enter Left", &["step 1 of", "first step"]);
    assert_shows(
        &mut app,
        "PgDn Right Right Right Right Right PgUp PgDn",
        &["step 7 of", "Before modulo", "Now anchor", "9.1%"],
    );
    assert_shows(&mut app, "PgDn PgDn", &["The ring and virtual nodes", "step 1 of"]);
    assert_shows(&mut app, "Esc Right", &["Who holds the"]);
}

#[test]
fn a_toggle_takes_the_words_away_and_one_key_brings_them_back() {
    let mut app = play("zones");
    let scripted = after(&mut app, "Right Right Right");
    assert!(scripted.contains("of all keys are gone") && scripted.contains("zones off"));
    assert!(!["shuffle", "Copysets", "Safe?", "Compare"].iter().any(|word| scripted.contains(word)), "{scripted}");
    for keys in ["z", "1", "i", "p", "n"] {
        let screen = after(&mut app, keys);
        assert!(
            !screen.contains("of all keys are gone") && screen.contains("Home returns") && screen.contains("Safe?"),
            "{screen}"
        );
        assert!(after(&mut app, "Home").contains("16.7% of all keys are gone"));
    }
    assert_shows(&mut app, "z", &["You changed: zones on"]);
}

#[test]
fn the_list_has_a_lesson_a_line_and_each_name_opens_it() {
    let list = stdout("lesson --list");
    assert_eq!(list.lines().count(), 15);
    for line in list.lines() {
        assert!(line.contains(&Lesson::open(line.split(' ').next().unwrap()).unwrap().title));
    }
    assert_refused("lesson rings", &["\"rings\"", "modulo, ring"]);
}

#[test]
fn a_handout_has_the_figures_and_commands_that_give_them() {
    let handout = stdout("lesson bugs");
    assert!(
        handout.starts_with("# Find two famous bugs")
            && handout.contains("+199.76%")
            && handout.contains("**Predict:**")
    );
    assert!(handout.contains("--view ring --follow dad.png") && handout.contains("On the left:"));
    let last_command = handout.lines().filter_map(|line| line.strip_prefix("    ringlab")).next_back().unwrap();
    assert!(stdout(last_command).contains("fullest 134,148"));
}

#[test]
fn a_teachers_own_lesson_plays_and_prints() {
    let folder = Folder::new();
    let path = folder.write("mine.toml", OWN);
    let balance = &json("run --nodes 6 --zones 2 --keys 600 --replicas 2")["node_balance"];
    let sentence = format!(
        "600 keys, {{in braces}}: the fullest holds {}, {:+.3}%.",
        balance["max"],
        number(&balance["over_pct"])
    );
    assert!(stdout(&format!("lesson {path}")).contains(&sentence));
    let mut app = play(&path);
    assert_shows(&mut app, "", &[&sentence, "Predict: And with anchors?"]);
    assert_shows(&mut app, "Right Right", &[&format!("It was {}.", balance["max"]), "Try: Press v.", "last step"]);
    assert!(stdout(&format!("svg --lesson {path} --press Right")).contains("Before"));
}

/// The rules of the sheet, worked on its numbers without ringlab.
#[test]
fn each_students_answers_follow_from_the_ring_on_the_sheet() {
    let mut rings = std::collections::BTreeSet::new();
    for seed in [0, 1, 2, 1234, 987_654_321] {
        let (key, sheet) = (
            stdout(&format!("lesson homework --seed {seed}")),
            stdout(&format!("lesson homework --seed {seed} --no-answers")),
        );
        let position = |node: char| {
            let after = sheet.split(&format!(" {node}  at ")).nth(1).unwrap();
            after.split(',').next().unwrap().parse::<u32>().unwrap()
        };
        let from = |start: u32, nodes: &str| {
            nodes.chars().sorted_by_key(|&node| (position(node) + 100 - start) % 100).collect_vec()
        };
        let keys = [("ann", 4), ("bob", 21), ("cat", 37), ("dan", 52), ("eve", 70), ("fay", 88)];
        let named = |has: &dyn Fn(u32) -> bool| keys.iter().filter(|(_, at)| has(*at)).map(|(name, _)| name).join(", ");
        let apart = from(21, "ABCDEF").into_iter().unique_by(|&node| (node as u8 - b'A') / 2).join(", ");
        for answer in [
            format!("cat: {}, dan: {}", from(37, "ABCDEF")[0], from(52, "ABCDEF")[0]),
            format!("moves to G: {}.", named(&|at| from(at, "ABCDEFG")[0] == 'G')),
            format!("each zone: {apart}."),
            format!("A and B: {}.", named(&|at| from(at, "ABCDEF")[..2].iter().all(|node| *node < 'C'))),
        ] {
            assert!(key.contains(&answer) && !sheet.contains(&answer), "{answer}\n{key}");
        }
        assert!(
            sheet.contains(&format!("ring number {seed},"))
                && sheet.matches("Question:").count() == 4
                && !sheet.contains("holds the")
        );
        assert!(rings.insert("ABCDEF".chars().map(position).collect_vec()));
    }
    let folder = Folder::new();
    let copy = folder.write("mine.toml", stdout("lesson homework --format toml"));
    assert_eq!(stdout(&format!("lesson {copy} --seed 7")), stdout("lesson homework --seed 7"));
}

#[test]
fn every_lesson_takes_another_seed() {
    for lesson in Lesson::built_in() {
        for step in Lesson::open_with_seed(&lesson.name, Some(1234)).unwrap().steps.iter().filter(|step| !step.watch) {
            step.narrate(&Stop::never(|stop| Results::of(step, stop, &|_| ())))
                .unwrap_or_else(|fault| panic!("{fault}"));
        }
    }
    assert_ne!(stdout("lesson ring"), stdout("lesson ring --seed 2"));
}

#[test]
fn slides_stand_alone_keep_text_as_text_and_end_with_the_answers() {
    let folder = Folder::new();
    let nasty = OWN
        .replace("My lesson", "</title><script>x()")
        .replace("It was", "<img src=x> was")
        .replace("nodes = 6, zones = 2", "place = '<b>,&c'");
    let path = folder.write("mine.toml", nasty.replace("claims =", "# "));
    let page = stdout(&format!("lesson {path} --format html"));
    assert!(!page.contains("<img") && !page.contains("<script>x") && page.contains("&lt;img src=x"));
    assert!(
        !page.replace("http://www.w3.org/2000/svg", "").contains("://")
            && !page.contains("leave")
            && !page.contains("Press v")
    );
    assert_eq!(page.matches("<svg").count(), 2);
    assert!(page.find("And with anchors?").unwrap() < page.find("<h2>Answers").unwrap());
    assert!(!stdout(&format!("lesson {path} --format html --no-answers")).contains("src=x"));
    assert!(stdout("lesson ring --format html").contains("<animate"));
}

/// By hand: the light zones weigh 37.5 of 141.5 and must hold a third of the copies.
#[test]
fn the_zone_rule_is_blamed_only_for_what_it_forces() {
    assert!(stdout("lesson real").contains(&format!("{:+.0}% at least", 100.0 * (141.5 / 37.5 / 3.0 - 1.0))));
    assert_eq!(stdout("lesson copysets").matches(&format!("{:.2}%", 100.0 / 84.0)).count(), 2);
}

#[test]
fn a_key_holds_for_the_following_steps() {
    let folder = Folder::new();
    let lesson = "title = 'T'\n[[step]]\nkey = 'ann'\nsay = 'A'\n[[step]]\nsay = 'B'\n";
    let key = |version: u8| {
        Lesson::open(&folder.write("keys.toml", format!("version = {version}\n{lesson}"))).unwrap().steps[1].key.clone()
    };
    assert_eq!([key(1), key(2)], [None, Some("ann".into())]);
}

#[test]
fn a_slip_in_a_lesson_is_refused_with_its_line() {
    let folder = Folder::new();
    for (right, wrong, line, cause) in [
        ("ask =", "asks =", 7, "unknown field `asks`"),
        ("nodes = 6", "nodse = 6", 5, "unknown field `nodse`"),
        ("replicas = 2", "replicas = 7", 5, "more than the 6 nodes"),
        ("{keys}", "{kyes}", 6, "no figure kyes"),
        ("{pinned.node_balance.max}", "{pinned.node_balance.max", 15, "never closed"),
        ("pin = 1\npoint = \"balance\"", "\n", 15, "give it a pin"),
        ("pin = 1", "pin = 2", 12, "earlier step"),
        (" != ", " is not ", 14, "needs one of"),
        (" != ", " == ", 14, "does not hold"),
        ("\"balance\"", "\"here\"", 13, "`here`"),
        ("\"balance\"", "\"journey\"", 13, "no such part"),
    ] {
        let path = folder.write("mine.toml", OWN.replace(right, wrong));
        assert_refused(&format!("lesson {path}"), &[&format!("mine.toml: line {line}:"), cause]);
    }
    let mut untrue = play(&folder.write("mine.toml", OWN.replace(" != ", " == ")));
    assert!(!after(&mut untrue, "Right").contains("It was"));
}

#[test]
fn a_pinned_result_stands_on_one_scale_with_the_differences_marked() {
    let mut app = open("partition-power = 12");
    let screen = after(&mut app, "p s");
    assert_eq!(screen.lines().nth(3).unwrap().matches("600k").count(), 2, "{screen}");
    assert_shows(&mut app, "", &["Pinned shuffle on", "Live shuffle off", "≠ fullest", "= zone shared 0%"]);
    assert!(!after(&mut app, "p").contains("Pinned"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_damaged_lesson_plays_or_is_refused(bytes in damaged(OWN.into())) {
        let folder = Folder::new();
        let path = folder.write("mine.toml", bytes);
        match Lesson::open(&path) {
            Ok(_) => prop_assert!(after(&mut play(&path), "Right Left").contains("step 1 of")),
            Err(error) => prop_assert!(error.to_string().contains("mine.toml: ")),
        }
    }
}
