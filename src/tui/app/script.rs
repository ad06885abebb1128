//! Playing a lesson.

use super::{App, Journey, Menu, Overlay, Shown};
use crate::Error;
use crate::lesson::{Lesson, Narration, Results, Step};
use crate::tui::command::Way;
use crate::tui::pace::Playback;
use std::sync::Arc;

pub struct Script {
    pub lesson: Arc<Lesson>,
    pub at: usize,
}

impl Script {
    pub fn step(&self) -> &Step {
        &self.lesson.steps[self.at]
    }

    /// Its place in the built-in course.
    fn number(&self) -> Option<usize> {
        Lesson::built_in().iter().position(|lesson| Arc::ptr_eq(lesson, &self.lesson))
    }
}

/// What a lesson can truthfully say about the screen.
pub enum Voice {
    Narrating(Narration),
    /// The figures are not there yet.
    Waiting,
    /// The user has changed something, so the step's words may be untrue.
    OffScript,
    Broken(Error),
}

impl App {
    pub(super) fn open_lessons(&mut self) {
        self.overlay = Some(Overlay::Picker {
            menu: Menu::Lessons,
            row: self.script.as_ref().and_then(Script::number).unwrap_or(0),
        });
    }

    pub(super) fn go_to(&mut self, lesson: Arc<Lesson>, at: usize) {
        let step = &lesson.steps[at];
        (self.scenario, self.look, self.journey) = (step.scenario.clone(), step.look, Journey::of(&step.key));
        (self.previous, self.cursor, self.overlay) = (None, None, None);
        self.highlighted = step.scenario.plan.model;
        match &step.pinned {
            Some(scenario) => self.pin_result_of(scenario),
            None => self.unpin(),
        }
        match step.watch {
            true => self.replay(false),
            false => self.playback = Playback { paused: false, full_speed: true, ..self.playback },
        }
        self.script = Some(Script { lesson, at });
    }

    pub(super) fn turn_page(&mut self, way: Way) {
        let Some(script) = &self.script else { return };
        match (script.at.checked_add_signed(way.into()), script.number()) {
            (None, _) => self.refuse("This is the first step."),
            (Some(at), _) if at < script.lesson.steps.len() => self.go_to(script.lesson.clone(), at),
            (_, Some(number)) if number + 1 < Lesson::built_in().len() => {
                self.overlay = Some(Overlay::Picker { menu: Menu::Lessons, row: number + 1 });
            }
            _ => self.say("That was the last step. Press Esc to explore from here."),
        }
    }

    pub(super) fn leave_lesson(&mut self) {
        self.script = None;
        self.say("The lesson is closed, and its scenario is yours. Press l for the lessons.");
    }

    pub fn voice(&self, step: &Step) -> Voice {
        let pinned = self.to_pin.as_ref().or(self.pinned.as_ref().map(|pinned| &pinned.outcome.scenario));
        let pin_is_whole = self.pinned.as_ref().is_none_or(Shown::is_whole);
        let is_unchanged =
            pin_is_whole && self.scenario == step.scenario && self.look == step.look && pinned == step.pinned.as_ref();
        if !is_unchanged || self.journey.key != step.key || (self.playback.paused && !step.watch) {
            return Voice::OffScript;
        }
        let is_ready = |shown: &&Shown| !self.is_behind() && (step.watch || shown.is_whole());
        let Some(shown) = self.shown.as_ref().filter(is_ready) else { return Voice::Waiting };
        let results = Results {
            outcome: shown.outcome.clone(),
            pinned: self.pinned.as_ref().map(|pinned| pinned.outcome.clone()),
            findings: self.findings.clone(),
            trace: self.journey.trace().and_then(|trace| trace.clone().ok()),
        };
        match step.narrate(&results) {
            Ok(narration) => Voice::Narrating(narration),
            Err(fault) if self.settled => Voice::Broken(fault),
            Err(_) => Voice::Waiting,
        }
    }
}
