//! Which of the nodes that a walk meets get a copy.

use crate::cluster::{Cluster, NodeId, members};
use crate::placement::NOBODY;
use crate::{Stop, Stopped};
use itertools::Itertools;

#[derive(Clone, Copy, Default)]
struct Quota {
    copies: usize,
    /// How many of them may go to a rack that has one already.
    repeats: usize,
}

pub struct Strategy {
    /// Each node's datacenter and rack.
    places: Vec<(u32, u32)>,
    quotas: Vec<Quota>,
}

impl Strategy {
    /// SimpleStrategy knows neither datacenters nor racks.
    pub fn simple(weights: &[f64], replicas: usize) -> Self {
        Self::new((0..weights.len() as u32).map(|node| (0, node)).collect(), weights, replicas)
    }

    /// NetworkTopologyStrategy, with the same number of replicas in every datacenter.
    pub fn by_topology(cluster: &Cluster, weights: &[f64], datacenter_of: &[u32], replicas: usize) -> Self {
        let place = |&rack: &u32| (datacenter_of.get(rack as usize).copied().unwrap_or(0), rack);
        Self::new(cluster.zone_of.iter().map(place).collect(), weights, replicas)
    }

    fn new(places: Vec<(u32, u32)>, weights: &[f64], replicas: usize) -> Self {
        let datacenters = places.iter().map(|place| place.0 as usize + 1).max().unwrap_or(0);
        let mut quotas = vec![Quota { copies: 0, repeats: replicas }; datacenters];
        for ((datacenter, _), nodes) in members(weights).into_iter().map(|node| places[node as usize]).counts() {
            let Quota { copies, repeats } = &mut quotas[datacenter as usize];
            (*copies, *repeats) = (replicas.min(*copies + nodes), repeats.saturating_sub(1));
        }
        Self { places, quotas }
    }

    pub fn copies(&self) -> usize {
        self.quotas.iter().map(|quota| quota.copies).sum()
    }

    /// Each range's replicas. A walk that starts one token earlier takes no node that the later one passed, so
    /// the ring is read backwards, the first time only to learn what lies beyond the wrap.
    pub fn rows(&self, owners: &[NodeId], stop: Stop) -> Result<Vec<Vec<NodeId>>, Stopped> {
        let (mut rows, mut taken, mut later) =
            (vec![vec![NOBODY; owners.len()]; self.copies()], Vec::new(), Vec::new());
        let mut left = self.quotas.clone();
        for slot in (0..owners.len()).rev().cycle().take(2 * owners.len()) {
            stop.check_at(slot)?;
            let first = owners[slot];
            if first != NOBODY {
                (taken, later) = (later, taken);
                taken.clear();
                left.copy_from_slice(&self.quotas);
                for node in [first].into_iter().chain(later.iter().copied().filter(|&node| node != first)) {
                    let place = self.places[node as usize];
                    let quota = &mut left[place.0 as usize];
                    let repeats = usize::from(taken.iter().any(|&other: &NodeId| self.places[other as usize] == place));
                    if quota.copies > 0 && quota.repeats >= repeats {
                        (quota.copies, quota.repeats) = (quota.copies - 1, quota.repeats - repeats);
                        taken.push(node);
                    }
                }
            }
            rows.iter_mut().zip(&taken).for_each(|(row, &node)| row[slot] = node);
        }
        Ok(rows)
    }
}
