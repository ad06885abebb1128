//! The partition table: a hash's top bits pick one of 2^power equal slots, which are dealt to the nodes.

use crate::cluster::{all_equal, members};
use crate::placement::{Slots, Table, width_of};
use crate::settings::{PLACEMENT, SEED, SHUFFLE, Steps, WEIGHTS};
use crate::sim::sweep::Axis;
use crate::sim::theory;
use crate::source::prelude::*;
use crate::{Model, Stop};
use ethnum::U256;
use fearless_simd::{Level, dispatch};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use std::iter::repeat_n;

static ABOUT: About = About {
    weakness: "Every client needs the same table, and its size caps the cluster.",
    uses: &[&POWER, &SHUFFLE, &SEED, &WEIGHTS],
    finer: Some((&POWER, &FEW_PARTITIONS)),
    describe: |scenario| counted(1u64 << power(scenario), "partition"),
    ..About::new("partition", "Equal partitions dealt to the nodes (OpenStack Swift)", "partition")
};

pub static POWER: Setting = Setting::new(PLACEMENT, "partition-power", "POWER")
    .help("The table has 2^POWER partitions, 0 to 24 (default 16, or more for 100 a node)")
    .row("Partition power", Steps::Ones)
    .settled_by(|draft| {
        let hundred_a_node = u64::from((100 * draft.start().node_count()).next_power_of_two().ilog2());
        let usual = hundred_a_node.clamp(16, limits::PARTITION_POWER);
        POWER.within(*draft.all.partition_power.get_or_insert(usual), 0..=limits::PARTITION_POWER)
    });

pub static SWEEP: Axis = Axis {
    is_logarithmic: false,
    model: Some(Model::Partition),
    usual_values: |scenario| {
        let least = scenario.cluster.starting_len.next_power_of_two().ilog2();
        (least..=limits::PARTITION_POWER as u32).take(13).map(f64::from).collect()
    },
    theory: ("rounding + luck", |outcome, nodes, luck| {
        libm::hypot(luck, theory::rounding_cv_pct(nodes, 1 << power(&outcome.scenario)))
    }),
    ..Axis::new(&POWER, "Partitions", "partition power", "The partition power, in the partition model")
};

static FEW_PARTITIONS: Suspect = Suspect::new("few-partitions", "Too few partitions", |scenario| {
    // More partitions than positions would be empty.
    (1 << power(scenario) < scenario.space.span).then_some(())?;
    let enough = (400 * scenario.cluster.node_count()).ilog2().max(16);
    let more = u64::from((power(scenario) + 4).max(enough)).min(limits::PARTITION_POWER);
    scenario
        .undone(&format!("with {} partitions", grouped(1 << more)), |settings| settings.partition_power = Some(more))
});

fn power(scenario: &Scenario) -> u32 {
    scenario.in_force.partition_power.unwrap_or(0) as u32
}

/// 2^`power` equal arcs of a space of `span` points.
pub struct EqualArcs {
    pub power: u32,
    pub span: u128,
}

impl EqualArcs {
    fn start(&self, slot: usize) -> u128 {
        let (whole, rest) = (self.span >> self.power, self.span & ((1 << self.power) - 1));
        whole * slot as u128 + (rest * slot as u128).div_ceil(1 << self.power)
    }
}

impl Slots for EqualArcs {
    fn slot_count(&self) -> usize {
        1 << self.power
    }

    fn slot(&self, point: Point) -> usize {
        ((U256::from(point.exact) << self.power) / self.span).as_usize()
    }

    fn find_narrow(&self, level: Level, points: &mut [u32]) {
        if self.span < 1 << 32 {
            let slot = |point: u32| ((u64::from(point) << self.power) / self.span as u64) as u32;
            return points.iter_mut().for_each(|point| *point = slot(*point));
        }
        dispatch!(level, _ => points.iter_mut().for_each(|point| *point = point.unbounded_shr(32 - self.power)));
    }

    fn needs_only_the_top(&self) -> bool {
        self.span.is_power_of_two()
    }

    fn width(&self, slot: usize) -> u64 {
        let is_even = self.span as u64 & ((1 << self.power) - 1) == 0;
        width_of(if is_even { self.span >> self.power } else { self.start(slot + 1) - self.start(slot) }, self.span)
    }

    fn bytes_a_slot(&self) -> usize {
        4
    }

    fn identity(&self) -> (&'static str, u64) {
        ("equal arcs", self.power.into())
    }

    fn explain(&self, point: Point) -> Vec<String> {
        let is_in_bits = self.span.is_power_of_two() && self.span >= 1 << 32;
        let how = if is_in_bits { format!("top {} bits:", self.power) } else { "that is in".into() };
        vec![format!("{how} partition {} of {}", grouped(self.slot(point)), grouped(self.slot_count()))]
    }

    fn end(&self, slot: usize) -> Option<u128> {
        Some(self.start(slot + 1).saturating_sub(1))
    }

    fn is_table(&self) -> bool {
        true
    }
}

pub struct Partition;

impl Source for Partition {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn honours(&self, setting: &Setting, scenario: &Scenario) -> bool {
        ABOUT.uses.contains(&setting)
            && (setting != &SEED || scenario.is_shuffled() || scenario.cluster.weights_before.is_some())
    }

    fn build(&self, scenario: &Scenario, watch: Watch) -> Result<Placements, Stopped> {
        let (cluster, slots): (_, Arc<dyn Slots>) =
            (&scenario.cluster, Arc::new(EqualArcs { power: power(scenario), span: scenario.space.span }));
        let table = |owners| Table::walked(slots.clone(), owners, cluster.node_count()).into();
        let mut owners = deal(&cluster.starting_weights()[..cluster.starting_len], slots.slot_count());
        if scenario.is_shuffled() {
            shuffle(&mut owners, &mut Xoshiro256PlusPlus::seed_from_u64(scenario.seed()), watch)?;
        }
        if cluster.weights_before.is_none() {
            return Ok(Placements::new(table(owners), None));
        }
        let handed_over = hand_over(&owners, &cluster.weights, scenario.seed(), watch.stop)?;
        Ok(Placements::new(table(handed_over), Some(table(owners))))
    }
}

/// Deals in turn, a heavier node more often, so that each node's partitions are evenly spaced.
fn deal(weights: &[f64], partitions: usize) -> Vec<NodeId> {
    if all_equal(weights) {
        return members(weights).into_iter().cycle().take(partitions).collect();
    }
    let mut turns = Vec::with_capacity(partitions);
    for (node, quota) in (0..).zip(quotas(weights, partitions, &vec![0; weights.len()])) {
        let phase = (f64::from(node) + 0.5) / weights.len() as f64;
        let time = |turn: usize| ((turn as f64 + phase) / quota as f64 * 4_294_967_296.0) as u32;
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
