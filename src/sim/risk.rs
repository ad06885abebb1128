//! The price of scattering: the chance that some simultaneous random failures lose some key.

use super::copysets::{SetBits, count_fatal_sets, fingerprint};
use super::states::State;
use super::stream::{Sink, Stream};
use crate::cluster::NodeId;
use crate::keys::Points;
use crate::placement::{Chooser, Picks, Placement};
use crate::settings::SHUFFLE;
use crate::{Outcome, Scenario, Stop, Stopped};
use fearless_simd::{Level, dispatch};
use foldhash::HashSet;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use std::sync::Mutex;

/// Copysets times copies, past which no curve is drawn.
pub const MOST_COPYSET_CELLS: usize = 8_000_000;
/// Trials run side by side, one a SIMD lane.
const LANES: usize = 32;
const NEVER: u16 = u16::MAX;
/// The work spent on a curve, in vector operations.
const BUDGET: usize = 60_000_000;

/// The chance of losing data against the number of failed nodes.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// Whether the table is shuffled, in a model that can be.
    pub shuffled: Option<bool>,
    /// The ring's copysets.
    pub copysets: usize,
    /// The chance for 0, 1, 2, ... failed nodes. It is 0 or exact up to `exact_to`, and sampled after that.
    pub chance: Vec<f64>,
    /// The fewest failures that can lose a key, or one fewer if their chance could not be counted.
    pub exact_to: usize,
    /// How many random orders of failure were tried.
    pub trials: usize,
}

impl Curve {
    /// What to call it.
    pub fn name(&self) -> &'static str {
        self.shuffled.map_or("this ring", |shuffled| if shuffled { "shuffled" } else { "unshuffled" })
    }

    /// The chance when `failed` nodes fail.
    pub fn at(&self, failed: usize) -> f64 {
        self.chance[failed.min(self.chance.len() - 1)]
    }
}

/// The last number of failed nodes worth showing: where every curve is all but certain.
pub fn reach(curves: &[Curve]) -> usize {
    let certain =
        |curve: &Curve| curve.chance.iter().position(|&chance| chance >= 0.99).unwrap_or(curve.chance.len() - 1);
    curves.iter().map(certain).max().unwrap_or(0)
}

/// The exact chance that `size` random nodes of `nodes` are one of `copysets` given sets.
pub fn chance_of_a_copyset(copysets: usize, size: usize, nodes: usize) -> f64 {
    (0..size).fold(copysets as f64, |chance, taken| chance * (taken + 1) as f64 / (nodes - taken) as f64).min(1.0)
}

/// What the curves of `scenario` depend on: everything but its failures and its own side of the shuffle.
pub fn subject(scenario: &Scenario) -> Scenario {
    let shuffle = if scenario.honours(&SHUFFLE) { Some(true) } else { scenario.given.shuffle };
    let edited =
        scenario.with(|settings| (settings.fail_node, settings.fail_zone, settings.shuffle) = (None, None, shuffle));
    edited.expect("a scenario without its failures holds together")
}

/// The curves of the intact cluster: shuffled and unshuffled where there is a choice. A ring with too many
/// copysets has none, nor has one whose keys are placed in order or need an unknown number of copies. `built` lends its ring
/// where that is the one needed.
pub fn curves(scenario: &Scenario, built: &Outcome, stop: Stop) -> Result<Vec<Curve>, Stopped> {
    let sides = if scenario.honours(&SHUFFLE) { vec![Some(true), Some(false)] } else { vec![None] };
    let mut curves = Vec::new();
    let Some(needs) = scenario.needs.filter(|_| !scenario.is_in_order()) else { return Ok(curves) };
    for shuffled in sides {
        let side = scenario.with(|settings| settings.shuffle = shuffled.or(settings.shuffle));
        let side = side.expect("shuffling is always allowed");
        let ring = if side.has_ring_of(&built.scenario) { built.ring.clone() } else { side.ring(stop)? };
        if let Some(sets) = copysets(&side, &ring.now, stop)? {
            curves.push(Curve { shuffled, ..sample(&side, &sets, needs, stop)? });
        }
    }
    Ok(curves)
}

#[derive(Default)]
struct SetList {
    nodes: Vec<NodeId>,
    sizes: Vec<u8>,
    seen: HashSet<u64>,
    /// Stands in for `seen` where it can: millions of lookups then stay in the cache.
    bits: Option<SetBits>,
}

impl SetList {
    /// Says whether there is still room.
    fn add(&mut self, set: &[NodeId]) -> bool {
        if self.bits.as_mut().map_or_else(|| self.seen.insert(fingerprint(set)), |bits| bits.insert(set)) {
            self.nodes.extend(set);
            self.sizes.push(set.len() as u8);
        }
        self.has_room()
    }

    fn iter(&self) -> impl Iterator<Item = &[NodeId]> {
        self.sizes.iter().scan(&self.nodes[..], |rest, &size| rest.split_off(..usize::from(size)))
    }

    fn has_room(&self) -> bool {
        self.nodes.len() <= MOST_COPYSET_CELLS
    }
}

/// Adds the copysets of keys to a list that all threads share. Their order has no effect on a curve.
struct SetSink<'a> {
    choose: Chooser,
    sets: &'a Mutex<SetList>,
}

