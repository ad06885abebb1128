//! One frame's worth: a scene, the one before it, and how far the motion between them has come.

use super::journey::Walk;
use super::scene::{Key, Scene, Slot};
use crate::tui::prelude::*;
use crate::tui::theme::Fill;

#[derive(Clone, Copy, derive_more::Deref)]
pub struct Stage<'a> {
    #[deref(forward)]
    pub scene: &'a Scene,
    /// There is none while only a key's journey moves.
    pub earlier: Option<&'a Scene>,
    pub progress: f64,
    pub is_walking: bool,
    pub walk: Option<&'a Walk<'a>>,
    /// Where the followed key looks for its node.
    pub probes: &'a [u128],
    pub cursor: Option<u128>,
    pub by_node: bool,
    /// The nodes that are about to fall.
    pub flashing: &'a [NodeId],
}

impl Stage<'_> {
    pub fn fill_of(&self, canvas: &Canvas, node: Option<NodeId>) -> Fill {
        match node {
            Some(node) if self.flashing.contains(&node) => canvas.theme.verdict(Verdict::Bad),
            Some(node) if self.by_node => canvas.theme.zone(node as usize),
            Some(node) => canvas.theme.zone(self.scenario.cluster.colour_of(node as usize)),
            None => canvas.theme.faint(),
        }
    }

    pub fn style_of(&self, canvas: &Canvas, node: Option<NodeId>) -> Style {
        if node.is_none() && self.is_quiz { Style::new() } else { self.fill_of(canvas, node).style() }
    }

    /// A node's name on its colour.
    pub fn plate(&self, canvas: &Canvas, node: usize, name: &str) -> Span<'static> {
        Span::styled(format!(" {name} "), self.style_of(canvas, Some(node as NodeId)).bold().reversed())
    }

    /// A key with many probes is at no one place.
    pub fn has_many_probes(&self) -> bool {
        self.probes.len() > 1
    }

    pub fn follows(&self, key: &str) -> bool {
        self.walk.is_some_and(|walk| walk.trace.key == key)
    }

    /// Whether a slot has changed since the scene before.
    pub fn is_new(&self, slot: &Slot) -> bool {
        !self.is_walking && self.earlier.is_none_or(|earlier| !earlier.slots.contains(slot))
    }

    /// New anchors and newly dealt partitions appear one after another.
    pub fn is_dealt(&self, at: usize) -> bool {
        let (slot, Some(earlier)) = (&self.slots[at], self.earlier) else { return true };
        let was_there = earlier.slots.iter().any(|old| (old.end, old.node) == (slot.end, slot.node));
        let is_one_of_many = self.is_table() || self.slots.len() > earlier.slots.len() + 1;
        was_there || !is_one_of_many || (at as f64) < self.progress / 0.6 * self.slots.len() as f64
    }

    /// New keys land one after another.
    pub fn has_landed(&self, key: usize) -> bool {
        let old = self.earlier.map_or(usize::MAX, |earlier| earlier.keys.len());
        key < old || ((key - old) as f64) < self.progress * (self.keys.len() - old) as f64
    }

    /// How much of their length the bars have, which grow when the keys do.
    pub fn growth(&self) -> f64 {
        let had = self.earlier.map_or(1.0, |earlier| earlier.outcome.keys as f64 / self.outcome.keys as f64);
        (had + (1.0 - had).max(0.0) * self.progress).min(1.0)
    }

    /// A key's nodes in the scene before, or else before the changes and failures.
    pub fn came_from<'a>(&'a self, key: &'a Key) -> Option<&'a [NodeId]> {
        let earlier = self.earlier.and_then(|earlier| earlier.key(&key.name)).map(|key| key.at.now.as_slice());
        earlier.or(key.at.before.as_deref()).filter(|_| !self.is_walking)
    }

    /// The node whose colour a key has. One that moves changes it in mid-flight.
    pub fn holder_of(&self, key: &Key) -> Option<NodeId> {
        let nodes = self.came_from(key).filter(|_| self.progress < 0.6).unwrap_or(&key.at.now);
        nodes.first().copied().filter(|&node| (node as usize) < self.scenario.cluster.node_count())
    }
}
