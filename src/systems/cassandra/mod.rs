//! Cassandra with Murmur3Partitioner. The zone rule chooses between its two strategies.

mod nodetool;
mod strategy;

use super::Entry;
use crate::keys::Hash;
use crate::models::anchor::{self, VNODES};
use crate::settings::by_hand::PLACE;
use crate::settings::{CLUSTER, REPLICAS, SEED, WEIGHTS, ZONE_AWARE};
use crate::source::prelude::*;
use strategy::Strategy;

static ABOUT: About = About {
    weakness: "Few random tokens give uneven ranges.",
    uses: &[&REPLICAS, &ZONE_AWARE, &VNODES, &SEED, &WEIGHTS, &PLACE],
    finer: Some((&VNODES, &FEW_TOKENS)),
    no_takeover: Some("A node that is down keeps its ranges, so nothing takes over."),
    example_key: "user-42",
    describe: |scenario| anchor::describe(scenario, scenario.is_given()),
    ..About::new("cassandra", "Cassandra with Murmur3Partitioner", "token")
};

pub(super) static ENTRY: Entry = Entry {
    about: &ABOUT,
    recognises: nodetool::recognises,
    read: nodetool::read,
    for_nodes: |cluster| Arc::new(Cassandra { tokens: cluster.and_then(given_tokens), ..Cassandra::default() }),
};

static FEW_TOKENS: Suspect = Suspect::new("few-anchors", "Too few tokens", |scenario| {
    let more = (4 * anchor::vnodes(scenario)).max(256);
    scenario.undone(&format!("with {} random tokens a node", grouped(more)), |settings| settings.vnodes = Some(more))
});

/// The default of `num_tokens` since Cassandra 4.0.
const USUAL_TOKENS: u64 = 16;

#[derive(Default)]
struct Cassandra {
    /// The mean number of a node's tokens, if they are given. Another number draws them anew.
    tokens: Option<u64>,
    /// That of each rack, if there is more than one.
    datacenter_of: Vec<u32>,
    /// The nodes that `nodetool` did not call up and normal, with its words for them.
    states: Vec<(NodeId, String)>,
}

fn given_tokens(cluster: &Cluster) -> Option<u64> {
    let counts = || cluster.positions.iter().map(Vec::len).filter(|&count| count > 0);
    (2 * counts().sum::<usize>() + counts().count()).checked_div(2 * counts().count()).map(|mean| mean as u64)
}

impl Cassandra {
    fn strategy(&self, cluster: &Cluster, weights: &[f64], settings: &Settings) -> Strategy {
        let replicas = settings.replicas.unwrap_or(1) as usize;
        match settings.zone_aware {
            Some(false) => Strategy::simple(weights, replicas),
            _ => Strategy::by_topology(cluster, weights, &self.datacenter_of, replicas),
        }
    }

    fn counts(&self, scenario: &Scenario, weights: &[f64]) -> Vec<u64> {
        let (cluster, vnodes) = (&scenario.cluster, anchor::vnodes(scenario));
        let (counts, unit) = (anchor::counts(vnodes, weights, cluster), cluster.unit_weight());
        let drawn_anew = |&weight: &f64| ((vnodes as f64 * weight / unit).round() as u64).max(u64::from(weight > 0.0));
        if self.tokens.is_none_or(|given| given == vnodes) { counts } else { weights.iter().map(drawn_anew).collect() }
    }
}

impl Source for Cassandra {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn describe_replicas(&self, scenario: &Scenario) -> Option<String> {
        let each = scenario.in_force.replicas.filter(|_| scenario.rule.zone_aware && !self.datacenter_of.is_empty())?;
        Some(format!("{} a DC", counted(each, "replica")))
    }

    fn implied(&self) -> Settings {
        let vnodes = self.tokens.or(Some(USUAL_TOKENS));
        Settings { replicas: Some(3), hash: Some(Hash::Murmur3), vnodes, ..Settings::default() }
    }

    fn honours(&self, setting: &Setting, scenario: &Scenario) -> bool {
        ABOUT.uses.contains(&setting)
            && (setting != &SEED || !self.is_given(scenario) || anchor::has_hashed_anchors(&scenario.cluster))
    }

    fn is_given(&self, scenario: &Scenario) -> bool {
        self.tokens == Some(anchor::vnodes(scenario))
    }

    fn copies(&self, cluster: &Cluster, settings: &Settings) -> Option<usize> {
        let most = self.strategy(cluster, &cluster.greatest_weights(), settings).copies();
        Some(if self.datacenter_of.is_empty() { settings.replicas? as usize } else { most })
    }

    fn check(&self, cluster: &Cluster, settings: &Settings) -> Result<()> {
        let (copies, vnodes) = (self.copies(cluster, settings).unwrap_or(1), settings.vnodes.unwrap_or(1));
        let tokens = vnodes as f64 * cluster.greatest_weights().iter().sum::<f64>() / cluster.unit_weight();

        if cluster.columns.as_ref().is_some_and(|columns| columns.region.is_some()) {
            refuse!(CLUSTER.name => ": for Cassandra a table is one datacenter; use the output of nodetool ring for several");
        } else if self.tokens == Some(vnodes) && cluster.reweighted() > 0 {
            refuse!("reweight" => " has no meaning here: a node's tokens are its only weight");
        } else if copies as u64 > limits::REPLICAS {
            refuse!(REPLICAS.name => " gives {copies} copies in all datacenters, and the limit is {}; use fewer", limits::REPLICAS);
        } else if tokens > limits::ANCHORS as f64 || tokens * copies as f64 > limits::LISTED_COPIES as f64 {
            refuse!(VNODES.name => " {} gives too many tokens for {}; use fewer", grouped(vnodes), counted(copies, "copy"));
        }
        Ok(())
    }

    fn build(&self, scenario: &Scenario, watch: Watch) -> Result<Placements, Stopped> {
        let (cluster, is_given) = (&scenario.cluster, self.is_given(scenario));
        let tokens = anchor::lay_out(scenario, &self.counts(scenario, &cluster.greatest_weights()), is_given, watch)?;
        Placements::rebuilt(cluster, |weights| {
            let ring = tokens.table(&self.counts(scenario, weights));
            let rows = self.strategy(cluster, weights, &scenario.in_force).rows(ring.owners(), watch.stop)?;
            Ok(ring.with_rows(rows))
        })
    }

    fn remark(&self, node: NodeId) -> Option<&str> {
        self.states.iter().find(|(other, _)| *other == node).map(|(_, state)| state.as_str())
    }
}
