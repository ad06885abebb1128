//! Turns slot counts into a tally. Shuffling, zones, replicas and failures change only this step.

use super::counts::SlotCounts;
use super::pools::Pools;
use super::stream::threads_within_memory;
use super::tally::Tally;
use crate::placement::Table;
use crate::{Scenario, Stop, Stopped};
use rayon::prelude::*;
use std::ops::Range;

const SLOTS_WORTH_A_THREAD: usize = 4096;
const NODES_IN_CACHE: usize = 100_000;
const WARMED_AT_ONCE: usize = 256;

pub(super) struct Fold<'a> {
    pub scenario: &'a Scenario,
    pub pools: &'a Pools,
    pub table: &'a Table,
    /// The table before a change, if it has the same slots.
    pub before: Option<&'a Table>,
    pub counts: &'a SlotCounts,
}

impl Fold<'_> {
    pub fn run(&self, stop: Stop) -> Result<Tally, Stopped> {
        let slots = self.table.cut().slot_count();
        // A part may have to look a whole lap ahead before it starts, so parts stay few.
        let parts = threads_within_memory(Tally::bytes(&self.scenario.cluster))
            .min(8)
            .min(slots.div_ceil(SLOTS_WORTH_A_THREAD));
        let tallies =
            (0..parts).into_par_iter().map(|part| self.part(slots * part / parts..slots * (part + 1) / parts, stop));
        let merge = |mut sum: Tally, other| {
            sum.absorb(other);
            stop.check().map(|()| sum)
        };
        tallies.try_reduce_with(merge).expect("a table has a slot")
    }

    /// Reads what these slots' owners will need. Here the cache misses overlap; in the fold each would wait.
    fn warm(&self, tally: &Tally, slots: Range<usize>) {
        let Pools { live, intact, before, drill } = self.pools;
        let pools = [Some(live), intact.as_ref(), before.as_ref(), drill.as_ref().map(|(_, pool)| pool)];
        let owners = || self.table.owners_of(slots.clone());
        let loads = owners().map(|node| tally.loads[node as usize].keys ^ tally.loads[node as usize].width);
        let zones = owners().map(|node| self.scenario.cluster.zone_of[node as usize].into());
        let groups =
            pools.into_iter().flatten().flat_map(|pool| owners().map(|node| pool.group(node).unwrap_or(0).into()));
        std::hint::black_box(loads.chain(zones).chain(groups).fold(0, |all, word| all ^ word));
    }

    fn part(&self, slots: Range<usize>, stop: Stop) -> Result<Tally, Stopped> {
        let Self { scenario, pools, table, .. } = *self;
        let cluster = &*scenario.cluster;
        let mut tally = Tally::new(cluster, pools);
        let mut live = table.walker(&pools.live, slots.end);
        let mut intact = pools.intact.as_ref().map(|pool| table.walker(pool, slots.end));
        let mut before = self.before.zip(pools.before.as_ref()).map(|(table, pool)| table.walker(pool, slots.end));
        let mut drill = pools.drill.as_ref().map(|(victim, pool)| (victim, table.walker(pool, slots.end)));
        for slot in slots.rev() {
            stop.check_at(slot)?;
            if slot % WARMED_AT_ONCE == 0 && cluster.node_count() > NODES_IN_CACHE {
                self.warm(&tally, slot.saturating_sub(WARMED_AT_ONCE)..slot);
            }
            let mass = self.counts.mass(slot, table.cut().width(slot));
            let live = live.step_back_to(slot);
            tally.record(cluster, live, mass);
            if mass.keys > 0 && !table.is_listed() {
                tally.copysets.note(live);
            }
            if let Some((victim, walker)) = &mut drill {
                let without = walker.step_back_to(slot);
                if live.contains(victim) {
                    tally.drill.record(live, without, mass);
                }
            }
            let intact = intact.as_mut().map_or(live, |walker| walker.step_back_to(slot));
            tally.failure.record(intact, live, mass);
            if let Some(walker) = &mut before {
                tally.change.record(walker.step_back_to(slot), intact, mass);
            }
        }
        tally.copysets.settle();
        Ok(tally)
    }
}
