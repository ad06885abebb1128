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
                (self.scenario, self.if_unchanged) = (scenario, None);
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
        let plan = self.scenario.plan;
        if !plan.model.shuffles() {
            return self.refuse(format!(
                "The {} model has no table to shuffle. Press a for the partition table.",
                plan.model.name()
            ));
        }
        self.edit(|settings| settings.shuffle = Some(!plan.shuffle));
        self.if_unchanged = Some("No load changed: each node holds the same however the table is ordered.");
    }

    pub(super) fn toggle_zone_rule(&mut self) {
        let rule = self.scenario.rule;
        self.edit(|settings| settings.zone_aware = Some(!rule.zone_aware));
        self.if_unchanged = Some(match () {
            _ if rule.replicas == 1 => "Nothing moved: one copy cannot be spread over zones. Press r for more.",
            _ if self.scenario.cluster.zones.count() == 1 => {
                "Nothing moved: there is only one zone. Press c to add some."
            }
            _ => "Nothing moved: this order happens to keep the copies apart by itself.",
        });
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
        if field.option == "preset" {
            // Keys that were piped in could not be had again.
            let keys_file = self.scenario.in_force.keys_file.clone();
            if self.adopt(
                typed.and_then(|typed| self.scenario.with(|settings| *settings = Settings { keys_file, ..typed })),
            ) {
                self.replay(false);
            }
        } else if self.adopt(
            typed.and_then(|typed| self.scenario.with(|settings| *settings = overridden(settings.clone(), typed))),
        ) {
            self.if_unchanged = Some(match field.option {
                "seed" => "No load changed: the seed only matters to a shuffled table.",
                "partition-power" | "vnodes" | "probes" => "No load changed: this setting belongs to another model.",
                _ => "No node's load changed.",
            });
        }
    }
}

/// `typed` over `settings`, with whatever would stand in its way made to fit.
fn overridden(mut settings: Settings, typed: Settings) -> Settings {
    if typed.nodes.is_some() || typed.zones.is_some() {
        // Events name nodes and zones of the old cluster.
        (settings.fail_node, settings.fail_zone, settings.changes) = (None, None, None);
    }
    if let Some(nodes) = typed.nodes {
        settings.zones = settings.zones.map(|zones| zones.min(nodes));
        settings.replicas = settings.replicas.map(|replicas| replicas.min(nodes));
    }
    typed.over(settings)
}
