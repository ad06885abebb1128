//! The Ring view: the mechanism itself. A small ring is drawn whole, and a fine one by a magnified stretch.

mod circle;
mod editing;
mod holdings;
mod journey;
mod quiz;
mod scene;
mod stage;
mod worked;

use super::{Act, Figure, Keyed, Page, Tab, growth, spots_if};
use crate::Result;
use crate::report::{failure_cause, movement_cause};
use crate::sim::trace::Trace;
use crate::tui::motion::{self, eased};
use crate::tui::prelude::*;
use circle::{Circle, TURN_STEPS};
use journey::Walk;
use scene::{Scene, Slot};
use stage::Stage;
use std::cell::RefCell;
use std::rc::Rc;
use unicode_truncate::UnicodeTruncateStr;

pub static TAB: Tab = Tab {
    follows_a_key: true,
    spots: |_, scenario, pinned| {
        spots_if(&[(Spot::Journey, !pinned), (Spot::Holdings, !pinned && scenario.cluster.node_count() <= 12)])
    },
    ..Tab::of::<Ring>("ring", "The ring, its keys and one key's journey")
};

/// Something on the ring, by its place in the scene.
#[derive(Clone, Copy, PartialEq)]
enum Thing {
    Slot(usize),
    Key(usize),
    /// A followed key that is not one of the scenario's.
    Visitor,
}

impl Thing {
    fn is_slot(self) -> bool {
        matches!(self, Self::Slot(_))
    }

    fn slot(self, scene: &Scene) -> Option<&Slot> {
        if let Self::Slot(at) = self { scene.slots.get(at) } else { None }
    }

    /// Its number in a click, where 0 is no thing.
    fn number(self) -> usize {
        match self {
            Self::Slot(at) => 2 * at + 1,
            Self::Key(at) => 2 * at + 2,
            Self::Visitor => 0,
        }
    }
}

/// A name that is being typed.
struct Prompt {
    title: &'static str,
    typed: String,
    /// What an empty answer stands for.
    usual: Option<String>,
    then: fn(&mut Ring, &mut Session, String),
}

impl Prompt {
    fn new(title: &'static str, usual: Option<String>, then: fn(&mut Ring, &mut Session, String)) -> Self {
        Self { title, typed: String::new(), usual, then }
    }
}

#[derive(Default)]
pub struct Ring {
    /// The scenes of the last few results.
    scenes: RefCell<Vec<Rc<Scene>>>,
    journey: Option<(crate::Scenario, String, Result<Trace>)>,
    /// The steps of the journey that are shown, if not all, and those that were before the last press.
    steps: Option<usize>,
    steps_before: usize,
    /// Whether the motion is only the journey's.
    is_walking: bool,
    cursor: Option<u128>,
    is_dragging: bool,
    is_quiz: bool,
    prompt: Option<Prompt>,
}

const FOLLOW: Key<Act<Ring>> =
    Key("k", |ring, _| ring.prompt = Some(Prompt::new("Type a key to follow", None, Ring::follow)));
const MORE_KEYS: Key<Act<Ring>> = Key(">", editing::double_keys::<1>);
const NEXT_STEP: Key<Act<Ring>> = Key("Enter", Ring::next_step);
const ADD_NODE: Key<Act<Ring>> = Key("+", Ring::ask_for_a_node);
const GRAB: Key<Act<Ring>> = Key("g", Ring::grab);

impl Keyed for Ring {
    const KEYS: &[Binding<Act<Self>>] = &[
        Binding(&[ADD_NODE, Key("-", Ring::remove)], "add a node, remove a mark", "node"),
        Binding(&[Key("K", Ring::ask_for_a_key)], "add a key at the cursor", "key"),
        Binding(&[GRAB], "grab an anchor, let it go", "move"),
        Binding(&[Key("f", Ring::fail), Key("u", growth::undo_change)], "fail a node, undo a change", "fail, undo"),
        Binding(&[MORE_KEYS, Key("<", editing::double_keys::<-1>)], "twice, half the keys", "keys"),
        Binding(&[FOLLOW], "type a key to follow", "follow"),
        Binding(&[NEXT_STEP], "next step of its journey", "step"),
        Binding(&[Key("o", |_, session| session.view_settings.by_node ^= true)], "colour by zone, by node", "colours"),
    ];
}