impl Sink for SetSink<'_> {
    fn take(&mut self, level: Level, points: &mut Points, _: &[u64]) {
        let sets = || self.sets.lock().expect("no thread has panicked");
        if sets().has_room() {
            let mut chosen = Picks::new(false);
            (self.choose)(level, points.all(), &mut chosen);
            let mut sets = sets();
            (0..points.top.len()).all(|key| sets.add(chosen.of(key)));
        }
    }
}

/// Every copyset of a table, or for a model without one, those of the scenario's keys.
fn copysets(scenario: &Scenario, placement: &Placement, stop: Stop) -> Result<Option<SetList>, Stopped> {
    let (pool, mut sets) = (State::whole(scenario, placement).pool, SetList::default());
    match placement {
        Placement::Table(table) => {
            let slots = table.slots().slot_count();
            let mut walker = table.walker(&pool, false, slots);
            for slot in (0..slots).rev() {
                stop.check_at(slot)?;
                let (set, _) = walker.step_back_to(slot);
                if table.slots().width(slot) > 0 && !sets.add(set) {
                    return Ok(None);
                }
            }
        }
        Placement::Ranking(_) => {
            let (keys, cost) = (scenario.keys.count(), scenario.cost());
            if keys.saturating_mul(cost) > 20 * BUDGET as u64 {
                return Ok(None);
            }
            sets.bits = SetBits::new(scenario.cluster.node_count(), pool.copies(), keys);
            let (choose, shared) = (placement.chooser(&pool, false), Mutex::new(sets));
            let sink = || SetSink { choose: choose.clone(), sets: &shared };
            Stream::new(rayon::current_num_threads(), cost, sink).advance(scenario, Level::new(), keys, stop)?;
            sets = shared.into_inner().expect("no thread has panicked");
        }
    }
    Ok(sets.has_room().then_some(sets))
}

/// Fails the nodes one by one in random orders, and notes for each order when the first key is lost.
fn sample(scenario: &Scenario, sets: &SetList, needs: usize, stop: Stop) -> Result<Curve, Stopped> {
    let cluster = &scenario.cluster;
    let present: Vec<usize> = (0..cluster.node_count()).filter(|&node| !cluster.removed[node]).collect();
    let most_failed = present.len().min(usize::from(NEVER) - 1);
    let blocks = (BUDGET / (sets.nodes.len() * needs + 4 * LANES * most_failed + present.len())).clamp(8, 256);
    let block = |block: usize| {
        stop.check()?;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(block as u64);
        let (mut order, mut dies_at) = (present.clone(), vec![[NEVER; LANES]; cluster.node_count()]);
        (0..LANES).for_each(|lane| {
            let (dying, _) = order.partial_shuffle(&mut random, most_failed);
            dying.iter().zip(1..).for_each(|(&node, turn)| dies_at[node][lane] = turn)
        });
        Ok(dispatch!(Level::new(), _ => match needs {
            1 => first_losses(sets, &dies_at, &mut [[0; LANES]]),
            _ => first_losses(sets, &dies_at, &mut vec![[0; LANES]; needs]),
        }))
    };
    let mut losses: Vec<u16> = (0..blocks).into_par_iter().map(block).collect::<Result<Vec<_>, _>>()?.concat();
    losses.sort_unstable();

    let least = sets.sizes.iter().copied().min().map_or(1, usize::from);
    let smallest: Vec<NodeId> = sets.iter().filter(|set| set.len() == least).flatten().copied().collect();
    let (fatal, fatal_sets) =
        ((least + 1).saturating_sub(needs), count_fatal_sets(&smallest, least, needs, cluster.node_count()));
    let exact_to = fatal - usize::from(fatal_sets.is_none());
    let exact = fatal_sets.map_or(0.0, |sets| chance_of_a_copyset(sets, fatal, present.len()));
    let chance = |failed: usize| match failed.cmp(&exact_to) {
        std::cmp::Ordering::Less => 0.0,
        std::cmp::Ordering::Equal => exact,
        _ => exact.max(losses.partition_point(|&loss| usize::from(loss) <= failed) as f64 / losses.len() as f64),
    };
    let last = usize::from(losses[losses.len() - 1]).min(most_failed);
    let chance = (0..=last).map(chance).collect();
    Ok(Curve { shuffled: None, copysets: sets.sizes.len(), chance, exact_to, trials: losses.len() })
}

/// `last_to_die` has room for as many times as a key needs copies. A key is lost at the earliest of those.
#[inline(always)]
fn first_losses(sets: &SetList, dies_at: &[[u16; LANES]], last_to_die: &mut [[u16; LANES]]) -> [u16; LANES] {
    let mut first = [NEVER; LANES];
    for set in sets.iter() {
        last_to_die.fill([0; LANES]);
        for &node in set {
            let mut time = dies_at[node as usize];
            for kept in &mut *last_to_die {
                for lane in 0..LANES {
                    (kept[lane], time[lane]) = (kept[lane].max(time[lane]), kept[lane].min(time[lane]));
                }
            }
        }
        first = std::array::from_fn(|lane| first[lane].min(last_to_die[last_to_die.len() - 1][lane]));
    }
    first
}
