//! Where the copies of some keys are, in the forms that the tally can read.

use crate::cluster::NodeId;
use crate::placement::{NOBODY, Picks};

/// A set of nodes for each row.
pub(super) trait Sets: Copy {
    fn of(&self, row: usize) -> &[NodeId];
}

/// A single row.
impl Sets for &[NodeId] {
    #[inline(always)]
    fn of(&self, _: usize) -> &[NodeId] {
        self
    }
}

/// Rows of a known length, for which the tally gets a copy without inner loops.
impl<const N: usize> Sets for &[[NodeId; N]] {
    #[inline(always)]
    fn of(&self, row: usize) -> &[NodeId] {
        &self[row]
    }
}

/// Rows laid end to end, of which the short ones end in [`NOBODY`].
#[derive(Clone, Copy)]
pub(super) struct Grid<'a> {
    cells: &'a [NodeId],
    width: usize,
}

impl Sets for Grid<'_> {
    #[inline(always)]
    fn of(&self, row: usize) -> &[NodeId] {
        crate::placement::row_of(self.cells, self.width, row)
    }
}

/// The copies in each state of the cluster that a run looks at.
#[derive(Clone, Copy)]
pub(super) struct Copies<S> {
    pub live: S,
    /// Who would take over from each of `live`, if that is asked.
    pub heirs: Option<S>,
    /// Before the failures, if there are any.
    pub intact: Option<S>,
    /// Before the changes, if there are any.
    pub before: Option<S>,
    /// Without the bound, if there is one.
    pub unbounded: Option<S>,
}

impl<S> Copies<S> {
    #[inline(always)]
    pub fn map<T>(self, to: impl Fn(S) -> T) -> Copies<T> {
        let [heirs, intact, before, unbounded] =
            [self.heirs, self.intact, self.before, self.unbounded].map(|sets| sets.map(&to));
        Copies { live: to(self.live), heirs, intact, before, unbounded }
    }
}

impl<'a> Copies<Grid<'a>> {
    /// `others` are those before the failures, before the changes and without the bound.
    pub fn of_picks(live: &'a Picks, others: [Option<&'a Picks>; 3]) -> Self {
        let grid = |picks: &'a Picks| Grid { cells: &picks.nodes, width: picks.width };
        let heirs = live.with_heirs.then(|| Grid { cells: &live.heirs, ..grid(live) });
        let [intact, before, unbounded] = others.map(|picks| picks.map(grid));
        Self { live: grid(live), heirs, intact, before, unbounded }
    }

    /// The same, if every row has exactly `N` copies.
    pub fn all_with<const N: usize>(self) -> Option<Copies<&'a [[NodeId; N]]>> {
        let is_full = |grid: &Grid| grid.width == N && !grid.cells.contains(&NOBODY);
        let are_full = [Some(self.live), self.intact, self.before, self.unbounded].iter().flatten().all(is_full);
        are_full.then(|| self.map(|grid| grid.cells.as_chunks().0))
    }
}
