//! The built-in lessons.

use super::{Lesson, file};
use crate::scenario::Document;
use std::sync::{Arc, LazyLock};

macro_rules! course {
    ($($group:literal: $($name:literal)*;)*) => {
        &[$($(Entry { group: $group, name: $name, text: include_str!(concat!("../../assets/lessons/", $name, ".toml")) }),*),*]
    };
}

/// A built-in lesson before it is read.
pub struct Entry {
    /// The class that it is part of.
    pub group: &'static str,
    /// What the command line calls it.
    pub name: &'static str,
    text: &'static str,
}

/// A lesson is also known by its place here, so new ones go to the end.
pub const COURSE: &[Entry] = course! {
    "First class": "modulo" "ring" "partitions" "shuffle" "zones";
    "Second class": "copysets" "bugs" "real" "models" "dynamo" "overload";
    "Self-study": "mystery-cache" "mystery-database" "mystery-shop" "homework";
};

impl Entry {
    pub(super) fn document(&self) -> Document {
        Document { path: format!("{}.toml", self.name).into(), text: self.text.into() }
    }
}

pub(super) static LESSONS: LazyLock<Vec<Arc<Lesson>>> = LazyLock::new(|| {
    let parse =
        |entry: &Entry| file::parse(entry.name, &entry.document(), None).expect("built-in lessons are tested").into();
    COURSE.iter().map(parse).collect()
});
