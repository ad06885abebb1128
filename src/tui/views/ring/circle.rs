//! The teacher's drawing: a ring with its anchors or partitions, and keys by name.

use super::journey::Walk;
use super::scene::{Key, Scene};
use super::{Stage, Thing};
use crate::keys::SMALL_RING;
use crate::placement::NOBODY;
use crate::sim::trace::StepKind;
use crate::tui::motion::eased;
use crate::tui::prelude::*;
use crate::tui::widgets::track::{Mark, Placing, Room, Track};

/// A click says in this many steps how far round the ring it was, and above those on which mark.
pub const TURN_STEPS: usize = 1 << 16;

/// Something with a place and a label.
struct Item {
    thing: Thing,
    point: u128,
    name: String,
    /// Its position, after its name.
    suffix: String,
    placing: Placing,
}

/// Whether labels have positions, how many keys have a label, and the room for a name.
type Names = (bool, usize, usize);

/// A ring that has been laid out.
pub struct Circle {
    track: Track,
    /// Where keys go. It is inside the ring if that is a table of partitions.
    key_track: Track,
    /// In the order of the ring, with those on `key_track` last if that is another one.
    items: Vec<Item>,
    /// Whether the slots are drawn.
    pub is_whole: bool,
    is_band: bool,
}

fn only(at: Position) -> Rect {
    Rect::new(at.x, at.y, 1, 1)
}

impl Circle {
    /// With as much as fits: positions give way first, then long names, then keys, and last of all the slots.
    pub fn new(area: Rect, stage: &Stage) -> Self {
        let all = stage.named;
        let in_full = [(true, all, 24), (false, all, 24), (false, all, 12)];
        let attempts = in_full.into_iter().chain([(false, all.min(8), 12), (false, all.min(4), 9), (false, 0, 9)]);
        let with_slots = [true, false].into_iter().filter(|&is_whole| !is_whole || !stage.slots.is_empty());
        let attempt = |(is_whole, names)| Self::attempt(area, stage, is_whole, names);
        with_slots.cartesian_product(attempts).find_map(attempt).unwrap_or_else(|| {
            let track = || Track::new(Position::new(area.x + area.width / 2, area.y + area.height / 2), 1);
            Self { track: track(), key_track: track(), items: Vec::new(), is_whole: false, is_band: false }
        })
    }

    /// Its slots if it `is_whole`, and the first `keys` keys, with names of at most `longest` columns.
    fn items(stage: &Stage, is_whole: bool, (with_positions, keys, longest): Names) -> Vec<Item> {
        let (space, nodes, is_band) =
            (&stage.scenario.space, &stage.scenario.cluster.nodes, is_whole && stage.is_table());
        let item = |thing: Thing, point, name: &str| {
            let has_suffix = with_positions && space.span <= SMALL_RING && !(is_band && thing.is_slot());
            let suffix = when(has_suffix, format!(" {}", space.position(point)));
            // Numbered keys would look like numbered nodes.
            let quote = when(!thing.is_slot() && name.bytes().all(|byte| byte.is_ascii_digit()), "\"");
            let name = format!("{quote}{}{quote}", shortened(name, longest));
            Item { thing, point, name, suffix, placing: (0, Rect::ZERO) }
        };
        let slots = stage.slots.iter().enumerate().filter(|(_, slot)| is_whole && slot.node != NOBODY);
        let slots = slots.map(|(at, slot)| item(Thing::Slot(at), slot.end, &nodes.brief(slot.node as usize, longest)));
        let named = stage.keys.iter().enumerate().filter(|(at, key)| *at < keys || stage.follows(&key.name));
        let named = named.map(|(at, key)| item(Thing::Key(at), key.point, &key.name));
        let visitor = stage.walk.map(|walk| walk.trace).filter(|trace| stage.key(&trace.key).is_none());
        let keys = named.chain(visitor.map(|trace| item(Thing::Visitor, trace.point.exact, &trace.key)));
        let all = keys.filter(|_| !stage.has_many_probes()).chain(slots);
        all.sorted_by_key(|item| (is_band && !item.thing.is_slot(), item.point)).collect()
    }

