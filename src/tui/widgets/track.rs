//! A thin round ring of cells, and a way to put marks on it so that every label has room.

use crate::tui::prelude::*;
use std::f64::consts::TAU;

/// One cell of a ring.
#[derive(Clone, Copy)]
pub struct Cell {
    pub at: Position,
    /// How far round it is, from 0 at the top to 1.
    pub turn: f64,
}

/// The cells of a ring, clockwise from the top.
pub struct Track {
    pub cells: Vec<Cell>,
    pub centre: Position,
    /// In columns and in rows.
    pub radius: (f64, f64),
}

impl Track {
    /// A cell is about twice as high as it is wide.
    pub fn new(centre: Position, rows: u16) -> Self {
        let radius = (2.1 * f64::from(rows.max(1)), f64::from(rows.max(1)));
        let reach = |row: u16| {
            (radius.0 * (1.0 - ((f64::from(row) - 0.5).max(0.0) / radius.1).powi(2)).max(0.0).sqrt()).round() as i32
        };
        // How much further out each row goes than the one above. Sorting them irons out the dents of rounding.
        let mut steps: Vec<i32> = (0..=rows).map(|row| reach(row) - reach(row + 1)).collect();
        steps.sort_by(|a, b| b.cmp(a));
        let (mut quarter, mut x) = (vec![(0, i32::from(rows))], 0);
        for (step, up) in steps.into_iter().zip((0..=i32::from(rows)).rev()) {
            quarter.extend((x + step.min(1)..=x + step).map(|x| (x, up)));
            x += step;
        }
        let half: Vec<(i32, i32)> =
            quarter.iter().copied().chain(quarter.iter().rev().map(|&(x, up)| (x, -up))).dedup().collect();
        let whole = half.iter().copied().chain(half.iter().rev().filter(|(x, _)| *x > 0).map(|&(x, up)| (-x, up)));
        let mut track = Self { cells: Vec::new(), centre, radius };
        let at = |(x, up): (i32, i32)| {
            Position::new(centre.x.saturating_add_signed(x as i16), centre.y.saturating_add_signed(-up as i16))
        };
        track.cells = whole.map(at).map(|at| Cell { at, turn: track.turn(at.x.into(), at.y.into()) }).collect();
        track
    }

    /// From the centre, where the ring is at 1.
    pub fn distance(&self, x: f64, y: f64) -> f64 {
        ((x - f64::from(self.centre.x)) / self.radius.0).hypot((y - f64::from(self.centre.y)) / self.radius.1)
    }

    pub fn turn(&self, x: f64, y: f64) -> f64 {
        (((x - f64::from(self.centre.x)) / self.radius.0).atan2((f64::from(self.centre.y) - y) / self.radius.1) / TAU)
            .rem_euclid(1.0)
    }

    /// The number of the cell at a turn, with a fraction.
    pub fn place(&self, turn: f64) -> f64 {
        let at = self.cells.partition_point(|cell| cell.turn <= turn).max(1) - 1;
        let (from, to) = (self.cells[at].turn, self.cells.get(at + 1).map_or(1.0, |next| next.turn));
        at as f64 + ((turn - from) / (to - from).max(1e-9)).clamp(0.0, 1.0)
    }

    pub fn cell(&self, place: f64) -> Cell {
        self.cells[place.round() as usize % self.cells.len()]
    }
}

/// Something that wants a place on a ring.
pub struct Mark {
    pub turn: f64,
    pub label_width: u16,
    /// Where its label goes if it can.
    pub outside: bool,
}

/// A mark's cell by its number, and its label's place.
pub type Placing = (usize, Rect);

/// The part of the screen in which labels may go.
#[derive(Clone)]
pub struct Room {
    area: Rect,
    taken: Vec<bool>,
}

impl Room {
    pub fn new(area: Rect) -> Self {
        Self { area, taken: vec![false; area.area() as usize] }
    }

    fn index(&self, at: Position) -> usize {
        usize::from(at.y - self.area.y) * usize::from(self.area.width) + usize::from(at.x - self.area.x)
    }

    fn take(&mut self, cells: Rect) {
        for at in cells.intersection(self.area).positions() {
            let index = self.index(at);
            self.taken[index] = true;
        }
    }

    /// Takes the cells and one more at each end, so that nothing runs into them.
    pub fn take_with_margin(&mut self, cells: Rect) {
        self.take(Rect { x: cells.x.saturating_sub(1), width: cells.width + 2, ..cells });
    }

    pub fn is_free(&self, cells: Rect) -> bool {
        self.area.union(cells) == self.area && cells.positions().all(|at| !self.taken[self.index(at)])
    }

