//! Work that takes more than one run of a scenario.

use super::compare::{self, Row};
use super::risk::{self, Curve};
use super::sweep::{Setting, Sweep};
use crate::{Error, Outcome, Scenario, Stop, Stopped};

/// Findings that are still growing never count as done, even when the last key is in.
const NEARLY: f64 = 0.99;

/// A question about a scenario.
#[derive(Clone, PartialEq)]
pub enum Study {
    /// How likely are random failures to lose data?
    Risk(Scenario),
    /// What does each model do with it?
    Compare(Scenario),
    /// How does its balance follow one setting?
    Sweep(Scenario, Setting),
}

/// A study's answer so far.
#[derive(Clone)]
pub enum Findings {
    /// The chance of losing data.
    Risk(Vec<Curve>),
    /// A row a model, and the fraction of the work that is done.
    Compare(Vec<Row>, f64),
    /// A sweep, and the fraction of the work that is done.
    Sweep(Sweep, f64),
    /// Why the question does not apply.
    Refused(Error),
}

impl Study {
    /// Whether it is too long to go before the scenario's own count.
    pub fn waits_for_the_count(&self) -> bool {
        !matches!(self, Self::Risk(_))
    }

    /// `built` lends its ring, and `so_far` gets the findings while they are still growing.
    pub fn run(&self, built: &Outcome, stop: Stop, so_far: &dyn Fn(Findings)) -> Result<Findings, Stopped> {
        let planned = match self {
            Self::Risk(scenario) => return risk::curves(scenario, built, stop).map(Findings::Risk),
            Self::Compare(scenario) => compare::plan(scenario).map(|mut rows| {
                let show = |rows: &[Row], done: f64| so_far(Findings::Compare(rows.to_vec(), done.min(NEARLY)));
                compare::run(&mut rows, stop, &show).map(|()| Findings::Compare(rows, 1.0))
            }),
            Self::Sweep(scenario, setting) => Sweep::plan(scenario, *setting, None).map(|mut sweep| {
                let show = |sweep: &Sweep, done: f64| so_far(Findings::Sweep(sweep.clone(), done.min(NEARLY)));
                sweep.run(stop, &show).map(|()| Findings::Sweep(sweep, 1.0))
            }),
        };
        planned.unwrap_or_else(|refusal| Ok(Findings::Refused(refusal)))
    }
}