impl Ring {
    fn scene(&self, outcome: &Arc<Outcome>) -> Rc<Scene> {
        let mut scenes = self.scenes.borrow_mut();
        let known = scenes.iter().position(|scene| Arc::ptr_eq(&scene.outcome, outcome)).map(|at| scenes.remove(at));
        scenes.insert(0, known.unwrap_or_else(|| Rc::new(Scene::of(outcome))));
        scenes.truncate(3);
        scenes[0].clone()
    }

    fn live_scene(&self, session: &Session) -> Option<Rc<Scene>> {
        session.results.live.as_ref().map(|live| self.scene(&live.outcome))
    }

    fn trace(&self) -> Option<&Trace> {
        self.journey.as_ref()?.2.as_ref().ok()
    }

    fn walk_from(&mut self, session: &mut Session, step: usize, to: Option<usize>) {
        // A journey needs the room of a pinned ring.
        session.pin_result_of(None);
        session.view_settings.quiz = false;
        (self.steps_before, self.steps, self.is_walking, self.cursor) = (step, to, true, None);
        session.clock.start();
    }

    fn follow(&mut self, session: &mut Session, key: String) {
        session.followed = Some(key);
        self.walk_from(session, 0, None);
    }

    /// Takes one more step. After the last it starts again, with the key at the cursor if there is one.
    fn next_step(&mut self, session: &mut Session) {
        let (scene, all) = (self.live_scene(session), self.trace().map_or(0, |trace| trace.steps.len()));
        let at_cursor = scene.iter().flat_map(|scene| &scene.keys).find(|key| Some(key.point) == self.cursor);
        let step = self.steps.filter(|&steps| at_cursor.is_none() && steps < all).unwrap_or(0);
        session.followed = Some(at_cursor.map_or_else(|| session.key_to_follow(), |key| key.name.clone()));
        self.walk_from(session, step, Some(step + 1));
    }

    /// Only the live result, which has a time, moves and shows a journey.
    fn with_stage(&self, session: &Session, charted: &Charted, seconds: Option<f64>, draw: impl FnOnce(&Stage)) {
        let (Charted { outcome, round, .. }, is_live) = (charted, seconds.is_some());
        let (progress, earlier) = match round {
            Some(round) => (round.landed(), &round.earlier),
            None => {
                (seconds.map_or(1.0, |seconds| (seconds / motion::SECONDS).min(1.0)), &session.results.shown_before)
            }
        };
        let earlier = earlier.as_ref().filter(|_| progress < 1.0 && !self.is_walking);
        let (scene, earlier) = (self.scene(outcome), earlier.map(|earlier| self.scene(earlier)));
        let is_quiz = session.view_settings.quiz;
        let (scene, earlier) = if is_quiz { (Rc::new(Scene::of(outcome).into_quiz()), None) } else { (scene, earlier) };
        // A whole ring speaks for itself until a key is asked for.
        let is_followed = session.followed.is_some() || scene.slots.is_empty() || outcome.ring.now.table().is_none();
        let walk = self.trace().filter(|_| is_live && is_followed && round.is_none() && !is_quiz).map(|trace| {
            let to = self.steps.unwrap_or(usize::MAX).min(trace.steps.len()) as f64;
            let from =
                if self.is_walking || session.followed.is_some() { (self.steps_before as f64).min(to) } else { to };
            Walk { trace, steps: if progress < 1.0 { from + (to - from) * eased(progress, -0.2, 1.0) } else { to } }
        });
        let point = self.trace().map(|trace| trace.point).unwrap_or_default();
        let probes = &scene.table().map(|table| table.slots().probes(point)).unwrap_or_default();
        let (scene, earlier, walk, is_walking) = (&*scene, earlier.as_deref(), walk.as_ref(), self.is_walking);
        let (cursor, by_node, flashing) =
            (self.cursor.filter(|_| is_live), session.view_settings.by_node, charted.flashing());
        draw(&Stage { scene, earlier, progress, is_walking, walk, probes, cursor, by_node, flashing });
    }

    /// The slot that a magnified stretch is about.
    fn focus(&self, stage: &Stage) -> usize {
        let at_cursor =
            stage.cursor.zip(stage.table()).map(|(at, table)| table.slots().arc(stage.scenario.space.point(at)));
        at_cursor.or(stage.walk.and_then(|walk| walk.trace.slot)).unwrap_or(0)
    }

