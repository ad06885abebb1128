//! Models give each hash an order of nodes; one rule picks the replicas from it.

pub(crate) mod anchors;
pub(crate) mod circle;
pub(crate) mod draws;
pub(crate) mod lanes;
mod picks;
pub(crate) mod remainder;
mod rule;
mod shortlist;
mod slots;
mod table;

pub(crate) use picks::{Picks, has, row_of};
pub use rule::Rule;
pub(crate) use rule::{Pool, ShrinkingPool};
pub(crate) use slots::{Slots, width_of};
pub(crate) use table::{NOBODY, Rows, Shortlists, StandIns, Table};

use crate::cluster::{Cluster, NodeId};
use crate::keys::{Batch, Point};
use fearless_simd::Level;
use std::sync::Arc;

/// Odd multipliers that mix 32 bits well (Wellons's "lowbias32").
pub(crate) const SCRAMBLERS: [u32; 2] = [0x7feb_352d, 0x846c_a68b];

/// The fast way from a batch of hashes to their replicas.
pub(crate) type Chooser = Arc<dyn Fn(Level, Batch, &mut Picks) + Send + Sync>;

/// A node in a key's order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Candidate {
    pub node: NodeId,
    /// The slot that names it, if one does.
    pub slot: Option<usize>,
    pub score: Option<f64>,
}

impl Candidate {
    pub(crate) fn in_slot(slot: usize, node: NodeId) -> Self {
        Self { node, slot: Some(slot), score: None }
    }
}

/// A model in which each key has an order of its own.
pub(crate) trait Ranking: Send + Sync {
    /// The order of a hash, in which every node that takes part comes at least once.
    fn order(&self, point: Point) -> Box<dyn Iterator<Item = Candidate> + '_>;

    /// The fast way to the replicas that `pool`'s rule picks from [`Self::order`].
    fn chooser(self: Arc<Self>, pool: &Pool) -> Chooser;

    /// How it finds each key's first node.
    fn first_step(&self) -> FirstStep<'_>;
}

/// How a placement finds a key's first node.
pub(crate) enum FirstStep<'a> {
    Table(&'a Arc<Table>),
    /// By scoring every node that takes part, which needs this much memory.
    Scores {
        holders: &'a [bool],
        bytes: usize,
    },
}

/// Where a model sends every hash, for one state of a cluster.
#[derive(Clone)]
#[expect(private_interfaces, reason = "scripts only pass a placement on")]
pub enum Placement {
    /// Keys fall into slots, and all keys of a slot go to the same nodes.
    Table(Arc<Table>),
    /// Each key has its own order of nodes.
    Ranking(Arc<dyn Ranking>),
}

