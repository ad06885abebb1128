//! The dashboard's state, and how commands and results change it.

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
use crate::look::{Look, Order, PAGES, View};
use crate::sim::study::Findings;
use crate::{Model, Outcome, Scenario};
use clap::ValueEnum;
pub use journey::Journey;
use menu::Menu;
use ratatui::layout::Rect;
use scale::Scales;
use std::sync::Arc;

pub enum Exit {
    Quit,
    Suspend,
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
    /// The result that stands beside the live one.
    pub pinned: Option<Shown>,
    /// The lesson that is being played.
    pub script: Option<Script>,
    pub findings: Option<Findings>,
    pub progress: Progress,
    pub playback: Playback,
    pub settled: bool,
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
    /// The screen as it was last drawn.
    pub area: Rect,
    /// A scenario whose result is to be pinned when the worker has it.
    to_pin: Option<Scenario>,
    /// What to say if the last edit turns out to change no load.
    if_unchanged: Option<&'static str>,
    /// How often nodes have been failed at random.
    throws: u64,
    paced: bool,
    exit: Option<Exit>,
    asked: Option<Request>,
    worker: Worker,
}

impl App {
    pub fn new(start: Start, wake: impl Fn() + Send + 'static) -> Self {
        let mut app = Self {
            highlighted: start.scenario.plan.model,
            journey: Journey::of(start.scenario.example_key()),
            scenario: start.scenario,
            shown: None,
            previous: None,
            pinned: None,
            script: None,
            to_pin: None,
            area: Rect::new(0, 0, 80, 24),
            findings: None,
            throws: 0,
            progress: Progress::default(),
            playback: Playback { full_speed: !start.paced, ..Playback::default() },
            settled: false,
            look: start.look,
            scales: Scales::default(),
            cursor: matches!(start.look.view, View::Failure | View::Growth).then_some(0),
            overlay: None,
            notice: None,
            theme: start.theme,
            ascii: start.ascii,
            clicks: Vec::new(),
            if_unchanged: None,
            paced: start.paced,
            exit: None,
            asked: None,
            worker: Worker::spawn(wake),
        };
        match start.opening {
            Opening::Plain => {}
            Opening::Welcome => app.say("New here? Press l for guided lessons, or try the keys s, z, r and a."),
            Opening::Lessons => app.open_lessons(),
            Opening::Lesson(lesson) => app.go_to(lesson, 0),
        }
        app.sync();
        app
    }

    pub fn take_exit(&mut self) -> Option<Exit> {
        self.exit.take()
    }

