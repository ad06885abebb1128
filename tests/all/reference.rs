//! The rules in their plainest form: one key at a time, with `md-5`, whole orders and sorting.

use md5::{Digest, Md5};
use ringlab::placement::Placement;
use ringlab::{Model, Scenario};
use std::collections::BTreeSet;

pub fn hash(key: impl AsRef<[u8]>) -> u32 {
    u32::from_be_bytes(Md5::digest(key)[..4].try_into().unwrap())
}

fn jump(mut state: u64, buckets: usize) -> usize {
    let mut bucket = 0;
    loop {
        state = state.wrapping_mul(2_862_933_555_777_941_757).wrapping_add(1);
        match ((bucket + 1) as f64 * (2f64.powi(31) / ((state >> 33) + 1) as f64)) as usize {
            next if next < buckets => bucket = next,
            _ => return bucket,
        }
    }
}

/// One side of a change.
pub struct Side<'a> {
    scenario: &'a Scenario,
    placement: &'a Placement,
    members: Vec<u32>,
    anchors: Vec<(u32, u32)>,
}

impl<'a> Side<'a> {
    pub fn new(scenario: &'a Scenario, placement: &'a Placement, weights: &[f64]) -> Self {
        let members: Vec<u32> = (0..weights.len() as u32).filter(|&node| weights[node as usize] > 0.0).collect();
        let mut anchors = Vec::new();
        for &node in &members {
            let name = scenario.cluster.nodes.name(node as usize);
            let count = f64::from(scenario.plan.vnodes) * weights[node as usize] / scenario.cluster.unit_weight();
            anchors.push((hash(&*name), node));
            if scenario.plan.model == Model::Anchor {
                anchors.extend((1..count.round() as u32).map(|number| (hash(format!("{name}-{number}")), node)));
            }
        }
        anchors.sort();
        Self { scenario, placement, members, anchors }
    }

    fn order(&self, hash: u32) -> Vec<u32> {
        let from = |owners: &[u32], first: usize| [&owners[first..], &owners[..first]].concat();
        let table = |slot: usize| self.placement.table().unwrap().lap(slot).map(|(_, owner)| owner).collect();
        let next_anchor = |hash: u32| self.anchors.iter().position(|&(position, _)| position >= hash).unwrap_or(0);
        let anchor_owners = || self.anchors.iter().map(|&(_, node)| node).collect::<Vec<_>>();
        let mut order: Vec<u32> = match self.scenario.plan.model {
            Model::Partition => table((u64::from(hash) >> (32 - self.scenario.plan.partition_power)) as usize),
            Model::Anchor => from(&anchor_owners(), next_anchor(hash)),
            Model::Modulo => from(&self.members, hash as usize % self.members.len()),
            Model::Jump => from(&self.members, jump(hash.into(), self.members.len())),
            Model::Maglev => table(hash as usize % self.placement.table().unwrap().cut().slot_count()),
            Model::MultiProbe => {
                let probes = self.placement.table().unwrap().cut().probes(hash).into_iter();
                let reach = |probe: u32| (self.anchors[next_anchor(probe)].0.wrapping_sub(probe), next_anchor(probe));
                from(&anchor_owners(), probes.map(reach).min().unwrap().1)
            }
            Model::Rendezvous => match self.placement {
                Placement::Ranking(ranking) => ranking.order(hash).into_iter().map(|(node, _)| node).collect(),
                Placement::Table(_) => panic!("rendezvous has no table"),
            },
        };
        let mut seen = BTreeSet::new();
        order.retain(|&node| seen.insert(node));
        order
    }

    pub fn replicas(&self, hash: u32, is_down: impl Fn(u32) -> bool) -> Vec<u32> {
        let order: Vec<u32> = self.order(hash).into_iter().filter(|&node| !is_down(node)).collect();
        let zone = |node: u32| self.scenario.cluster.zone_of[node as usize];
        let rank = |at: usize| order[..at].iter().filter(|&&earlier| zone(earlier) == zone(order[at])).count();
        let mut positions: Vec<usize> = (0..order.len()).collect();
        if self.scenario.rule.zone_aware {
            positions.sort_by_key(|&at| (rank(at), at));
        }
        positions.into_iter().take(self.scenario.rule.replicas).map(|at| order[at]).collect()
    }
}