    fn attempt(area: Rect, stage: &Stage, is_whole: bool, names: Names) -> Option<Self> {
        let (mut items, is_band) = (Self::items(stage, is_whole, names), is_whole && stage.is_table());
        let width = |item: &Item| (item.name.width() + item.suffix.len()) as u16;
        let widest = items.iter().filter(|item| item.thing.is_slot()).map(width).max().unwrap_or(0);
        // A partition is a bead on the ring, with its owner's name on it if that is short.
        let has_beads = is_band && widest <= 3;
        let (above, beside) = if has_beads || !is_whole { (2, 3) } else { (3, widest + 2) };
        let rows =
            (area.height.checked_sub(above)? / 2).min((f64::from((area.width / 2).checked_sub(beside)?) / 2.1) as u16);
        let centre = Position::new(area.x + area.width / 2, area.y + (area.height + 2 - above) / 2);
        let (track, key_track) =
            (Track::new(centre, rows), Track::new(centre, rows.checked_sub(3)? + 3 - u16::from(is_band)));
        let mut room = Room::new(area);
        room.take_with_margin(Rect::new(centre.x, centre.y - rows - 1, 3, 1));
        room.take_with_margin(match is_whole {
            true => Rect::new(centre.x - 4, centre.y, 8, 1),
            false => Rect::new(centre.x - 5, centre.y - 1, 11, 2),
        });
        let mark = |item: &Item| Mark {
            turn: stage.scenario.space.turn(item.point),
            label_width: width(item),
            outside: item.thing.is_slot(),
        };
        let on_band = if is_band { stage.slots.len() } else { 0 };
        let middle = |at: usize| track.place((at as f64 + 0.5) / on_band as f64).round() as usize % track.cells.len();
        // Beads are padded if all of them can be.
        let beads = |padding: u16| {
            let mut room = room.clone();
            let bead = |(at, item): (usize, &Item)| {
                let (cell, width) = (track.cells[middle(at)].at, widest.max(width(item)) + padding);
                let bead = Some(Rect::new(cell.x - (width - u16::from(cell.x > centre.x)) / 2, cell.y, width, 1))
                    .filter(|&bead| room.is_free(bead))?;
                room.take_with_margin(bead);
                Some(bead)
            };
            items[..on_band].iter().enumerate().map(bead).collect::<Option<Vec<Rect>>>()
        };
        let beads = if has_beads { [2, 1, 0].into_iter().find_map(beads)? } else { Vec::new() };
        beads.iter().for_each(|&bead| room.take_with_margin(bead));
        track.cells.iter().chain(&key_track.cells).for_each(|cell| room.take_with_margin(only(cell.at)));
        for (at, item) in items[..on_band].iter_mut().enumerate() {
            let label = beads.get(at).copied().or_else(|| room.label(track.cells[middle(at)], &mark(item), false));
            item.placing = (middle(at), label.filter(|_| at == 0 || middle(at - 1) != middle(at))?);
        }
        let placings = room.arrange(&key_track, &items[on_band..].iter().map(mark).collect::<Vec<_>>(), !is_band)?;
        items[on_band..].iter_mut().zip(placings).for_each(|(item, placing)| item.placing = placing);
        Some(Self { track, key_track, items, is_whole, is_band })
    }

    /// Where on the ring a point is drawn. It keeps its order among marks that were pushed aside.
    fn place_of(&self, point: u128, scene: &Scene) -> f64 {
        let true_place = |point: u128| self.track.place(scene.scenario.space.turn(point));
        if self.is_band {
            return true_place(point);
        }
        let next = self.items.partition_point(|item| item.point < point);
        let ends = |item: &Item| (true_place(item.point), item.placing.0 as f64);
        let (from, drawn_from) = next.checked_sub(1).map_or((0.0, 0.0), |before| ends(&self.items[before]));
        let (to, drawn_to) =
            self.items.get(next).map_or((self.track.cells.len() as f64, self.track.cells.len() as f64), ends);
        drawn_to - (drawn_to - drawn_from) * (to - true_place(point)) / (to - from).max(1e-9)
    }