impl Placement {
    fn first_step(&self) -> FirstStep<'_> {
        match self {
            Self::Table(table) => FirstStep::Table(table),
            Self::Ranking(ranking) => ranking.first_step(),
        }
    }

    /// Whether each node can be given any key at all.
    pub(crate) fn holders(&self) -> &[bool] {
        match self.first_step() {
            FirstStep::Table(table) => table.holders(),
            FirstStep::Scores { holders, .. } => holders,
        }
    }

    /// The memory that a plain lookup needs.
    pub(crate) fn bytes(&self) -> usize {
        match self.first_step() {
            FirstStep::Table(table) => table.slots().bytes_a_slot() * table.owners().len(),
            FirstStep::Scores { bytes, .. } => bytes,
        }
    }

    /// How a hash finds its first node, a short sentence a step.
    pub(crate) fn explain(&self, point: Point) -> Vec<String> {
        let nodes = || crate::text::grouped(self.holders().iter().filter(|&&holds| holds).count());
        let by_scores = || vec![format!("score it with all {} nodes, best first", nodes())];
        self.first_choices().map_or_else(by_scores, |table| table.slots().explain(point))
    }

    /// The first node in each hash's order.
    pub(crate) fn first_owners(&self, cluster: &Cluster, points: Batch) -> Vec<NodeId> {
        if let Some(table) = self.first_choices() {
            let mut owners = points.top.to_vec();
            table.find_owners(Level::new(), &mut owners, points.exact);
            return owners;
        }
        let pool = Pool::new(Rule { replicas: 1, zone_aware: false }, cluster, |node| self.holders()[node]);
        let mut picks = Picks::new(false);
        self.chooser(&pool, false)(Level::new(), points, &mut picks);
        picks.nodes
    }

    /// The candidates for one hash, in order.
    pub(crate) fn order(&self, point: Point) -> Box<dyn Iterator<Item = Candidate> + '_> {
        match self {
            Self::Table(table) => {
                Box::new(table.candidates(table.slots().slot(point)).map(|(slot, node)| Candidate::in_slot(slot, node)))
            }
            Self::Ranking(ranking) => ranking.order(point),
        }
    }

    /// The replicas of one hash, by (rank, position).
    pub(crate) fn replicas(&self, pool: &Pool, point: Point) -> Vec<NodeId> {
        match self {
            Self::Table(table) => table.replicas(pool, table.slots().slot(point)),
            Self::Ranking(ranking) => pool.pick(ranking.order(point).map(|candidate| candidate.node)),
        }
    }

    /// The fast way to the replicas of many hashes.
    pub(crate) fn chooser(&self, pool: &Pool, with_heirs: bool) -> Chooser {
        match self {
            Self::Table(table) => table.chooser(pool, with_heirs),
            Self::Ranking(ranking) => ranking.clone().chooser(pool),
        }
    }

    /// The table that names each key's first node, if there is one.
    pub(crate) fn first_choices(&self) -> Option<&Arc<Table>> {
        if let FirstStep::Table(table) = self.first_step() { Some(table) } else { None }
    }

    /// The first node of each slot, if the model has slots.
    pub fn slot_owners(&self) -> &[NodeId] {
        self.first_choices().map_or(&[], |table| table.owners())
    }

    /// The table, if it decides each key's whole order.
    pub(crate) fn table(&self) -> Option<&Arc<Table>> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }
}

impl From<Table> for Placement {
    fn from(table: Table) -> Self {
        Self::Table(Arc::new(table))
    }
}

/// A model built for a cluster, before and after its changes.
#[derive(Clone)]
pub struct Placements {
    /// The placement for the cluster as it stands.
    pub now: Placement,
    /// If the cluster was changed, the placement before that.
    pub before: Option<Placement>,
    pub(crate) ejection: Option<Ejection>,
}

/// For a system that builds its ring anew when a node dies. All its tables have the same slots.
#[derive(Clone)]
pub(crate) struct Ejection {
    /// With no node failed.
    pub intact: Placement,
    /// With one more, unless that is the last.
    pub without: Arc<dyn Fn(NodeId) -> Option<Table> + Send + Sync>,
}

impl Placements {
    pub(crate) fn new(now: Placement, before: Option<Placement>) -> Self {
        Self { now, before, ejection: None }
    }

    /// The table whose slots say where a key is in every state, if there is one.
    pub(crate) fn one_table(&self) -> Option<&Arc<Table>> {
        let (now, before) = (self.now.table()?, self.before.as_ref().unwrap_or(&self.now).table()?);
        Arc::ptr_eq(now.slots(), before.slots()).then_some(now)
    }

    /// The placement after the changes, but before the failures.
    pub(crate) fn intact(&self) -> &Placement {
        self.ejection.as_ref().map_or(&self.now, |ejection| &ejection.intact)
    }

    /// For models that keep nothing through a change, and build each side from its weights alone.
    pub(crate) fn rebuilt<P: Into<Placement> + Send, E: Send>(
        cluster: &Cluster,
        build: impl Fn(&[f64]) -> Result<P, E> + Sync,
    ) -> Result<Self, E> {
        let (now, before) =
            rayon::join(|| build(&cluster.weights), || cluster.weights_before.as_deref().map(&build).transpose());
        Ok(Self::new(now?.into(), before?.map(P::into)))
    }
}
