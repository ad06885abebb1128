//! Editing the scenario's settings from the keyboard.

use super::Notice;
use crate::settings::{MODEL, PRESET, Setting, Steps, typed};
use crate::systems::SYSTEM;
use crate::tui::prelude::*;
use crate::{Result, Settings};

impl Session {
    /// Moves to a new scenario, or says why not. Returns whether it moved.
    pub fn adopt(&mut self, scenario: Result<Scenario>) -> bool {
        match scenario {
            Ok(scenario) => {
                self.results.previous = self.results.live.as_ref().map(|live| live.outcome.clone());
                (self.scenario, self.notice) = (scenario, Notice::Edited);
            }
            Err(refusal) => self.refuse(format!("Not changed: {}.", refusal.without_dashes())),
        }
        self.notice == Notice::Edited
    }

    pub fn edit(&mut self, edit: impl FnOnce(&mut Settings)) -> bool {
        self.adopt(self.scenario.with(edit))
    }

    /// Whether no file decides `setting`. If one does, it says so.
    pub fn may_change(&mut self, setting: &Setting) -> bool {
        let (about, Some(file)) = (self.scenario.about(), self.scenario.fixer_of(setting)) else { return true };
        let (name, noun, key) = (about.name, about.node_noun, View::Failure.key());
        self.refuse(match self.scenario.fixer_of(&MODEL) == Some(file) {
            true => format!("The {name}'s file fixes that. You can still fail {noun}s: press {key}."),
            false if file == &SYSTEM => format!("Not changed: {name} leaves no choice about {}.", setting.name),
            false => format!("Not changed: {} fixes that.", file.as_fixer("")),
        });
        false
    }

    /// The value of a setting, as it would be typed.
    pub fn value_of(&self, setting: &Setting) -> String {
        let value = setting.of(&Settings { preset: self.scenario.given.preset, ..self.scenario.all_settings() }).json();
        match (value.map(|value| value.as_u64().map_or_else(|| typed(&value), grouped)), &setting.row) {
            (value, _) if self.scenario.fixer_of(setting).is_some() => {
                format!("{} fixed", value.unwrap_or_default()).trim().into()
            }
            (None, _) if setting == &MODEL => self.scenario.about().name.into(),
            (None, Some((_, Steps::Words(words)))) => words[0].into(),
            (None, Some((_, Steps::Names(names)))) => names().remove(0),
            (value, _) => value.unwrap_or("0".into()),
        }
    }

    /// Switches to a model, and to its loads if the picture does not depend on the model.
    pub fn open_model(&mut self, model: Option<crate::Model>) {
        if self.use_model(model) && self.request().study.is_some_and(|study| study.waits_for_the_count()) {
            self.view_settings.view = View::Load;
        }
    }

    /// Without a model, the nodes' own system places the keys.
    pub fn use_model(&mut self, model: Option<crate::Model>) -> bool {
        self.may_change(&MODEL) && self.adopt(self.scenario.with_model(model))
    }

    pub fn toggle(&mut self, switch: &Setting) {
        self.set(switch, &(switch.value_in(&self.scenario.all_settings()) != Some(true)).to_string());
    }

    /// Goes to the next value this way. Past the last it tries one that is refused with the limit.
    pub fn turn(&mut self, setting: &Setting, way: Way) {
        let (Some((label, steps)), all) = (&setting.row, self.scenario.all_settings()) else { return };
        let (now, shown): (u64, _) = (setting.value_in(&all).unwrap_or(1), self.value_of(setting));
        let among = |counts: &[u64]| {
            let (below, above) =
                (counts.iter().rfind(|&&count| count < now), counts.iter().find(|&&count| count > now));
            if way > 0 { above } else { below }
                .copied()
                .or(now.checked_add_signed(way.into()))
                .map(|count| count.to_string())
        };
        let tenths = (10.0 * setting.value_in::<f64>(&all).unwrap_or(0.0)).round();
        let next = match steps {
            Steps::Words(words) => Some(cycled(words, &shown, way).into()),
            Steps::Names(names) => Some(cycled(&names(), shown, way)),
            Steps::Tenths => Some(((tenths + f64::from(way)) / 10.0).to_string()),
            Steps::Ones => among(&[]),
            Steps::Tens => among(&std::array::from_fn::<_, 13, _>(|zeros| 10u64.pow(zeros as u32))),
            Steps::Counts(counts) => among(counts),
        };
        match next {
            Some(value) => _ = self.set(setting, &value),
            None => self.refuse(format!("{label} can go no further.")),
        }
    }

    /// Gives a setting a value as it was typed, and says whether that worked.
    pub fn set(&mut self, setting: &Setting, value: &str) -> bool {
        let means_none = setting == &PRESET && value == "none";
        match if means_none { Ok(Settings::default()) } else { setting.given_as(value) } {
            _ if !self.may_change(setting) => false,
            Err(refusal) => self.adopt(Err(refusal)),
            Ok(preset) if setting == &PRESET => {
                // Keys that were piped in could not be had again.
                let keys_file = self.scenario.in_force.keys_file.clone();
                let is_set = self.edit(|settings| *settings = Settings { keys_file, ..preset });
                is_set.then(|| self.replay(false)).is_some()
            }
            Ok(typed) => self.override_with(typed),
        }
    }

    /// Puts `typed` over the settings, with whatever would stand in its way made to fit.
    fn override_with(&mut self, typed: Settings) -> bool {
        let mut fitted = self.scenario.given.clone();
        if let Some(nodes) = typed.nodes {
            fitted.zones = fitted.zones.map(|zones| zones.min(nodes));
            fitted.replicas = fitted.replicas.map(|replicas| replicas.min(nodes));
        }
        let reshapes = typed.nodes.is_some() || typed.zones.is_some();
        let wanted = typed.over(fitted);
        match self.scenario.with(|settings| *settings = wanted.clone()) {
            Err(_) if reshapes => {
                let calm = Settings { fail_node: None, fail_zone: None, changes: None, ..wanted };
                let note = "The failures and changes did not fit this cluster, and were dropped.";
                self.edit(|settings| *settings = calm).then(|| self.refuse(note)).is_some()
            }
            scenario => self.adopt(scenario),
        }
    }
}
