//! Everything that a run has found out so far.

use super::causes::Causes;
use super::copysets::Copysets;
use super::deaths::Deaths;
use super::figures::{Figures, Measure, fair_shares};
use super::luck::{self, Band};
use super::states::{State, States};
use super::tally::{Extras, Flow, Mass, Tally};
use crate::Scenario;
use crate::cluster::NodeId;
use crate::placement::Placements;
use crate::text::{percent, share};

/// The result of a scenario on its first [`keys`](Self::keys) keys.
#[derive(Clone)]
pub struct Outcome {
    /// What was run.
    pub scenario: Scenario,
    /// The placement that it built.
    pub ring: Placements,
    /// Keys counted.
    pub keys: u64,
    /// The figures of those keys. Where keys differ in popularity the loads are requests.
    pub counted: Figures,
    /// The figures that infinitely many equally popular keys would give, scaled to the same key count.
    /// Where each key has an order of its own, only the balance of a single copy can be had.
    pub exact: Option<Figures>,
    /// Copies of each key, which is below the replica count when too few nodes can hold data.
    pub copies: usize,
    /// Distinct sets of nodes that hold some key.
    pub copysets: Copysets,
    /// What the changes moved, if there are any.
    pub change: Option<Movement>,
    /// What fell after the given failures, if nodes have a capacity. The other figures are those at its end.
    pub cascade: Option<super::Cascade>,
    /// What the bound did, if there is one.
    pub bound: Option<super::Bounded>,
    /// Where the order of the keys matters, the loads from which the next would be placed.
    pub(crate) placers: Option<std::sync::Arc<super::in_order::Placers>>,
    /// The most popular key, where keys differ in that.
    pub hot_key: Option<HotKey>,
    /// Why the figures are as they are, once [that has been measured](super::causes::explain).
    pub causes: Option<Causes>,
}

/// The most popular key.
#[derive(Clone, Debug, PartialEq)]
pub struct HotKey {
    /// Its text.
    pub key: String,
    /// Its requests, which load each of its nodes.
    pub requests: f64,
    /// Whether it is a hash tag, which several keys may share.
    pub is_tag: bool,
    /// The nodes that hold it, unless that depends on the order of the keys.
    pub nodes: Vec<NodeId>,
}

impl HotKey {
    pub(super) fn new(requests: f64, hot: crate::keys::Popular, scenario: &Scenario, live: &State) -> Self {
        let nodes = if scenario.is_in_order() { Vec::new() } else { live.replicas(hot.point) };
        Self { key: hot.key, requests, is_tag: hot.is_tag, nodes }
    }
}

/// What a change to the cluster moved, before any failure.
#[derive(Clone, Debug, PartialEq)]
pub struct Movement {
    /// Copies now on a node that did not hold that key before.
    pub copies_moved: u64,
    /// The sum of all rises in fair share.
    pub fewest_possible: f64,
    /// What `hash mod N` would move, once that has been counted.
    pub modulo_would_move: Option<u64>,
    /// What would move without the bound or the choices, once that has been counted.
    pub in_any_order_would_move: Option<u64>,
    /// All copies after the change.
    pub copies: u64,

    /// The copies that each node received.
    pub received: Vec<u64>,
    /// The copies that each node gave up.
    pub gave: Vec<u64>,
}

impl Movement {
    /// Some copies in percent of all.
    pub(crate) fn pct(&self, copies: f64) -> f64 {
        percent(copies, self.copies as f64)
    }

    pub(crate) fn moved_pct(&self) -> f64 {
        self.pct(self.copies_moved as f64)
    }

    pub(crate) fn share(&self, copies: f64) -> String {
        share(copies, self.copies as f64)
    }

    /// The copies that nodes gave up only to be given others.
    pub fn swapped(&self) -> u64 {
        self.received.iter().zip(&self.gave).map(|(received, gave)| received.min(gave)).sum()
    }

    /// Copies moved over the fewest possible, unless no share rose.
    pub fn times_fewest(&self) -> Option<f64> {
        times_fewest(self.copies_moved, self.fewest_possible)
    }
}

