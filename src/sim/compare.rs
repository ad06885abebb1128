//! Every model on one cluster.

use super::{Balance, Movement, Outcome, Simulation};
use crate::cluster::Change;
use crate::error::refuse;
use crate::placement::Placement;
use crate::{Model, Result, Scenario, Stop, Stopped};
use clap::ValueEnum;
use std::time::{Duration, Instant};

/// What one model does with the scenario as it stands.
#[derive(Clone, Debug)]
pub struct Standing {
    /// How even the nodes are.
    pub balance: Balance,
    /// What the worst node's death would do.
    pub death: Option<super::Takeover>,
    /// Distinct sets of nodes that hold some key.
    pub copysets: usize,
    /// The memory that a plain lookup needs.
    pub table_bytes: usize,
    /// Measured nanoseconds from a hash to its first node, in batches on one core.
    pub lookup_ns: f64,
}

/// What one change to the starting cluster moves.
#[derive(Clone, Copy, Debug)]
pub struct Moved {
    /// Copies moved.
    pub copies: u64,
    /// The fewest possible.
    pub fewest_possible: f64,
    /// The first over the second.
    pub times_fewest: Option<f64>,
}

/// One model's results. Each is missing until it has been run, or if it cannot be.
#[derive(Clone, Debug)]
pub struct Row {
    /// The model.
    pub model: Model,
    /// The scenario with that model, unless it would pass a limit.
    pub scenario: Result<Scenario>,
    /// The scenario as it stands.
    pub standing: Option<Standing>,
    /// Adding one node.
    pub add: Option<Moved>,
    /// Removing the middle node.
    pub remove: Option<Moved>,
}

/// Rows with nothing run yet.
pub fn plan(scenario: &Scenario) -> Result<Vec<Row>> {
    if scenario.swift.is_some() {
        refuse!("--swift-ring fixes the placement, so there are no models to compare; use --cluster or --nodes");
    }
    let row = |&model: &Model| Row {
        model,
        scenario: scenario.with(|settings| settings.model = Some(model)),
        standing: None,
        add: None,
        remove: None,
    };
    Ok(Model::value_variants().iter().map(row).collect())
}

/// Fills in the rows. `so_far` sees them now and then, with the fraction of the work that is done.
pub fn run(rows: &mut [Row], stop: Stop, so_far: &dyn Fn(&[Row], f64)) -> Result<(), Stopped> {
    let runs = 3 * rows.len();
    for run in 0..runs {
        let (at, stage) = (run % rows.len(), run / rows.len());
        let Ok(scenario) = rows[at].scenario.clone() else { continue };
        let cluster = &scenario.cluster;
        let change =
            [None, Some(Change::Add(1)), Some(Change::Remove(cluster.nodes.name(cluster.starting_len / 2).into()))];
        let scenario = match &change[stage] {
            None => Ok(scenario.clone()),
            Some(change) => scenario.with(|settings| {
                (settings.fail_node, settings.fail_zone, settings.zipf) = (None, None, None);
                settings.changes = Some(vec![change.clone()]);
            }),
        };
        let Ok(scenario) = scenario else { continue };
        let progress =
            |counted: u64| so_far(rows, (run as f64 + counted as f64 / scenario.keys.count() as f64) / runs as f64);
        let mut simulation =
            if stage == 0 { Simulation::new(&scenario, stop)? } else { Simulation::brief(&scenario, stop)? };
        let outcome = simulation.finish(stop, progress)?;
        match stage {
            0 => rows[at].standing = Some(standing(&outcome)),
            1 => rows[at].add = outcome.change.as_ref().map(moved),
            _ => rows[at].remove = outcome.change.as_ref().map(moved),
        }
        so_far(rows, (run + 1) as f64 / runs as f64);
    }
    Ok(())
}

fn moved(change: &Movement) -> Moved {
    Moved { copies: change.copies_moved, fewest_possible: change.fewest_possible, times_fewest: change.times_fewest() }
}

fn standing(outcome: &Outcome) -> Standing {
    Standing {
        balance: outcome.counted.nodes.balance,
        death: outcome.counted.drill.clone().map(|(_, death)| super::Takeover { shift: Vec::new(), ..death }),
        copysets: outcome.copysets.count,
        table_bytes: match &outcome.ring.now {
            Placement::Table(table) => table.bytes(),
            Placement::Ranking(ranking) => ranking.bytes(),
        },
        lookup_ns: lookup_ns(outcome),
    }
}

/// The best of a few batches, each of fresh hashes, since other work can only make one slower.
fn lookup_ns(outcome: &Outcome) -> f64 {
    let batch = super::stream::batch_for(super::cost_of_a_key(&outcome.scenario));
    let (began, mut best, mut hashes) = (Instant::now(), Duration::MAX, Vec::new());
    for round in (0..8).take_while(|&round| round == 0 || began.elapsed() < Duration::from_millis(10)) {
        crate::keys::Keys::Numbered(u64::MAX).hashes(
            fearless_simd::Level::new(),
            round * batch..(round + 1) * batch,
            &mut hashes,
        );
        let round_began = Instant::now();
        std::hint::black_box(outcome.ring.now.first_owners(&outcome.scenario.cluster, &hashes));
        best = best.min(round_began.elapsed());
    }
    best.as_secs_f64() * 1e9 / batch as f64
}
