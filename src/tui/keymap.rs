//! The one table behind dispatch, the footer, the help and the manual's key list.

use super::command::Command::{self, *};
use crate::look::View;

/// Where a binding works.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Everywhere,
    In(&'static [View]),
    InLesson,
}

/// Where the user is.
#[derive(Clone, Copy)]
pub struct Place {
    pub view: View,
    pub in_lesson: bool,
}

impl std::fmt::Display for Scope {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Everywhere => write!(out, "everywhere"),
            Self::InLesson => write!(out, "in a lesson: press {}", key_for(Lessons)),
            Self::In(views) => write!(out, "in the {:?} view: press {}", views[0], key_for(Show(views[0]))),
        }
    }
}

pub struct Binding {
    /// Each key by its name, with its command.
    pub keys: &'static [(&'static str, Command)],
    pub scope: Scope,
    /// Its word in the footer, if it belongs there.
    pub hint: Option<&'static str>,
    /// Empty for a binding that only gives a key another word in the footer.
    pub help: &'static str,
}

const fn bind(keys: &'static [(&'static str, Command)], help: &'static str) -> Binding {
    Binding { keys, scope: Scope::Everywhere, hint: None, help }
}

impl Binding {
    const fn only(self, views: &'static [View]) -> Self {
        Self { scope: Scope::In(views), ..self }
    }

    const fn in_lesson(self) -> Self {
        Self { scope: Scope::InLesson, ..self }
    }

    const fn hint(self, hint: &'static str) -> Self {
        Self { hint: Some(hint), ..self }
    }

    pub fn key_names(&self) -> String {
        match self.keys {
            [("1", _), .., (last, _)] => format!("1-{last}"),
            keys => keys.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" "),
        }
    }

    pub fn applies(&self, place: Place) -> bool {
        match self.scope {
            Scope::Everywhere => true,
            Scope::In(views) => views.contains(&place.view),
            Scope::InLesson => place.in_lesson,
        }
    }
}

/// Groups of bindings. Of two that apply, the earlier wins.
#[rustfmt::skip]
pub static GROUPS: &[(&str, &[Binding])] = &[
    ("Lessons", &[
        bind(&[("l", Lessons)], "pick a guided lesson"),
        bind(&[("←", Turn(-1)), ("→", Turn(1))], "step back, on").in_lesson().hint("steps"),
        bind(&[("PgUp", Turn(-1)), ("PgDn", Turn(1))], "the same, for clickers").in_lesson(),
        bind(&[("Home", BackToScript), ("Backspace", BackToScript)], "return to the script").in_lesson(),
        bind(&[("Esc", Dismiss)], "").in_lesson().hint("leave"),
    ]),
    ("Scenario", &[
        bind(&[("s", Shuffle)], "shuffle on, off"),
        bind(&[("z", ZoneRule)], "zone rule on, off"),
        bind(&[("r", Replicas(1)), ("R", Replicas(-1))], "one replica more, fewer"),
        bind(&[("a", FlipModel)], "anchors or partition table"),
        bind(&[("m", PickModel)], "pick one of seven models"),
        bind(&[("v", Finer(1)), ("V", Finer(-1))], "finer, coarser ring"),
        bind(&[("N", NextSeed)], "next seed: draw again"),
        bind(&[("h", HotKeys)], "hot keys on, off"),
        bind(&[("c", OpenSettings)], "nodes, keys and all settings").hint("settings"),
    ]),
    ("Charts", &[
        bind(&[("1", Show(View::Load)), ("2", Show(View::Ring)), ("3", Show(View::Failure)), ("4", Show(View::Growth)), ("5", Show(View::Compare))], "views"),
        bind(&[("←", Cursor(-1)), ("→", Cursor(1))], "").only(&[View::Compare]).hint("sweeps"),
        bind(&[("↑", Leap(-1)), ("↓", Leap(1))], "").only(&[View::Compare]).hint("model"),
        bind(&[("←", Cursor(-1)), ("→", Cursor(1)), (",", Cursor(-1)), (".", Cursor(1))], "move the cursor"),
        bind(&[("↑", Leap(-1)), ("↓", Leap(1))], "move it far"),
        bind(&[("d", Deviation)], "scale: from zero, from fair").only(&[View::Load]).hint("scale"),
        bind(&[("p", Pin)], "pin a result, side by side").hint("pin"),
        bind(&[("i", Exact)], "infinitely many keys"),
        bind(&[("o", Order)], "order: zone, load, node").only(&[View::Load]).hint("order"),
        bind(&[("g", Distribution)], "distribution of the loads").only(&[View::Load]).hint("distribution"),
    ]),
    ("Ring", &[
        bind(&[("k", TypeKey)], "type a key to follow").only(&[View::Ring]).hint("type a key"),
        bind(&[("Enter", NextJourneyStep)], "next step of its journey").only(&[View::Ring]).hint("step"),
        bind(&[("o", ColourBy)], "colour by zone, by node").only(&[View::Ring]).hint("colours"),
    ]),
    ("Failure", &[
        bind(&[("f", FailNode), ("F", FailZone)], "fail or revive node, zone").only(&[View::Failure]).hint("fail node, zone"),
        bind(&[("x", FailAtRandom)], "fail several at random").only(&[View::Failure]).hint("random"),
        bind(&[("u", ReviveAll)], "revive all").only(&[View::Failure]).hint("revive"),
        bind(&[("g", Risk)], "chance of losing data").only(&[View::Failure]).hint("risk"),
    ]),
    ("Growth", &[
        bind(&[("+", AddNode), ("-", RemoveNode)], "add, remove a node").only(&[View::Growth]).hint("add, remove"),
        bind(&[("w", Reweight(1)), ("W", Reweight(-1))], "double, halve its weight").only(&[View::Growth]).hint("weight"),
        bind(&[("u", Undo)], "undo the last change").only(&[View::Growth]).hint("undo"),
    ]),
    ("Compare", &[
        bind(&[("Enter", OpenHighlighted)], "open the chosen model").only(&[View::Compare]).hint("open"),
        bind(&[("w", NextTarget)], "a sweep's target percentage").only(&[View::Compare]).hint("target"),
    ]),
    ("Run", &[
        bind(&[("Space", Pause)], "pause, go on"),
        bind(&[("n", Step)], "step: twice the keys"),
        bind(&[("b", Replay)], "replay from the beginning").hint("replay"),
        bind(&[("e", FullSpeed)], "full speed to the end"),
    ]),
    ("Keep", &[
        bind(&[("S", SaveScenario)], "save the scenario"),
        bind(&[("E", SavePicture)], "export the screen as SVG"),
        bind(&[("C", ShowOptions)], "this screen's command line"),
    ]),
    ("App", &[
        bind(&[("t", NextTheme), ("T", Ascii)], "next theme, ASCII mode"),
        bind(&[("Esc", Dismiss)], "close, leave a lesson"),
        bind(&[("Ctrl-Z", Suspend)], "suspend"),
        bind(&[("?", Help)], "this list of keys"),
        bind(&[("q", Quit), ("Ctrl-C", Quit)], "quit"),
    ]),
];

