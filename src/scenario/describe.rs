//! A scenario in words.

use super::Scenario;
use crate::settings::{CHANGES, MODEL, SHUFFLE, ZONE_AWARE, typed};
use crate::text::{counted, grouped, on_off};
use serde_json::Value;

impl Scenario {
    /// The whole scenario in two lines.
    pub fn describe(&self) -> String {
        let name = self.about().name;
        let hash = self.hash_to_name().map(|hash| format!(", hash {}", hash.name())).unwrap_or_default();
        let weights: String =
            self.ignored().iter().filter(|name| **name != "shuffle").map(|name| format!(", {name} ignored")).collect();
        if self.has_system() {
            let fixed = if self.is_given() { "; its file fixes the placement" } else { "" };
            return format!("{}\n{name} ({}){hash}{weights}{fixed}", self.describe_job(), self.describe_model());
        }
        let shuffle = if self.honours(&SHUFFLE) { on_off(self.is_shuffled()) } else { "does not apply" };
        format!("{}\n{name} model ({}), shuffle {shuffle}{hash}{weights}", self.describe_job(), self.describe_model())
    }

    /// The hash, unless it goes without saying.
    pub(crate) fn hash_to_name(&self) -> Option<crate::keys::Hash> {
        self.in_force.hash.filter(|&hash| self.has_system() || hash != crate::keys::Hash::ALL[0])
    }

    /// What any model would be asked to do, in one line.
    pub fn describe_job(&self) -> String {
        let zipf = self.zipf.map(|zipf| format!(" (zipf {})", zipf.exponent())).unwrap_or_default();
        let zones = self
            .in_force
            .zone_aware
            .filter(|_| self.cluster.zones.count() > 1)
            .map(|on| format!(", zones {}", on_off(on)))
            .unwrap_or_default();
        format!(
            "{}, {}{zipf}, {}{zones}{}",
            self.describe_cluster(),
            counted(self.keys.count(), "key"),
            self.describe_replicas(),
            self.describe_overload().iter().map(|(_, words)| format!(", {words}")).collect::<String>()
        )
    }

    /// The settings about overload that are in force: "bound 1.25".
    pub(crate) fn describe_overload(&self) -> Vec<(&'static crate::settings::Setting, String)> {
        let given = self.in_force.fields().filter(|(setting, _)| setting.heading == crate::settings::OVERLOAD);
        given
            .filter_map(|(setting, field)| Some((setting, format!("{} {}", setting.name, typed(&field.json()?)))))
            .collect()
    }

    /// The cluster in a few words: "24 nodes in 4 zones".
    pub fn describe_cluster(&self) -> String {
        let node = self.about().node_noun;
        if self.cluster.zones.count() == 1 {
            return counted(self.cluster.present(), node);
        }
        format!("{} in {}", counted(self.cluster.present(), node), counted(self.cluster.zones_present(), "zone"))
    }

    /// The model in a few words: "4,096 partitions".
    pub fn describe_model(&self) -> String {
        self.source.describe(self)
    }

    /// The replica count in words. A Swift ring's can be fractional.
    pub fn describe_replicas(&self) -> String {
        match self.source.describe_replicas(self) {
            Some(words) => words,
            None if self.needs > Some(1) => {
                format!("{} of {} needed", self.needs.unwrap_or(1), counted(self.rule.replicas, "replica"))
            }
            None => counted(self.rule.replicas, "replica"),
        }
    }

    /// This scenario's side of each setting in which the two differ: "shuffle off", "replicas 4".
    pub fn differences_from(&self, other: &Self) -> Vec<String> {
        let (own, others) = (self.all_settings(), other.all_settings());
        let mut differing: Vec<_> =
            own.fields().filter(|(setting, field)| field.json() != setting.of(&others).json()).collect();
        // What only one model has goes without saying.
        let is_foreign = |setting: &crate::settings::Setting| {
            let uses = |scenario: &Self| scenario.about().uses.contains(&setting);
            own.model != others.model && !uses(self) && uses(other)
        };
        differing.retain(|(setting, _)| !is_foreign(setting));
        differing.sort_by_key(|(_, field)| !field.is_given());
        let describe = |(setting, field): (&crate::settings::Setting, &dyn crate::settings::Field)| match field.json() {
            None => format!("no {}", setting.name),
            Some(_) if self.about().finer.is_some_and(|(finer, _)| finer == setting) => self.describe_model(),
            Some(Value::Bool(on)) => {
                format!("{} {}", if setting == &ZONE_AWARE { "zones" } else { setting.name }, on_off(on))
            }
            Some(value) if [&MODEL, &CHANGES].contains(&setting) => typed(&value),
            Some(value) => format!("{} {}", setting.name, value.as_u64().map_or_else(|| typed(&value), grouped)),
        };
        differing.into_iter().map(describe).collect()
    }
}
