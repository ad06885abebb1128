//! The models: each is a file that describes itself, and a line in the list below.

pub(crate) mod anchor;
mod jump;
pub(crate) mod label;
mod maglev;
pub(crate) mod modulo;
pub(crate) mod multi_probe;
pub(crate) mod partition;
mod rendezvous;

use crate::source::Source;
use std::sync::Arc;

crate::registry::registry! {
    /// A way to order the nodes for a hash. The first is the default.
    Model: Arc<dyn Source>, |source: Arc<dyn Source>| source.about();
    Partition => Arc::new(partition::Partition),
    Anchor => Arc::new(anchor::Anchor),
    Modulo => Arc::new(modulo::Modulo),
    Jump => Arc::new(jump::Jump),
    Rendezvous => Arc::new(rendezvous::Rendezvous),
    Maglev => Arc::new(maglev::Maglev),
    MultiProbe => Arc::new(multi_probe::MultiProbe),
}

impl crate::settings::Choice for Model {}

/// The work for a key that has an order of its own, beyond finding its first node.
fn cost_of_an_order(scenario: &crate::Scenario) -> u64 {
    6 + 3 * scenario.rule.replicas as u64
}