    fn draw_magnified(&self, canvas: &mut Canvas, area: Rect, stage: &Stage) {
        let (outcome, focus) = (&stage.outcome, self.focus(stage));
        let drawn = worked::draw_slots(canvas, below(area, 1), stage, focus, false);
        let noun = outcome.scenario.about().slot_noun;
        let place = format!("◆ {noun} {}", grouped(focus));
        let label = |node: NodeId| stage.scenario.cluster.nodes.label(node as usize);
        let listed = outcome.ring.now.table().and_then(|table| table.listed_for(focus));
        let listed = listed.map(|nodes| format!("{place}: {}", nodes.into_iter().map(label).join(", ")));
        canvas.heading(area, &format!("{}, magnified", counted(drawn, noun)), &[listed.unwrap_or_default(), place]);
    }

    /// The prompt, or the journey and the holdings as far as there is room.
    fn draw_side(&self, canvas: &mut Canvas, mut area: Rect, stage: &Stage, prefers_holdings: bool) {
        if let Some(Prompt { title, typed, usual, .. }) = &self.prompt {
            let inside = canvas.heading(area, title, &["Enter".into()]);
            let typed = printable(typed);
            let hint = canvas.muted(usual.clone().filter(|_| typed.is_empty()).unwrap_or_default());
            let (end, _) = typed.unicode_truncate_start(usize::from(area.width).saturating_sub(3));
            canvas.text(row(inside, 1), vec![canvas.key(format!("▶ {end}_")), hint]);
            area = below(area, 4);
        }
        if stage.is_quiz {
            return quiz::draw(canvas, area, stage);
        }
        let journey_rows = stage.walk.map_or(0, |walk| journey::rows(walk.trace, area.width) + 1);
        let holdings_fit = |rows: usize| holdings::least_rows(stage) + rows <= area.height.into();
        match (stage.walk, &self.journey) {
            (Some(walk), _) if holdings_fit(journey_rows) && canvas.pointed != Some(Spot::Journey) => {
                journey::draw(canvas, Rect { height: journey_rows as u16, ..area }, stage, walk);
                holdings::draw(canvas, below(area, journey_rows as u16), stage);
            }
            (None, _) if holdings_fit(0) => holdings::draw(canvas, area, stage),
            _ if (prefers_holdings || canvas.pointed == Some(Spot::Holdings)) && holdings_fit(0) => {
                holdings::draw(canvas, area, stage)
            }
            (Some(walk), _) => journey::draw(canvas, area, stage, walk),
            (None, Some((_, _, Err(refusal)))) => canvas.paragraph(area, &refusal.to_string(), Style::new()),
            (None, Some((_, _, Ok(trace)))) => {
                journey::draw(canvas, area, stage, &Walk { trace, steps: trace.steps.len() as f64 })
            }
            (None, None) => {}
        }
    }

    fn draw_ring(&self, canvas: &mut Canvas, area: Rect, stage: &Stage) {
        // A step that points at the ring has nothing beside it.
        let is_alone = canvas.pointed == Some(Spot::Chart) && !stage.is_quiz && !stage.has_many_probes();
        let wide =
            if is_alone { [area, Rect::ZERO] } else { split(area, (area.width * 3 / 5).min(2 * area.height + 22)) };
        let whole = Some(Circle::new(below(wide[0], 1), stage)).filter(|circle| circle.is_whole);
        let [left, mut right] =
            if whole.is_some() { wide } else { split(area, (area.width * 2 / 5).min(2 * area.height + 12)) };
        let has_changed = !stage.has_many_probes() && stage.slots.iter().any(|slot| slot.owner != slot.owner_before);
        let span = stage.scenario.space.span;
        let note = match &whole {
            None if Circle::new(below(left, 1), stage).crowds_keys(stage) => "too fine; keys spread out".into(),
            None => "too fine to draw".into(),
            Some(circle) if circle.is_spread_out(stage) => "crowded marks are spread out".into(),
            Some(_) if has_changed => "━ changed hands".into(),
            Some(_) => when(span <= crate::keys::SMALL_RING, format!("positions 0 to {}", span - 1)),
        };
        let inside = canvas.heading_of(Spot::Chart, left, &capitalised(stage.scenario.about().picture), &[note]);
        if let Some(circle) = whole {
            circle.draw(canvas, inside, stage);
        } else {
            let stage =
                &Stage { cursor: stage.table().and_then(|table| table.slots().end(self.focus(stage))), ..*stage };
            Circle::new(inside, stage).draw(canvas, inside, stage);
            if !stage.has_many_probes() {
                let rows = (3 + right.height / 8).clamp(4, 8);
                self.draw_magnified(canvas, top(right, rows), stage);
                right = below(right, rows + u16::from(right.height > 16));
            }
        }
        if stage.has_many_probes() && self.prompt.is_none() {
            self.draw_worked(canvas, right, stage)
        } else if !is_alone {
            self.draw_side(canvas, right, stage, false)
        }
    }

