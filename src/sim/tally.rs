//! The one fold: every figure is a sum over (replica set, mass) pairs.

use super::copysets::{SeenSets, for_each_subset, subsets};
use super::deaths::{Deaths, Victims};
use super::states::States;
use crate::Scenario;
use crate::cluster::{Cluster, NodeId};
use std::ops::AddAssign;
use std::sync::Arc;

/// Some keys, measured in the three ways that figures need.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mass {
    pub keys: u64,
    /// Their requests, where keys differ in them.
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

pub(super) fn add_each(sums: &mut [Mass], others: &[Mass]) {
    sums.iter_mut().zip(others).for_each(|(sum, other)| *sum += *other);
}

/// Copies that went from some nodes to others.
#[derive(Clone, Default)]
pub(super) struct Flow {
    pub gained: Vec<Mass>,
    pub shed: Vec<Mass>,
    /// The keys that had a copy on a failed node.
    pub hit: Mass,
    /// The keys that had fewer copies on the other nodes than they need.
    pub lost: Mass,
}

impl Flow {
    pub fn new(nodes: usize) -> Self {
        Self { gained: vec![Mass::default(); nodes], shed: vec![Mass::default(); nodes], ..Self::default() }
    }

    #[inline]
    pub fn record(&mut self, from: &[NodeId], to: &[NodeId], failed: &[bool], needs: usize, mass: Mass) {
        if from.iter().eq(to) && from.len() >= needs {
            return;
        }
        let mut shed = 0;
        for &node in from.iter().filter(|node| !to.contains(node)) {
            self.shed[node as usize] += mass;
            shed += usize::from(failed[node as usize]);
        }
        to.iter().filter(|node| !from.contains(node)).for_each(|&node| self.gained[node as usize] += mass);
        if shed > 0 {
            self.hit += mass;
        }
        if from.len() - shed < needs {
            self.lost += mass;
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        add_each(&mut self.gained, &other.gained);
        add_each(&mut self.shed, &other.shed);
        self.hit += other.hit;
        self.lost += other.lost;
    }
}

/// Where some keys' copies are, in each state of the cluster that a run looks at.
#[derive(Clone, Copy)]
pub(super) struct Copies<'a> {
    pub live: &'a [NodeId],
    /// Who would take over from each of `live`, if that is asked.
    pub heirs: &'a [NodeId],
    /// Before the failures, if there are any.
    pub intact: Option<&'a [NodeId]>,
    /// Before the changes, if there are any.
    pub before: Option<&'a [NodeId]>,
}

/// What a tally keeps besides loads, safety, failure and movement.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Extras {
    pub victims: Victims,
    pub copysets: bool,
}

/// A copyset's smallest fatal parts are listed only if it has at most this many.
const MOST_FATAL_PARTS: f64 = 35.0;

/// Sums over the replica sets seen so far.
pub(super) struct Tally {
    pub all: Mass,
    pub loads: Vec<Mass>,
    pub sharing_a_zone: Mass,
    pub in_one_zone: Mass,
    /// For each zone, the keys that are lost with it.
    pub lost_with_zone: Vec<Mass>,
    pub copysets: Option<SeenSets>,
    /// The smallest sets of nodes whose failure loses a key, where those are not the copysets.
    pub fatal_sets: Option<SeenSets>,
    pub deaths: Deaths,
    pub failure: Flow,
    pub change: Flow,
    cluster: Arc<Cluster>,
    scenario: Scenario,
    needs: usize,
    /// The last set in which each zone was seen, which finds a repeated zone without comparing all pairs.
    seen_in: Vec<u64>,
    sets: u64,
}