    /// Whether any mark is visibly away from its true place.
    pub fn is_spread_out(&self, scene: &Scene) -> bool {
        self.is_off_by(3.0, scene)
    }

    /// Whether that is so by enough to mislead on a ring that is only sketched.
    pub fn crowds_keys(&self, scene: &Scene) -> bool {
        self.is_off_by(self.key_track.cells.len() as f64 / 8.0, scene)
    }

    fn is_off_by(&self, cells: f64, scene: &Scene) -> bool {
        let true_place = |item: &Item| self.key_track.place(scene.scenario.space.turn(item.point));
        let mut marks = self.items.iter().filter(|item| !self.is_band || !item.thing.is_slot());
        marks.any(|item| (true_place(item) - item.placing.0 as f64).abs() > cells)
    }

    fn item(&self, thing: Thing) -> Option<&Item> {
        self.items.iter().find(|item| item.thing == thing)
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect, stage: &Stage) {
        let (top, start) = (self.track.cells[0].at, if stage.scenario.space.lowest < 0 { "  →" } else { "0 →" });
        canvas.text(Rect::new(top.x, top.y.saturating_sub(1), 3, 1), canvas.muted(start));
        self.draw_line(canvas, stage);
        self.draw_unnamed_keys(canvas, stage);
        stage.walk.inspect(|walk| self.draw_trail(canvas, stage, walk));
        self.add_clicks(canvas, area);
        self.items.iter().for_each(|item| self.draw_item(canvas, stage, item));
        stage.walk.inspect(|walk| self.draw_walker(canvas, stage, walk));
        self.draw_centre(canvas, stage);
    }

    fn add_clicks(&self, canvas: &mut Canvas, area: Rect) {
        let step = |at: Position| (self.track.turn(at.x.into(), at.y.into()) * TURN_STEPS as f64) as usize % TURN_STEPS;
        let click = |at: Position, mark: usize| Click::Item(mark * TURN_STEPS + step(at));
        let near = area.positions().filter(|at| (self.track.distance(at.x.into(), at.y.into()) - 1.0).abs() < 0.3);
        canvas.clicks.extend(near.map(|at| (only(at), click(at, 0))));
        for item in &self.items {
            let at = self.cell_of(item);
            canvas.clicks.extend([item.placing.1, only(at)].map(|cells| (cells, click(at, item.thing.number()))));
        }
    }

    fn cell_of(&self, item: &Item) -> Position {
        if item.thing.is_slot() { &self.track } else { &self.key_track }.cells[item.placing.0].at
    }

    /// Each stretch has the colour of the node that it leads to. One that has changed hands is thick.
    fn draw_line(&self, canvas: &mut Canvas, stage: &Stage) {
        let slots = self.items.iter().filter_map(|item| Some((item.placing.0, item.thing.slot(stage)?))).collect_vec();
        let (cells, lit_to) = (&self.track.cells, eased(stage.progress, 0.0, 0.45));
        for (at, cell) in cells.iter().enumerate() {
            let next = match self.is_band {
                true => (cell.turn * slots.len() as f64) as usize,
                false => slots.partition_point(|(cell, _)| *cell < at),
            };
            let Some(&(end, slot)) = slots.get(next).or(slots.first()).filter(|_| !stage.has_many_probes()) else {
                canvas.put(cell.at.x, cell.at.y, '•', canvas.theme.muted());
                continue;
            };
            // The light runs back from the anchor that takes the stretch.
            let start = slots[(next + slots.len() - 1) % slots.len()].0;
            let part = ((end + cells.len() - at) % cells.len()) as f64
                / ((end + cells.len() - start - 1) % cells.len() + 1) as f64;
            let is_lit = slot.owner != slot.owner_before && (self.is_band || part <= lit_to || !stage.is_new(slot));
            let owner = if is_lit || slot.owner == slot.owner_before { slot.owner } else { slot.owner_before };
            let owner = owner.filter(|_| !self.is_band || stage.is_dealt(next));
            let is_level =
                [at + cells.len() - 1, at + 1].iter().any(|other| cells[other % cells.len()].at.y == cell.at.y);
            let thick = if is_level { '━' } else { '┃' };
            canvas.put(cell.at.x, cell.at.y, if is_lit { thick } else { '•' }, stage.fill_of(canvas, owner).style());
        }
        canvas.put(cells[0].at.x, cells[0].at.y, '│', Style::new());
    }

