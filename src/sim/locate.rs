//! Where keys are, and where they were before the changes and failures.

use super::in_order::Placers;
use super::states::State;
use crate::Scenario;
use crate::cluster::NodeId;
use crate::keys::{Batch, Point, Points};
use crate::placement::{Chooser, Picks, Placements};
use fearless_simd::Level;
use std::sync::OnceLock;

/// Up to this many keys are looked up one by one, which spares a pass over a large table.
const FEW: usize = 64;

/// One key's nodes, the first copy first.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Location {
    pub point: Point,
    pub now: Vec<NodeId>,
    /// There are none if nothing has happened.
    pub before: Option<Vec<NodeId>>,
}

impl Location {
    /// Whether failures have left it fewer copies than it needs. After a change, `before` does not tell.
    pub fn is_lost(&self, scenario: &Scenario) -> bool {
        let before = self.before.as_ref().filter(|_| scenario.cluster.weights_before.is_none());
        before.is_some_and(|before| loses_its_keys(scenario, before))
    }

    /// Whether a node has a copy that it did not have, or has lost one.
    pub fn has_moved(&self) -> bool {
        self.before.iter().any(|was| was.len() != self.now.len() || self.now.iter().any(|node| !was.contains(node)))
    }
}

/// Whether too few of a set of replicas are up, as far as it is known how many a key needs.
pub(crate) fn loses_its_keys(scenario: &Scenario, replicas: &[NodeId]) -> bool {
    scenario.needs.is_some_and(|needs| replicas.iter().filter(|&&node| !scenario.failed[node as usize]).count() < needs)
}

/// Where the first `count` keys of a result are, also if their order matters.
pub(crate) fn first_keys(outcome: &super::Outcome, count: u64) -> Vec<Location> {
    let (scenario, mut points) = (&outcome.scenario, Points::default());
    if let Some(mut placers) = Placers::new(scenario, &outcome.ring) {
        return placers.place_next(count);
    }
    scenario.keys.points(&scenario.space, Level::new(), 0..count, &mut points);
    Locator::new(scenario, &outcome.ring).locate(points.all())
}

/// A state, and the fast way to its replicas once that has been needed.
struct Lookup(State, OnceLock<Chooser>);

impl Lookup {
    fn replicas(&self, points: Batch) -> Vec<Vec<NodeId>> {
        let (Self(state, chooser), keys) = (self, 0..points.top.len());
        if keys.len() <= FEW {
            return keys.map(|at| state.replicas(points.point(at))).collect();
        }
        let mut picks = Picks::new(false);
        chooser.get_or_init(|| state.chooser(false))(Level::new(), points, &mut picks);
        let mut replicas: Vec<_> = keys.map(|at| picks.of(at).to_vec()).collect();
        if state.placement.table().is_none_or(|table| !table.is_listed()) {
            replicas.iter_mut().for_each(|nodes| state.pool.sort_by_rank(nodes));
        }
        replicas
    }
}

pub(crate) struct Locator {
    now: Lookup,
    before: Option<Lookup>,
}

impl Locator {
    pub fn new(scenario: &Scenario, ring: &Placements) -> Self {
        let before = ring.before.as_ref().or(scenario.has_failure().then_some(ring.intact()));
        let before = before.map(|before| Lookup(State::whole(scenario, before), OnceLock::new()));
        Self { now: Lookup(State::live(scenario, ring), OnceLock::new()), before }
    }

    pub fn locate(&self, points: Batch) -> Vec<Location> {
        let mut before = self.before.iter().flat_map(|before| before.replicas(points));
        let location = |(at, now)| Location { point: points.point(at), now, before: before.next() };
        self.now.replicas(points).into_iter().enumerate().map(location).collect()
    }

    pub fn locate_one(&self, point: Point) -> Location {
        self.locate(Batch { top: &[point.top], exact: &[point.exact] }).remove(0)
    }
}
