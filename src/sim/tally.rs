//! The one fold: every figure is a sum over (replica set, mass) pairs.

use super::copies::{Copies, Grid, Sets};
use super::copysets::{SeenSets, for_each_subset, subsets};
use super::deaths::{Deaths, Victims};
use super::states::States;
use crate::Scenario;
use crate::cluster::{Cluster, NodeId};
use crate::placement::has;

use std::sync::Arc;

/// Some keys, measured in the three ways that figures need.
#[derive(Clone, Copy, Debug, Default, derive_more::Add, derive_more::AddAssign)]
pub(super) struct Mass {
    pub keys: u64,
    /// Their requests, where keys differ in them.
    pub popularity: u64,
    /// The hashes that go their way, which is what infinitely many keys would count.
    pub width: u64,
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

    #[inline(always)]
    pub fn record(&mut self, from: &[NodeId], to: &[NodeId], failed: &[bool], needs: usize, mass: Mass) {
        if from.len() == to.len() && from.iter().zip(to).fold(from.len() >= needs, |same, (a, b)| same & (a == b)) {
            return;
        }
        // Under a bound a surviving copy can move too, which loses nothing.
        let mut shed = 0;
        for &node in from.iter().filter(|node| !has(to, node)) {
            self.shed[node as usize] += mass;
            shed += usize::from(failed[node as usize]);
        }
        to.iter().filter(|node| !has(from, node)).for_each(|&node| self.gained[node as usize] += mass);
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

/// What a tally keeps besides loads, safety, failure and movement.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Extras {
    pub victims: Victims,
    pub copysets: bool,
}

/// A copyset's smallest fatal parts are listed only if it has at most this many.
const MOST_FATAL_PARTS: f64 = 35.0;

/// Sums over the replica sets seen so far.
#[derive(Default)]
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
    /// Under a bound: the keys that it has moved or left short of copies, what they add to each node, and the
    /// most full nodes that one has passed.
    pub displaced: Mass,
    pub short: Mass,
    pub overflow: Vec<Mass>,
    pub longest_walk: usize,
    cluster: Arc<Cluster>,
    failed: Vec<bool>,
    needs: usize,
    /// The last set in which each zone was seen, which finds a repeated zone without comparing all pairs.
    seen_in: Vec<u64>,
    sets: u64,
}

impl Tally {
    /// `sets` is about how many replica sets will come.
    pub fn new(scenario: &Scenario, states: &States, extras: Extras, sets: u64) -> Self {
        let (cluster, needs) = (&scenario.cluster, scenario.needs.unwrap_or(1));
        let copies = states.unbounded.as_ref().unwrap_or(&states.live).pool.copies();
        // The tallies of one run must keep their sets in one way.
        let sets = if scenario.is_in_order() { 0 } else { sets };
        let (nodes, zones) = (cluster.node_count(), cluster.zones.count());
        let flow_if = |needed: bool| Flow::new(if needed { nodes } else { 0 });
        let has_fatal_parts = (2..=copies).contains(&needs) && subsets(copies, needs - 1) <= MOST_FATAL_PARTS;
        Self {
            loads: vec![Mass::default(); nodes],
            lost_with_zone: vec![Mass::default(); zones],
            copysets: extras.copysets.then(|| SeenSets::new(nodes, copies, sets)),
            fatal_sets: (extras.copysets && has_fatal_parts).then(|| SeenSets::new(nodes, copies + 1 - needs, sets)),
            deaths: Deaths::new(scenario, extras.victims),
            failure: flow_if(states.intact.is_some()),
            change: flow_if(states.before.is_some()),

            overflow: vec![Mass::default(); if states.unbounded.is_some() { nodes } else { 0 }],
            cluster: cluster.clone(),
            failed: scenario.failed.clone(),
            needs,
            seen_in: vec![0; zones],
            ..Self::default()
        }
    }

    /// How many threads can each have a tally.
    pub fn threads(cluster: &Cluster) -> usize {
        super::stream::threads_within_memory(8 * size_of::<Mass>() * cluster.node_count())
    }

