//! Turns slot counts into a tally. Shuffling, zones, replicas and failures change only this step.

use super::copies::Copies;
use super::counts::SlotCounts;
use super::deaths::Victims;
use super::in_order::bound::walk_from;
use super::states::States;

use super::tally::{Extras, Tally};
use crate::cluster::NodeId;
use crate::placement::NOBODY;
use crate::{Scenario, Stop, Stopped};
use rayon::prelude::*;
use std::ops::Range;

const SLOTS_WORTH_A_THREAD: usize = 4096;
const NODES_IN_CACHE: usize = 100_000;
const WARMED_AT_ONCE: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct Fold<'a> {
    pub scenario: &'a Scenario,
    /// Their tables all have the slots of `counts`.
    pub states: &'a States,
    pub counts: &'a SlotCounts,
    pub extras: Extras,
}

impl Fold<'_> {
    pub fn run(&self, stop: Stop) -> Result<Tally, Stopped> {
        let slots = self.states.live.table().slots().slot_count();
        // A part may have to look a whole lap ahead before it starts, so parts stay few.
        let parts = Tally::threads(&self.scenario.cluster).min(8).min(slots.div_ceil(SLOTS_WORTH_A_THREAD));
        let tallies =
            (0..parts).into_par_iter().map(|part| self.part(slots * part / parts..slots * (part + 1) / parts, stop));
        let merge = |mut sum: Tally, other| {
            sum.absorb(other);
            stop.check().map(|()| sum)
        };
        tallies.try_reduce_with(merge).expect("a table has a slot")
    }

    /// Reads what these owners will need. Here the cache misses overlap; in the fold each would wait.
    fn warm(&self, tally: &Tally, owners: &[NodeId]) {
        let owners = || owners.iter().copied().filter(|&node| node != NOBODY);
        let loads = owners().map(|node| tally.loads[node as usize].keys ^ tally.loads[node as usize].width);
        let zones = owners().map(|node| self.scenario.cluster.zone_of[node as usize].into());
        let states = self.states.all().into_iter().flatten();
        let groups = states.flat_map(|state| owners().map(|node| state.pool.has(node).into()));
        std::hint::black_box(loads.chain(zones).chain(groups).fold(0, |all, word| all ^ word));
    }

    fn part(&self, slots: Range<usize>, stop: Stop) -> Result<Tally, Stopped> {
        let (Self { scenario, states, extras, .. }, table) = (*self, self.states.live.table());
        let mut tally = Tally::new(scenario, states, extras, table.slots().slot_count() as u64);
        let mut live = table.walker(&states.live.pool, extras.victims != Victims::None, slots.end);
        let [mut intact, mut before, mut unbounded] = [&states.intact, &states.before, &states.unbounded]
            .map(|state| state.as_ref().map(|state| state.table().walker(&state.pool, false, slots.end)));
        for slot in slots.rev() {
            stop.check_at(slot)?;
            if slot % WARMED_AT_ONCE == 0 && scenario.cluster.node_count() > NODES_IN_CACHE {
                self.warm(&tally, &table.owners()[slot.saturating_sub(WARMED_AT_ONCE)..slot]);
            }
            let (live, heirs) = live.step_back_to(slot);
            let [intact, before, unbounded] = [&mut intact, &mut before, &mut unbounded]
                .map(|walker| walker.as_mut().map(|walker| walker.step_back_to(slot).0));
            let mass = self.counts.mass(slot, if unbounded.is_some() { 0 } else { table.slots().width(slot) });
            let copies = Copies { live, heirs: Some(heirs), intact, before, unbounded };
            let walk = |_, record| walk_from(table, slot, live, |node| states.is_full(node), record);
            // The usual numbers of replicas get a copy of the tally without inner loops.
            match live.len() {
                1 => tally.record(1, Copies { live: &live[..1], ..copies }, |_| mass, walk),
                3 => tally.record(1, Copies { live: &live[..3], ..copies }, |_| mass, walk),
                _ => tally.record(1, copies, |_| mass, walk),
            }
        }
        tally.settle();
        Ok(tally)
    }
}