pub(super) fn times_fewest(copies_moved: u64, fewest_possible: f64) -> Option<f64> {
    (fewest_possible > 0.0).then(|| copies_moved as f64 / fewest_possible)
}

fn keys_of(masses: &[Mass]) -> impl Iterator<Item = u64> {
    masses.iter().map(|mass| mass.keys)
}

/// The copies that must move for every node of a changed cluster to go from its old fair share to its new one.
pub(super) fn fewest_possible(cluster: &crate::cluster::Cluster, copies_before: u64, copies: u64) -> f64 {
    let fair = fair_shares(copies as f64, &cluster.weights);
    let fair_before = fair_shares(copies_before as f64, cluster.starting_weights());
    fair.iter().zip(fair_before).map(|(now, before)| (now - before).max(0.0)).sum()
}

type Scale = Box<dyn Fn(&Mass) -> f64 + Sync>;

/// How to read masses that add up to `all`: as counted, and at infinitely many keys.
fn measures(scenario: &Scenario, all: Mass) -> [Measure<Scale, Scale>; 2] {
    let keys = || -> Scale { Box::new(|mass| mass.keys as f64) };
    let width = || -> Scale { Box::new(move |mass| mass.width as f64 / all.width as f64 * all.keys as f64) };
    let load: Scale = match scenario.zipf {
        // The average key draws one request.
        Some(_) => Box::new(move |mass| mass.popularity as f64 * all.keys as f64 / all.popularity.max(1) as f64),
        None if scenario.counts_requests() => Box::new(|mass| mass.popularity as f64),
        None => keys(),
    };
    [Measure { keys: keys(), load }, Measure { keys: width(), load: width() }]
}

/// Widths in place of keys, where every key has one copy on the node that a table names.
fn first_choices_only(scenario: &Scenario, states: &States, keys: u64) -> Option<Tally> {
    let has_one_copy = scenario.rule.replicas == 1 && !scenario.has_failure() && !scenario.is_in_order();
    let table = states.live.placement.first_choices().filter(|_| has_one_copy)?;
    let mut tally = Tally::new(scenario, states, Extras::default(), 0);
    for (slot, node) in table.lap(0) {
        let mass = Mass { width: table.slots().width(slot), ..Mass::default() };
        let copies =
            super::copies::Copies { live: &[node][..], heirs: None, intact: None, before: None, unbounded: None };
        tally.record(1, copies, |_| mass, |_, record| record);
    }
    tally.all.keys = keys;
    Some(tally)
}

impl Outcome {
    pub(super) fn new(scenario: &Scenario, ring: &Placements, states: &States, tally: &Tally) -> Self {
        let (keys, [as_counted, _]) = (tally.all.keys, measures(scenario, tally.all));
        let stand_in = (tally.all.width == 0).then(|| first_choices_only(scenario, states, keys)).flatten();
        let widths = stand_in.as_ref().or((tally.all.width > 0).then_some(tally));
        let (counted, exact) = rayon::join(
            || as_counted.figures(scenario, tally),
            || widths.map(|widths| measures(scenario, widths.all)[1].figures(scenario, widths)),
        );
        let change = ring.before.as_ref().map(|_| {
            let (flow, cluster) = (&tally.change, &scenario.cluster);
            let undone = |copies: u64, flow: &Flow| {
                copies + keys_of(&flow.shed).sum::<u64>() - keys_of(&flow.gained).sum::<u64>()
            };
            let copies = undone(keys_of(&tally.loads).sum(), &tally.failure);
            Movement {
                copies_moved: keys_of(&flow.gained).sum(),
                fewest_possible: fewest_possible(cluster, undone(copies, flow), copies),
                modulo_would_move: None,
                in_any_order_would_move: None,
                copies,
                received: keys_of(&flow.gained).collect(),
                gave: keys_of(&flow.shed).collect(),
            }
        });
        let (copies, hottest) = (states.live.pool.copies(), scenario.keys.hottest(&scenario.space));
        let popularity = scenario.zipf.map_or(hottest.requests, |zipf| zipf.hottest());
        let requests = (as_counted.load)(&Mass { popularity, ..Mass::default() });
        let mut outcome = Self {
            scenario: scenario.clone(),
            ring: ring.clone(),
            keys,
            counted,
            exact,
            copies,
            copysets: Copysets::of_tally(tally, copies, scenario.needs.unwrap_or(1)),
            change,
            hot_key: scenario.counts_requests().then(|| HotKey::new(requests, hottest, scenario, &states.live)),
            causes: None,
            cascade: None,
            bound: None,
            placers: None,
        };
        outcome.add_worst_death(tally.all, &tally.loads, &tally.deaths);
        outcome
    }

