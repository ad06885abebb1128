//! The rules in their plainest form: one key at a time, with `md-5`, whole orders and sorting.

use md5::{Digest, Md5};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use ringlab::{Model, Scenario};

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

struct Plan {
    model: Model,
    partition_power: u64,
    vnodes: u32,
    probes: u32,
    shuffle: bool,
    seed: u64,
}

impl Plan {
    fn of(scenario: &Scenario) -> Self {
        let all = &scenario.in_force;
        let [partition_power, vnodes, probes, seed] =
            [all.partition_power, all.vnodes, all.probes, all.seed].map(Option::unwrap);
        Self {
            model: all.model.unwrap(),
            partition_power,
            vnodes: vnodes as u32,
            probes: probes as u32,
            shuffle: all.shuffle.unwrap(),
            seed,
        }
    }
}

const MIXERS: [u32; 2] = [0x7feb_352d, 0x846c_a68b];
const GOLDEN: u32 = 0x9e37_79b9;

fn scrambled(value: u32) -> u32 {
    let mixed = value.wrapping_mul(MIXERS[0]);
    (mixed ^ mixed >> 15).wrapping_mul(MIXERS[1])
}

pub fn drawn(hash: u32, draw: u32) -> u32 {
    let start = hash.wrapping_add(draw.wrapping_mul(GOLDEN));
    let mixed = scrambled(start ^ start >> 16);
    if draw == 0 { hash } else { mixed ^ mixed >> 16 }
}

fn below(bound: usize, random: &mut Xoshiro256PlusPlus) -> usize {
    ((u128::from(random.next_u64()) * bound as u128) >> 64) as usize
}

fn shuffle(nodes: &mut [u32], mut random: Xoshiro256PlusPlus) {
    (1..nodes.len()).rev().for_each(|last| nodes.swap(last, below(last + 1, &mut random)));
}

/// Whole shares. What is left goes to those who hold more already, and then to the largest remainders.
fn quotas(weights: &[f64], all: usize, held: impl Fn(usize) -> usize) -> Vec<usize> {
    let share = |node: usize| weights[node] * all as f64 / weights.iter().sum::<f64>();
    let mut quotas: Vec<usize> = (0..weights.len()).map(|node| share(node) as usize).collect();
    let mut nodes: Vec<usize> = (0..weights.len()).filter(|&node| weights[node] > 0.0).collect();
    let claim = |node: usize| (share(node).fract() > 0.0 && held(node) > quotas[node], share(node).fract());
    nodes.sort_by(|&a, &b| claim(b).partial_cmp(&claim(a)).unwrap());
    nodes[..all - quotas.iter().sum::<usize>()].iter().for_each(|&node| quotas[node] += 1);
    quotas
}

fn partitions(scenario: &Scenario, changed_to: Option<&[f64]>) -> Vec<u32> {
    let (plan, weights) = (Plan::of(scenario), &scenario.cluster.starting_weights()[..scenario.cluster.starting_len]);
    let members: Vec<u32> = (0..weights.len() as u32).filter(|&node| weights[node as usize] > 0.0).collect();
    let all = 1 << plan.partition_power;
    let mut table: Vec<u32> = (0..all).map(|partition| members[partition % members.len()]).collect();
    if members.iter().any(|&node| weights[node as usize] != weights[members[0] as usize]) {
        let mut turns = Vec::new();
        for (node, quota) in quotas(weights, all, |_| 0).into_iter().enumerate() {
            let phase = (node as f64 + 0.5) / weights.len() as f64;
            turns.extend(
                (0..quota).map(|turn| (((turn as f64 + phase) / quota as f64 * 2f64.powi(32)) as u32, node as u32)),
            );
        }
        turns.sort();
        table = turns.into_iter().map(|(_, node)| node).collect();
    }
    if plan.shuffle {
        shuffle(&mut table, Xoshiro256PlusPlus::seed_from_u64(plan.seed));
    }
    let Some(weights) = changed_to else { return table };
    let mut held: Vec<usize> =
        (0..weights.len() as u32).map(|node| table.iter().filter(|&&owner| owner == node).count()).collect();
    let quotas = quotas(weights, all, |node| held[node]);
    let mut surplus: Vec<usize> = (0..held.len()).map(|node| held[node].saturating_sub(quotas[node])).collect();
    let mut takers: Vec<u32> =
        (0..held.len()).flat_map(|node| vec![node as u32; quotas[node].saturating_sub(held[node])]).collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(!plan.seed);
    shuffle(&mut takers, random.clone());
    for owner in &mut table {
        let giver = *owner as usize;
        if below(held[giver], &mut random) < surplus[giver] {
            (surplus[giver], *owner) = (surplus[giver] - 1, takers.pop().unwrap());
        }
        held[giver] -= 1;
    }
    table
}

