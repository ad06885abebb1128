//! Adding, removing and reweighting nodes.

use super::{Cluster, Placed, ZoneId, check_weight, has_weight};
use crate::error::{Error, Result, refuse};
use crate::limits;
use crate::text::grouped;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// One edit to a cluster. In files it is written like its option: `"add-nodes 3"`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(into = "String")]
pub enum Change {
    /// Adds this many nodes, each to the zone with the least weight.
    Add(u64),
    /// Adds a node by name, perhaps with its anchors.
    Join(Placed),
    /// Removes the node of this name.
    Remove(String),
    /// Gives the node of this name a new weight.
    Reweight(String, f64),
}

impl Change {
    /// Each one's option, with its value's name and its help.
    pub(crate) const OPTIONS: &[(&str, &str, &str)] = &[
        ("add-nodes", "N", "Add nodes, each to the zone with the least weight"),
        ("join", "NAME[=POSITION]", "Add a node by name, as in D or D=40 (repeatable)"),
        ("remove-node", "NAME", "Remove a node (repeatable)"),
        ("reweight", "NAME=WEIGHT", "Change a node's weight (repeatable); changes apply in the order given"),
    ];

    pub(crate) fn as_option(&self) -> (&'static str, String) {
        match self {
            Self::Add(count) => ("add-nodes", count.to_string()),
            Self::Join(node) => ("join", node.to_string()),
            Self::Remove(name) => ("remove-node", name.clone()),
            Self::Reweight(name, weight) => ("reweight", format!("{name}={weight}")),
        }
    }

    pub(crate) fn parse(option: &str, value: &str) -> Result<Self> {
        match option {
            "add-nodes" => crate::count::parse(value).map(Self::Add),
            "join" => Placed::parse(value).map(Self::Join),
            "remove-node" => Ok(Self::Remove(value.into())),
            "reweight" => match value.rsplit_once('=').map(|(name, weight)| (name, weight.trim().parse())) {
                Some((name, Ok(weight))) => Ok(Self::Reweight(name.into(), weight)),
                _ => refuse!("\"{value}\" is not a name and a weight, such as 7=2.5"),
            },
            _ => refuse!(
                "\"{option}\" is not a change; use add-nodes N, join NAME, remove-node NAME or reweight NAME=WEIGHT"
            ),
        }
    }
}

impl TryFrom<String> for Change {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let (option, value) = text.split_once(' ').unwrap_or((&text, ""));
        Self::parse(option, value)
    }
}

impl From<Change> for String {
    fn from(change: Change) -> Self {
        let (option, value) = change.as_option();
        format!("{option} {value}")
    }
}

impl Cluster {
    /// This cluster after `changes`, applied in order.
    pub(crate) fn changed(&self, changes: &[Change]) -> Result<Self> {
        let mut cluster = self.clone();
        for change in changes {
            let (option, _) = change.as_option();
            match change {
                Change::Add(count) => cluster.add(option, *count, cluster.next_names())?,
                Change::Join(Placed { name, .. }) if cluster.nodes.find(name).is_some() => {
                    refuse!(option => ": there is a node \"{name}\" already; pick another name")
                }
                Change::Join(Placed { name, positions }) => {
                    cluster.positions.resize(cluster.node_count(), Vec::new());
                    cluster.positions.push(positions.clone());
                    cluster.add(option, 1, [name.clone()].into_iter())?;
                }
                Change::Remove(name) => {
                    let node = cluster.require_present(option, name)?;
                    (cluster.weights[node], cluster.removed[node]) = (0.0, true);
                }
                Change::Reweight(name, weight) => {
                    let node = cluster.require_present(option, name)?;
                    cluster.weights[node] = check_weight(*weight).or_else(|cause| refuse!(option => ": {cause}"))?;
                }
            }
        }
        if let Some((option, value)) = changes.last().map(Change::as_option).filter(|_| !has_weight(&cluster.weights)) {
            refuse!(option => " {value} leaves no node to hold the keys; keep one, or add one");
        }
        let mut before = self.weights.clone();
        before.resize(cluster.node_count(), 0.0);
        cluster.weights_before = Some(before);
        Ok(cluster)
    }

    pub(crate) fn require_present(&self, option: &'static str, name: &str) -> Result<usize> {
        let node = self.nodes.require(option, "node", name)?;
        if self.removed[node] {
            refuse!(option => ": node \"{name}\" has been removed; name one that is still there");
        }
        Ok(node)
    }

    /// Each takes the next of `names` that is free.
    fn add(&mut self, option: &'static str, count: u64, mut names: impl Iterator<Item = String>) -> Result<()> {
        let room = limits::NODES - self.node_count() as u64;
        if count > room {
            let [limit, room] = [limits::NODES, room].map(grouped);
            refuse!(option => " {count} passes the limit of {limit} nodes; at most {room} more fit");
        }
        // The bits of a float that is not negative sort as the float does. Without the last few, 0.1 + 0.2 ties with 0.3.
        let entry = |weight: f64, zone: ZoneId| Reverse(((weight.to_bits() + 0x80) >> 8, zone, weight.to_bits()));
        let mut zones: BinaryHeap<_> =
            self.by_zone(&self.weights).into_iter().zip(0..).map(|(w, z)| entry(w, z)).collect();

        for _ in 0..count {
            let weight = self.pattern[self.node_count() % self.pattern.len()];
            let mut lightest = zones.peek_mut().expect("a cluster has a zone");
            let Reverse((_, zone, zone_weight)) = *lightest;
            *lightest = entry(f64::from_bits(zone_weight) + weight, zone);
            let free = names.find(|name| self.nodes.find(name).is_none());
            self.nodes.insert(&free.expect("numbers do not run out"));
            self.zone_of.push(zone);
            self.weights.push(weight);
            self.removed.push(false);
        }
        Ok(())
    }
}
