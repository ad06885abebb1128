//! The figures that a step can quote, by the names that they have in the JSON reports.

use super::Step;
use crate::error::{Result, refuse};
use crate::report::figure::{Figure, with_units};
use crate::report::{self, json};
use crate::sim::Simulation;
use crate::sim::risk::Curve;
use crate::sim::study::Findings;
use crate::sim::trace::Trace;
use crate::tui::view_settings::ViewSettings;
use crate::{Outcome, Scenario, Stop, Stopped};
use itertools::Itertools;
use serde_json::{Value, json};
use std::sync::Arc;

/// What is on screen in a step.
pub struct Results {
    /// The step's own result.
    pub outcome: Arc<Outcome>,
    /// The result that stands beside it.
    pub pinned: Option<Arc<Outcome>>,
    /// What the Compare view or the plot of risk has found.
    pub findings: Option<Findings>,
    /// The journey in the Ring view.
    pub trace: Option<Trace>,
}

impl Results {
    /// Runs a step, telling `progress` the fraction of its keys that are done.
    pub fn of(step: &Step, stop: Stop, progress: &dyn Fn(f64)) -> Result<Self, Stopped> {
        Self::run(step, &step.scenario, step.pinned.as_ref(), stop, progress)
    }

    /// Results with the names of a step's own, found with few keys, unless even that would take long.
    pub(super) fn rehearsed(step: &Step) -> Result<Option<Self>> {
        let few = |scenario: &Scenario| scenario.with_key_count(scenario.keys.count().min(1_000));
        let (scenario, pinned) = (few(&step.scenario)?, step.pinned.as_ref().map(few).transpose()?);
        let is_quick = !step.view_settings.shows_study() || scenario.cluster.node_count() <= 10_000;
        Ok(is_quick.then(|| Stop::never(|stop| Self::run(step, &scenario, pinned.as_ref(), stop, &|_| ()))))
    }

    fn run(
        step: &Step,
        scenario: &Scenario,
        pinned: Option<&Scenario>,
        stop: Stop,
        progress: &dyn Fn(f64),
    ) -> Result<Self, Stopped> {
        let run = |scenario: &Scenario| {
            let all = scenario.keys.count() as f64;
            let mut simulation = Simulation::new(scenario, stop)?;
            let mut outcome = simulation.finish(stop, |counted| progress(counted as f64 / all))?;
            crate::sim::causes::explain(&mut outcome, &simulation, stop).map(|()| Arc::new(outcome))
        };
        let (pinned, outcome) = (pinned.map(run).transpose()?, run(scenario)?);
        let study = step.view_settings.study(scenario).filter(|_| step.view_settings.shows_study());
        let trace = Trace::of(&outcome, &step.key.clone().unwrap_or_else(|| scenario.example_key())).ok();
        let findings = study.map(|study| study.run(&outcome, stop, &|_| ())).transpose()?;
        Ok(Self { findings, trace, outcome, pinned })
    }

    pub(super) fn figures(&self, view_settings: ViewSettings) -> Value {
        let (mut all, scenario) = (of_a_run(&self.outcome), &self.outcome.scenario);
        if let Some(pinned) = &self.pinned {
            all["pinned"] = of_a_run(pinned);
        }
        if let (true, Some(trace)) = (view_settings.view.entry().follows_a_key, &self.trace) {
            all["trace"] = with_units(&report::trace::to_json(scenario, trace));
        }
        match &self.findings {
            Some(Findings::Compare(rows, _)) => {
                all["models"] =
                    rows.iter().map(|row| (row.name(), with_units(&report::compare::to_json(row, scenario)))).collect();
            }
            Some(Findings::Sweep(sweep, 1.0..)) => {
                let within = view_settings.within_pct();
                let [first, last] = [0, sweep.points.len() - 1]
                    .map(|at| with_units(&report::sweep::to_json(sweep, &sweep.points[at], within)));
                all["sweep"] = json!({ "within": within, "smallest_within": sweep.cheapest_within(within).map(report::sweep::as_json), "first": first, "last": last });
            }
            Some(Findings::Risk(curves)) if view_settings.risk => {
                let even_odds =
                    |curve: &Curve| json!({ "even_odds_at": curve.chance.iter().position(|&chance| chance >= 0.5) });
                all["risk"] = curves.iter().map(|curve| (curve.name().replace(' ', "_"), even_odds(curve))).collect();
            }
            _ => {}
        }
        all
    }
}

/// Its report, and what only lessons quote.
fn of_a_run(outcome: &Outcome) -> Value {
    let mut all = with_units(&json::summary(outcome));
    super::by_name::figures(outcome).into_iter().for_each(|(name, figure)| all[name] = figure);
    let forced = crate::sim::theory::forced_by_zone_rule_pct(&outcome.counted.zones.fair, outcome.copies);
    all["zone_rule_forces_pct"] = with_units(&forced.map(Figure::Over));
    // Each key is in one copyset, so a loss takes on average one copyset's part of them.
    let chance = outcome.chance_of_loss().filter(|_| outcome.scenario.needs == Some(1) && !outcome.copysets.at_limit);
    all["expected_loss_pct"] =
        with_units(&chance.map(|chance| Figure::Percent(100.0 * chance / outcome.copysets.count as f64)));
    all
}

/// The figure of a dotted name. It is null if it, or its group, has no value in this result.
pub(super) fn find<'a>(all: &'a Value, name: &str) -> Result<&'a Value> {
    let part_of = |group: &'a Value, part: &str| match (group, group.get(part)) {
        (Value::Null, _) => Ok(group),
        (_, Some(found)) => Ok(found),
        (_, None) if part == "pinned" => refuse!("this step has no figure {name}; give it a pin"),
        (Value::Object(known), None) if Figure::found_in(group).is_none() => {
            refuse!("this step has no figure {name}; in place of \"{part}\" it has {}", known.keys().join(", "))
        }
        _ => refuse!("this step has no figure {name}; leave out \".{part}\""),
    };
    match name.split('.').try_fold(all, part_of)? {
        found @ Value::Object(group) if Figure::found_in(found).is_none() => {
            refuse!("{name} is a group of figures; name one of {}", group.keys().join(", "))
        }
        figure => Ok(figure),
    }
}

/// [`find`] for a figure that must have a value.
pub(super) fn require<'a>(all: &'a Value, name: &str) -> Result<&'a Value> {
    match find(all, name)? {
        Value::Null => refuse!("the figure {name} has no value in this step"),
        figure => Ok(figure),
    }
}
