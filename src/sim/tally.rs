//! The one fold: every figure is a sum over (replica set, mass) pairs.

use super::copysets::SeenSets;
use super::pools::Pools;
use crate::cluster::{Cluster, NodeId};
use std::ops::AddAssign;

/// Some keys, measured in the three ways that figures need.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mass {
    pub keys: u64,
    /// Their requests under a Zipf law.
    pub popularity: u64,
    /// The hashes that go their way, which is what infinitely many keys would count.
    pub width: u64,
}

impl Mass {
    /// The key at `position` of a batch.
    #[inline]
    pub fn of_key(popularity: &[u64], position: usize) -> Self {
        Self { keys: 1, popularity: popularity.get(position).copied().unwrap_or(0), width: 0 }
    }
}

impl AddAssign for Mass {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.keys += other.keys;
        self.popularity += other.popularity;
        self.width += other.width;
    }
}

fn add_each(sums: &mut [Mass], others: &[Mass]) {
    sums.iter_mut().zip(others).for_each(|(sum, other)| *sum += *other);
}

/// Copies that went from some nodes to others.
#[derive(Clone, Default)]
pub(super) struct Flow {
    pub gained: Vec<Mass>,
    pub shed: Vec<Mass>,
    /// The keys that had a copy on a node that no longer holds it.
    pub hit: Mass,
    /// The keys of which no copy stayed.
    pub uprooted: Mass,
}

impl Flow {
    pub fn new(nodes: usize) -> Self {
        Self { gained: vec![Mass::default(); nodes], shed: vec![Mass::default(); nodes], ..Self::default() }
    }

    #[inline]
    pub fn record(&mut self, from: &[NodeId], to: &[NodeId], mass: Mass) {
        if from.iter().eq(to) {
            return;
        }
        let mut shed = 0;
        for &node in from.iter().filter(|node| !to.contains(node)) {
            self.shed[node as usize] += mass;
            shed += 1;
        }
        to.iter().filter(|node| !from.contains(node)).for_each(|&node| self.gained[node as usize] += mass);
        if shed > 0 {
            self.hit += mass;
            if shed == from.len() {
                self.uprooted += mass;
            }
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        add_each(&mut self.gained, &other.gained);
        add_each(&mut self.shed, &other.shed);
        self.hit += other.hit;
        self.uprooted += other.uprooted;
    }
}

/// Sums over the replica sets seen so far.
pub(super) struct Tally {
    pub all: Mass,
    pub loads: Vec<Mass>,
    pub sharing_a_zone: Mass,
    /// For each zone, the keys with every copy in it.
    pub confined: Vec<Mass>,
    pub copysets: SeenSets,
    /// What the death of one more node would move.
    pub drill: Flow,
    pub failure: Flow,
    pub change: Flow,
    /// The last set in which each zone was seen, which finds a repeated zone without comparing all pairs.
    seen_in: Vec<u64>,
    sets: u64,
}

impl Tally {
    pub fn new(cluster: &Cluster, pools: &Pools) -> Self {
        let (nodes, zones) = (cluster.node_count(), cluster.zones.count());
        let flow_if = |needed: bool| Flow::new(if needed { nodes } else { 0 });
        Self {
            all: Mass::default(),
            loads: vec![Mass::default(); nodes],
            sharing_a_zone: Mass::default(),
            confined: vec![Mass::default(); zones],
            copysets: SeenSets::new(nodes, pools.live.copies()),
            drill: Flow::new(nodes),
            failure: flow_if(pools.intact.is_some()),
            change: flow_if(cluster.weights_before.is_some()),
            seen_in: vec![0; zones],
            sets: 0,
        }
    }

    /// Hands over the sums so far, and starts again from nothing.
    pub fn take(&mut self, cluster: &Cluster, pools: &Pools) -> Self {
        std::mem::replace(self, Self::new(cluster, pools))
    }

    /// Roughly the memory of a tally, for deciding how many can exist at once.
    pub fn bytes(cluster: &Cluster) -> usize {
        8 * size_of::<Mass>() * cluster.node_count()
    }

    /// Counts keys whose copies are on `nodes`.
    #[inline(always)]
    pub fn record(&mut self, cluster: &Cluster, nodes: &[NodeId], mass: Mass) {
        self.all += mass;
        self.sets += 1;
        let mut zones = 0;
        for &node in nodes {
            self.loads[node as usize] += mass;
            let seen_in = &mut self.seen_in[cluster.zone_of[node as usize] as usize];
            zones += usize::from(std::mem::replace(seen_in, self.sets) != self.sets);
        }
        if zones < nodes.len() {
            self.sharing_a_zone += mass;
        }
        if zones == 1 {
            self.confined[cluster.zone_of[nodes[0] as usize] as usize] += mass;
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.all += other.all;
        self.sharing_a_zone += other.sharing_a_zone;
        add_each(&mut self.loads, &other.loads);
        add_each(&mut self.confined, &other.confined);
        self.drill.absorb(&other.drill);
        self.failure.absorb(&other.failure);
        self.change.absorb(&other.change);
        self.copysets.absorb(other.copysets);
    }
}