pub fn bindings() -> impl Iterator<Item = &'static Binding> {
    GROUPS.iter().flat_map(|(_, bindings)| *bindings)
}

/// The bindings that the help and the manual list.
pub fn documented(bindings: &[Binding]) -> impl Iterator<Item = &Binding> {
    bindings.iter().filter(|binding| !binding.help.is_empty())
}

/// The bindings of a key, each with the command that it gives there.
pub fn lookup(name: &str) -> impl Iterator<Item = (&'static Binding, Command)> {
    bindings().filter_map(move |binding| Some((binding, binding.keys.iter().find(|(key, _)| *key == name)?.1)))
}

/// The binding that a key has in a place, with its command.
pub fn in_force(name: &str, place: Place) -> Option<(&'static Binding, Command)> {
    lookup(name).find(|(binding, _)| binding.applies(place))
}

/// The first key that gives a command.
pub fn key_for(command: Command) -> &'static str {
    bindings().flat_map(|binding| binding.keys).find(|(_, bound)| *bound == command).map_or("", |(name, _)| name)
}

/// The key table as Markdown, for the README.
pub fn key_manual() -> String {
    let row = |(title, bindings): &(&str, &[Binding])| {
        let entries: Vec<_> =
            documented(bindings).map(|binding| format!("`{}` {}", binding.key_names(), binding.help)).collect();
        format!("| {title} | {} |\n", entries.join(" · "))
    };
    format!("| | Keys |\n|---|---|\n{}", GROUPS.iter().map(row).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::key_names::{key_named, name_of};

    #[test]
    fn no_key_needs_altgr() {
        assert!(["[", "]", "{", "}", "\\"].iter().all(|name| lookup(name).next().is_none()));
    }

    #[test]
    fn every_name_in_the_table_is_a_key() {
        for (name, _) in bindings().flat_map(|binding| binding.keys).filter(|(name, _)| !name.starts_with("Ctrl-")) {
            assert_eq!(key_named(name).and_then(name_of).as_deref(), Some(*name));
        }
    }
}
