//! Commands that edit the scenario's settings.

use super::App;
use super::fields::{self, Field};
use crate::look::View;
use crate::tui::command::Way;
use crate::{Model, Result, Scenario, Settings};

/// A Zipf exponent under which one key outweighs a node of the opening scenario.
const HOT: f64 = 1.2;

impl App {
    /// Moves to a new scenario, or says why not. Returns whether it moved.
    pub(super) fn adopt(&mut self, scenario: Result<Scenario>) -> bool {
        match scenario {
            Ok(scenario) => {
                self.previous = self.shown.as_ref().map(|shown| shown.outcome.clone());
                (self.scenario, self.was_edited) = (scenario, true);
                true
            }
            Err(refusal) => {
                // The user pressed a key, and typed no option.
                self.refuse(format!("Not changed: {}.", refusal.without_dashes()));
                false
            }
        }
    }

    pub(super) fn edit(&mut self, edit: impl FnOnce(&mut Settings)) -> bool {
        self.adopt(self.scenario.with(edit))
    }

    pub(super) fn toggle_shuffle(&mut self) {
        let plan = self.scenario.plan.clone();
        if !plan.model.shuffles() {
            return self.refuse(format!(
                "The {} model has no table to shuffle. Press a for the partition table.",
                plan.model.name()
            ));
        }
        self.edit(|settings| settings.shuffle = Some(!plan.shuffle));
    }

    pub(super) fn next_seed(&mut self) {
        match self.scenario.uses_seed() {
            true => self.turn(&fields::SEED, 1),
            false => self.refuse("Nothing here is drawn from the seed, which shuffles partitions and places anchors."),
        }
    }

    pub(super) fn toggle_zone_rule(&mut self) {
        let rule = self.scenario.rule;
        self.edit(|settings| settings.zone_aware = Some(!rule.zone_aware));
    }

    pub(super) fn toggle_hot_keys(&mut self) {
        let exponent = if self.scenario.zipf.is_some() { 0.0 } else { HOT };
        self.edit(|settings| settings.zipf = Some(exponent));
    }

    pub(super) fn flip_model(&mut self) {
        let model = if self.scenario.plan.model == Model::Partition { Model::Anchor } else { Model::Partition };
        self.edit(|settings| settings.model = Some(model));
    }

    pub(super) fn open_model(&mut self, model: Model) {
        if self.edit(|settings| settings.model = Some(model)) && self.look.view == View::Compare {
            self.look.view = View::Load;
        }
    }

    pub(super) fn refine(&mut self, way: Way) {
        match self.scenario.plan.model {
            Model::Partition => self.turn(&fields::POWER, way),
            Model::Anchor => self.turn(&fields::VNODES, way),
            Model::MultiProbe => self.turn(&fields::PROBES, way),
            model => self.refuse(format!("The {} model has no anchors or partitions to add.", model.name())),
        }
    }

    pub(super) fn turn(&mut self, field: &Field, way: Way) {
        match field.next(&self.scenario, way) {
            Some(value) => self.set(field, &value),
            None => self.refuse(format!("{} can go no further.", field.label)),
        }
    }

    pub(super) fn set(&mut self, field: &Field, value: &str) {
        if let Some(file) = field.fixer(&self.scenario) {
            return self.refuse(format!("Not changed: the {file} file fixes that."));
        }
        let typed = match (field.option, value) {
            ("preset", "none") => Ok(Settings::default()),
            (option, value) => Settings::from_option(option, value),
        };
        match typed {
            Err(refusal) => _ = self.adopt(Err(refusal)),
            Ok(preset) if field.option == "preset" => {
                // Keys that were piped in could not be had again, unless they were hashed for a Swift ring.
                let keys_file =
                    self.scenario.in_force.keys_file.clone().filter(|_| self.scenario.in_force.swift_conf.is_none());
                if self.edit(|settings| *settings = Settings { keys_file, ..preset }) {
                    self.replay(false);
                }
            }
            Ok(typed) => self.override_with(typed),
        }
    }

    /// Puts `typed` over the settings, with whatever would stand in its way made to fit.
    fn override_with(&mut self, typed: Settings) {
        let mut fitted = self.scenario.given.clone();
        if let Some(nodes) = typed.nodes {
            fitted.zones = fitted.zones.map(|zones| zones.min(nodes));
            fitted.replicas = fitted.replicas.map(|replicas| replicas.min(nodes));
        }
        let reshapes = typed.nodes.is_some() || typed.zones.is_some();
        let wanted = typed.over(fitted);
        match self.scenario.with(|settings| *settings = wanted.clone()) {
            Err(_) if reshapes => {
                if self
                    .edit(|settings| *settings = Settings { fail_node: None, fail_zone: None, changes: None, ..wanted })
                {
                    self.refuse("The failures and changes did not fit this cluster, and were dropped.");
                }
            }
            scenario => _ = self.adopt(scenario),
        }
    }
}