fn maglev(scenario: &Scenario, members: &[u32], weights: &[f64]) -> Vec<u32> {
    let is_prime = |number: &u64| (2..*number).all(|divisor| !number.is_multiple_of(divisor));
    let size = (65_537.max(100 * scenario.cluster.starting_len as u64)..).find(is_prime).unwrap();
    let digest = |node: u32| u128::from_be_bytes(Md5::digest(&*scenario.cluster.nodes.name(node as usize)).into());
    let mut states: Vec<_> = members
        .iter()
        .map(|&node| (node, 0.5, (digest(node) >> 64) as u64 % size, digest(node) as u64 % (size - 1) + 1))
        .collect();
    let mut table = vec![u32::MAX; size as usize];
    for _ in 0..size {
        let time = |&(node, turns, ..): &(u32, f64, u64, u64)| turns / weights[node as usize];
        let (node, turns, entry, skip) = states.iter_mut().min_by(|a, b| time(a).total_cmp(&time(b))).unwrap();
        while table[*entry as usize] != u32::MAX {
            *entry = (*entry + *skip) % size;
        }
        (table[*entry as usize], *turns) = (*node, *turns + 1.0);
    }
    table
}

/// One side of a change. It takes nothing from ringlab but the scenario.
pub struct Side<'a> {
    scenario: &'a Scenario,
    weights: &'a [f64],
    members: Vec<u32>,
    anchors: Vec<(u32, u32)>,
    table: Vec<u32>,
}

impl<'a> Side<'a> {
    pub fn now(scenario: &'a Scenario) -> Self {
        Self::new(scenario, &scenario.cluster.weights, scenario.cluster.weights_before.is_some())
    }

    pub fn before(scenario: &'a Scenario) -> Option<Self> {
        Some(Self::new(scenario, scenario.cluster.weights_before.as_ref()?, false))
    }

    fn new(scenario: &'a Scenario, weights: &'a [f64], is_changed: bool) -> Self {
        let (plan, mut anchors) = (Plan::of(scenario), Vec::new());
        let members: Vec<u32> = (0..weights.len() as u32).filter(|&node| weights[node as usize] > 0.0).collect();
        let seed = if plan.seed == 1 { String::new() } else { format!("#{}", plan.seed) };
        for &node in &members {
            let name = scenario.cluster.nodes.name(node as usize);
            let count = f64::from(plan.vnodes) * weights[node as usize] / scenario.cluster.unit_weight();
            let count = if plan.model == Model::Anchor { count.round().max(1.0) as u32 } else { 1 };
            anchors.extend((0..count).map(|number| (hash(format!("{name}-{number}{seed}")), node)));
        }
        anchors.sort();
        let table = match plan.model {
            Model::Partition => partitions(scenario, is_changed.then_some(weights)),
            Model::Anchor => anchors.iter().map(|&(_, node)| node).collect(),
            Model::Maglev => maglev(scenario, &members, weights),
            _ => members.clone(),
        };
        Self { scenario, weights, members, anchors, table }
    }

    fn order(&self, hash: u32) -> Vec<u32> {
        let (plan, size) = (Plan::of(self.scenario), self.table.len());
        let slot = |hash: u32| match plan.model {
            Model::Partition => (u64::from(hash) >> (32 - plan.partition_power)) as usize,
            Model::Anchor => self.anchors.iter().position(|&(position, _)| position >= hash).unwrap_or(0),
            Model::Jump => jump(hash.into(), size),
            _ => hash as usize % size,
        };
        let mut order = self.members.clone();
        let candidates: Box<dyn Iterator<Item = u32>> = match plan.model {
            Model::MultiProbe => {
                let probes = || {
                    (0..plan.probes)
                        .map(|number| if number == 0 { hash } else { scrambled(hash ^ number.wrapping_mul(GOLDEN)) })
                };
                let mut anchors = self.anchors.clone();
                anchors.sort_by_key(|&(position, _)| probes().map(|probe| position.wrapping_sub(probe)).min());
                Box::new(anchors.into_iter().map(|(_, node)| node))
            }
            Model::Rendezvous => {
                let draw = |node: u32| {
                    f64::from(scrambled(hash ^ self::hash(&*self.scenario.cluster.nodes.name(node as usize))))
                };
                let cost = |node: u32| -(draw(node).max(1.0) / 2f64.powi(32)).ln() / self.weights[node as usize];
                order.sort_by(|&a, &b| cost(a).total_cmp(&cost(b)));
                Box::new(order.into_iter())
            }
            Model::Modulo | Model::Jump | Model::Maglev if plan.shuffle => {
                order.retain(|node| self.table.contains(node));
                let first = order.iter().position(|&node| node == self.table[slot(hash)]).unwrap();
                order.rotate_left(first);
                Box::new((0..256).map(|draw| self.table[slot(drawn(hash, draw))]).chain(order))
            }
            _ => Box::new(self.table.iter().copied().cycle().skip(slot(hash)).take(size)),
        };
        let mut seen = vec![false; self.weights.len()];
        candidates.filter(|&node| !std::mem::replace(&mut seen[node as usize], true)).take(self.members.len()).collect()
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
