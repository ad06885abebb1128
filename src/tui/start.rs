//! What the dashboard opens with.

use super::Theme;
use crate::Scenario;
use crate::lesson::Lesson;
use crate::tui::view_settings::ViewSettings;
use std::sync::Arc;

/// What lies on top of the first scenario.
pub enum Opening {
    /// Nothing.
    Plain,
    /// A line for those who are new.
    Welcome,
    /// The list of lessons.
    Lessons,
    /// A lesson's first step, in its place.
    Lesson(Arc<Lesson>),
}

/// The dashboard's first state.
pub struct Start {
    /// The first scenario.
    pub scenario: Scenario,
    /// The first view.
    pub view_settings: ViewSettings,
    /// The key that the Ring view follows, if not the usual one.
    pub follow: Option<String>,
    /// What lies on top.
    pub opening: Opening,
    /// The colours.
    pub theme: Theme,
    /// Whether to draw with ASCII only.
    pub ascii: bool,
    /// Whether a fresh run takes a few seconds, so that it can be watched.
    pub paced: bool,
}

impl Start {
    /// The usual opening for a scenario.
    pub fn new(scenario: Scenario) -> Self {
        let (view_settings, theme) = (ViewSettings::usual_for(&scenario), Theme::default());
        Self { view_settings, scenario, follow: None, opening: Opening::Plain, theme, ascii: false, paced: true }
    }
}
