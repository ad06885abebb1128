//! The one table behind dispatch, the footer, the help and the manual's key list. It is made of the app's own
//! keys and each view's.

use super::App;
use super::commands::{CHART_KEYS, FIRST_KEYS, LAST_GROUPS, LESSON_KEYS, LESSONS, SCENARIO_KEYS};
use super::views::{Act, View};
use derive_more::Display;
use std::any::Any;
use std::sync::LazyLock;

/// A key by its name, and what it does. In a sentence it stands for its name.
#[derive(Clone, Copy, Display)]
#[display("{_0}")]
pub struct Key<A>(pub &'static str, pub A);

/// Keys that belong together, with their help and their word in the footer. Either may be empty.
pub struct Binding<A: 'static>(pub &'static [Key<A>], pub &'static str, pub &'static str);

/// Where a row works.
#[derive(Clone, Copy, PartialEq, Display)]
pub enum Scope {
    #[display("in a lesson: press {LESSONS}")]
    InLesson,
    #[display("in the {_0:?} view: press {}", _0.key())]
    In(View),
    #[display("everywhere")]
    Everywhere,
}

type Action = Box<dyn Fn(&mut App) + Send + Sync>;

/// A binding in the table.
pub struct Row {
    pub group: String,
    pub keys: Vec<Key<Action>>,
    pub scope: Scope,
    pub help: &'static str,
    pub hint: &'static str,
}

fn rows<A: Copy>(group: &str, scope: Scope, bindings: &[Binding<A>], action: fn(A) -> Action) -> Vec<Row> {
    let bound = |keys: &[Key<A>]| keys.iter().map(|key| Key(key.0, action(key.1))).collect();
    let row =
        |&Binding(keys, help, hint): &Binding<A>| Row { group: group.into(), keys: bound(keys), scope, help, hint };
    bindings.iter().map(row).collect()
}

pub fn rows_of_view<P: Any>(view: View, bindings: &[Binding<Act<P>>]) -> Vec<Row> {
    rows(&format!("{view:?}"), Scope::In(view), bindings, |act| {
        Box::new(move |app| {
            let (page, session) = app.page_mut();
            act((page as &mut dyn Any).downcast_mut().expect("a view's keys work only in it"), session);
        })
    })
}

pub static TABLE: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let own = |group, scope, bindings: &[Binding<fn(&mut App)>]| rows(group, scope, bindings, |act| Box::new(act));
    let tabs = View::ALL.iter().map(|&view| Key(view.key(), Box::new(move |app: &mut App| app.show(view)) as Action));
    let groups = [
        own("Lessons", Scope::Everywhere, FIRST_KEYS),
        own("Lessons", Scope::InLesson, LESSON_KEYS),
        own("Scenario", Scope::Everywhere, SCENARIO_KEYS),
        vec![Row { group: "Charts".into(), keys: tabs.collect(), scope: Scope::Everywhere, help: "views", hint: "" }],
        own("Charts", Scope::Everywhere, CHART_KEYS),
    ];
    let of_views = View::ALL.iter().map(|&view| (view.entry().keys)(view));
    let last = LAST_GROUPS.iter().map(|(group, bindings)| own(group, Scope::Everywhere, bindings));
    groups.into_iter().chain(of_views).chain(last).flatten().collect()
});

impl Row {
    pub fn key_names(&self) -> String {
        match &self.keys[..] {
            [Key("1", _), .., last] => format!("1-{last}"),
            keys => keys.iter().map(|key| key.0).collect::<Vec<_>>().join(" "),
        }
    }

    pub fn applies(&self, app: &App) -> bool {
        match self.scope {
            Scope::Everywhere => true,
            Scope::In(view) => view == app.session.view_settings.view,
            Scope::InLesson => app.lesson.is_some(),
        }
    }
}

/// The rows that have a key, each with its action there.
pub fn lookup(name: &str) -> impl Iterator<Item = (&'static Row, &'static Action)> {
    TABLE.iter().filter_map(move |row| Some((row, &row.keys.iter().find(|key| key.0 == name)?.1)))
}

/// What a key does now. A lesson's keys come before a view's, and those before the rest.
pub fn in_force(name: &str, app: &App) -> Option<(&'static Row, &'static Action)> {
    lookup(name).filter(|(row, _)| row.applies(app)).min_by_key(|(row, _)| row.scope == Scope::Everywhere)
}

/// The rows that the help and the manual list, in their groups.
pub fn documented(wanted: impl Fn(&Row) -> bool) -> Vec<Vec<&'static Row>> {
    let rows: Vec<&Row> = TABLE.iter().filter(|row| !row.help.is_empty() && wanted(row)).collect();
    rows.chunk_by(|a, b| a.group == b.group).map(<[_]>::to_vec).collect()
}

/// Every key that does something.
pub fn bound_keys() -> impl Iterator<Item = crossterm::event::KeyEvent> {
    TABLE.iter().flat_map(|row| &row.keys).filter_map(|key| super::key_names::key_named(key.0))
}

/// The key table as Markdown, for the manual.
pub fn key_manual() -> String {
    let line = |rows: Vec<&Row>| {
        let entries: Vec<_> = rows.iter().map(|row| format!("`{}` {}", row.key_names(), row.help)).collect();
        format!("| {} | {} |\n", rows[0].group, entries.join(" · "))
    };
    format!("| | Keys |\n|---|---|\n{}", documented(|_| true).into_iter().map(line).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::key_names::{key_named, name_of};

    #[test]
    fn every_name_in_the_table_is_a_key_that_needs_no_altgr() {
        for name in TABLE.iter().flat_map(|row| &row.keys).map(|key| key.0) {
            assert_eq!(key_named(name).and_then(name_of).as_deref(), Some(name));
            assert!(!"[]{}\\".contains(name));
        }
    }
}
