//! The states of a cluster that one run looks at.

use crate::Scenario;
use crate::cluster::NodeId;
use crate::keys::Point;
use crate::placement::{Chooser, Placement, Placements, Pool, Table};

/// A placement, and the nodes that can take a copy in it.
#[derive(Clone)]
pub(super) struct State {
    pub placement: Placement,
    pub pool: Pool,
}

impl State {
    /// With every node that `placement` uses, failed or not.
    pub fn whole(scenario: &Scenario, placement: &Placement) -> Self {
        Self::new(scenario, placement, |_| true)
    }

    pub fn live(scenario: &Scenario, ring: &Placements) -> Self {
        Self::new(scenario, &ring.now, |node| !scenario.failed[node])
    }

    fn new(scenario: &Scenario, placement: &Placement, admit: impl Fn(usize) -> bool) -> Self {
        let holders = placement.holders();
        let pool = Pool::new(scenario.rule, &scenario.cluster, |node| holders[node] && admit(node));
        Self { placement: placement.clone(), pool }
    }

    pub fn replicas(&self, point: Point) -> Vec<NodeId> {
        self.placement.replicas(&self.pool, point)
    }

    pub fn chooser(&self, with_heirs: bool) -> Chooser {
        self.placement.chooser(&self.pool, with_heirs)
    }

    pub fn table(&self) -> &Table {
        self.placement.first_choices().expect("only a placement with a table is counted by slots")
    }
}

#[derive(Clone)]
pub(super) struct States {
    /// After changes and failures.
    pub live: State,
    /// After changes only, if any node has failed.
    pub intact: Option<State>,
    /// Before the changes, if there are any.
    pub before: Option<State>,
    /// Under a bound, `live` with its full nodes.
    pub unbounded: Option<State>,
}

impl States {
    pub fn new(scenario: &Scenario, ring: &Placements) -> Self {
        let intact = scenario.has_failure().then(|| State::whole(scenario, ring.intact()));
        let before = ring.before.as_ref().map(|before| State::whole(scenario, before));
        Self { intact, before, ..Self::only(State::live(scenario, ring)) }
    }

    pub fn only(live: State) -> Self {
        Self { live, intact: None, before: None, unbounded: None }
    }

    pub fn all(&self) -> [Option<&State>; 4] {
        [Some(&self.live), self.intact.as_ref(), self.before.as_ref(), self.unbounded.as_ref()]
    }

    pub fn is_full(&self, node: NodeId) -> bool {
        !self.live.pool.has(node) && self.unbounded.as_ref().is_some_and(|own| own.pool.has(node))
    }
}
