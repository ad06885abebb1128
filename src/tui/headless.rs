//! The dashboard without a terminal, for pictures, tests and benchmarks.

use super::Start;
use super::app::App;
use super::key_names::key_named;
use super::lesson_player::Voice;
use super::motion::FRAMES_A_SECOND;
use super::svg::AT_REST;
use crate::error::{Result, refuse};
use crate::tui::prelude::*;
use crossterm::event::Event;
use std::sync::mpsc::{Receiver, channel};

/// The real app and its real worker, at full speed.
pub struct Headless {
    app: App,
    woken: Receiver<()>,
}

impl Headless {
    /// Starts the app.
    pub fn new(start: Start) -> Self {
        let (wake, woken) = channel();
        Self { app: App::new(Start { paced: false, ..start }, move || wake.send(()).unwrap_or(())), woken }
    }

    /// Hands the app an event, without waiting for the worker.
    pub fn send(&mut self, event: Event) {
        self.app.handle(event);
        self.app.receive();
    }

    /// Presses keys, given by their names with spaces between, and lets the result settle before and after each.
    pub fn press(&mut self, keys: &str) -> Result<&mut Self> {
        for name in keys.split_whitespace() {
            let Some(key) = key_named(name) else {
                refuse!("\"{name}\" is not a key; use names such as s, Enter or Right")
            };
            // Each key meets the screen at rest, however fast the machine is.
            self.settle().app.session.clock.cut_short();
            self.send(Event::Key(key));
        }
        Ok(self.settle())
    }

    fn wait_until(&mut self, is_enough: fn(&Session) -> bool) -> &mut Self {
        while !self.app.session.results.is_settled && !is_enough(&self.app.session) {
            self.woken.recv().expect("the worker lives as long as the app");
            self.app.receive();
        }
        self
    }

    /// Waits until the worker has done all that was asked.
    pub fn settle(&mut self) -> &mut Self {
        self.wait_until(|_| false)
    }

    /// Waits only until the figures of every key are on screen. Their causes may come later.
    pub fn await_figures(&mut self) -> &mut Self {
        self.wait_until(Session::is_finished)
    }

    /// Waits only until the figures of some keys are on screen.
    pub fn await_first_figures(&mut self) -> &mut Self {
        self.wait_until(|session| !session.is_behind())
    }

    /// Goes to a lesson's step, of which only the picture is drawn.
    pub(crate) fn show_slide(&mut self, lesson: &std::sync::Arc<crate::lesson::Lesson>, at: usize) -> &mut Self {
        self.app.display.is_slide = true;
        self.app.go_to(lesson.clone(), at);
        self.app.sync();
        self.settle().app.session.clock.start();
        self
    }

    /// The words of that step.
    pub(crate) fn narration(&self) -> Result<crate::lesson::Narration> {
        match self.app.lesson.as_ref().map(|player| player.voice(&self.app.session)) {
            Some(Voice::Narrating(narration)) => Ok(narration),
            Some(Voice::Broken(fault)) => Err(fault),
            _ => refuse!("this step cannot be shown as a slide"),
        }
    }

    /// The screen at rest.
    pub fn draw(&mut self, columns: u16, rows: u16) -> Buffer {
        self.draw_at(f64::INFINITY, columns, rows)
    }

    /// The screen this long after its last change, while things may still be moving.
    pub fn draw_at(&mut self, seconds: f64, columns: u16, rows: u16) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(0, 0, columns, rows));
        self.app.draw(&mut buffer, seconds);
        buffer
    }

    /// The frames of the last change's motion and then the screen at rest, each with its seconds.
    pub fn film(&mut self, columns: u16, rows: u16) -> Vec<(Buffer, f64)> {
        let moving = if self.app.session.clock.is_running() { self.app.motion_seconds() } else { 0.0 };
        let starts = (0..(moving * FRAMES_A_SECOND) as usize).map(|frame| frame as f64 / FRAMES_A_SECOND);
        let mut frames: Vec<(Buffer, f64)> = Vec::new();
        for (seconds, lasts) in starts.map(|start| (start, 1.0 / FRAMES_A_SECOND)).chain([(f64::INFINITY, AT_REST)]) {
            match (self.draw_at(seconds, columns, rows), frames.last_mut()) {
                (screen, Some((same, so_far))) if screen == *same => *so_far += lasts,
                (screen, _) => frames.push((screen, lasts)),
            }
        }
        frames
    }

    /// The scenario that the keys so far have made.
    pub fn scenario(&self) -> &Scenario {
        &self.app.session.scenario
    }

    /// The theme in use.
    pub fn theme(&self) -> super::Theme {
        self.app.display.theme
    }

    /// The result on screen.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.app.session.results.live.as_ref().map(|live| &*live.outcome)
    }
}
