//! `hash mod N`: perfectly even, until N changes.

use crate::placement::{draws, remainder::table};
use crate::settings::SHUFFLE;
use crate::source::prelude::*;

pub static ABOUT: About = About {
    weakness: "One node more or fewer moves nearly every key.",
    picture: "Buckets",
    uses: &[&SHUFFLE],
    needless_moves: Some("a new N gives new remainders"),
    cost: |scenario| if scenario.is_shuffled() { super::cost_of_an_order(scenario) } else { 1 },
    space: super::unscaled,
    worked,
    describe: |_| "hash mod N".into(),
    ..About::new("modulo", "The hash modulo the number of nodes", "bucket")
};

fn worked(scenario: &Scenario, placement: &Placement, point: Point) -> Vec<Worked> {
    let nodes = placement.slot_owners().len() as u128;
    let (hash, remainder) = (grouped(point.exact), point.exact % nodes);
    let words = format!("Divide {hash} by the {}, and keep the remainder: {remainder}.", counted(nodes, "node"));
    let next = format!("With {} it would be {}.", counted(nodes + 1, "node"), point.exact % (nodes + 1));
    let next = scenario.cluster.weights_before.is_none().then_some(Worked::Words(next));
    [Worked::Words(words), Worked::Slots(remainder as usize)].into_iter().chain(next).collect()
}

pub struct Modulo;

impl Source for Modulo {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn build(&self, scenario: &Scenario, _: Watch) -> Result<Placements, Stopped> {
        Placements::rebuilt(&scenario.cluster, |weights| {
            Ok(draws::ordered(table(weights, scenario.space.span), scenario.is_shuffled()))
        })
    }
}
