//! Kafka's default partitioner for records with a key. Its partitions are the nodes.

use super::Entry;
use crate::cluster::Cluster;
use crate::error::refuse;
use crate::keys::{Hash, HashFunction, Point, Space, hash_function};
use crate::models::modulo::{self, Modulo};
use crate::placement::{Placement, Placements};
use crate::source::{About, Source, Worked};
use crate::{Result, Scenario, Settings, Stopped, Watch};
use std::sync::Arc;

static ABOUT: About = About {
    weakness: "One partition more sends nearly every key to another.",
    node_noun: "partition",
    picture: "Partitions",
    no_takeover: Some("An offline partition keeps its keys, so nothing takes over."),
    needless_moves: Some("a new count gives new remainders"),
    example_key: "user-42",
    ..About::new("kafka", "Kafka's partitioner for keyed records; the nodes are its partitions", "partition")
};

pub(super) static ENTRY: Entry =
    Entry { about: &ABOUT, recognises: |_| false, read: |_| Ok(None), for_nodes: |_| Arc::new(Kafka) };

/// The top bit is cleared, which is not the absolute value.
static HASH: HashFunction = hash_function!("murmur2 without its top bit", "", 31 bits in top, hash_each, |text| murmur2::murmur2(text, murmur2::KAFKA_SEED) & 0x7fff_ffff);

struct Kafka;

impl Source for Kafka {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn describe(&self, _: &Scenario) -> String {
        "hash mod N".into()
    }

    fn implied(&self) -> Settings {
        super::points::implied(Hash::Murmur2)
    }

    fn space(&self, _: Space, _: &Settings) -> Result<Space> {
        Ok(Space::of(&HASH))
    }

    fn check(&self, cluster: &Cluster, _: &Settings) -> Result<()> {
        match cluster.weights.iter().position(|&weight| weight == 0.0) {
            Some(node) => refuse!(
                "Kafka cannot leave out or remove partition {}; it can only add some",
                cluster.nodes.label(node)
            ),
            None => Ok(()),
        }
    }

    fn build(&self, scenario: &Scenario, _: Watch) -> Result<Placements, Stopped> {
        Placements::rebuilt(&scenario.cluster, |weights| {
            Ok(modulo::table(weights, scenario.space.span).without_takeover())
        })
    }

    fn worked(&self, scenario: &Scenario, placement: &Placement, point: Point) -> Vec<Worked> {
        Modulo.worked(scenario, placement, point)
    }
}
