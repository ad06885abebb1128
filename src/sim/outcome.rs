//! Everything that a run has found out so far.

use super::copysets::Copysets;
use super::figures::{Figures, Measure, fair_shares};
use super::pools::Pools;
use super::tally::{Flow, Mass, Tally};
use crate::Scenario;
use crate::cluster::NodeId;
use crate::placement::Ring;

/// The result of a scenario on its first [`keys`](Self::keys) keys.
#[derive(Clone)]
pub struct Outcome {
    /// What was run.
    pub scenario: Scenario,
    /// The placement that it built.
    pub ring: Ring,
    /// Keys counted.
    pub keys: u64,
    /// The figures of those keys. Under a Zipf law the loads are requests, one for the average key.
    pub counted: Figures,
    /// The figures that infinitely many equally popular keys would give, scaled to the same key count.
    /// Models without slots have none.
    pub exact: Option<Figures>,
    /// Copies of each key, which is below the replica count when too few nodes can hold data.
    pub copies: usize,
    /// Distinct sets of nodes that hold some key.
    pub copysets: Copysets,
    /// What the changes moved, if there are any.
    pub change: Option<Movement>,
    /// Under a Zipf law, the most popular key.
    pub hot_key: Option<HotKey>,
}

/// The most popular key, which is the first.
#[derive(Clone, Debug, PartialEq)]
pub struct HotKey {
    /// Its requests, which load each of its nodes.
    pub requests: f64,
    /// The nodes that hold it.
    pub nodes: Vec<NodeId>,
}

/// What a change to the cluster moved, before any failure.
#[derive(Clone, Debug, PartialEq)]
pub struct Movement {
    /// Copies now on a node that did not hold that key before.
    pub copies_moved: u64,
    /// The sum of all rises in fair share.
    pub fewest_possible: f64,
    /// What `hash mod N` would move, if that was counted.
    pub modulo_would_move: Option<u64>,
    /// All copies after the change.
    pub copies: u64,
    /// The copies that each node received.
    pub received: Vec<u64>,
    /// The copies that each node gave up.
    pub gave: Vec<u64>,
}

impl Movement {
    /// Copies moved over the fewest possible, unless no share rose.
    pub fn times_fewest(&self) -> Option<f64> {
        (self.fewest_possible > 0.0).then(|| self.copies_moved as f64 / self.fewest_possible)
    }
}

fn keys_of(masses: &[Mass]) -> impl Iterator<Item = u64> {
    masses.iter().map(|mass| mass.keys)
}

impl Outcome {
    /// `moved` is the movement if the tally could not see it, and `by_modulo` that of `hash mod N`.
    pub(super) fn new(
        scenario: &Scenario,
        ring: &Ring,
        pools: &Pools,
        tally: &Tally,
        moved: Option<&Flow>,
        by_modulo: Option<&Flow>,
    ) -> Self {
        let keys = tally.all.keys;
        let victim = pools.drill.as_ref().map(|(victim, _)| *victim);
        let requests = |popularity: u64| popularity as f64 * keys as f64 / tally.all.popularity.max(1) as f64;
        let count = |mass: &Mass| mass.keys as f64;
        let load = |mass: &Mass| if scenario.zipf.is_some() { requests(mass.popularity) } else { count(mass) };
        let width = |mass: &Mass| mass.width as f64 / tally.all.width as f64 * keys as f64;
        let (counted, exact) = rayon::join(
            || Measure { keys: count, load }.figures(scenario, tally, victim),
            || (tally.all.width > 0).then(|| Measure { keys: width, load: width }.figures(scenario, tally, victim)),
        );
        let change = ring.before.as_ref().map(|_| {
            let flow = moved.unwrap_or(&tally.change);
            let cluster = &scenario.cluster;
            let undone = |copies: u64, flow: &Flow| {
                copies + keys_of(&flow.shed).sum::<u64>() - keys_of(&flow.gained).sum::<u64>()
            };
            let copies = undone(keys_of(&tally.loads).sum(), &tally.failure);
            let fair = fair_shares(copies as f64, || cluster.weights.iter().copied());
            let fair_before = fair_shares(undone(copies, flow) as f64, || cluster.starting_weights().iter().copied());
            Movement {
                copies_moved: keys_of(&flow.gained).sum(),
                fewest_possible: fair.iter().zip(fair_before).map(|(now, before)| (now - before).max(0.0)).sum(),
                modulo_would_move: by_modulo.map(|flow| keys_of(&flow.gained).sum()),
                copies,
                received: keys_of(&flow.gained).collect(),
                gave: keys_of(&flow.shed).collect(),
            }
        });
        let copies = pools.live.copies();
        Self {
            scenario: scenario.clone(),
            ring: ring.clone(),
            keys,
            counted,
            exact,
            copies,
            copysets: Copysets::all_of_size(copies, tally.copysets.count()),
            change,
            hot_key: scenario.zipf.map(|zipf| HotKey {
                requests: requests(zipf.hottest()),
                nodes: ring.now.replicas(&pools.live, scenario.keys.first_hash()),
            }),
        }
    }

    /// The figures to judge safety by. Those of a Swift ring cover every partition, even one without a key.
    pub fn for_safety<'a>(&'a self, figures: &'a Figures) -> &'a Figures {
        self.exact.as_ref().filter(|_| self.scenario.swift.is_some()).unwrap_or(figures)
    }

    /// Whether keys have fewer copies than were asked for.
    pub fn is_short(&self) -> bool {
        self.copies < self.scenario.rule.replicas
    }

    /// The exact chance that [`Copysets::least_size`] random live nodes are all the copies of some key.
    pub fn chance_of_loss(&self) -> f64 {
        let up = (0..self.scenario.failed.len()).filter(|&node| self.scenario.is_up(node)).count();
        super::risk::chance_of_a_copyset(self.copysets.of_least_size, self.copysets.least_size, up)
    }

    /// From a fair share of copies to the band around it that sampling luck alone explains, in percent.
    pub fn luck_pct(&self) -> impl Fn(f64) -> f64 + use<> {
        let (band, keys) = (super::theory::luck_band(self.counted.nodes.balance.live), self.keys as f64);
        move |fair| band * super::theory::sampling_cv_pct(fair, keys)
    }
}
