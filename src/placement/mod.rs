//! Models give each hash an order of nodes; one rule picks the replicas from it.

mod anchor;
mod circle;
mod jump;
mod maglev;
mod model;
mod modulo;
mod multi_probe;
mod partition;
mod rendezvous;
mod rule;
mod table;

pub use anchor::anchor_count;
pub use maglev::maglev_entries;
pub use model::{Model, Plan};
pub(crate) use partition::listed_ring;
pub use rule::{Pool, Rule};
pub use table::{Cut, HASH_SPACE, Rows, Table, Walker};

use crate::cluster::{Cluster, NodeId};
use fearless_simd::Level;
use std::sync::Arc;

/// Odd multipliers that mix 32 bits well (Wellons's "lowbias32").
const SCRAMBLERS: [u32; 2] = [0x7feb_352d, 0x846c_a68b];

/// Appends each hash's replicas to a list, [`Pool::copies`] of them a hash.
pub type Chooser = Arc<dyn Fn(Level, &[u32], &mut Vec<NodeId>) + Send + Sync>;

/// A model without slots, which ranks the nodes afresh for every key.
pub trait Ranking: Send + Sync {
    /// Whether each node takes part.
    fn holders(&self) -> &[bool];
    /// Every node that takes part with its score for this hash, best first.
    fn order(&self, hash: u32) -> Vec<(NodeId, f64)>;
    /// The fast way to the replicas that `pool`'s rule picks from [`Self::order`].
    fn chooser(&self, pool: &Pool) -> Chooser;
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
        let mut owners = Vec::new();
        match self {
            Self::Table(table) => {
                owners.extend(hashes);
                table.cut().slice(Level::new(), &mut owners);
                owners.iter_mut().for_each(|slot| *slot = table.first_owner(*slot as usize));
            }
            Self::Ranking(ranking) => {
                let pool = Pool::new(Rule { replicas: 1, zone_aware: false }, cluster, |node| ranking.holders()[node]);
                ranking.chooser(&pool)(Level::new(), hashes, &mut owners);
            }
        }
        owners
    }

    /// The replicas of one hash, by (rank, position).
    pub fn replicas(&self, pool: &Pool, hash: u32) -> Vec<NodeId> {
        match self {
            Self::Table(table) => table.replicas(pool, table.cut().slot(hash)),
            Self::Ranking(ranking) => pool.pick(ranking.order(hash).into_iter().map(|(node, _)| node)),
        }
    }

    /// The table, if the model has one.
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
