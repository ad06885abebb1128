//! `hash mod N`: perfectly even, until N changes.

use crate::cluster::members;
use crate::keys::{Point, Space};
use crate::placement::{Placement, Placements, Slots, Table, draws, width_of};
use crate::settings::SHUFFLE;
use crate::source::{About, Source, Worked};
use crate::text::{counted, grouped};
use crate::{Result, Scenario, Settings, Stopped, Watch};
use fearless_simd::Level;
use std::sync::Arc;

static ABOUT: About = About {
    weakness: "One node more or fewer moves nearly every key.",
    picture: "Buckets",
    uses: &[&SHUFFLE],
    needless_moves: Some("a new N gives new remainders"),
    ..About::new("modulo", "The hash modulo the number of nodes", "bucket")
};

pub struct Remainder {
    pub span: u128,
    pub divisor: u32,
    pub slot_noun: &'static str,
    pub bytes_a_slot: usize,
}

impl Slots for Remainder {
    fn slot_count(&self) -> usize {
        self.divisor as usize
    }

    fn slot(&self, point: Point) -> usize {
        u64::try_from(point.exact)
            .map_or_else(|_| (point.exact % u128::from(self.divisor)) as u64, |point| point % u64::from(self.divisor))
            as usize
    }

    /// Two multiplications give the exact remainder (Lemire, Kaser and Kurz, 2019).
    /// Lemire's remainder without a division, in halves that vectors can multiply.
    fn find_narrow(&self, level: Level, hashes: &mut [u32]) {
        let divisor = u64::from(self.divisor);
        let reciprocal = (u64::MAX / divisor).wrapping_add(1);
        fearless_simd::dispatch!(level, _ => for hash in hashes {
            let fraction = reciprocal.wrapping_mul(u64::from(*hash));
            *hash = (((fraction >> 32) * divisor + ((u64::from(fraction as u32) * divisor) >> 32)) >> 32) as u32;
        });
    }

    fn width(&self, slot: usize) -> u64 {
        width_of(self.span.saturating_sub(slot as u128).div_ceil(self.divisor.into()), self.span)
    }

    fn bytes_a_slot(&self) -> usize {
        self.bytes_a_slot
    }

    fn identity(&self) -> (&'static str, u64) {
        ("remainder", self.divisor.into())
    }

    fn explain(&self, point: Point) -> Vec<String> {
        let [hash, divisor, slot] = [point.exact, self.divisor.into(), self.slot(point) as u128].map(grouped);
        vec![format!("{hash} mod {divisor} = {} {slot}", self.slot_noun)]
    }
}

/// A bucket for each node that has weight.
pub fn table(weights: &[f64], span: u128) -> Table {
    let owners = members(weights);
    let slots = Remainder { span, divisor: owners.len() as u32, slot_noun: "bucket", bytes_a_slot: 0 };
    Table::walked(Arc::new(slots), owners, weights.len())
}

pub struct Modulo;

impl Source for Modulo {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn describe(&self, _: &Scenario) -> String {
        "hash mod N".into()
    }

    fn space(&self, usual: Space, settings: &Settings) -> Result<Space> {
        super::unscaled(usual, settings)
    }

    fn worked(&self, scenario: &Scenario, placement: &Placement, point: Point) -> Vec<Worked> {
        let nodes = placement.slot_owners().len() as u128;
        let words = format!(
            "Divide {} by the {}, and keep the remainder: {}.",
            grouped(point.exact),
            counted(nodes, "node"),
            point.exact % nodes
        );
        let next = format!("With {} it would be {}.", counted(nodes + 1, "node"), point.exact % (nodes + 1));
        let next = scenario.cluster.weights_before.is_none().then_some(Worked::Words(next));
        [Worked::Words(words), Worked::Slots((point.exact % nodes) as usize)].into_iter().chain(next).collect()
    }

    fn cost(&self, scenario: &Scenario) -> u64 {
        if scenario.is_shuffled() { super::cost_of_an_order(scenario) } else { 1 }
    }

    fn build(&self, scenario: &Scenario, _: Watch) -> Result<Placements, Stopped> {
        Placements::rebuilt(&scenario.cluster, |weights| {
            Ok(draws::ordered(table(weights, scenario.space.span), scenario.is_shuffled()))
        })
    }
}
