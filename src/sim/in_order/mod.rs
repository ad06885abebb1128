//! Placements in which a key's nodes depend on the keys before it.

pub(crate) mod bound;
pub(crate) mod choices;
mod counter;

pub(super) use counter::InOrder;

use super::locate::Location;
use super::states::{State, States};
use crate::Scenario;
use crate::cluster::NodeId;
use crate::keys::{Batch, Points};
use crate::placement::{Picks, Placements};
use bound::Bound;
use choices::Choices;
use fearless_simd::Level;
use itertools::Itertools;

/// The nodes on offer for some keys. Once those are placed, the first `picks` are their replicas.
pub(super) struct Offers {
    picks: Vec<Picks>,
    /// In the order of their keys.
    spills: Vec<Spill>,
}

/// Nodes that a hot key has filled with some of its requests, before the rest went on.
struct Spill {
    key: usize,
    nodes: Vec<NodeId>,
    /// The key's requests that were placed by then.
    up_to: u64,
}

impl Offers {
    fn spills_of(&self, key: usize) -> &[Spill] {
        let from = &self.spills[self.spills.partition_point(|spill| spill.key < key)..];
        &from[..from.partition_point(|spill| spill.key == key)]
    }
}

/// Places keys on one state of a cluster.
#[derive(Clone)]
pub(super) enum Placer {
    Bound(Box<Bound>),
    Choices(Box<Choices>),
}

impl Placer {
    /// The part of the work that any thread can do.
    fn offers(&self, level: Level, points: Batch) -> Offers {
        let picks = match self {
            Self::Bound(bound) => bound.offers(level, points),
            Self::Choices(choices) => choices.offers(level, points),
        };
        Offers { picks, spills: Vec::new() }
    }

    /// `first` is the position of the first of these keys among all.
    fn decide(&mut self, first: u64, points: Batch, popularity: &[u64], offers: &mut Offers) {
        match self {
            Self::Bound(bound) => bound.decide(first, points, popularity, offers),
            Self::Choices(choices) => choices.decide(points.top.len(), popularity, &mut offers.picks),
        }
    }

    pub fn bound(&self) -> Option<&Bound> {
        if let Self::Bound(bound) = self { Some(bound) } else { None }
    }

    fn state(&self) -> &State {
        match self {
            Self::Bound(bound) => &bound.own,
            Self::Choices(choices) => &choices.state,
        }
    }
}

/// The loads that some keys have left, from which the next can be placed.
#[derive(Clone)]
pub(crate) struct Placers {
    scenario: Scenario,
    /// On the cluster as it stands, before its failures, and before its changes.
    pub(super) states: [Option<Placer>; 3],
    pub placed: u64,
}

impl Placers {
    /// There are none if the order of the keys does not matter.
    pub fn new(scenario: &Scenario, ring: &Placements) -> Option<Self> {
        let (States { live, intact, before, .. }, cluster) =
            (States::new(scenario.is_in_order().then_some(scenario)?, ring), &scenario.cluster);
        let requests = scenario.in_force.bound.map(|_| bound::all_requests(scenario));
        let placer = |state, weights: &[f64]| match requests {
            Some(requests) => Placer::Bound(Bound::new(scenario, state, weights, requests).into()),
            None => Placer::Choices(Choices::new(scenario, state, weights).into()),
        };
        let states = [
            Some(placer(live, &scenario.live_weights())),
            intact.map(|intact| placer(intact, &cluster.weights)),
            before.map(|before| placer(before, cluster.starting_weights())),
        ];
        Some(Self { scenario: scenario.clone(), states, placed: 0 })
    }

    /// Those that the first `keys` keys leave.
    pub fn after(scenario: &Scenario, ring: &Placements, keys: u64) -> Option<Self> {
        let mut counter = InOrder::new(scenario, ring, false)?;
        crate::Stop::never(|stop| counter.advance(Level::new(), keys, stop));
        Some(counter.placers)
    }

    pub(super) fn live(&self) -> &Placer {
        self.states[0].as_ref().expect("there is a cluster as it stands")
    }

    /// The points and requests of the scenario's keys at these positions.
    fn keys(&self, level: Level, positions: std::ops::Range<u64>) -> (Points, Vec<u64>) {
        let (keys, mut points) = (&self.scenario.keys, Points::default());
        keys.points(&self.scenario.space, level, positions.clone(), &mut points);
        let counted = keys.requests().get(positions.start as usize..positions.end as usize);
        let mut popularity = counted.unwrap_or_default().to_vec();
        self.scenario.zipf.inspect(|zipf| zipf.popularity(positions, &mut popularity));
        (points, popularity)
    }

    /// Places the scenario's next keys, or as many as are left.
    pub fn place_next(&mut self, count: u64) -> Vec<Location> {
        let (points, popularity) =
            self.keys(Level::new(), self.placed..self.scenario.keys.count().min(self.placed + count));
        self.place(points.all(), &popularity)
    }

    /// Places some keys. A hot key is on every node that has some of its requests.
    pub fn place(&mut self, points: Batch, popularity: &[u64]) -> Vec<Location> {
        let first = self.placed;
        self.placed += points.top.len() as u64;
        let [now, intact, before] = self.states.each_mut().map(|placer| {
            let placer = placer.as_mut()?;
            let mut offers = placer.offers(Level::new(), points);
            placer.decide(first, points, popularity, &mut offers);
            Some((offers, placer))
        });
        let nodes = |(offers, placer): &(Offers, &mut Placer), key: usize| {
            let mut last = offers.picks[0].of(key).to_vec();
            placer.state().pool.sort_by_rank(&mut last);
            offers.spills_of(key).iter().flat_map(|spill| spill.nodes.clone()).chain(last).unique().collect()
        };
        let location = |key: usize| Location {
            point: points.point(key),
            now: now.as_ref().map(|now| nodes(now, key)).unwrap_or_default(),
            before: before.as_ref().or(intact.as_ref()).map(|before| nodes(before, key)),
        };
        (0..points.top.len()).map(location).collect()
    }
}
