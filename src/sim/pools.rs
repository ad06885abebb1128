//! The states of a cluster that one run looks at.

use crate::Scenario;
use crate::cluster::NodeId;
use crate::placement::{Placement, Pool, Ring};

/// The nodes that can take a copy, in each state.
pub(super) struct Pools {
    /// After changes and failures.
    pub live: Pool,
    /// After changes only, if any node has failed.
    pub intact: Option<Pool>,
    /// Before the changes, if there are any.
    pub before: Option<Pool>,
    /// The first live node, and the pool without it: the drill that asks who suffers when a node dies.
    pub drill: Option<(NodeId, Pool)>,
}

impl Pools {
    pub fn new(scenario: &Scenario, ring: &Ring) -> Self {
        let live = live(scenario, ring);
        let is_live = |node: usize| live.group(node as NodeId).is_some();
        let victim = (0..scenario.cluster.node_count()).find(|&node| is_live(node));
        let without = |victim| Pool::new(scenario.rule, &scenario.cluster, |node| is_live(node) && node != victim);
        Self {
            intact: scenario.has_failure().then(|| whole(scenario, &ring.now)),
            before: ring.before.as_ref().map(|before| whole(scenario, before)),
            drill: victim.map(|victim| (victim as NodeId, without(victim))),
            live,
        }
    }
}

/// Every node that `placement` uses, failed or not.
pub(super) fn whole(scenario: &Scenario, placement: &Placement) -> Pool {
    Pool::new(scenario.rule, &scenario.cluster, |node| placement.holders()[node])
}

pub(super) fn live(scenario: &Scenario, ring: &Ring) -> Pool {
    Pool::new(scenario.rule, &scenario.cluster, |node| ring.now.holders()[node] && !scenario.failed[node])
}
