//! Where keys are, and where they were before the changes and failures.

use super::in_order::Placers;
use super::states;
use crate::Scenario;
use crate::cluster::NodeId;
use crate::keys::{Batch, Point, Points};
use crate::placement::{Chooser, Picks, Placement, Placements, Pool};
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
        self.before
            .as_ref()
            .is_some_and(|before| before.len() != self.now.len() || self.now.iter().any(|node| !before.contains(node)))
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

struct State {
    placement: Placement,
    pool: Pool,
    chooser: OnceLock<Chooser>,
}

impl State {
    fn look_up(&self, points: Batch, mut found: impl FnMut(usize, Vec<NodeId>)) {
        if points.top.len() <= FEW {
            return (0..points.top.len())
                .for_each(|at| found(at, self.placement.replicas(&self.pool, points.point(at))));
        }
        let mut picks = Picks::new(false);
        self.chooser.get_or_init(|| self.placement.chooser(&self.pool, false))(Level::new(), points, &mut picks);
        for at in 0..points.top.len() {
            let mut nodes = picks.of(at).to_vec();
            if self.placement.table().is_none_or(|table| !table.is_listed()) {
                self.pool.sort_by_rank(&mut nodes);
            }
            found(at, nodes);
        }
    }
}

pub(crate) struct Locator {
    now: State,
    before: Option<State>,
}

impl Locator {
    pub fn new(scenario: &Scenario, ring: &Placements) -> Self {
        let state =
            |placement: &Placement, pool| State { placement: placement.clone(), pool, chooser: OnceLock::new() };
        let before = ring.before.as_ref().or(scenario.has_failure().then_some(ring.intact()));
        Self {
            now: state(&ring.now, states::live(scenario, ring)),
            before: before.map(|before| state(before, states::whole(scenario, before))),
        }
    }

    pub fn locate(&self, points: Batch) -> Vec<Location> {
        let mut all = Vec::with_capacity(points.top.len());
        self.now.look_up(points, |at, now| all.push(Location { point: points.point(at), now, before: None }));
        self.before.iter().for_each(|before| before.look_up(points, |at, nodes| all[at].before = Some(nodes)));
        all
    }

    pub fn locate_one(&self, point: Point) -> Location {
        self.locate(Batch { top: &[point.top], exact: &[point.exact] }).remove(0)
    }
}
