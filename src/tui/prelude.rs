//! What nearly every view, panel and widget draws with.

pub(super) use super::App;
pub(super) use super::canvas::{Canvas, Click, above, after, below, left, row, top, wrap};
pub(super) use super::keymap::{Binding, Key};
pub(super) use super::session::{Charted, Session, Way, cycled, stepped};
pub(super) use super::view_settings::{Order, Spot, ViewSettings};
pub(super) use super::views::{Input, View};
pub(super) use crate::cluster::NodeId;
pub(super) use crate::extremes::largest;
pub(super) use crate::report::answers::Verdict;
pub(super) use crate::text::*;
pub(super) use crate::{Outcome, Scenario};
pub(super) use crossterm::event::KeyCode;
pub(super) use itertools::Itertools;
pub(super) use ratatui::layout::Constraint::{Fill, Length};
pub(super) use ratatui::prelude::*;
pub(super) use std::sync::Arc;
pub(super) use unicode_width::UnicodeWidthStr;
