//! Work that a view wants besides the scenario's own result.

use crate::look::{Look, View};
use crate::sim::risk::{self, Curve};
use crate::{Scenario, Stop, Stopped};

#[derive(Clone, PartialEq)]
pub enum Study {
    Risk(Scenario),
}

#[derive(Clone)]
pub enum Findings {
    Risk(Vec<Curve>),
}

impl Study {
    pub fn wanted_for(look: Look, scenario: &Scenario) -> Option<Self> {
        match look.view {
            View::Failure => Some(Self::Risk(risk::subject(scenario))),
            _ => None,
        }
    }

    /// `so_far` gets the findings while they are still growing.
    pub fn run(&self, stop: Stop, _so_far: &dyn Fn(Findings)) -> Result<Findings, Stopped> {
        match self {
            Self::Risk(scenario) => risk::curves(scenario, stop).map(Findings::Risk),
        }
    }
}