    pub(super) fn placed_in_order(mut self, counter: &super::in_order::InOrder, all: Mass) -> Self {
        self.bound = counter.bounded(&measures(&self.scenario, all)[0].load);
        self.copysets.fatal_sets.take_if(|_| self.bound.as_ref().is_some_and(|bound| bound.keys_short > 0));
        Self { placers: Some(counter.placers.clone().into()), ..self }
    }

    pub(super) fn add_worst_death(&mut self, all: Mass, held: &[Mass], deaths: &Deaths) {
        let is_live = |node: NodeId| self.ring.now.holders()[node as usize] && !self.scenario.failed[node as usize];
        let both = [Some(&mut self.counted), self.exact.as_mut().filter(|_| all.width > 0)];
        for (figures, measure) in both.into_iter().flatten().zip(measures(&self.scenario, all)) {
            (figures.drill, figures.costliest_death) = measure.worst_death(figures, held, deaths, is_live).unzip();
        }
    }

    /// `tally` is that of a run in which `victim` has failed too.
    pub(super) fn set_death(&mut self, victim: NodeId, tally: &Tally) {
        let both = [Some(&mut self.counted), self.exact.as_mut()];
        for (figures, measure) in both.into_iter().flatten().zip(measures(&self.scenario, tally.all)) {
            figures.drill =
                Some((victim, measure.takeover(&tally.failure, figures, |node, _| figures.nodes.load[node])));
            figures.costliest_death = None;
        }
    }

    /// Some keys in percent of those counted.
    pub(crate) fn pct(&self, keys: f64) -> f64 {
        percent(keys, self.keys as f64)
    }

    pub(crate) fn share(&self, keys: f64) -> String {
        share(keys, self.keys as f64)
    }

    /// All requests, which are as many as the keys unless a file counts them.
    pub fn requests(&self) -> f64 {
        self.scenario.keys.requests().get(..self.keys as usize).map_or(self.keys, |counts| counts.iter().sum()) as f64
    }

    /// The figures to judge safety by. Those of a Swift ring cover every partition, even one without a key.
    pub fn for_safety<'a>(&'a self, figures: &'a Figures) -> &'a Figures {
        self.exact.as_ref().filter(|_| self.scenario.about().judges_every_slot).unwrap_or(figures)
    }

    /// Whether every key is counted.
    pub fn is_whole(&self) -> bool {
        self.keys == self.scenario.keys.count()
    }

    /// Whether keys have fewer copies than were asked for.
    pub fn is_short(&self) -> bool {
        self.copies < self.scenario.rule.replicas
    }

    /// How many nodes have neither failed nor been removed.
    pub fn nodes_up(&self) -> usize {
        (0..self.scenario.failed.len()).filter(|&node| self.scenario.is_up(node)).count()
    }

    /// The exact chance that [`Copysets::fatal_size`] random live nodes take some key with them, if it is known.
    pub fn chance_of_loss(&self) -> Option<f64> {
        let sets = self.copysets.fatal_sets.filter(|_| self.scenario.needs.is_some())?;
        Some(super::risk::chance_of_a_copyset(sets, self.copysets.fatal_size, self.nodes_up()))
    }

    /// From a fair share to the band around it that sampling luck alone explains.
    pub fn luck(&self) -> impl Fn(f64) -> Band + use<> {
        luck::bands(self.counted.nodes.balance.live, self.keys, self.requests() / self.keys.max(1) as f64)
    }
}
