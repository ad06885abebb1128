//! Kafka's default partitioner for records with a key. Its partitions are the nodes.

use super::Entry;
use crate::keys::{Hash, HashFunction, hash_function};
use crate::placement::remainder;
use crate::source::prelude::*;

static ABOUT: About = About {
    weakness: "One partition more sends nearly every key to another.",
    node_noun: "partition",
    picture: "Partitions",
    no_takeover: Some("An offline partition keeps its keys, so nothing takes over."),
    needless_moves: Some("a new count gives new remainders"),
    example_key: "user-42",
    space: |_, _| Ok(Space::of(&HASH)),
    worked: crate::models::modulo::ABOUT.worked,
    describe: |_| "hash mod N".into(),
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

    fn implied(&self) -> Settings {
        super::points::implied(Hash::Murmur2)
    }

    fn check(&self, cluster: &Cluster, _: &Settings) -> Result<()> {
        let Some(node) = cluster.weights.iter().position(|&weight| weight == 0.0) else { return Ok(()) };
        refuse!("Kafka cannot leave out or remove partition {}; it can only add some", cluster.nodes.label(node))
    }

    fn build(&self, scenario: &Scenario, _: Watch) -> Result<Placements, Stopped> {
        let span = scenario.space.span;
        Placements::rebuilt(&scenario.cluster, |weights| Ok(remainder::table(weights, span).without_takeover()))
    }
}
