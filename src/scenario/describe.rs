//! A scenario in words.

use super::Scenario;
use crate::settings::{CHANGES, Field, MODEL, OVERLOAD, SHUFFLE, Setting, ZONE_AWARE, typed};
use crate::text::{counted, grouped, on_off};
use itertools::Itertools;
use serde_json::Value;

impl Scenario {
    /// The whole scenario in two lines.
    pub fn describe(&self) -> String {
        let name = self.about().name;
        let hash = self.hash_to_name().map(|hash| format!(", hash {}", hash.name())).unwrap_or_default();
        let weights = self.ignored_inputs().map(|name| format!(", {name} ignored")).join("");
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
        let zone_rule = self.in_force.zone_aware.filter(|_| self.cluster.has_zones());
        let zones = zone_rule.map(|on| format!(", zones {}", on_off(on))).unwrap_or_default();
        let overload = self.describe_overload().map(|(_, words)| format!(", {words}")).join("");
        let keys = counted(self.keys.count(), "key");
        format!("{}, {keys}{zipf}, {}{zones}{overload}", self.describe_cluster(), self.describe_replicas())
    }

    /// The settings about overload that are in force: "bound 1.25".
    pub(crate) fn describe_overload(&self) -> impl Iterator<Item = (&'static Setting, String)> {
        let given = self.in_force.fields().filter(|(setting, _)| setting.heading == OVERLOAD);
        given.filter_map(|(setting, field)| Some((setting, format!("{} {}", setting.name, typed(&field.json()?)))))
    }

    /// The cluster in a few words: "24 nodes in 4 zones".
    pub fn describe_cluster(&self) -> String {
        let nodes = counted(self.cluster.present(), self.about().node_noun);
        match self.cluster.has_zones() {
            true => format!("{nodes} in {}", counted(self.cluster.zones_present(), "zone")),
            false => nodes,
        }
    }

    /// The model in a few words: "4,096 partitions".
    pub fn describe_model(&self) -> String {
        (self.about().describe)(self)
    }

    /// The replica count in words. A Swift ring's can be fractional.
    pub fn describe_replicas(&self) -> String {
        let replicas = counted(self.rule.replicas, "replica");
        let quorum = self.needs.filter(|&needs| needs > 1).map(|needs| format!("{needs} of {replicas} needed"));
        self.source.describe_replicas(self).or(quorum).unwrap_or(replicas)
    }

    /// This scenario's side of each setting in which the two differ: "shuffle off", "replicas 4".
    pub fn differences_from(&self, other: &Self) -> Vec<String> {
        let (own, others) = (self.all_settings(), other.all_settings());
        // What only one model has goes without saying.
        let is_foreign = |setting| own.model != others.model && !self.uses(setting) && other.uses(setting);
        let differing = own.fields().filter(|&(of, field)| field.json() != of.of(&others).json() && !is_foreign(of));
        let describe = |(setting, field): (&Setting, &dyn Field)| match field.json() {
            None => format!("no {}", setting.name),
            Some(_) if self.about().finer.is_some_and(|(finer, _)| finer == setting) => self.describe_model(),
            Some(Value::Bool(on)) => {
                format!("{} {}", if setting == &ZONE_AWARE { "zones" } else { setting.name }, on_off(on))
            }
            Some(value) if [&MODEL, &CHANGES].contains(&setting) => typed(&value),
            Some(value) => format!("{} {}", setting.name, value.as_u64().map_or_else(|| typed(&value), grouped)),
        };
        differing.sorted_by_key(|(_, field)| !field.is_given()).map(describe).collect()
    }
}
