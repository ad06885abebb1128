//! The Ring view's state: the key being followed, and the cursor among the slots.

use crate::sim::trace::{Step, Trace};
use crate::tui::session::{Way, stepped};
use crate::{Outcome, Result, Scenario};

#[derive(Default)]
pub struct Journey {
    pub key: String,
    /// How many steps are shown.
    revealed: usize,
    /// The slot under the cursor, once it has left the key's.
    cursor: Option<usize>,
    traced: Option<(Scenario, Result<Trace>)>,
}

impl Journey {
    /// The whole journey of a key.
    pub fn of(key: &str) -> Self {
        Self { key: key.into(), revealed: usize::MAX, cursor: None, traced: None }
    }

    /// A journey that has taken only its first step.
    pub fn beginning(key: &str) -> Self {
        Self { revealed: 1, ..Self::of(key) }
    }

    pub fn follow(&mut self, outcome: &Outcome) {
        if self.traced.as_ref().is_none_or(|(scenario, _)| *scenario != outcome.scenario) {
            self.traced = Some((outcome.scenario.clone(), Trace::new(&outcome.scenario, &outcome.ring, &self.key)));
            self.cursor = self.cursor.filter(|&slot| {
                outcome.ring.now.first_choices().is_some_and(|table| slot < table.slots().slot_count())
            });
        }
    }

    pub fn trace(&self) -> Option<&Result<Trace>> {
        self.traced.as_ref().map(|(_, trace)| trace)
    }

    fn all_steps(&self) -> &[Step] {
        self.trace().and_then(|trace| trace.as_ref().ok()).map_or(&[], |trace| &trace.steps)
    }

    pub fn steps(&self) -> &[Step] {
        &self.all_steps()[..self.revealed.min(self.all_steps().len())]
    }

    pub fn is_whole(&self) -> bool {
        self.revealed >= self.all_steps().len()
    }

    /// The slot to zoom in on.
    pub fn focus(&self) -> usize {
        let walking = self.steps().iter().rev().find_map(|step| step.slot).filter(|_| !self.is_whole());
        self.cursor.or(walking).or_else(|| self.trace()?.as_ref().ok()?.slot).unwrap_or(0)
    }

    /// Takes one more step, or after the last starts again.
    pub fn advance(&mut self) {
        (self.revealed, self.cursor) = (if self.is_whole() { 1 } else { self.revealed + 1 }, None);
    }
    pub fn move_cursor(&mut self, way: Way, far: bool, slots: usize) {
        self.cursor = Some(stepped(self.focus(), way, if far { slots.div_ceil(32) } else { 1 }, slots));
    }
}
