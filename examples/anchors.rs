//! How many anchors are enough? Measures the spread of the loads beside what theory expects.

use ringlab::sim::theory::anchor_cv_pct;
use ringlab::{Model, Scenario, Settings};

const NODES: u64 = 200;

fn main() -> ringlab::Result<()> {
    let ring = Scenario::new(Settings {
        model: Some(Model::Anchor),
        nodes: Some(NODES),
        replicas: Some(1),
        keys: Some(20_000_000),
        ..Settings::default()
    })?;
    println!("anchors  fullest   spread   theory");
    for anchors in [1, 10, 100, 1_000] {
        let outcome = ringlab::run(&ring.with(|settings| settings.vnodes = Some(anchors.into()))?);
        let (balance, theory) = (outcome.counted.nodes.balance, anchor_cv_pct(NODES as usize, anchors));
        println!("{anchors:>7} {:>+7.1}% {:>7.1}% {theory:>7.1}%", balance.over_pct, balance.cv_pct);
    }
    Ok(())
}
