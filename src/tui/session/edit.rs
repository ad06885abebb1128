//! Editing the scenario's settings from the keyboard.

use super::{Notice, Session, Way, cycled};
use crate::settings::{MODEL, PRESET, Setting, Steps, typed};
use crate::text::grouped;
use crate::tui::views::View;
use crate::{Result, Scenario, Settings};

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
        self.refuse(match self.scenario.fixer_of(&MODEL) == Some(file) {
            true => format!(
                "The {}'s file fixes that. You can still fail {}s: press {}.",
                about.name,
                about.node_noun,
                View::Failure.key()
            ),
            false if file == &crate::systems::SYSTEM => {
                format!("Not changed: {} leaves no choice about {}.", about.name, setting.name)
            }
            false => format!("Not changed: {} fixes that.", file.as_fixer("")),
        });
        false
    }

    fn value(&self, setting: &Setting) -> Option<serde_json::Value> {
        setting.of(&Settings { preset: self.scenario.given.preset, ..self.scenario.all_settings() }).json()
    }

    /// The value of a setting, as it would be typed.
    pub fn value_of(&self, setting: &Setting) -> String {
        match (self.value(setting).map(|value| value.as_u64().map_or_else(|| typed(&value), grouped)), &setting.row) {
            (value, _) if self.scenario.fixer_of(setting).is_some() => {
                format!("{} fixed", value.unwrap_or_default()).trim().into()
            }
            (None, _) if setting == &MODEL => self.scenario.about().name.into(),
            (None, Some((_, Steps::Words(words)))) => words().remove(0),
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
        self.set(switch, &(self.value(switch) != Some(true.into())).to_string());
    }

    /// Goes to the next value this way. Past the last it tries one that is refused with the limit.
    pub fn turn(&mut self, setting: &Setting, way: Way) {
        let (Some((label, steps)), value) = (&setting.row, self.value(setting).unwrap_or_default()) else { return };
        let now = value.as_u64().unwrap_or(1);
        let among = |counts: &[u64]| {
            let listed = if way > 0 {
                counts.iter().find(|&&count| count > now)
            } else {
                counts.iter().rfind(|&&count| count < now)
            };
            listed.copied().or(now.checked_add_signed(way.into())).map(|count| count.to_string())
        };
        let next = match steps {
            Steps::Words(words) => {
                Some(cycled(&words().iter().collect::<Vec<_>>(), &self.value_of(setting), way).clone())
            }
            Steps::Tenths => {
                Some((((10.0 * value.as_f64().unwrap_or(0.0)).round() + f64::from(way)) / 10.0).to_string())
            }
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
                let fits = self.edit(|settings| {
                    *settings = Settings { fail_node: None, fail_zone: None, changes: None, ..wanted }
                });
                fits.then(|| self.refuse("The failures and changes did not fit this cluster, and were dropped."))
                    .is_some()
            }
            scenario => self.adopt(scenario),
        }
    }
}
