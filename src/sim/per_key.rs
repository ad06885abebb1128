//! Models without slots feed the same tally, one key at a time.

use super::pools::Pools;
use super::stream::{Sink, Source, Stream};
use super::tally::{Mass, Tally};
use crate::cluster::{Cluster, NodeId};
use crate::placement::{Chooser, Pool, Ranking};
use crate::{Scenario, Stop, Stopped};
use fearless_simd::Level;
use rayon::prelude::*;

/// The replicas of a batch of keys in one state of the cluster.
#[derive(Clone)]
struct Replicas {
    chooser: Chooser,
    copies: usize,
    nodes: Vec<NodeId>,
}

impl Replicas {
    fn new(ranking: &dyn Ranking, pool: &Pool) -> Self {
        Self { chooser: ranking.chooser(pool), copies: pool.copies(), nodes: Vec::new() }
    }

    fn choose(&mut self, level: Level, hashes: &[u32]) {
        self.nodes.clear();
        (self.chooser)(level, hashes, &mut self.nodes);
    }

    fn of(&self, key: usize) -> &[NodeId] {
        &self.nodes[key * self.copies..][..self.copies]
    }
}

struct KeySink {
    scenario: Scenario,
    tally: Tally,
    live: Replicas,
    intact: Option<Replicas>,
    before: Option<Replicas>,
    drill: Option<(NodeId, Replicas)>,
}

impl Sink for KeySink {
    fn take(&mut self, level: Level, hashes: &mut [u32], popularity: &[u64]) {
        let Self { scenario, tally, live, intact, before, drill } = self;
        [Some(&mut *live), intact.as_mut(), before.as_mut()]
            .into_iter()
            .flatten()
            .for_each(|state| state.choose(level, hashes));
        let mass = |key: usize| Mass::of_key(popularity, key);
        let victim = drill.as_ref().map(|(victim, _)| *victim);
        // The usual three replicas get a copy without inner loops.
        let hit = match live.copies {
            3 => record(tally, &scenario.cluster, live.nodes.chunks_exact(3), popularity, victim),
            _ => record(tally, &scenario.cluster, (0..hashes.len()).map(|key| live.of(key)), popularity, victim),
        };
        if let Some(intact) = intact {
            (0..hashes.len()).for_each(|key| tally.failure.record(intact.of(key), live.of(key), mass(key)));
        }
        if let Some(before) = before {
            let after = intact.as_ref().unwrap_or(live);
            (0..hashes.len()).for_each(|key| tally.change.record(before.of(key), after.of(key), mass(key)));
        }
        if let Some((_, without)) = drill {
            without.choose(level, &hit.iter().map(|&key| hashes[key]).collect::<Vec<_>>());
            for (row, &key) in hit.iter().enumerate() {
                tally.drill.record(live.of(key), without.of(row), mass(key));
            }
        }
    }
}

/// Counts each key's replica set, and gives the keys with a copy on `victim`.
#[inline(always)]
fn record<'a>(
    tally: &mut Tally,
    cluster: &Cluster,
    sets: impl Iterator<Item = &'a [NodeId]>,
    popularity: &[u64],
    victim: Option<NodeId>,
) -> Vec<usize> {
    let mut hit = Vec::new();
    for (key, nodes) in sets.enumerate() {
        tally.record(cluster, nodes, Mass::of_key(popularity, key));
        tally.copysets.note(nodes);
        if nodes.iter().any(|&node| Some(node) == victim) {
            hit.push(key);
        }
    }
    hit
}

pub(super) struct KeyTally(Stream<KeySink>);

impl KeyTally {
    pub fn new(scenario: &Scenario, pools: &Pools, now: &dyn Ranking, before: Option<&dyn Ranking>) -> Self {
        let live = Replicas::new(now, &pools.live);
        let intact = pools.intact.as_ref().map(|pool| Replicas::new(now, pool));
        let before = before.zip(pools.before.as_ref()).map(|(ranking, pool)| Replicas::new(ranking, pool));
        let drill = pools.drill.as_ref().map(|(victim, pool)| (*victim, Replicas::new(now, pool)));
        let sink = || KeySink {
            scenario: scenario.clone(),
            tally: Tally::new(&scenario.cluster, pools),
            live: live.clone(),
            intact: intact.clone(),
            before: before.clone(),
            drill: drill.clone(),
        };
        Self(Stream::new(Tally::bytes(&scenario.cluster), super::cost_of_a_key(scenario), sink))
    }

    pub fn counted(&self) -> u64 {
        self.0.counted
    }

    pub fn advance(&mut self, source: Source, target: u64, stop: Stop) -> Result<(), Stopped> {
        self.0.advance(source, target, stop)
    }

    /// Gathers every thread's sums into the first one's.
    pub fn tally(&mut self, pools: &Pools) -> &Tally {
        self.0.sinks.par_iter_mut().for_each(|sink| sink.tally.copysets.settle());
        let (first, others) = self.0.sinks.split_first_mut().expect("there is a thread");
        for other in others {
            first.tally.absorb(other.tally.take(&other.scenario.cluster, pools));
        }
        &first.tally
    }
}
