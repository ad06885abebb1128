//! Ways from a point to a slot.

use crate::keys::Point;
use fearless_simd::Level;

/// Widths are in points, but in a space of more points than this they are scaled down to about this many.
const WIDEST: u128 = 1 << 58;

/// The width of `points` points in a space of `span`.
pub(crate) fn width_of(points: u128, span: u128) -> u64 {
    (points >> WIDEST.leading_zeros().saturating_sub(span.leading_zeros())) as u64
}

/// A division of a space into slots.
pub(crate) trait Slots: Send + Sync {
    fn slot_count(&self) -> usize;
    fn slot(&self, point: Point) -> usize;
    /// Replaces each point of a narrow space with its slot.
    fn find_narrow(&self, level: Level, points: &mut [u32]);
    /// The part of all points that falls into a slot, in a unit that its slots share.
    fn width(&self, slot: usize) -> u64;
    /// Equal for those that divide one space alike, so that counts can be kept.
    fn identity(&self) -> (&'static str, u64);
    /// How a point finds its slot, a short sentence a step.
    fn explain(&self, point: Point) -> Vec<String>;
    /// The memory that a plain lookup needs for each slot.
    fn bytes_a_slot(&self) -> usize;

    /// Replaces each of `top` with its slot. `exact` is empty in a narrow space.
    fn find(&self, level: Level, top: &mut [u32], exact: &[u128]) {
        if exact.is_empty() || self.needs_only_the_top() {
            return self.find_narrow(level, top);
        }
        top.iter_mut().zip(exact).for_each(|(top, &exact)| *top = self.slot(Point { exact, top: *top }) as u32);
    }

    /// Whether a point's first 32 bits decide its slot.
    fn needs_only_the_top(&self) -> bool {
        false
    }

    /// The last point of a slot, if the slots are arcs of a ring.
    fn end(&self, _slot: usize) -> Option<u128> {
        None
    }

    /// Whether its arcs are numbered entries of a table, and not the way to an anchor.
    fn is_table(&self) -> bool {
        false
    }

    /// The points of the ring from which a key looks for its slot.
    fn probes(&self, point: Point) -> Vec<u128> {
        vec![point.exact]
    }

    /// The slot whose arc holds a point. Where a key has many probes, that need not be its slot.
    fn arc(&self, point: Point) -> usize {
        self.slot(point)
    }
}
