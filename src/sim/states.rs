//! The states of a cluster that one run looks at.

use crate::Scenario;

use crate::placement::{Placement, Placements, Pool};

/// The nodes that can take a copy, in each state.
#[derive(Clone)]
pub(super) struct States {
    /// After changes and failures.
    pub live: Pool,
    /// After changes only, if any node has failed.
    pub intact: Option<Pool>,
    /// Before the changes, if there are any.
    pub before: Option<Pool>,
    /// Under a bound, `live` with its full nodes.
    pub unbounded: Option<Pool>,
}

impl States {
    pub fn is_full(&self, node: crate::cluster::NodeId) -> bool {
        !self.live.has(node) && self.unbounded.as_ref().is_some_and(|pool| pool.has(node))
    }
    pub fn new(scenario: &Scenario, ring: &Placements) -> Self {
        Self {
            live: live(scenario, ring),
            intact: scenario.has_failure().then(|| whole(scenario, ring.intact())),
            before: ring.before.as_ref().map(|before| whole(scenario, before)),
            unbounded: None,
        }
    }
}

/// Every node that `placement` uses, failed or not.
pub(super) fn whole(scenario: &Scenario, placement: &Placement) -> Pool {
    Pool::new(scenario.rule, &scenario.cluster, |node| placement.holders()[node])
}

pub(super) fn live(scenario: &Scenario, ring: &Placements) -> Pool {
    Pool::new(scenario.rule, &scenario.cluster, |node| ring.now.holders()[node] && !scenario.failed[node])
}
