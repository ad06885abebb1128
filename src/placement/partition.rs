//! The partition table: a hash's top bits pick one of 2^power equal slots, which are dealt to the nodes.

use super::{Cut, HASH_SPACE, Plan, Ring, Rows, Table};
use crate::cluster::{Cluster, NodeId, all_equal, members};
use crate::words::grouped;
use crate::{Stop, Stopped, Watch};
use fearless_simd::{Level, dispatch};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use std::iter::repeat_n;
use std::sync::Arc;

struct TopBits(u32);

impl Cut for TopBits {
    fn slot_count(&self) -> usize {
        1 << self.0
    }

    fn slice(&self, level: Level, hashes: &mut [u32]) {
        let shift = 32 - self.0;
        dispatch!(level, _ => hashes.iter_mut().for_each(|hash| *hash = hash.unbounded_shr(shift)));
    }

    fn width(&self, _slot: usize) -> u64 {
        HASH_SPACE >> self.0
    }

    fn bytes_a_slot(&self) -> usize {
        4
    }

    fn identity(&self) -> (&'static str, u64) {
        ("top bits", self.0.into())
    }

    fn explain(&self, hash: u32) -> Vec<String> {
        let (partition, all) = (self.slot(hash) as u64, self.slot_count() as u64);
        vec![format!("top {} bits: partition {} of {}", self.0, grouped(partition), grouped(all))]
    }

    fn position(&self, slot: usize) -> Option<u32> {
        Some(((slot as u64 + 1) * self.width(slot) - 1) as u32)
    }
}

pub(super) fn build(plan: &Plan, cluster: &Cluster, watch: Watch) -> Result<Ring, Stopped> {
    let cut: Arc<dyn Cut> = Arc::new(TopBits(plan.partition_power));
    let table = |owners| Table::walked(cut.clone(), owners, cluster.node_count()).into();
    let mut owners = deal(&cluster.starting_weights()[..cluster.starting_len], cut.slot_count());
    if plan.shuffle {
        shuffle(&mut owners, &mut Xoshiro256PlusPlus::seed_from_u64(plan.seed), watch)?;
    }
    if cluster.weights_before.is_none() {
        return Ok(Ring { now: table(owners), before: None });
    }
    let handed_over = hand_over(&owners, &cluster.weights, plan.seed, watch.stop)?;
    Ok(Ring { now: table(handed_over), before: Some(table(owners)) })
}

/// A ring whose replicas are listed, a row of nodes for each, instead of dealt and walked to.
pub fn listed_ring(power: u32, rows: &Rows, rows_before: Option<&Rows>, cluster: &Cluster) -> Ring {
    let cut: Arc<dyn Cut> = Arc::new(TopBits(power));
    let table = |rows: &Rows| Table::listed(cut.clone(), rows.clone(), cluster.node_count()).into();
    Ring { now: table(rows), before: rows_before.map(table) }
}

/// Deals in turn, a heavier node more often, so that each node's partitions are evenly spaced.
fn deal(weights: &[f64], partitions: usize) -> Vec<NodeId> {
    if all_equal(weights) {
        return members(weights).into_iter().cycle().take(partitions).collect();
    }
    let mut turns = Vec::with_capacity(partitions);
    for (node, quota) in (0..).zip(quotas(weights, partitions, &vec![0; weights.len()])) {
        let phase = (f64::from(node) + 0.5) / weights.len() as f64;
        let time = |turn: usize| ((turn as f64 + phase) / quota as f64 * HASH_SPACE as f64) as u32;
        turns.extend((0..quota).map(|turn| (time(turn), node)));
    }
    turns.par_sort_unstable();
    turns.into_iter().map(|(_, node)| node).collect()
}

/// Each node's share of the partitions, rounded down or up. Rounding up goes first to the nodes that
/// already hold that much, which spares a move, and then to the largest remainders.
fn quotas(weights: &[f64], partitions: usize, held: &[usize]) -> Vec<usize> {
    let total: f64 = weights.iter().sum();
    let shares: Vec<f64> = weights.iter().map(|weight| weight * partitions as f64 / total).collect();
    let mut quotas: Vec<usize> = shares.iter().map(|&share| share as usize).collect();
    let mut claims = members(weights);
    claims.sort_by_cached_key(|&node| {
        let (node, remainder) = (node as usize, shares[node as usize].fract());
        std::cmp::Reverse((remainder > 0.0 && held[node] > quotas[node], remainder.to_bits()))
    });
    let left = partitions - quotas.iter().sum::<usize>();
    claims.into_iter().take(left).for_each(|node| quotas[node as usize] += 1);
    quotas
}

/// Moves only the surplus partitions, picked at random so that a new node does not get a run of them.
fn hand_over(owners: &[NodeId], weights: &[f64], seed: u64, stop: Stop) -> Result<Vec<NodeId>, Stopped> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(!seed);
    let mut unvisited = vec![0; weights.len()];
    owners.iter().for_each(|&owner| unvisited[owner as usize] += 1);
    let quotas = quotas(weights, owners.len(), &unvisited);
    let balances = || unvisited.iter().zip(&quotas);
    let mut surplus: Vec<usize> = balances().map(|(held, quota)| held.saturating_sub(*quota)).collect();
    let wanted = balances().zip(0..).flat_map(|((held, quota), node)| repeat_n(node, quota.saturating_sub(*held)));
    let mut takers: Vec<NodeId> = wanted.collect();
    shuffle(&mut takers, &mut random.clone(), stop.into())?;

    let mut owners = owners.to_vec();
    for (partition, owner) in owners.iter_mut().enumerate() {
        stop.check_at(partition)?;
        let giver = *owner as usize;
        if below(unvisited[giver], &mut random) < surplus[giver] {
            surplus[giver] -= 1;
            *owner = takers.pop().expect("surpluses and shortfalls are equal");
        }
        unvisited[giver] -= 1;
    }
    Ok(owners)
}

/// Fisher and Yates's shuffle. `rand` promises stable output only of its generators, not of its shuffle,
/// and a saved seed must give the same table in every release. This one can also be cancelled.
fn shuffle(nodes: &mut [NodeId], random: &mut impl Rng, watch: Watch) -> Result<(), Stopped> {
    for last in (1..nodes.len()).rev() {
        watch.report_at(nodes.len() - last, nodes.len() as f64)?;
        nodes.swap(last, below(last + 1, random));
    }
    Ok(())
}

fn below(bound: usize, random: &mut impl Rng) -> usize {
    ((u128::from(random.next_u64()) * bound as u128) >> 64) as usize
}