    fn draw_unnamed_keys(&self, canvas: &mut Canvas, stage: &Stage) {
        let keys = stage.keys.iter().enumerate().filter(|(at, _)| stage.has_landed(*at) && !stage.has_many_probes());
        for (_, key @ &Key { point, .. }) in keys {
            let cell = match self.is_band {
                true => self.key_track.cell(self.key_track.place(stage.scenario.space.turn(point))),
                false => self.track.cell(self.place_of(point, stage)),
            };
            if !self.items.iter().any(|item| item.point == point && !item.thing.is_slot()) {
                canvas.put(cell.at.x, cell.at.y, '●', stage.style_of(canvas, stage.holder_of(key)));
            }
        }
        for &probe in stage.probes.iter().filter(|_| stage.has_many_probes()) {
            let cell = self.track.cell(self.place_of(probe, stage));
            canvas.put(cell.at.x, cell.at.y, '×', canvas.theme.accent());
        }
    }

    fn draw_item(&self, canvas: &mut Canvas, stage: &Stage, item: &Item) {
        let (glyph, style) = match item.thing {
            Thing::Slot(at) if !stage.is_dealt(at) => return,
            Thing::Key(at) if !stage.has_landed(at) => return,
            Thing::Slot(at) if stage.slots[at].is_gone => ('✗', canvas.theme.harm()),
            Thing::Slot(at) => ('■', stage.style_of(canvas, Some(stage.slots[at].node)).bold()),
            Thing::Key(at) => ('●', stage.style_of(canvas, stage.holder_of(&stage.keys[at]))),
            Thing::Visitor => {
                ('●', stage.style_of(canvas, stage.walk.and_then(|walk| walk.trace.replicas.first().copied())))
            }
        };
        let (at, is_slot) = (self.cell_of(item), item.thing.is_slot());
        canvas.put(at.x, at.y, glyph, style);
        // Nodes are told from keys by their plates, and not by colour alone.
        let is_followed = match item.thing {
            Thing::Key(key) => stage.follows(&stage.keys[key].name),
            thing => thing == Thing::Visitor,
        };
        let of_a_key = if is_followed { style.bold().underlined() } else { style };
        let (label, style) = (item.placing.1, if glyph == '■' { style.reversed() } else { of_a_key });
        if is_slot && label.contains(at) {
            let name = if glyph == '■' { item.name.clone() } else { glyph.to_string() };
            canvas.styled(label, format!("{name:^0$}", usize::from(label.width)), style);
        } else {
            canvas.text(label, vec![Span::styled(&item.name, style), canvas.muted(&item.suffix)]);
        }
    }

    /// Where the walk begins and where it stops after each step, in cells that go on counting past the top.
    fn stops(&self, stage: &Stage, walk: &Walk) -> Vec<f64> {
        let point = walk.trace.point.exact;
        let own = self.items.iter().find(|item| item.point == point && !item.thing.is_slot() && !self.is_band);
        let mut place = own.map_or(self.place_of(point, stage), |item| item.placing.0 as f64);
        let (lap, mut stops) = (self.track.cells.len() as f64, vec![place]);
        for step in &walk.trace.steps {
            if let Some(item) = step.slot.and_then(|slot| self.item(Thing::Slot(slot))) {
                let is_own_partition = self.is_band && step.slot == walk.trace.slot && place == stops[0];
                let cell = item.placing.0 as f64;
                place = if is_own_partition { cell } else { place + (cell - place).rem_euclid(lap) };
            }
            stops.push(place);
        }
        stops
    }

