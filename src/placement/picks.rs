//! The replicas of many keys or slots.

use super::table::NOBODY;
use crate::cluster::NodeId;

/// A row of nodes for each key, and perhaps a row of their heirs. Short rows end in [`NOBODY`].
#[derive(Clone, Default)]
pub(crate) struct Picks {
    pub(crate) with_heirs: bool,
    pub(crate) nodes: Vec<NodeId>,
    pub(crate) heirs: Vec<NodeId>,
    pub(crate) width: usize,
}

/// `contains` without a branch, which chance would decide.
#[inline(always)]
pub(crate) fn has(set: &[NodeId], node: &NodeId) -> bool {
    set.iter().fold(false, |found, other| found | (other == node))
}

/// A row of `cells`, without the [`NOBODY`] at its end.
#[inline(always)]
pub(crate) fn row_of(cells: &[NodeId], width: usize, row: usize) -> &[NodeId] {
    let mut nodes = &cells[row * width..][..width];
    while let [rest @ .., NOBODY] = nodes {
        nodes = rest;
    }
    nodes
}

impl Picks {
    /// No rows yet.
    pub fn new(with_heirs: bool) -> Self {
        Self { with_heirs, ..Self::default() }
    }

    pub(crate) fn resize(&mut self, rows: usize, width: usize) {
        self.width = width;
        self.nodes.resize(rows * width, NOBODY);
        self.heirs.resize(if self.with_heirs { rows * width } else { 0 }, NOBODY);
    }

    pub(crate) fn set(&mut self, row: usize, (nodes, heirs): (&[NodeId], &[NodeId])) {
        for (all, given) in [(&mut self.nodes, nodes), (&mut self.heirs, heirs)] {
            let cells = all.iter_mut().skip(row * self.width).take(self.width);
            cells.zip(given.iter().chain(std::iter::repeat(&NOBODY))).for_each(|(cell, &node)| *cell = node);
        }
    }

    /// Becomes these rows of `all`.
    pub(crate) fn copy_from(&mut self, all: &Self, rows: &[u32]) {
        self.resize(rows.len(), all.width);
        for (to, from) in [(&mut self.nodes, &all.nodes), (&mut self.heirs, &all.heirs)] {
            let mut copy = |width: usize| {
                for (cells, &row) in to.chunks_exact_mut(width).zip(rows) {
                    cells.copy_from_slice(&from[row as usize * width..][..width]);
                }
            };
            match all.width {
                0 | 1 => copy(1),
                3 => copy(3),
                width => copy(width),
            }
        }
    }

    /// How many of its copies are on nodes that the same row of `other` lacks.
    pub fn copies_not_in(&self, other: &Self) -> u64 {
        #[inline(always)]
        fn count(own: &[NodeId], others: &[NodeId], [width, other_width]: [usize; 2]) -> u64 {
            let rows = own.chunks_exact(width).zip(others.chunks_exact(other_width));
            let is_new = |node: &NodeId, row: &[NodeId]| (*node != NOBODY) & !has(row, node);
            rows.map(|(own, others)| own.iter().map(|node| u64::from(is_new(node, others))).sum::<u64>()).sum()
        }
        match [self.width.max(1), other.width.max(1)] {
            [3, 3] => count(&self.nodes, &other.nodes, [3, 3]),
            widths => count(&self.nodes, &other.nodes, widths),
        }
    }

    /// The replicas in a row, by position.
    #[inline(always)]
    pub fn of(&self, row: usize) -> &[NodeId] {
        row_of(&self.nodes, self.width, row)
    }
}