impl Tally {
    /// `sets` is about how many replica sets will come.
    pub fn new(scenario: &Scenario, states: &States, extras: Extras, sets: u64) -> Self {
        let (cluster, needs, copies) = (&scenario.cluster, scenario.needs.unwrap_or(1), states.live.copies());
        let (nodes, zones) = (cluster.node_count(), cluster.zones.count());
        let flow_if = |needed: bool| Flow::new(if needed { nodes } else { 0 });
        let has_fatal_parts = (2..=copies).contains(&needs) && subsets(copies, needs - 1) <= MOST_FATAL_PARTS;
        Self {
            all: Mass::default(),
            loads: vec![Mass::default(); nodes],
            sharing_a_zone: Mass::default(),
            in_one_zone: Mass::default(),
            lost_with_zone: vec![Mass::default(); zones],
            copysets: extras.copysets.then(|| SeenSets::new(nodes, copies, sets)),
            fatal_sets: (extras.copysets && has_fatal_parts).then(|| SeenSets::new(nodes, copies + 1 - needs, sets)),
            deaths: Deaths::new(scenario, extras.victims),
            failure: flow_if(states.intact.is_some()),
            change: flow_if(states.before.is_some()),
            cluster: cluster.clone(),
            scenario: scenario.clone(),
            needs,
            seen_in: vec![0; zones],
            sets: 0,
        }
    }

    /// Roughly the memory of a tally, for deciding how many can exist at once.
    pub fn bytes(cluster: &Cluster) -> usize {
        8 * size_of::<Mass>() * cluster.node_count()
    }

    /// Counts some keys.
    #[inline(always)]
    pub fn record(&mut self, copies: Copies, mass: Mass) {
        let (nodes, needs) = (copies.live, self.needs);
        self.all += mass;
        self.sets += 1;
        let mut zones = 0;
        for &node in nodes {
            self.loads[node as usize] += mass;
            let seen_in = &mut self.seen_in[self.cluster.zone_of[node as usize] as usize];
            zones += usize::from(std::mem::replace(seen_in, self.sets) != self.sets);
        }
        if zones < nodes.len() {
            self.sharing_a_zone += mass;
        }
        if zones == 1 {
            self.in_one_zone += mass;
            self.lost_with_zone[self.cluster.zone_of[nodes[0] as usize] as usize] += mass;
        } else if zones <= needs {
            self.record_zone_losses(nodes, mass);
        }
        if let (Some(copysets), 1..) = (&mut self.copysets, mass.keys) {
            copysets.note(nodes);
            if let Some(fatal) = &mut self.fatal_sets {
                for_each_subset(nodes, nodes.len() + 1 - needs, &mut |part| fatal.note(part));
            }
        }
        self.deaths.record(nodes, copies.heirs, needs, mass);
        if let Some(intact) = copies.intact {
            self.failure.record(intact, nodes, &self.scenario.failed, needs, mass);
        }
        if let Some(before) = copies.before {
            self.change.record(before, copies.intact.unwrap_or(nodes), &self.scenario.failed, 0, mass);
        }
    }

    fn record_zone_losses(&mut self, nodes: &[NodeId], mass: Mass) {
        let zone = |node: &NodeId| self.cluster.zone_of[*node as usize];
        for (at, own) in nodes.iter().map(zone).enumerate() {
            let elsewhere = |nodes: &[NodeId]| nodes.iter().filter(|node| zone(node) != own).count();
            if elsewhere(&nodes[..at]) == at && elsewhere(nodes) < self.needs {
                self.lost_with_zone[own as usize] += mass;
            }
        }
    }

    /// Drops the sets that were noted twice.
    pub fn settle(&mut self) {
        self.copysets.iter_mut().chain(&mut self.fatal_sets).for_each(SeenSets::settle);
    }

    pub fn absorb(&mut self, other: Self) {
        self.all += other.all;
        self.sharing_a_zone += other.sharing_a_zone;
        self.in_one_zone += other.in_one_zone;
        add_each(&mut self.loads, &other.loads);
        add_each(&mut self.lost_with_zone, &other.lost_with_zone);
        self.deaths.absorb(&other.deaths);
        self.failure.absorb(&other.failure);
        self.change.absorb(&other.change);
        let sets = self.copysets.iter_mut().chain(&mut self.fatal_sets);
        sets.zip(other.copysets.into_iter().chain(other.fatal_sets)).for_each(|(own, other)| own.absorb(other));
    }
}
