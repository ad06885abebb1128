//! The dashboard's state, and how it keeps in step with the worker.

mod commands;
mod edit;
pub mod fields;
mod incidents;
mod input;
mod journey;
mod menu;
mod pin;
mod saving;
pub mod scale;
mod script;
mod shown;

pub use input::Overlay;
pub use script::{Script, Voice};
pub use shown::Shown;

use super::command::{Command, Way};
use super::keymap::Place;
use super::pace::Playback;
use super::start::{Opening, Start};
use super::theme::Theme;
use super::worker::{Progress, Request, Worker};
use crate::look::{Look, View};

use crate::sim::study::Findings;
use crate::{Model, Outcome, Scenario};
use clap::ValueEnum;
pub use journey::Journey;
use menu::Menu;
use ratatui::layout::Rect;
use scale::Scales;
use std::sync::Arc;

/// What only the owner of the terminal can do.
pub enum Errand {
    Quit,
    Suspend,
    SavePicture,
}

/// The answer to the last key, where the figures do not say it all.
pub struct Notice {
    pub text: String,
    pub is_refusal: bool,
}

pub struct App {
    /// What the user has asked for. The screen shows the scenario of `shown`, which catches up with it.
    pub scenario: Scenario,
    pub shown: Option<Shown>,
    /// What was on screen before the last edit.
    pub previous: Option<Arc<Outcome>>,
    /// Whether the last key made that edit.
    pub was_edited: bool,
    /// The result that stands beside the live one.
    pub pinned: Option<Shown>,
    /// The lesson that is being played.
    pub script: Option<Script>,
    pub findings: Option<Findings>,
    pub progress: Progress,
    pub playback: Playback,
    pub settled: bool,
    is_counted: bool,
    pub look: Look,
    pub scales: Scales,
    pub cursor: Option<usize>,
    pub journey: Journey,
    /// The model that is chosen in Compare.
    pub highlighted: Model,
    pub overlay: Option<Overlay>,
    pub notice: Option<Notice>,
    pub theme: Theme,
    pub ascii: bool,
    pub clicks: Vec<(Rect, Command)>,
    /// A scenario whose result is to be pinned when the worker has it.
    to_pin: Option<Scenario>,
    /// How often nodes have been failed at random.
    throws: u64,
    paced: bool,
    errand: Option<Errand>,
    asked: Option<Request>,
    worker: Worker,
}

impl App {
    pub fn new(start: Start, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let mut app = Self {
            highlighted: start.scenario.plan.model,
            journey: Journey::of(start.follow.as_deref().unwrap_or(start.scenario.example_key())),
            scenario: start.scenario,
            shown: None,
            previous: None,
            was_edited: false,
            pinned: None,
            script: None,
            to_pin: None,

            findings: None,
            throws: 0,
            progress: Progress::default(),
            playback: Playback { full_speed: !start.paced, ..Playback::default() },
            settled: false,
            is_counted: false,
            look: start.look,
            scales: Scales::default(),
            cursor: start.look.view.needs_cursor().then_some(0),
            overlay: None,
            notice: None,
            theme: start.theme,
            ascii: start.ascii,
            clicks: Vec::new(),

            paced: start.paced,
            errand: None,
            asked: None,
            worker: Worker::spawn(wake),
        };
        match start.opening {
            Opening::Plain => {
                if let Some(columns) = app.scenario.cluster.columns.clone() {
                    app.say(format!("Columns: {columns}."));
                }
            }
            Opening::Welcome => app.say("New here? Press l for guided lessons, or try the keys s, z, r and a."),
            Opening::Lessons => app.open_lessons(),
            Opening::Lesson(lesson) => app.go_to(lesson, 0),
        }
        app.sync();
        app
    }

    pub fn take_errand(&mut self) -> Option<Errand> {
        self.errand.take()
    }

    /// Takes in the worker's results, and says whether there were any.
    pub fn receive(&mut self) -> bool {
        let Some(results) = self.worker.take_results() else { return false };
        (self.settled, self.is_counted) = (results.settled, self.is_counted || results.is_counted);
        self.progress = results.progress.unwrap_or(self.progress);
        if let Some(outcome) = results.to_pin {
            self.pin(outcome);
        }
        if let Some(outcome) = results.outcome {
            self.shown = Some(Shown::new(outcome, self.look));
            self.refit();
            self.follow_journey();
        }
        self.findings = results.findings.or(self.findings.take());
        true
    }

    /// Tells the worker what is wanted now, if that has changed, and fits the picture to the look.
    fn sync(&mut self) {
        let study = self.look.study(&self.scenario);
        if self.asked.as_ref().is_some_and(|asked| asked.study != study) {
            self.findings = None;
        }
        // Compare has no bars to watch, and waits for the count.
        let playback =
            Playback { full_speed: self.playback.full_speed || self.look.view == View::Compare, ..self.playback };
        let request = Request { scenario: self.scenario.clone(), playback, study, to_pin: self.to_pin.clone() };
        if self.asked.as_ref() != Some(&request) {
            (self.settled, self.is_counted) = (false, false);
            self.worker.ask(self.asked.insert(request).clone());
        }
        if self
            .shown
            .iter_mut()
            .chain(&mut self.pinned)
            .fold(false, |changed, shown| shown.arrange(self.look) | changed)
        {
            self.refit();
        }
        self.follow_journey();
    }

    fn follow_journey(&mut self) {
        if let (View::Ring, Some(shown)) = (self.look.view, &self.shown) {
            self.journey.follow(&shown.outcome);
        }
    }

    fn refit(&mut self) {
        let Some(shown) = &self.shown else { return };
        self.cursor = self.cursor.map(|node| node.min(self.scenario.cluster.node_count() - 1));
        self.scales.fit(self.pinned.iter().chain([shown]), self.playback.paused);
        // A lesson's step is a new scene, and not the last one on another axis.
        if self.script.is_some() && self.previous.is_none() && !self.playback.paused {
            self.scales.forget_rescales();
        }
    }

    /// What decides which keys apply.
    pub fn place(&self) -> Place {
        Place { view: self.look.view, in_lesson: self.script.is_some() }
    }

    /// Whether the screen still shows an earlier scenario.
    pub fn is_behind(&self) -> bool {
        self.shown.as_ref().is_none_or(|shown| shown.outcome.scenario != self.scenario)
    }

    fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_refusal: false });
    }

    fn refuse(&mut self, text: impl ToString) {
        self.notice = Some(Notice { text: text.to_string(), is_refusal: true });
    }

    pub fn is_finished(&self) -> bool {
        !self.is_behind() && self.is_counted && self.progress.counted == self.scenario.keys.count()
    }

    fn replay(&mut self, paused: bool) {
        self.playback =
            Playback { paused, full_speed: !self.paced, replays: self.playback.replays + 1, ..self.playback };
    }
}

/// `at` moved by `distance` around a circle of `count`.
fn stepped(at: usize, way: Way, distance: usize, count: usize) -> usize {
    (at as i64 + i64::from(way) * distance as i64).rem_euclid(count as i64) as usize
}

fn cycled<T: Copy + PartialEq>(all: &[T], now: T, way: Way) -> T {
    all[all.iter().position(|&each| each == now).map_or(0, |at| stepped(at, way, 1, all.len()))]
}

pub fn name_of(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
