//! Charts that know nothing of rings.

pub mod ascii;
pub mod bars;
pub mod big;
pub mod meter;
pub mod panel;
pub mod plot;
pub mod track;
