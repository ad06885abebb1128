//! Maglev (Eisenbud et al., 2016): nodes take turns to claim their favourite free entry of a prime-sized table.

use crate::cluster::{all_equal, members};
use crate::keys::{self};
use crate::placement::remainder::Remainder;
use crate::placement::{NOBODY, Table, draws};
use crate::settings::{SHUFFLE, WEIGHTS};
use crate::source::prelude::*;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

static ABOUT: About = About {
    weakness: "A change refills the table and moves more than the minimum.",
    picture: "Table",
    uses: &[&SHUFFLE, &WEIGHTS],
    needless_moves: Some("the table is filled anew"),
    cost: super::modulo::ABOUT.cost,
    space: super::unscaled,
    worked,
    describe: |scenario| counted(table_size(scenario.cluster.starting_len), "entry"),
    ..About::new("maglev", "A table that the nodes fill by turns (Eisenbud et al.)", "entry")
};

/// The paper's usual size.
const LEAST_ENTRIES: u32 = 65_537;

/// The table's size for a cluster that starts with `nodes` nodes: a prime, with 100 or more entries a node.
fn table_size(nodes: usize) -> u32 {
    let is_prime = |&number: &u32| (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor));
    (LEAST_ENTRIES.max(100 * nodes as u32)..).find(is_prime).expect("primes do not run out")
}

/// A node's favourite entries are `next`, `next + skip`, ..., wrapping.
struct Wishes {
    node: NodeId,
    next: u32,
    skip: u32,
}

impl Wishes {
    fn of(node: NodeId, cluster: &Cluster, entries: u32) -> Self {
        let digest = keys::digest(cluster.nodes.name(node as usize).as_bytes());
        let (next, skip) = ((digest >> 64) as u64 % u64::from(entries), digest as u64 % u64::from(entries - 1) + 1);
        Self { node, next: next as u32, skip: skip as u32 }
    }
}

fn worked(scenario: &Scenario, placement: &Placement, point: Point) -> Vec<Worked> {
    let owners = placement.slot_owners();
    let (entries, entry) = (owners.len() as u64, (point.exact % owners.len() as u128) as usize);
    let Wishes { node, next, skip } = Wishes::of(owners[entry], &scenario.cluster, entries as u32);
    let wishes: Vec<String> =
        (0..3).map(|wish| grouped((u64::from(next) + wish * u64::from(skip)) % entries)).collect();
    let (name, wishes) = (scenario.cluster.nodes.label(node as usize), wishes.join(", "));
    let turns = "Nodes take turns to claim a free entry, each from its own wish list.";
    let remainder = format!("{} mod {} is entry {}.", grouped(point.exact), grouped(entries), grouped(entry));
    let example = format!("{turns} That of node {name} begins {wishes}.");
    vec![Worked::Words(example), Worked::Words(remainder), Worked::Slots(entry)]
}

pub struct Maglev;

impl Source for Maglev {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn build(&self, scenario: &Scenario, watch: Watch) -> Result<Placements, Stopped> {
        let (cluster, entries) = (&scenario.cluster, table_size(scenario.cluster.starting_len));
        let slots =
            Arc::new(Remainder { span: scenario.space.span, divisor: entries, slot_noun: "entry", bytes_a_slot: 4 });
        Placements::rebuilt(cluster, |weights| {
            let all: Vec<Wishes> =
                members(weights).into_iter().map(|node| Wishes::of(node, cluster, entries)).collect();
            let owners = match all_equal(weights) {
                true => populate((0..all.len()).cycle(), all, entries, watch),
                false => populate(turns_by_weight(weights), all, entries, watch),
            };
            Ok(draws::ordered(Table::walked(slots.clone(), owners?, weights.len()), scenario.is_shuffled()))
        })
    }
}

/// A node's k-th turn comes at the time (k + 1/2) / weight, and the earlier node goes first on a tie.
fn turns_by_weight(weights: &[f64]) -> impl Iterator<Item = usize> {
    let weights: Vec<f64> = weights.iter().copied().filter(|&weight| weight > 0.0).collect();
    // The bits of a float that is not negative sort as the float does.
    let turn = |weight: f64, node: usize, taken: u32| {
        Reverse((((f64::from(taken) + 0.5) / weight).to_bits(), node as u32, taken))
    };
    let mut queue: BinaryHeap<_> = weights.iter().enumerate().map(|(node, &weight)| turn(weight, node, 0)).collect();
    std::iter::from_fn(move || {
        let mut next = queue.peek_mut()?;
        let Reverse((_, node, taken)) = *next;
        *next = turn(weights[node as usize], node as usize, taken + 1);
        Some(node as usize)
    })
}

fn populate(
    turns: impl Iterator<Item = usize>,
    mut all: Vec<Wishes>,
    entries: u32,
    watch: Watch,
) -> Result<Vec<NodeId>, Stopped> {
    let mut owners = vec![NOBODY; entries as usize];
    // Most looks find an entry taken, and a bit an entry keeps those looks in the cache.
    let mut taken = vec![0u64; owners.len().div_ceil(64)];
    let mut looks = 0;
    // The last entries take the longest to find, so looks measure the work better than entries do.
    let expected_looks = f64::from(entries) * f64::from(entries).ln();
    for turn in turns.take(owners.len()) {
        let Wishes { node, mut next, skip } = all[turn];
        while taken[next as usize / 64] >> (next % 64) & 1 == 1 {
            looks += 1;
            watch.report_at(looks, expected_looks)?;
            next = (next + skip).min((next + skip).wrapping_sub(entries));
        }
        taken[next as usize / 64] |= 1 << (next % 64);
        (owners[next as usize], all[turn].next) = (node, next);
    }
    Ok(owners)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Table 1 of the paper, before and after its second backend is removed.
    #[test]
    fn the_papers_worked_example() {
        let table = |backends: &[(NodeId, u32, u32)]| {
            let all = backends.iter().map(|&(node, next, skip)| Wishes { node, next, skip }).collect();
            crate::Stop::never(|stop| populate((0..backends.len()).cycle(), all, 7, stop.into()))
        };
        assert_eq!(table(&[(1, 3, 4), (2, 0, 2), (3, 3, 1)]), [2, 1, 2, 1, 3, 3, 1]);
        assert_eq!(table(&[(1, 3, 4), (3, 3, 1)]), [1, 1, 1, 1, 3, 3, 3]);
    }
}
