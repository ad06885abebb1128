//! A ring of anchors, wherever they come from. A key goes to the next anchor clockwise.

use super::circle::Circle;
use super::{NOBODY, Slots, Table};
use crate::cluster::NodeId;
use crate::keys::{Point, Points, Space};

use fearless_simd::Level;
use rayon::prelude::*;
use std::sync::Arc;

struct NextAnchor {
    circle: Circle,
    fingerprint: u64,
    space: Space,
}

impl Slots for NextAnchor {
    fn slot_count(&self) -> usize {
        self.circle.points().len()
    }

    #[inline(always)]
    fn slot(&self, point: Point) -> usize {
        self.circle.successor_of(point)
    }

    fn find_narrow(&self, _level: Level, points: &mut [u32]) {
        points.iter_mut().for_each(|point| *point = self.circle.successor(*point));
    }

    fn width(&self, slot: usize) -> u64 {
        self.circle.gap(slot)
    }

    fn identity(&self) -> (&'static str, u64) {
        ("anchors", self.fingerprint)
    }

    fn explain(&self, point: Point) -> Vec<String> {
        vec![format!("from {} it goes clockwise", self.space.position(point.exact))]
    }

    fn end(&self, slot: usize) -> Option<u128> {
        Some(self.circle.position(slot))
    }

    fn bytes_a_slot(&self) -> usize {
        8
    }
}

/// Each anchor's node and its number there, when node n has `counts[n]` of them.
pub(crate) fn numbered(counts: &[u64]) -> Vec<(NodeId, u32)> {
    counts.iter().zip(0..).flat_map(|(&count, node)| (0..count as u32).map(move |number| (node, number))).collect()
}

/// The anchors of every state of a cluster. They share one circle, on which an absent anchor has no owner, so
/// a key's slot says both where it was and where it is.
pub(crate) struct Anchors {
    slots: Arc<dyn Slots>,
    clockwise: Vec<(NodeId, u32)>,
}

impl Anchors {
    /// `points` has the position of each of `anchors`.
    /// Keys land only on the first `reach` points of the space.
    pub fn new(anchors: &[(NodeId, u32)], points: &Points, space: &Space, reach: u128) -> Self {
        let (circle, order) = Circle::new(points, reach);
        let clockwise = order.par_iter().map(|&at| anchors[at as usize]).collect();
        let slots = Arc::new(NextAnchor { fingerprint: circle.fingerprint(), circle, space: space.clone() });
        Self { slots, clockwise }
    }

    /// The ring in which node n has its first `counts[n]` anchors.
    pub fn table(&self, counts: &[u64]) -> Table {
        let owner =
            |&(node, number): &(NodeId, u32)| if u64::from(number) < counts[node as usize] { node } else { NOBODY };
        Table::walked(self.slots.clone(), self.clockwise.par_iter().map(owner).collect(), counts.len())
    }
}
