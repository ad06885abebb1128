//! The lists from which one thing is picked.

use super::App;
use crate::Model;
use crate::lesson::Lesson;
use clap::ValueEnum;

#[derive(Clone, Copy)]
pub enum Menu {
    Models,
    Lessons,
}

impl Menu {
    pub fn title(self) -> &'static str {
        match self {
            Self::Models => "Models",
            Self::Lessons => "Lessons",
        }
    }

    /// Each item's name, and a few words about it.
    pub fn items(self) -> Vec<(String, String)> {
        match self {
            Self::Lessons => {
                Lesson::built_in().iter().map(|lesson| (lesson.title.clone(), lesson.summary.clone())).collect()
            }
            Self::Models => {
                let about = |model: &Model| model.to_possible_value()?.get_help().map(ToString::to_string);
                Model::value_variants()
                    .iter()
                    .map(|model| (model.name().into(), about(model).unwrap_or_default()))
                    .collect()
            }
        }
    }
}

impl App {
    pub(super) fn pick(&mut self, menu: Menu, row: usize) {
        self.overlay = None;
        match menu {
            Menu::Lessons => Lesson::built_in().get(row).into_iter().for_each(|lesson| self.go_to(lesson.clone(), 0)),
            Menu::Models => Model::value_variants().get(row).into_iter().for_each(|&model| self.open_model(model)),
        }
    }
}