    fn draw_worked(&self, canvas: &mut Canvas, area: Rect, stage: &Stage) {
        let (outcome, Some(trace)) = (&stage.outcome, self.trace()) else { return };
        let key = clipped(&trace.key, usize::from(area.width / 3));
        let title = format!("How {} places \"{key}\"", outcome.scenario.about().name);
        let title = if title.chars().count() <= area.width.into() { title } else { format!("Key \"{key}\"") };
        let inside = canvas.heading_of(Spot::Chart, area, &title, &[]);
        let parts = (outcome.scenario.about().worked)(&outcome.scenario, &outcome.ring.now, trace.point);
        worked::draw(canvas, below(inside, u16::from(inside.height > 12)), stage, &parts);
    }
}

fn split(area: Rect, width: u16) -> [Rect; 2] {
    Layout::horizontal([Length(width), Fill(1)]).spacing(2).areas(area)
}

impl Page for Ring {
    fn update(&mut self, session: &Session) {
        self.is_quiz = session.view_settings.quiz;
        let (Some(live), key) = (&session.results.live, session.key_to_follow()) else { return };
        let scenario = &live.scenario;
        if self.journey.as_ref().is_none_or(|(traced, followed, _)| traced != scenario || *followed != key) {
            if self.journey.as_ref().is_some_and(|(traced, ..)| traced != scenario) {
                (self.is_walking, self.steps_before) = (false, 0);
            }
            self.journey = Some((scenario.clone(), key.clone(), Trace::of(&live.outcome, &key)));
            self.cursor.take_if(|cursor| *cursor >= scenario.space.span);
        }
    }

    fn motion_seconds(&self, _: &Session) -> f64 {
        motion::SECONDS
    }

    fn wants_answers(&self, _: Rect) -> bool {
        false
    }

    fn explain(&self, outcome: &Outcome) -> Option<String> {
        let noun = outcome.scenario.about().slot_noun;
        let arcs = outcome.ring.now.table().map(|table| table.slots()).filter(|slots| slots.end(0).is_some());
        let rule = match arcs.map(|slots| slots.is_table()) {
            Some(false) => format!("A key goes clockwise to the next {noun}. Press {NEXT_STEP} to follow one."),
            Some(true) => format!("A key goes to the owner of its {noun}. Press {NEXT_STEP} to follow one."),
            None => outcome.scenario.about().weakness.into(),
        };
        match (&outcome.counted.failure, &outcome.change) {
            _ if self.is_quiz => Some(format!("The owners are hidden. Press {NEXT_STEP} to show them.")),
            (None, None) => Some(rule),
            _ if outcome.keys <= 64 => {
                Some("Keys in brackets have left their node, and underlined ones have arrived.".into())
            }
            _ => Some(failure_cause(outcome).or_else(|| movement_cause(outcome)).unwrap_or_default()),
        }
    }