    /// Moves the sums of all into the first, and leaves the others `fresh`.
    pub fn gather<'a>(all: impl IntoIterator<Item = &'a mut Self>, fresh: impl Fn() -> Self) -> &'a mut Self {
        let mut all = all.into_iter();
        let first = all.next().expect("there is a thread");
        all.for_each(|other| first.absorb(std::mem::replace(other, fresh())));
        first
    }

    /// [`Self::record`] for a batch of keys. `popularity` is empty when all keys are alike.
    pub fn record_keys(
        &mut self,
        keys: usize,
        copies: Copies<Grid>,
        popularity: &[u64],
        walk: &dyn Fn(usize, usize) -> usize,
    ) {
        let one = Mass { keys: 1, ..Mass::default() };
        let of_key = |key: usize| Mass { popularity: popularity.get(key).copied().unwrap_or(0), ..one };
        match (copies.all_with::<3>(), copies.all_with::<1>()) {
            (Some(copies), _) if popularity.is_empty() => self.record(keys, copies, |_| one, walk),
            (Some(copies), _) => self.record(keys, copies, of_key, walk),
            (_, Some(copies)) => self.record(keys, copies, of_key, walk),
            _ => self.record(keys, copies, of_key, walk),
        }
    }

    /// Counts some rows, a figure at a time. For each that a bound has displaced, `walk` is given the longest walk
    /// so far and returns the new one.
    #[inline(always)]
    pub fn record(
        &mut self,
        rows: usize,
        copies: Copies<impl Sets>,
        mass: impl Fn(usize) -> Mass,
        walk: impl Fn(usize, usize) -> usize,
    ) {
        let (live, needs, loads) = (copies.live, self.needs, &mut self.loads[..]);
        for row in 0..rows {
            self.all += mass(row);
            live.of(row).iter().for_each(|&node| loads[node as usize] += mass(row));
        }
        (0..rows).for_each(|row| self.record_zones(live.of(row), mass(row)));
        let is_short = |row: usize| copies.unbounded.is_some_and(|own| live.of(row).len() < own.of(row).len());
        let whole_sets = || (0..rows).filter(|&row| mass(row).keys > 0 && !is_short(row)).map(|row| live.of(row));
        self.copysets.iter_mut().for_each(|copysets| copysets.note_all(whole_sets()));
        if let Some(fatal) = &mut self.fatal_sets {
            whole_sets()
                .for_each(|nodes| for_each_subset(nodes, nodes.len() + 1 - needs, &mut |part| fatal.note(part)));
        }
        self.deaths.record(rows, live, copies.heirs, needs, &mass);
        let failed = &self.failed;
        if let Some(intact) = copies.intact {
            (0..rows).for_each(|row| self.failure.record(intact.of(row), live.of(row), failed, needs, mass(row)));
        }
        if let (Some(before), after) = (copies.before, copies.intact.unwrap_or(live)) {
            (0..rows).for_each(|row| self.change.record(before.of(row), after.of(row), failed, 0, mass(row)));
        }
        let Some(own) = copies.unbounded else { return };
        for row in (0..rows).filter(|&row| !own.of(row).iter().fold(true, |all, node| all & has(live.of(row), node))) {
            let strangers = live.of(row).iter().filter(|node| !has(own.of(row), node));
            strangers.for_each(|&node| self.overflow[node as usize] += mass(row));
            self.displaced += mass(row);
            self.short += if is_short(row) { mass(row) } else { Mass::default() };
            self.longest_walk = if mass(row).keys > 0 { walk(row, self.longest_walk) } else { self.longest_walk };
        }
    }

    #[inline(always)]
    fn record_zones(&mut self, nodes: &[NodeId], mass: Mass) {
        let zone = |node: NodeId| self.cluster.zone_of[node as usize] as usize;
        let zones = match *nodes {
            [_] => 1,
            [a, b, c] => 1 + usize::from(zone(b) != zone(a)) + usize::from((zone(c) != zone(a)) & (zone(c) != zone(b))),
            _ => {
                self.sets += 1;
                let last_seen = nodes.iter().map(|&node| std::mem::replace(&mut self.seen_in[zone(node)], self.sets));
                last_seen.filter(|&set| set != self.sets).count()
            }
        };
        if zones < nodes.len() {
            self.sharing_a_zone += mass;
        }
        if zones == 1 {
            self.in_one_zone += mass;
            self.lost_with_zone[zone(nodes[0])] += mass;
        } else if zones <= self.needs {
            self.record_zone_losses(nodes, mass);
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
        self.displaced += other.displaced;
        self.short += other.short;
        add_each(&mut self.overflow, &other.overflow);
        self.longest_walk = self.longest_walk.max(other.longest_walk);
        self.deaths.absorb(&other.deaths);
        self.failure.absorb(&other.failure);
        self.change.absorb(&other.change);
        let sets = self.copysets.iter_mut().chain(&mut self.fatal_sets);
        sets.zip(other.copysets.into_iter().chain(other.fatal_sets)).for_each(|(own, other)| own.absorb(other));
    }
}
