//! Playing a lesson.

use super::commands::DISMISS;
use super::overlays::picker::Picker;
use super::pace::Playback;
use crate::Error;
use crate::lesson::{Lesson, Narration, Results, Step};
use crate::sim::trace::Trace;
use crate::tui::prelude::*;

pub struct LessonPlayer {
    pub lesson: Arc<Lesson>,
    pub at: usize,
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

impl LessonPlayer {
    pub fn step(&self) -> &Step {
        &self.lesson.steps[self.at]
    }

    /// Its place in the built-in course.
    pub fn number(&self) -> Option<usize> {
        crate::lesson::COURSE.iter().position(|entry| entry.name == self.lesson.name)
    }

    pub fn voice(&self, session: &Session) -> Voice {
        let (step, results) = (self.step(), &session.results);
        let pinned = results.to_pin.as_ref().or(results.pinned.as_ref().map(|pinned| &pinned.scenario));
        let same_pin = pinned == step.pinned.as_ref() && results.pinned.as_ref().is_none_or(|pinned| pinned.is_whole());
        let same_picture = session.scenario == step.scenario
            && session.view_settings == step.view_settings
            && session.followed == step.key;
        if !same_pin || !same_picture || (session.playback.paused && !step.watch) {
            return Voice::OffScript;
        }
        let is_ready = |live: &&Charted| !session.is_behind() && (step.watch || live.is_whole());
        let Some(Charted { outcome, .. }) = results.live.as_ref().filter(is_ready) else { return Voice::Waiting };
        let on_screen = Results {
            outcome: outcome.clone(),
            pinned: results.pinned.as_ref().map(|pinned| pinned.outcome.clone()),
            findings: results.findings.clone(),
            trace: Trace::of(outcome, &session.key_to_follow()).ok(),
        };
        match step.narrate(&on_screen) {
            Ok(narration) => Voice::Narrating(narration),
            Err(fault) if results.is_settled => Voice::Broken(fault),
            Err(_) => Voice::Waiting,
        }
    }
}

impl App {
    pub fn go_to(&mut self, lesson: Arc<Lesson>, at: usize) {
        let (step, session) = (&lesson.steps[at], &mut self.session);
        (session.scenario, session.view_settings, session.followed) =
            (step.scenario.clone(), step.view_settings, step.key.clone());
        (session.results.previous, session.cursor, self.overlay) = (None, None, None);
        session.pin_result_of(step.pinned.as_ref());
        match step.watch {
            true => session.replay(false),
            false => session.playback = Playback { paused: false, full_speed: true, ..session.playback },
        }
        // A step that changes only the picture still plays its motion, from the changes on.
        session.results.shown_before = None;
        session.clock.start();
        self.put_aside = None;
        self.reopen_pages();
        self.lesson = Some(LessonPlayer { lesson, at });
    }

    pub fn turn_page(&mut self, way: Way) {
        let Some(player) = &self.lesson else { return };
        match (player.at.checked_add_signed(way.into()), player.number()) {
            (None, _) => self.session.refuse("This is the first step."),
            (Some(at), _) if at < player.lesson.steps.len() => self.go_to(player.lesson.clone(), at),
            (_, Some(number)) if number + 1 < Lesson::built_in().len() => self.open(Picker::of_lessons(number + 1)),
            _ => self.session.say(format!("That was the last step. Press {DISMISS} to explore from here.")),
        }
    }
}
