//! What the worker has found, and the result that is pinned beside it.

use crate::sim::{causes::Trial, study::Findings};
use crate::tui::commands::PIN;
use crate::tui::prelude::*;
use crate::tui::worker::{Progress, Update};

#[derive(Default)]
pub struct Results {
    pub live: Option<Charted>,
    /// What was on screen before the last edit.
    pub previous: Option<Arc<Outcome>>,
    /// The last result of another scenario, from which the picture moves to this one.
    pub shown_before: Option<Arc<Outcome>>,
    pub pinned: Option<Charted>,
    /// A scenario whose result is to be pinned when the worker has it.
    pub to_pin: Option<Scenario>,
    pub findings: Option<Findings>,
    pub progress: Progress,
    /// Whether the worker has counted as far as it was asked to, and whether it has done all else too.
    pub is_counted: bool,
    pub is_settled: bool,
}

impl Results {
    /// The pinned result and the live one, as far as they exist.
    pub fn both(&self) -> impl Iterator<Item = &Charted> {
        self.pinned.iter().chain(&self.live)
    }

    pub fn expect_new(&mut self, keeps_study: bool) {
        (self.is_counted, self.is_settled) = (false, false);
        self.findings.take_if(|_| !keeps_study);
    }
}

impl Session {
    pub fn receive(&mut self, update: Update) {
        let results = &mut self.results;
        (results.is_settled, results.is_counted) = (update.is_settled, results.is_counted || update.is_counted);
        results.progress = update.progress.unwrap_or(results.progress);
        results.findings = update.findings.or(results.findings.take());
        update.to_pin.into_iter().for_each(|outcome| self.pin(Some(outcome)));
        if let Some(outcome) = update.outcome {
            let shown = self.results.live.take().map(|live| live.outcome);
            let is_same = |shown: &Outcome| {
                shown.scenario == outcome.scenario && shown.cascade.is_some() == outcome.cascade.is_some()
            };
            if !shown.as_deref().is_some_and(is_same) {
                (self.results.shown_before, self.paused_round) = (shown, None);
                self.clock.start();
            }
            self.results.live = Some(Charted::new(outcome, self.view_settings));
            self.refit();
        }
    }

    /// Follows a change of the view's settings.
    pub fn rearrange(&mut self) {
        let all = self.results.live.iter_mut().chain(&mut self.results.pinned);
        if all.fold(false, |changed, charted| charted.arrange(self.view_settings) | changed) {
            self.refit();
        }
    }

    pub fn refit(&mut self) {
        let Some(live) = &self.results.live else { return };
        self.cursor = self.cursor.map(|node| node.min(self.scenario.cluster.node_count() - 1));
        self.scales.fit(self.results.pinned.iter().chain([live]), self.playback.paused);
    }

    fn pin(&mut self, outcome: Option<Arc<Outcome>>) {
        self.results.pinned = outcome.map(|outcome| Charted::new(outcome, self.view_settings));
        self.refit();
    }

    /// Pins the whole result of `scenario`, if any: at once if it is on screen, or else when the worker has it.
    pub fn pin_result_of(&mut self, scenario: Option<&Scenario>) {
        let is_it = |charted: &&Charted| Some(&charted.scenario) == scenario && charted.is_whole();
        let at_hand =
            self.results.live.iter().chain(&self.results.pinned).find(is_it).map(|charted| charted.outcome.clone());
        self.results.to_pin = scenario.filter(|_| at_hand.is_none()).cloned();
        self.pin(None);
        self.pin(at_hand);
    }

    pub fn toggle_pin(&mut self) {
        match &self.results.live {
            _ if self.results.pinned.is_some() || self.results.to_pin.is_some() => self.pin_result_of(None),
            _ if self.view_settings.shows_study() => self.refuse(format!(
                "This picture compares already. Press {} for the loads, then {PIN}.",
                View::Load.key()
            )),
            Some(live) => {
                let cure = live.causes.as_ref().and_then(|causes| causes.imbalance.cure.clone());
                self.pin(Some(live.outcome.clone()));
                if let Some(Trial { scenario, undone, .. }) = cure {
                    self.adopt(Ok(scenario));
                    return self
                        .say(format!("On the left as it is, and on the right {undone}. {PIN} lets the left go."));
                }
                self.say(format!("Pinned on the left. Now change something; {PIN} lets it go."));
            }
            None => self.refuse("There is no result to pin yet."),
        }
    }
}
