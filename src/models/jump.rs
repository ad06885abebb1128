//! Jump consistent hash (Lamping and Veach, 2014): no table at all, but nodes must be numbered without gaps.

use crate::cluster::members;
use crate::placement::{Slots, Table, draws};
use crate::settings::SHUFFLE;
use crate::source::prelude::*;
use fearless_simd::{Level, dispatch};

const LANES: usize = 32;

static ABOUT: About = About {
    weakness: "Only the last node can leave; any other renumbers the rest.",
    picture: "Buckets",
    uses: &[&SHUFFLE],
    needless_moves: Some("a gap renumbers the buckets"),
    cost: |scenario| if scenario.is_shuffled() { super::cost_of_an_order(scenario) } else { 5 },
    space: super::unscaled,
    worked,
    describe: |_| "no table".into(),
    ..About::new("jump", "Jump consistent hash, with no table (Lamping and Veach)", "bucket")
};

struct Buckets {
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

impl Buckets {
    /// Every bucket at which a key stops, and the first one past the end.
    fn stops(&self, point: Point) -> impl Iterator<Item = u64> {
        let next = |&(state, bucket): &(u64, f64)| (bucket < self.buckets.into()).then(|| leap(state, bucket));
        std::iter::successors(Some((point.exact as u64, 0.0)), next).map(|(_, bucket)| bucket as u64)
    }
}

impl Slots for Buckets {
    fn slot(&self, point: Point) -> usize {
        self.stops(point).take_while(|&stop| stop < self.buckets.into()).last().unwrap_or(0) as usize
    }

    fn slot_count(&self) -> usize {
        self.buckets as usize
    }

    fn find_narrow(&self, level: Level, hashes: &mut [u32]) {
        dispatch!(level, _ => for hashes in hashes.chunks_mut(LANES) {
            let mut keys = [0; LANES];
            keys.iter_mut().zip(&*hashes).for_each(|(key, &hash)| *key = hash.into());
            hashes.iter_mut().zip(land(keys, self.buckets)).for_each(|(hash, bucket)| *hash = bucket as u32);
        });
    }

    /// The ideal share. Counting it would take every one of the 2^32 hashes.
    fn width(&self, _slot: usize) -> u64 {
        (1 << 32) / u64::from(self.buckets)
    }

    fn bytes_a_slot(&self) -> usize {
        0
    }

    fn identity(&self) -> (&'static str, u64) {
        ("jump", self.buckets.into())
    }

    fn explain(&self, point: Point) -> Vec<String> {
        let stops: Vec<String> = self.stops(point).map(|stop| stop.to_string()).collect();
        let (buckets, bucket) = (grouped(self.buckets), grouped(self.slot(point)));
        vec![format!("it jumps {}", stops.join(" → ")), format!("its last stop below {buckets} is bucket {bucket}")]
    }
}

fn worked(_: &Scenario, placement: &Placement, point: Point) -> Vec<Worked> {
    let buckets = Buckets { buckets: placement.slot_owners().len() as u32 };
    let (stops, slot): (Vec<u64>, _) = (buckets.stops(point).collect(), buckets.slot(point));
    let past = grouped(stops[stops.len() - 1]);
    vec![
        Worked::Words("The hash seeds a row of jumps forward, from bucket 0.".into()),
        Worked::Hops(buckets.slot_count(), stops),
        Worked::Words(format!("There is no bucket {past}, so the key stays in {}.", grouped(slot))),
        Worked::Slots(slot),
    ]
}

pub struct Jump;

impl Source for Jump {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn build(&self, scenario: &Scenario, _: Watch) -> Result<Placements, Stopped> {
        Placements::rebuilt(&scenario.cluster, |weights| {
            let owners = members(weights);
            let buckets = Arc::new(Buckets { buckets: owners.len() as u32 });
            Ok(draws::ordered(Table::walked(buckets, owners, weights.len()), scenario.is_shuffled()))
        })
    }
}