    fn walked_to(&self, stage: &Stage, walk: &Walk) -> Option<(f64, f64)> {
        let stops = Some(self.stops(stage, walk)).filter(|_| self.is_whole && !stage.has_many_probes())?;
        let (from, to) = (stops[walk.steps as usize], stops[(walk.steps.ceil() as usize).min(stops.len() - 1)]);
        Some((stops[0], from + (to - from) * walk.steps.fract()))
    }

    fn draw_trail(&self, canvas: &mut Canvas, stage: &Stage, walk: &Walk) {
        let Some((from, to)) = self.walked_to(stage, walk) else { return };
        for cell in (from as usize + 1..=to as usize).map(|place| self.track.cell(place as f64)) {
            let arrow = ['→', '↘', '↓', '↙', '←', '↖', '↑', '↗'][(cell.turn * 8.0 + 0.5) as usize % 8];
            let colour = canvas.buffer.cell(cell.at).map(|under| Style::new().fg(under.fg)).unwrap_or_default();
            canvas.put(cell.at.x, cell.at.y, arrow, colour.bold());
        }
    }

    /// Each node that the walk has met shows whether it was taken, as a stand-in, or passed.
    fn draw_walker(&self, canvas: &mut Canvas, stage: &Stage, walk: &Walk) {
        for step in &walk.trace.steps[..walk.steps as usize] {
            let Some(item) = step.slot.and_then(|slot| self.item(Thing::Slot(slot))) else { continue };
            let (mut at, label) = (self.cell_of(item), item.placing.1);
            // A bead keeps its name, and has the sign beside it.
            if label.contains(at) {
                at.x = if at.x > self.track.centre.x { label.right() } else { label.x.saturating_sub(1) };
            }
            let (sign, style) = match step.kind {
                StepKind::Taken => (if step.stands_in { '+' } else { '✓' }, Style::new().reversed()),
                StepKind::SameNode | StepKind::SameZone | StepKind::Full => ('○', Style::new()),
                _ => continue,
            };
            canvas.put(at.x, at.y, sign, style.bold());
        }
        if let Some((_, to)) = self.walked_to(stage, walk).filter(|_| walk.steps.fract() > 0.0) {
            let at = self.track.cell(to).at;
            canvas.put(at.x, at.y, '●', canvas.theme.accent().reversed());
        }
    }

    fn draw_centre(&self, canvas: &mut Canvas, stage: &Stage) {
        let (centre, scenario) = (self.track.centre, &stage.scenario);
        let line = |row: i16, width: u16| {
            Rect::new(centre.x.saturating_sub(width / 2), centre.y.saturating_add_signed(row), width, 1)
        };
        if !self.is_whole {
            let count = grouped(stage.outcome.ring.now.slot_owners().len());
            for (row, text) in [(-1, count), (0, format!("{}s", scenario.about().slot_noun))] {
                canvas.text(line(row, 11), Line::from(text).bold().centered());
            }
        }
        let Some(cursor) = stage.cursor else { return };
        let on_mark = self.items.iter().rfind(|item| item.point == cursor && !self.is_band);
        let at = on_mark.map_or(self.track.cell(self.place_of(cursor, stage)).at, |item| self.cell_of(item));
        if on_mark.is_none() || !self.is_whole {
            canvas.put(at.x, at.y, '◆', Style::new());
        }
        if self.is_whole {
            canvas.buffer.set_style(only(at), canvas.theme.pointer());
            let turn = format!("{:.0}%", 100.0 * scenario.space.turn(cursor));
            let words = format!(" at {} ", if scenario.space.span <= SMALL_RING { cursor.to_string() } else { turn });
            canvas.text(line(0, 10), Span::styled(words, canvas.theme.pointer()).into_centered_line());
        }
    }
}