    /// Takes in the worker's results, and says whether there were any.
    pub fn receive(&mut self) -> bool {
        let Some(results) = self.worker.take_results() else { return false };
        self.settled = results.settled;
        self.progress = results.progress.unwrap_or(self.progress);
        if let Some(outcome) = results.to_pin {
            self.pin(outcome);
        }
        if let Some(outcome) = results.outcome {
            let same_loads = |previous: &Arc<Outcome>| previous.counted.nodes.load == outcome.counted.nodes.load;
            if let Some(reason) = self.if_unchanged.take().filter(|_| self.previous.as_ref().is_some_and(same_loads)) {
                self.say(reason);
            }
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
        let request =
            Request { scenario: self.scenario.clone(), playback: self.playback, study, to_pin: self.to_pin.clone() };
        if self.asked.as_ref() != Some(&request) {
            self.settled = false;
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

    fn apply(&mut self, command: Command) {
        match command {
            Command::Quit => self.exit = Some(Exit::Quit),
            Command::Suspend => self.exit = Some(Exit::Suspend),
            Command::Help => self.overlay = Some(Overlay::Help),
            Command::Dismiss if self.overlay.is_some() => self.overlay = None,
            Command::Dismiss if self.script.is_some() => self.leave_lesson(),
            Command::Dismiss => self.cursor = None,
            Command::Lessons => self.open_lessons(),
            Command::Turn(way) => self.turn_page(way),
            Command::BackToScript => self.turn_page(0),
            Command::Pin => self.toggle_pin(),
            Command::Show(view) => {
                (self.look.view, self.highlighted) = (view, self.scenario.plan.model);
                // These views act on the node at the cursor, so they always have one.
                self.cursor = matches!(view, View::Failure | View::Growth).then(|| self.cursor.unwrap_or(0));
            }

            Command::Shuffle
            | Command::ZoneRule
            | Command::Replicas(_)
            | Command::FlipModel
            | Command::PickModel
            | Command::Finer(_)
            | Command::AddNode
            | Command::RemoveNode
            | Command::Reweight(_)
            | Command::Undo
                if self.scenario.swift.is_some() =>
            {
                self.refuse("The Swift ring's file fixes that. You can still fail devices: press 3.")
            }
            Command::Shuffle => self.toggle_shuffle(),
            Command::ZoneRule => self.toggle_zone_rule(),
            Command::Replicas(way) => self.turn(&fields::REPLICAS, way),
            Command::FlipModel => self.flip_model(),
            Command::PickModel => {
                let row =
                    Model::value_variants().iter().position(|&model| model == self.scenario.plan.model).unwrap_or(0);
                self.overlay = Some(Overlay::Picker { menu: Menu::Models, row });
            }
            Command::Finer(way) => self.refine(way),
            Command::HotKeys => self.toggle_hot_keys(),
            Command::OpenSettings => self.overlay = Some(Overlay::Settings { row: 0, typed: String::new() }),
            Command::Choose(row) => self.choose(row),

            Command::Pause if self.is_finished() => {
                self.refuse("The run has ended. Press b to replay it, or n to step through it.")
            }
            Command::Pause => self.playback.paused ^= true,
            Command::Step if self.is_finished() => self.replay(true),
            Command::Step => (self.playback.paused, self.playback.steps) = (true, self.playback.steps + 1),
            Command::Replay => self.replay(false),
            Command::FullSpeed if self.is_finished() => self.refuse("Every key is counted already. Press b to replay."),
            Command::FullSpeed => (self.playback.paused, self.playback.full_speed) = (false, true),

            Command::Cursor(way) if self.look.view == View::Ring => self.move_on_ring(way, false),
            Command::Leap(way) if self.look.view == View::Ring => self.move_on_ring(way, true),
            Command::Cursor(way) if self.look.view == View::Compare => {
                self.look.sweep = cycled(&PAGES, self.look.sweep, way)
            }
            Command::Leap(way) if self.look.view == View::Compare => {
                (self.highlighted, self.look.sweep) = (cycled(Model::value_variants(), self.highlighted, way), None);
            }
            Command::Cursor(way) => self.move_cursor(way, 1),
            Command::Leap(way) => self.move_cursor(way, self.scenario.cluster.node_count().div_ceil(16).max(4)),
            Command::Select(node) => {
                self.cursor =
                    Some(node).filter(|&node| self.shown.as_ref().is_some_and(|shown| node < shown.order.len()))
            }
            Command::Deviation => (self.look.deviation, self.look.distribution) = (!self.look.deviation, false),
            Command::Exact => self.toggle_exact(),
            Command::Order => self.next_order(),
            Command::Distribution => self.look.distribution ^= true,

            // A journey needs the room of the pinned ring.
            Command::TypeKey | Command::NextJourneyStep if self.pinned.is_some() => {
                self.unpin();
                self.apply(command);
            }
            Command::TypeKey => self.overlay = Some(Overlay::Key(String::new())),
            Command::NextJourneyStep => self.journey.advance(),
            Command::ColourBy => self.look.by_node ^= true,

            Command::FailNode => self.toggle_node_failure(),
            Command::FailZone => self.toggle_zone_failure(),
            Command::FailAtRandom => self.fail_at_random(),
            Command::ReviveAll => self.revive_all(),
            Command::Risk => self.look.risk ^= true,

            Command::AddNode => self.add_node(),
            Command::RemoveNode => self.remove_node(),
            Command::Reweight(way) => self.reweight(way),
            Command::Undo => self.undo_change(),

            Command::Page(page) => self.look.sweep = page,
            Command::Model(model) if model != self.highlighted => self.highlighted = model,
            Command::OpenHighlighted if self.look.sweep.is_some() => {
                self.refuse("Enter opens a model. Press ↑ or ↓ for the models.")
            }
            Command::Model(_) | Command::OpenHighlighted => self.open_model(self.highlighted),
            Command::NextTarget => {
                self.look.within =
                    cycled(&[1, 2, 5, 10, 20, 50], self.look.within.get(), 1).try_into().expect("none is zero");
                self.say(format!("Sweeps look for a fullest node within +{}%.", self.look.within_pct()));
            }

            Command::SaveScenario => self.save_scenario(),
            Command::SavePicture => self.save_picture(),
            Command::ShowOptions => self.overlay = Some(Overlay::CommandLine),

            Command::NextTheme => {
                self.theme = cycled(Theme::value_variants(), self.theme, 1);
                self.say(format!("Theme: {}.", name_of(&self.theme)));
            }
            Command::Ascii => self.ascii ^= true,
        }
    }

    pub fn is_finished(&self) -> bool {
        !self.is_behind() && self.settled && self.progress.counted == self.scenario.keys.count()
    }

    fn replay(&mut self, paused: bool) {
        self.playback =
            Playback { paused, full_speed: !self.paced, replays: self.playback.replays + 1, ..self.playback };
    }

    fn toggle_exact(&mut self) {
        match &self.shown {
            Some(shown) if shown.outcome.exact.is_none() && !self.look.exact => {
                self.refuse("This model has no slots to measure, so its shares can only be counted.");
            }
            _ => self.look.exact ^= true,
        }
    }

    fn next_order(&mut self) {
        self.look.order = cycled(&[Order::Zone, Order::Load, Order::Node], self.look.order, 1);
        self.look.distribution = false;
        self.say(format!("Bars in order of {}.", format!("{:?}", self.look.order).to_lowercase()));
    }

    fn move_cursor(&mut self, way: Way, distance: usize) {
        let Some(shown) = &self.shown else { return };
        self.look.distribution = false;
        self.cursor = Some(match self.cursor {
            Some(node) => shown.order[stepped(shown.place_of(node), way, distance, shown.order.len())] as usize,
            // The first press goes to the node that everyone is looking at.
            None => shown.figures().nodes.balance.fullest,
        });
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
