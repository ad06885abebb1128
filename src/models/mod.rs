//! The models: each is a file that describes itself, and a line in the list below.

pub(crate) mod anchor;
mod jump;
pub(crate) mod label;
mod maglev;
pub(crate) mod modulo;
pub(crate) mod multi_probe;
pub(crate) mod partition;
mod rendezvous;

use crate::keys::{Hash, SMALL_RING};
use crate::source::prelude::*;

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

/// The work for a key that has an order of its own, beyond finding its first node.
fn cost_of_an_order(scenario: &Scenario) -> u64 {
    6 + 3 * scenario.rule.replicas as u64
}

/// The space of a model that has no ring. A small ring gives it small numbers to work with, but scaling a hash
/// to a large one would only spoil its low digits.
pub(crate) fn unscaled(usual: Space, settings: &Settings) -> Result<Space> {
    let has_placed_keys = settings.key.iter().flatten().any(|key| !key.positions.is_empty());
    let is_scaled = usual.span > SMALL_RING && !has_placed_keys && settings.hash != Some(Hash::None);
    Ok(if is_scaled { Space::of(usual.function) } else { usual })
}
