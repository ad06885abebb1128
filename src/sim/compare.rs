//! Every model on one cluster.

use super::outcome::fewest_possible;
use super::simulation::Detail;
use super::{Balance, Outcome, Simulation};
use crate::cluster::Change;
use crate::error::refuse;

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
    super::cascade::require_survivors(scenario, "a comparison")?;
    let row = |model| Row { model, scenario: scenario.with_model(model), standing: None, add: None, remove: None };
    Ok(scenario.placers().into_iter().map(row).collect())
}

/// Fills in the rows. `so_far` sees them now and then, with the fraction of the work that is done.
pub fn run(rows: &mut [Row], stop: Stop, so_far: &dyn Fn(&[Row], f64)) -> Result<(), Stopped> {
    for at in 0..rows.len() {
        let Ok(scenario) = rows[at].scenario.clone() else { continue };
        let progress = |part: f64| so_far(rows, (at as f64 + part) / rows.len() as f64);
        let (standing, [add, remove]) = run_one(&scenario, stop, &progress)?;
        (rows[at].standing, rows[at].add, rows[at].remove) = (Some(standing), add, remove);
        so_far(rows, (at + 1) as f64 / rows.len() as f64);
    }
    Ok(())
}

fn run_one(scenario: &Scenario, stop: Stop, progress: &dyn Fn(f64)) -> Result<(Standing, [Option<Moved>; 2]), Stopped> {
    let with_changes = |changes: Option<Vec<Change>>| {
        let calm = scenario.with(|settings| {
            (settings.fail_node, settings.fail_zone, settings.zipf) = (None, None, None);
            settings.changes = changes;
        });
        calm.ok()
    };
    let middle = scenario.cluster.nodes.name(scenario.cluster.starting_len / 2).into();
    let changed = [Change::Add(1), Change::Remove(middle)].map(|change| with_changes(Some(vec![change])));
    let finish = |simulation: &mut Simulation, from: f64, part: f64| {
        simulation.finish(stop, |counted| progress(from + part * counted as f64 / scenario.keys.count() as f64))
    };
    let (mut simulation, mut moves) = (Simulation::new(scenario, stop)?, [None; 2]);

    // Where each key is placed by itself, the one pass serves the changes too.
    let is_the_start = with_changes(None).is_some_and(|start| start.in_force == scenario.in_force);
    if let (true, Some(tally), [Some(add), Some(remove)]) = (is_the_start, simulation.per_key(), &changed) {
        let mut copies = Vec::new();
        for other in [add, remove] {
            let live = super::states::State::live(other, &other.ring(stop)?);
            tally.compare_with(&live.chooser(false));
            copies.push(live.pool.copies() as u64 * scenario.keys.count());
        }
        let outcome = finish(&mut simulation, 0.0, 1.0)?;
        for (at, other) in [add, remove].into_iter().enumerate() {
            let fewest = fewest_possible(&other.cluster, outcome.copies as u64 * outcome.keys, copies[at]);
            moves[at] = simulation.per_key().map(|tally| Moved::new(tally.moved_to(at), fewest));
        }
        return Ok((standing(&outcome), moves));
    }
    let outcome = finish(&mut simulation, 0.0, 0.4)?;
    for ((other, moves), from) in changed.iter().zip(&mut moves).zip([0.4, 0.7]) {
        let Some(other) = other else { continue };
        let change = finish(&mut simulation.fork(other, Detail::Brief, stop)?, from, 0.3)?.change;
        *moves = change.map(|change| Moved::new(change.copies_moved, change.fewest_possible));
    }
    Ok((standing(&outcome), moves))
}

impl Moved {
    fn new(copies: u64, fewest_possible: f64) -> Self {
        Self { copies, fewest_possible, times_fewest: super::outcome::times_fewest(copies, fewest_possible) }
    }
}

fn standing(outcome: &Outcome) -> Standing {
    Standing {
        balance: outcome.counted.nodes.balance,
        death: outcome.counted.drill.clone().map(|(_, death)| super::Takeover { shift: Vec::new(), ..death }),
        copysets: outcome.copysets.count,
        table_bytes: outcome.ring.now.bytes(),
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
