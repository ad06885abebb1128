//! Maglev (Eisenbud et al., 2016): nodes take turns to claim their favourite free entry of a prime-sized table.

use super::modulo::Remainder;
use super::table::NOBODY;
use super::{Cut, Ring, Table};
use crate::cluster::{Cluster, NodeId, members};
use crate::{Stop, Stopped, keys};
use std::sync::Arc;

/// The table's size for a cluster that starts with `nodes` nodes: the first prime of 100 entries a node.
pub fn maglev_entries(nodes: usize) -> u32 {
    let is_prime = |&number: &u32| (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor));
    (100 * nodes as u32..).find(is_prime).expect("primes do not run out")
}

/// A node's favourite entries are `next`, `next + skip`, ..., wrapping.
struct Wishes {
    node: NodeId,
    next: u32,
    skip: u32,
}

pub(super) fn build(cluster: &Cluster, stop: Stop) -> Result<Ring, Stopped> {
    let entries = maglev_entries(cluster.starting_len);
    let cut: Arc<dyn Cut> = Arc::new(Remainder { divisor: entries, slot_noun: "entry" });
    let wishes = |node: NodeId| {
        let digest = u128::from_be_bytes(keys::digest(cluster.nodes.name(node as usize).as_bytes()));
        let (next, skip) = ((digest >> 64) as u64 % u64::from(entries), digest as u64 % u64::from(entries - 1) + 1);
        Wishes { node, next: next as u32, skip: skip as u32 }
    };
    Ring::rebuilt(cluster, |weights| {
        let owners = populate(members(weights).into_iter().map(wishes).collect(), entries, stop)?;
        Ok(Table::walked(cut.clone(), owners, cluster.node_count()))
    })
}

fn populate(mut all: Vec<Wishes>, entries: u32, stop: Stop) -> Result<Vec<NodeId>, Stopped> {
    let mut owners = vec![NOBODY; entries as usize];
    // Most looks find an entry taken, and a bit an entry keeps those looks in the cache.
    let mut taken = vec![0u64; owners.len().div_ceil(64)];
    let mut looks = 0;
    for turn in (0..all.len()).cycle().take(owners.len()) {
        let Wishes { node, mut next, skip } = all[turn];
        while taken[next as usize / 64] >> (next % 64) & 1 == 1 {
            looks += 1;
            stop.check_at(looks)?;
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
            Stop::never(|stop| {
                populate(backends.iter().map(|&(node, next, skip)| Wishes { node, next, skip }).collect(), 7, stop)
            })
        };
        assert_eq!(table(&[(1, 3, 4), (2, 0, 2), (3, 3, 1)]), [2, 1, 2, 1, 3, 3, 1]);
        assert_eq!(table(&[(1, 3, 4), (3, 3, 1)]), [1, 1, 1, 1, 3, 3, 3]);
    }
}
