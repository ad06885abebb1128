//! Keeping a result beside the live one.

use super::{App, Shown};
use crate::{Outcome, Scenario};
use std::sync::Arc;

impl App {
    pub(super) fn pin(&mut self, outcome: Arc<Outcome>) {
        self.pinned = Some(Shown::new(outcome, self.look));
        self.refit();
    }

    pub(super) fn unpin(&mut self) {
        (self.pinned, self.to_pin) = (None, None);
        self.refit();
    }

    /// Pins the whole result of `scenario`: at once if it is on screen, or else when the worker has it.
    pub(super) fn pin_result_of(&mut self, scenario: &Scenario) {
        let is_it = |shown: &&Shown| shown.outcome.scenario == *scenario && shown.is_whole();
        let at_hand = self.shown.iter().chain(&self.pinned).find(is_it).map(|shown| shown.outcome.clone());
        self.unpin();
        match at_hand {
            Some(outcome) => self.pin(outcome),
            None => self.to_pin = Some(scenario.clone()),
        }
    }

    pub(super) fn toggle_pin(&mut self) {
        match &self.shown {
            _ if self.pinned.is_some() || self.to_pin.is_some() => self.unpin(),
            _ if self.look.shows_study() => {
                self.refuse("This picture compares already. Press 1 for the loads, then p.")
            }
            Some(shown) => {
                self.pin(shown.outcome.clone());
                self.say("Pinned on the left. Now change something; p lets it go.");
            }
            None => self.refuse("There is no result to pin yet."),
        }
    }
}
