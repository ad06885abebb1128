//! What all views share: the scenario that is asked for, its results, and the answer to the last key.

mod by_hand;
mod charted;
mod edit;
mod results;
mod rounds;
pub mod scale;

pub use charted::Charted;
pub use results::Results;

use super::Start;
use super::pace::Playback;
use super::worker::Request;
use crate::tui::prelude::*;
use scale::Scales;

/// A direction: -1 or 1.
pub type Way = i8;

/// Swift's longest names fit, and a stray paste cannot take much memory.
const LONGEST_TYPED: usize = 2048;

/// What the last key has to say.
#[derive(Default, PartialEq)]
pub enum Notice {
    #[default]
    None,
    /// It edited the scenario, so the figures answer it.
    Edited,
    Said(String),
    Refused(String),
}

pub struct Session {
    /// What the user has asked for. The screen shows the scenario of the live result, which catches up with it.
    pub scenario: Scenario,
    pub results: Results,
    pub playback: Playback,
    pub view_settings: ViewSettings,
    pub scales: Scales,
    pub cursor: Option<usize>,
    /// The key whose journey was asked for.
    pub followed: Option<String>,
    pub clock: super::motion::Clock,
    paused_round: Option<usize>,
    pub notice: Notice,
    paced: bool,
}

impl Session {
    pub fn new(start: &Start) -> Self {
        Self {
            scenario: start.scenario.clone(),
            results: Results::default(),
            playback: Playback { full_speed: !start.paced, ..Playback::default() },
            view_settings: start.view_settings,
            scales: Scales::default(),
            cursor: start.view_settings.view.entry().needs_cursor.then_some(0),
            followed: start.follow.clone(),
            clock: Default::default(),
            paused_round: None,
            notice: Notice::None,
            paced: start.paced,
        }
    }

    pub fn request(&self) -> Request {
        let study = self.view_settings.study(&self.scenario);
        // Such a study waits for the count, and has no bars to watch meanwhile.
        let full_speed = self.playback.full_speed || study.as_ref().is_some_and(|study| study.waits_for_the_count());
        Request {
            scenario: self.scenario.clone(),
            playback: Playback { full_speed, ..self.playback },
            study,
            to_pin: self.results.to_pin.clone(),
        }
    }

    /// Whether the screen still shows an earlier scenario.
    pub fn is_behind(&self) -> bool {
        self.results.live.as_ref().is_none_or(|live| live.scenario != self.scenario)
    }

    pub fn is_finished(&self) -> bool {
        !self.is_behind() && self.results.is_counted && self.results.progress.counted == self.scenario.keys.count()
    }

    /// That of the figures on screen.
    pub fn scenario_shown(&self) -> &Scenario {
        self.results.live.as_ref().map_or(&self.scenario, |live| &live.scenario)
    }

    pub fn key_to_follow(&self) -> String {
        self.followed.clone().unwrap_or_else(|| self.scenario.example_key())
    }

    pub fn begin_answer(&mut self) {
        self.notice = Notice::None;
        self.clock.cut_short();
        self.scales.forget_rescales();
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Notice::Said(text.into());
    }

    pub fn refuse(&mut self, text: impl Into<String>) {
        self.notice = Notice::Refused(text.into());
    }

    pub fn replay(&mut self, paused: bool) {
        self.playback =
            Playback { paused, full_speed: !self.paced, replays: self.playback.replays + 1, ..self.playback };
    }

    pub fn move_cursor(&mut self, way: Way, far: bool) {
        let Some(live) = &self.results.live else { return };
        let distance = if far { live.order.len().div_ceil(16).max(4) } else { 1 };
        self.view_settings.distribution = false;
        self.cursor = Some(match self.cursor {
            Some(node) => live.order[stepped(live.place_of(node), way, distance, live.order.len())] as usize,
            // The first press goes to the node that everyone is looking at.
            None => live.figures().nodes.balance.fullest,
        });
    }

    /// The node under the cursor, with its name.
    pub fn target(&mut self) -> (usize, String) {
        let node = *self.cursor.insert(self.cursor.unwrap_or(0).min(self.scenario.cluster.node_count() - 1));
        (node, self.scenario.cluster.nodes.name(node).into_owned())
    }

    /// Adds to a text that is being typed.
    pub fn append(&mut self, typed: &mut String, more: &str) {
        match typed.len() + more.len() <= LONGEST_TYPED {
            true => typed.push_str(more),
            false => self.refuse(format!("That is longer than {LONGEST_TYPED} bytes.")),
        }
    }
}

/// `at` moved by `distance` around a circle of `count`.
pub fn stepped(at: usize, way: Way, distance: usize, count: usize) -> usize {
    (at as i64 + i64::from(way) * distance as i64).rem_euclid(count as i64) as usize
}

pub fn cycled<T: Clone + PartialEq>(all: &[T], now: T, way: Way) -> T {
    all[all.iter().position(|each| *each == now).map_or(0, |at| stepped(at, way, 1, all.len()))].clone()
}
