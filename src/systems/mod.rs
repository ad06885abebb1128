//! Real systems, whose files fix the placement.

pub(crate) mod swift;

use crate::source::Source;
use crate::{Result, Settings};
use std::sync::Arc;

/// Reads a system's files, if the settings name any.
type Opener = fn(&Settings) -> Result<Option<Arc<dyn Source>>>;

const SYSTEMS: &[Opener] = &[swift::open];

/// The system that `settings` name, if they name one.
pub(crate) fn open(settings: &Settings) -> Result<Option<Arc<dyn Source>>> {
    SYSTEMS.iter().find_map(|open| open(settings).transpose()).transpose()
}
