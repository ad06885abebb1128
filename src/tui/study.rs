//! Work that a view wants besides the scenario's own result.

use crate::look::{Look, View};
use crate::sim::compare::{self, Row};
use crate::sim::risk::{self, Curve};
use crate::sim::sweep::{Setting, Sweep};
use crate::{Error, Scenario, Stop, Stopped};

#[derive(Clone, PartialEq)]
pub enum Study {
    Risk(Scenario),
    Compare(Scenario),
    Sweep(Scenario, Setting),
}

/// Comparisons and sweeps come with the fraction of their work that is done.
#[derive(Clone)]
pub enum Findings {
    Risk(Vec<Curve>),
    Compare(Vec<Row>, f64),
    Sweep(Sweep, f64),
    Refused(Error),
}

impl Study {
    pub fn wanted_for(look: Look, scenario: &Scenario) -> Option<Self> {
        match (look.view, look.sweep) {
            (View::Failure, _) => Some(Self::Risk(risk::subject(scenario))),
            (View::Compare, None) => Some(Self::Compare(scenario.clone())),
            (View::Compare, Some(setting)) => Some(Self::Sweep(scenario.clone(), setting)),
            _ => None,
        }
    }

    /// `so_far` gets the findings while they are still growing.
    pub fn run(&self, stop: Stop, so_far: &dyn Fn(Findings)) -> Result<Findings, Stopped> {
        match self {
            Self::Risk(scenario) => risk::curves(scenario, stop).map(Findings::Risk),
            Self::Compare(scenario) => match compare::plan(scenario) {
                Ok(mut rows) => {
                    compare::run(&mut rows, stop, &|rows, done| so_far(Findings::Compare(rows.to_vec(), done)))?;
                    Ok(Findings::Compare(rows, 1.0))
                }
                Err(refusal) => Ok(Findings::Refused(refusal)),
            },
            Self::Sweep(scenario, setting) => match Sweep::plan(scenario, *setting, None) {
                Ok(mut sweep) => {
                    sweep.run(stop, &|sweep, done| so_far(Findings::Sweep(sweep.clone(), done)))?;
                    Ok(Findings::Sweep(sweep, 1.0))
                }
                Err(refusal) => Ok(Findings::Refused(refusal)),
            },
        }
    }
}