    /// Near steps go along the ring, and far ones to the next mark.
    fn move_cursor(&mut self, session: &mut Session, way: Way, far: bool) {
        let Some(scene) = self.live_scene(session).filter(|scene| scene.has_ring()) else {
            return session.refuse(format!("This model has no ring to move along. Press {FOLLOW} to try another key."));
        };
        let (span, slots) = (scene.scenario.space.span, scene.outcome.ring.now.slot_owners().len() as u128);
        let from = self.cursor.or(self.trace().filter(|_| scene.slots.is_empty()).map(|trace| trace.point.exact));
        // The cursor may be from a larger ring than the one on screen.
        let from = from.map(|point| point % span);
        let when_too_fine = if far { 32 } else { slots };
        let step = (span / if scene.slots.is_empty() { when_too_fine } else { 100 }).max(1);
        let along = |point: u128| if way > 0 { (point + step) % span } else { (point + span - step) % span };
        let anchors = || scene.slots.iter().map(|slot| slot.end);
        let ahead = |point: &u128| if way > 0 { point + (span - 1 - from.unwrap_or(span - 1)) } else { from.unwrap_or(0) + (span - 1 - point) } % span;
        let next = match far && !self.is_dragging && !scene.slots.is_empty() {
            true => anchors().chain(scene.keys.iter().take(scene.named).map(|key| key.point)).min_by_key(ahead),
            false => std::iter::successors(Some(from.map_or(0, along)), |&point| Some(along(point)))
                .take(200)
                .find(|point| !self.is_dragging || !anchors().any(|anchor| anchor == *point)),
        };
        next.into_iter().for_each(|point| self.move_to(point, session));
    }

    fn takes(&mut self, input: Input, session: &mut Session) -> bool {
        let span = session.scenario.space.span;
        let at_turn =
            |item: usize| ((item % TURN_STEPS) as f64 / TURN_STEPS as f64 * span as f64).round() as u128 % span;
        let scene = self.live_scene(session);
        let is_anchor = |point: Option<u128>| {
            scene.iter().any(|scene| !scene.is_table() && scene.slots.iter().any(|slot| Some(slot.end) == point))
        };
        match (&mut self.prompt, input) {
            (_, Input::Click(item)) => {
                let mark = (item / TURN_STEPS).checked_sub(1).zip(scene).and_then(|(number, scene)| match number % 2 {
                    0 => scene.slots.get(number / 2).map(|slot| slot.end),
                    _ => scene.keys.get(number / 2).map(|key| key.point),
                });
                (self.cursor, self.is_dragging) = (mark.or(Some(at_turn(item))), false);
            }
            (None, Input::Drag(item))
                if (self.is_dragging || is_anchor(self.cursor)) && !is_anchor(Some(at_turn(item))) =>
            {
                self.is_dragging = true;
                self.move_to(at_turn(item), session);
            }
            (None, Input::Release) => self.is_dragging = false,
            (None, Input::Key(KeyCode::Esc)) if self.cursor.is_some() => {
                (self.cursor, self.is_dragging) = (None, false)
            }
            (None, _) => return false,
            (Some(prompt), Input::Key(KeyCode::Char(letter))) => session.append(&mut prompt.typed, &letter.to_string()),
            (Some(prompt), Input::Text(text)) => session.append(&mut prompt.typed, text),
            (Some(prompt), Input::Key(KeyCode::Backspace)) => _ = prompt.typed.pop(),
            (Some(prompt), Input::Key(KeyCode::Enter)) => {
                let name = Some(prompt.typed.clone()).filter(|typed| !typed.trim().is_empty()).or(prompt.usual.clone());
                let then = prompt.then;
                self.prompt = None;
                name.into_iter().for_each(|name| then(self, session, name));
            }
            (Some(_), Input::Key(KeyCode::Esc)) => self.prompt = None,
            (Some(_), _) => {}
        }
        true
    }

    fn draw_half(&self, canvas: &mut Canvas, area: Rect, session: &Session, [own, _]: [&Charted; 2]) {
        self.with_stage(session, own, None, |stage| match Circle::new(area, stage) {
            circle if circle.is_whole => circle.draw(canvas, area, stage),
            _ if stage.has_ring() => {
                canvas.text(row(area, 1), "Too fine to draw. This is its beginning:");
                self.draw_magnified(canvas, top(below(area, 3), 8), stage);
            }
            _ => holdings::draw(canvas, area, stage),
        });
    }

    fn figures(&self, _: &Charted) -> Vec<Figure> {
        Vec::new()
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted) {
        self.with_stage(session, charted, Some(canvas.seconds), |stage| {
            if stage.has_ring() {
                self.draw_ring(canvas, area, stage);
            } else if stage.is_quiz {
                quiz::draw(canvas, area, stage);
            } else {
                let [left, right] = split(area, area.width / 2 - 1);
                let has_events = charted.change.is_some() || charted.counted.failure.is_some();
                self.draw_worked(canvas, left, stage);
                self.draw_side(
                    canvas,
                    right,
                    stage,
                    stage.has_every_key() && (has_events || session.followed.is_none()),
                );
            }
        });
    }
}
