//! Models give each hash an order of nodes; one rule picks the replicas from it.

mod anchor;
mod circle;
mod draws;
mod jump;
mod label;
mod lanes;
mod maglev;
mod model;
mod modulo;
mod multi_probe;
mod partition;
mod picks;
mod rendezvous;
mod rule;
mod shortlist;
mod table;

pub use anchor::anchor_count;
pub use label::Label;
pub use maglev::maglev_entries;
pub use model::{Model, Plan};
pub(crate) use partition::listed_ring;
pub use picks::Picks;
pub use rule::{Pool, Rule};
pub use table::{Cut, HASH_SPACE, NOBODY, Rows, Table, Walker};

use crate::cluster::{Cluster, NodeId};
use fearless_simd::Level;
use std::sync::Arc;

/// Odd multipliers that mix 32 bits well (Wellons's "lowbias32").
const SCRAMBLERS: [u32; 2] = [0x7feb_352d, 0x846c_a68b];

/// The fast way from a batch of hashes to their replicas.
pub type Chooser = Arc<dyn Fn(Level, &[u32], &mut Picks) + Send + Sync>;

/// A node in a key's order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    /// The node.
    pub node: NodeId,
    /// The slot that names it, if one does.
    pub slot: Option<usize>,
    /// Its score, in a model that has scores.
    pub score: Option<f64>,
}

impl Candidate {
    fn in_slot(slot: usize, node: NodeId) -> Self {
        Self { node, slot: Some(slot), score: None }
    }
}

/// A model in which each key has an order of its own.
pub trait Ranking: Send + Sync {
    /// Whether each node takes part.
    fn holders(&self) -> &[bool];
    /// The order of a hash, in which every node that takes part comes at least once.
    fn order(&self, hash: u32) -> Box<dyn Iterator<Item = Candidate> + '_>;
    /// How a hash finds its first node, a short sentence a step.
    fn explain(&self, hash: u32) -> Vec<String>;
    /// The table that names each key's first node, if there is one.
    fn first_choices(&self) -> Option<&Arc<Table>>;
    /// The fast way to the replicas that `pool`'s rule picks from [`Self::order`].
    fn chooser(self: Arc<Self>, pool: &Pool) -> Chooser;
    /// The memory that a lookup needs.
    fn bytes(&self) -> usize;
}

/// Where a model sends every hash, for one state of a cluster.
#[derive(Clone)]
pub enum Placement {
    /// Keys fall into slots, and all keys of a slot go to the same nodes.
    Table(Arc<Table>),
    /// Each key has its own order of nodes.
    Ranking(Arc<dyn Ranking>),
}

impl Placement {
    /// Whether each node can be given any key at all.
    pub fn holders(&self) -> &[bool] {
        match self {
            Self::Table(table) => table.holders(),
            Self::Ranking(ranking) => ranking.holders(),
        }
    }

    /// The first node in each hash's order.
    pub fn first_owners(&self, cluster: &Cluster, hashes: &[u32]) -> Vec<NodeId> {
        if let Some(table) = self.first_choices() {
            let mut owners = hashes.to_vec();
            table.find_owners(Level::new(), &mut owners);
            return owners;
        }
        let pool = Pool::new(Rule { replicas: 1, zone_aware: false }, cluster, |node| self.holders()[node]);
        let mut picks = Picks::new(false);
        self.chooser(&pool, false)(Level::new(), hashes, &mut picks);
        picks.nodes
    }

    /// The candidates for one hash, in order.
    pub fn order(&self, hash: u32) -> Box<dyn Iterator<Item = Candidate> + '_> {
        match self {
            Self::Table(table) => {
                Box::new(table.candidates(table.cut().slot(hash)).map(|(slot, node)| Candidate::in_slot(slot, node)))
            }
            Self::Ranking(ranking) => ranking.order(hash),
        }
    }

    /// The replicas of one hash, by (rank, position).
    pub fn replicas(&self, pool: &Pool, hash: u32) -> Vec<NodeId> {
        match self {
            Self::Table(table) => table.replicas(pool, table.cut().slot(hash)),
            Self::Ranking(ranking) => pool.pick(ranking.order(hash).map(|candidate| candidate.node)),
        }
    }

    /// The fast way to the replicas of many hashes.
    pub fn chooser(&self, pool: &Pool, with_heirs: bool) -> Chooser {
        match self {
            Self::Table(table) => table.chooser(pool, with_heirs),
            Self::Ranking(ranking) => ranking.clone().chooser(pool),
        }
    }

    /// The table that names each key's first node, if there is one.
    pub fn first_choices(&self) -> Option<&Arc<Table>> {
        match self {
            Self::Table(table) => Some(table),
            Self::Ranking(ranking) => ranking.first_choices(),
        }
    }

    /// The table, if it decides each key's whole order.
    pub fn table(&self) -> Option<&Arc<Table>> {
        match self {
            Self::Table(table) => Some(table),
            Self::Ranking(_) => None,
        }
    }
}

impl From<Table> for Placement {
    fn from(table: Table) -> Self {
        Self::Table(Arc::new(table))
    }
}

/// A model built for a cluster.
#[derive(Clone)]
pub struct Ring {
    /// The placement for the cluster as it stands.
    pub now: Placement,
    /// If the cluster was changed, the placement before that.
    pub before: Option<Placement>,
}

impl Ring {
    /// For models that keep nothing through a change, and build each side from its weights alone.
    fn rebuilt<P: Into<Placement> + Send, E: Send>(
        cluster: &Cluster,
        build: impl Fn(&[f64]) -> Result<P, E> + Sync,
    ) -> Result<Self, E> {
        let (now, before) =
            rayon::join(|| build(&cluster.weights), || cluster.weights_before.as_deref().map(&build).transpose());
        Ok(Self { now: now?.into(), before: before?.map(P::into) })
    }
}
