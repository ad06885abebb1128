//! Every model on one cluster.

use super::{Balance, Movement, Outcome, Simulation};
use crate::cluster::Change;
use crate::error::refuse;
use crate::placement::Placement;
use crate::{Model, Result, Scenario, Stop, Stopped};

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
    /// The model, or none for the real system whose nodes these are.
    pub model: Option<Model>,
    /// The scenario with that model, unless it would pass a limit.
    pub scenario: Result<Scenario>,
    /// The scenario as it stands.
    pub standing: Option<Standing>,
    /// Adding one node.
    pub add: Option<Moved>,
    /// Removing the middle node.
    pub remove: Option<Moved>,
}

impl Row {
    /// That of its model or system.
    pub fn name(&self) -> &'static str {
        self.model.map(Model::name).or(self.scenario.as_ref().ok().map(|own| own.about().name)).unwrap_or("")
    }
}

/// Rows with nothing run yet.
pub fn plan(scenario: &Scenario) -> Result<Vec<Row>> {
    if let Some(file) = scenario.fixer_of(&crate::settings::MODEL) {
        refuse!(file.name, dashes => " fixes the placement, so there are no models to compare; use {dashes}cluster or {dashes}nodes");
    }
    let row = |model| Row { model, scenario: scenario.with_model(model), standing: None, add: None, remove: None };
    Ok(scenario.placers().into_iter().map(row).collect())
}

/// Fills in the rows. `so_far` sees them now and then, with the fraction of the work that is done.
pub fn run(rows: &mut [Row], stop: Stop, so_far: &dyn Fn(&[Row], f64)) -> Result<(), Stopped> {
    // All models go through one question before the next, so that a column can be read early.
    let runs: Vec<_> = [Question::Standing, Question::Add, Question::Remove]
        .iter()
        .flat_map(|question| (0..rows.len()).map(move |at| (question, at)))
        .collect();
    for (done, &(question, at)) in runs.iter().enumerate() {
        let Ok(scenario) = rows[at].scenario.clone().and_then(|scenario| question.asked_of(scenario)) else { continue };
        let progress = |counted: u64| {
            so_far(rows, (done as f64 + counted as f64 / scenario.keys.count() as f64) / runs.len() as f64)
        };
        match question {
            Question::Standing => {
                rows[at].standing = Some(standing(&Simulation::new(&scenario, stop)?.finish(stop, progress)?))
            }
            Question::Add => {
                rows[at].add = Simulation::brief(&scenario, stop)?.finish(stop, progress)?.change.as_ref().map(moved)
            }
            Question::Remove => {
                rows[at].remove = Simulation::brief(&scenario, stop)?.finish(stop, progress)?.change.as_ref().map(moved)
            }
        }
        so_far(rows, (done + 1) as f64 / runs.len() as f64);
    }
    Ok(())
}

enum Question {
    Standing,
    Add,
    Remove,
}

impl Question {
    fn asked_of(&self, scenario: Scenario) -> Result<Scenario> {
        let change = match self {
            Self::Standing => return Ok(scenario),
            Self::Add => Change::Add(1),
            Self::Remove => Change::Remove(scenario.cluster.nodes.name(scenario.cluster.starting_len / 2).into()),
        };
        scenario.with(|settings| {
            (settings.fail_node, settings.fail_zone, settings.capacity, settings.zipf) = (None, None, None, None);
            settings.changes = Some(vec![change]);
        })
    }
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
    let batch = super::stream::batch_for(outcome.scenario.cost());
    let (began, mut best, mut hashes) = (Instant::now(), Duration::MAX, Default::default());
    for round in (0..8).take_while(|&round| round == 0 || began.elapsed() < Duration::from_millis(10)) {
        outcome.scenario.space.of_numbers(fearless_simd::Level::new(), round * batch..(round + 1) * batch, &mut hashes);
        let round_began = Instant::now();
        std::hint::black_box(outcome.ring.now.first_owners(&outcome.scenario.cluster, hashes.all()));
        best = best.min(round_began.elapsed());
    }
    best.as_secs_f64() * 1e9 / batch as f64
}
