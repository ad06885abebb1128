//! Jump consistent hash (Lamping and Veach, 2014): no table at all, but nodes must be numbered without gaps.

use super::{Cut, HASH_SPACE, Ring, Table, draws};
use crate::Stopped;
use crate::cluster::{Cluster, members};
use crate::words::grouped;
use fearless_simd::{Level, dispatch};
use std::sync::Arc;

const LANES: usize = 32;

struct Jump {
    buckets: u32,
}

/// The paper's generator and the bucket to which it leaps from `bucket`.
#[inline(always)]
fn leap(state: u64, bucket: f64) -> (u64, f64) {
    let state = state.wrapping_mul(2_862_933_555_777_941_757).wrapping_add(1);
    (state, ((bucket + 1.0) * (2_147_483_648.0 / (f64::from((state >> 33) as i32) + 1.0))).trunc())
}

/// Each key's last bucket below `buckets`. Lanes that are done idle until all are.
#[inline(always)]
fn land(mut states: [u64; LANES], buckets: u32) -> [f64; LANES] {
    let (mut last, mut next, end) = ([0.0; LANES], [0.0; LANES], f64::from(buckets));
    loop {
        let mut leaping = 0u64;
        for lane in 0..LANES {
            last[lane] = if next[lane] < end { next[lane] } else { last[lane] };
            (states[lane], next[lane]) = leap(states[lane], next[lane]);
            leaping |= u64::from(next[lane] < end);
        }
        if leaping == 0 {
            return last;
        }
    }
}

impl Cut for Jump {
    fn slot_count(&self) -> usize {
        self.buckets as usize
    }

    fn slice(&self, level: Level, hashes: &mut [u32]) {
        dispatch!(level, _ => for hashes in hashes.chunks_mut(LANES) {
            let mut keys = [0; LANES];
            keys.iter_mut().zip(&*hashes).for_each(|(key, &hash)| *key = hash.into());
            hashes.iter_mut().zip(land(keys, self.buckets)).for_each(|(hash, bucket)| *hash = bucket as u32);
        });
    }

    /// The ideal share. Counting it would take every one of the 2^32 hashes.
    fn width(&self, _slot: usize) -> u64 {
        HASH_SPACE / u64::from(self.buckets)
    }

    fn bytes_a_slot(&self) -> usize {
        0
    }

    fn identity(&self) -> (&'static str, u64) {
        ("jump", self.buckets.into())
    }

    fn explain(&self, hash: u32) -> Vec<String> {
        let leaps = std::iter::successors(Some((u64::from(hash), 0.0)), |&(state, bucket)| {
            (bucket < self.buckets.into()).then(|| leap(state, bucket))
        });
        let stops: Vec<String> = leaps.map(|(_, bucket)| (bucket as u64).to_string()).collect();
        let (buckets, bucket) = (grouped(self.buckets.into()), grouped(self.slot(hash) as u64));
        vec![format!("it jumps {}", stops.join(" → ")), format!("its last stop below {buckets} is bucket {bucket}")]
    }
}

pub(super) fn build(shuffle: bool, cluster: &Cluster) -> Result<Ring, Stopped> {
    Ring::rebuilt(cluster, |weights| {
        let owners = members(weights);
        let buckets = Arc::new(Jump { buckets: owners.len() as u32 });
        Ok(draws::ordered(Table::walked(buckets, owners, cluster.node_count()), shuffle))
    })
}
