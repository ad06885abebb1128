//! A scenario in words.

use super::{Scenario, spelling};
use crate::placement::{Model, maglev_entries};
use crate::words::{counted, grouped, on_off, significant};
use serde_json::Value;

impl Scenario {
    /// The whole scenario in two lines.
    pub fn describe(&self) -> String {
        if self.swift.is_some() {
            return format!(
                "{}\nSwift ring ({}); its file fixes the placement",
                self.describe_job(),
                self.describe_model()
            );
        }
        let shuffle = match self.plan.model.shuffles() {
            true => on_off(self.plan.shuffle),
            false => "does not apply",
        };
        let weights: String =
            self.ignored().iter().filter(|name| **name != "shuffle").map(|name| format!(", {name} ignored")).collect();
        format!(
            "{}\n{} model ({}), shuffle {shuffle}{weights}",
            self.describe_job(),
            self.plan.model.name(),
            self.describe_model()
        )
    }

    /// What any model would be asked to do, in one line.
    pub fn describe_job(&self) -> String {
        let zipf = self.zipf.map(|zipf| format!(" (zipf {})", zipf.exponent())).unwrap_or_default();
        let zones = self.in_force.zone_aware.map(|on| format!(", zones {}", on_off(on))).unwrap_or_default();
        format!(
            "{}, {}{zipf}, {}{zones}",
            self.describe_cluster(),
            counted(self.keys.count(), "key"),
            self.describe_replicas()
        )
    }

    /// The cluster in a few words: "24 nodes in 4 racks".
    pub fn describe_cluster(&self) -> String {
        let zone = match self.in_force.layout {
            Some(crate::cluster::Layout::Racks) => "rack",
            _ => "zone",
        };
        let node = if self.swift.is_some() { "device" } else { "node" };
        format!("{} in {}", counted(self.cluster.present(), node), counted(self.cluster.zones_present(), zone))
    }

    /// The model in a few words: "4,096 partitions".
    pub fn describe_model(&self) -> String {
        match self.plan.model {
            Model::Partition => counted(1u64 << self.plan.partition_power, "partition"),
            Model::Anchor => format!("{} a node", counted(self.plan.vnodes, "anchor")),
            Model::Modulo => "hash mod N".into(),
            Model::Jump => "no table".into(),
            Model::Rendezvous => "a score a node".into(),
            Model::Maglev => counted(maglev_entries(self.cluster.starting_len), "entry"),
            Model::MultiProbe => format!("{} a key", counted(self.plan.probes, "probe")),
        }
    }

    /// The replica count in words. A Swift ring's can be fractional.
    pub fn describe_replicas(&self) -> String {
        match self.swift.as_ref().map(|swift| swift.audit.replicas).filter(|replicas| replicas.fract() > 0.0) {
            Some(replicas) => format!("{} replicas", significant(replicas, 4)),
            None if self.needs > Some(1) => {
                format!("{} of {} needed", self.needs.unwrap_or(1), counted(self.rule.replicas, "replica"))
            }
            None => counted(self.rule.replicas, "replica"),
        }
    }

    /// This scenario's side of each setting in which the two differ: "shuffle off", "replicas 4".
    pub fn differences_from(&self, other: &Self) -> Vec<String> {
        let (own, others) = (self.all_settings(), other.all_settings());
        let describe = |name: &String| match own.get(name) {
            None => format!("no {name}"),
            Some(Value::Bool(on)) => format!("{} {}", name.replace("zone-aware", "zones"), on_off(*on)),
            Some(Value::String(model)) if name == "model" => model.clone(),
            Some(value) if name == "changes" => spelling::typed(value),
            Some(value) => format!("{name} {}", value.as_u64().map_or_else(|| spelling::typed(value), grouped)),
        };
        let names = own.keys().chain(others.keys().filter(|name| !own.contains_key(*name)));
        names.filter(|name| own.get(*name) != others.get(*name)).map(describe).collect()
    }
}
