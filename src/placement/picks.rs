//! The replicas of many keys or slots.

use super::table::NOBODY;
use crate::cluster::NodeId;

/// A row of nodes for each key, and perhaps a row of their heirs. Short rows end in [`NOBODY`].
#[derive(Clone, Default)]
pub(crate) struct Picks {
    pub(crate) with_heirs: bool,
    pub(crate) nodes: Vec<NodeId>,
    pub(crate) heirs: Vec<NodeId>,
    width: usize,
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
            for (cells, &row) in to.chunks_exact_mut(all.width.max(1)).zip(rows) {
                cells.iter_mut().zip(&from[row as usize * all.width..]).for_each(|(cell, &node)| *cell = node);
            }
        }
    }

    /// The replicas in a row, by position.
    #[inline(always)]
    pub fn of(&self, row: usize) -> &[NodeId] {
        let mut nodes = &self.nodes[row * self.width..][..self.width];
        while let [rest @ .., NOBODY] = nodes {
            nodes = rest;
        }
        nodes
    }

    /// Their heirs, if those were asked for.
    #[inline(always)]
    pub fn heirs_of(&self, row: usize) -> &[NodeId] {
        self.heirs.get(row * self.width..(row + 1) * self.width).unwrap_or_default()
    }
}