    /// A free place that touches `cell`, as squarely on the wished side as can be.
    pub fn label(&mut self, cell: Cell, mark: &Mark, may_cross: bool) -> Option<Rect> {
        let ((sin, cos), width, side) =
            ((cell.turn * TAU).sin_cos(), i32::from(mark.label_width), if mark.outside { 1.0 } else { -1.0 });
        // Each is an offset, and the direction in which it lies.
        let mut options =
            vec![(2, 0, 2.0, 0.0), (-1 - width, 0, -2.0, 0.0), (3, 0, 1.6, 0.0), (-2 - width, 0, -1.6, 0.0)];
        for (row, down) in [(-1, -1.0), (1, 1.0)] {
            options.push((-(width - 1) / 2, row, 0.0, down));
            options.extend([(0, row, 0.4, 0.8 * down), (1 - width, row, -0.4, 0.8 * down)]);
            options.extend([(1, row, 0.6, 0.6 * down), (-width, row, -0.6, 0.6 * down)]);
            options.extend([(2, row, 0.5, 0.4 * down), (-1 - width, row, -0.5, 0.4 * down)]);
        }
        let fit = |&(_, _, x, y): &(i32, i32, f64, f64)| side * (x * sin - y * cos);
        let merit = |option: &(i32, i32, f64, f64)| if fit(option) > 0.0 { 3.0 + fit(option) } else { -fit(option) };
        options.retain(|option| fit(option) > 0.25 || (may_cross && fit(option) < -0.25));
        options.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        let rect = |(x, y, ..): (i32, i32, f64, f64)| {
            let (x, y) = (cell.at.x.checked_add_signed(x as i16)?, cell.at.y.checked_add_signed(y as i16)?);
            Some(Rect::new(x, y, mark.label_width, 1))
        };
        let label = options.into_iter().filter_map(rect).find(|&label| self.is_free(label))?;
        self.take_with_margin(label);
        Some(label)
    }

    /// Gives each of `marks`, which are in order, a cell and a label. Crowded marks are pushed apart, as little as
    /// it takes and never past one another or the top. There is no answer if they cannot all fit.
    pub fn arrange(&mut self, track: &Track, marks: &[Mark], may_cross: bool) -> Option<Vec<Placing>> {
        let mut gaps = vec![1; marks.len()];
        loop {
            let cells =
                spread(&marks.iter().map(|mark| track.place(mark.turn)).collect::<Vec<_>>(), &gaps, track.cells.len())?;
            let (mut room, mut placings) = (self.clone(), vec![(0, Rect::ZERO); marks.len()]);
            // Outer labels go first, since they are the ones that belong to the ring.
            let stuck = (0..marks.len()).sorted_by_key(|&at| !marks[at].outside).find(|&at| {
                let label = room.label(track.cells[cells[at]], &marks[at], may_cross);
                label.map(|label| placings[at] = (cells[at], label)).is_none()
            });
            let Some(stuck) = stuck else {
                *self = room;
                return Some(placings);
            };
            let before = |at: usize| at.checked_sub(1).map_or(0, |before| cells[before]);
            let distance = |at: usize| cells.get(at).map_or(usize::MAX, |cell| cell - before(at));
            let tighter = if distance(stuck + 1) < distance(stuck) { stuck + 1 } else { stuck };
            gaps[tighter] = distance(tighter) + 1;
        }
    }
}

/// The cells nearest to `wanted` of which each is at least its gap after the one before. Marks that are too close
/// move as one block, which stays where they want to be on average.
fn spread(wanted: &[f64], gaps: &[usize], cells: usize) -> Option<Vec<usize>> {
    let offsets: Vec<usize> = gaps.iter().scan(0, |sum, gap| Some(std::mem::replace(sum, *sum + gap) + gap)).collect();
    let slack = (cells - 1).checked_sub(offsets.last().copied().unwrap_or(0))?;
    let mut blocks: Vec<(f64, usize)> = Vec::new();
    for (wanted, &offset) in wanted.iter().zip(&offsets) {
        let (mut sum, mut count) = (wanted - offset as f64, 1);
        while let Some((more, of)) = blocks.pop_if(|(other, of)| *other / *of as f64 > sum / count as f64) {
            (sum, count) = (sum + more, count + of);
        }
        blocks.push((sum, count));
    }
    let start = |sum: f64, count: usize| ((sum / count as f64).round() as usize).min(slack);
    let starts = blocks.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(start(sum, count), count));
    Some(starts.zip(offsets).map(|(start, offset)| start + offset).collect())
}
