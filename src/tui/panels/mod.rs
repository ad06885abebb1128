//! Parts of the screen that several views share.

pub mod answers;
pub mod copysets;
pub mod distribution;
pub mod footer;
pub mod header;
pub mod lesson;
pub mod node_chart;
pub mod side_by_side;
pub mod sweep;
