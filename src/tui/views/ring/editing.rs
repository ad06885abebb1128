//! The Ring view's keys that change the ring at the cursor.

use super::{ADD_NODE, Prompt, Ring, Thing};
use crate::cluster::{Change, Placed};
use crate::settings::by_hand::{KEY, PLACE};
use crate::settings::{CHANGES, KEYS};
use crate::tui::commands::{DOWN, UP};
use crate::tui::prelude::*;
use crate::tui::views::{failure, growth};

impl Ring {
    /// The anchor or else the key at the cursor. If there is none it says so.
    fn target(&self, session: &mut Session) -> Option<Thing> {
        let (scene, cursor) = (self.live_scene(session)?, self.cursor);
        let slot = match scene.is_table() || scene.slots.is_empty() {
            true => cursor.and_then(|cursor| scene.slots.iter().position(|slot| slot.end >= cursor)),
            false => scene.slots.iter().rposition(|slot| Some(slot.end) == cursor),
        };
        let key = scene.keys.iter().position(|key| Some(key.point) == cursor);
        let thing = slot.map(Thing::Slot).or(key.map(Thing::Key));
        session.cursor = thing.and_then(|thing| thing.slot(&scene)).map(|slot| slot.node as usize);
        thing.or_else(|| {
            session.refuse(format!("Nothing is at the cursor. Press {UP} or {DOWN} to go to a mark."));
            None
        })
    }

    pub(super) fn ask_for_a_node(&mut self, session: &mut Session) {
        let cluster = session.scenario.cluster.clone();
        if session.may_change(&CHANGES) {
            let usual = cluster.next_names().find(|name| cluster.nodes.find(name).is_none());
            self.prompt = Some(Prompt::new("Name the new node", usual, add_node));
        }
    }

    pub(super) fn ask_for_a_key(&mut self, session: &mut Session) {
        if session.may_change(&KEY) {
            self.prompt = Some(Prompt::new("Name the new key", None, add_key));
        }
    }

    pub(super) fn remove(&mut self, session: &mut Session) {
        let position = self.cursor.map(|cursor| session.scenario.space.position(cursor));
        match (self.target(session), session.cursor) {
            (Some(Thing::Key(at)), _) if at < session.scenario.in_force.key.as_ref().map_or(0, Vec::len) => {
                _ = session.edit_keys(|keys| _ = keys.remove(at))
            }
            (Some(Thing::Key(_)), _) => session.refuse("Only a named key can be removed."),
            (Some(_), Some(node))
                if session.scenario.cluster.positions_of(node).len() > 1 && session.scenario.honours(&PLACE) =>
            {
                session.edit_anchors(|node| node.positions.retain(|&anchor| Some(anchor) != position));
            }
            (Some(_), _) => growth::remove_node(self, session),
            (None, _) => {}
        }
    }

    pub(super) fn fail(&mut self, session: &mut Session) {
        match self.target(session) {
            Some(Thing::Slot(_)) => failure::toggle_node(self, session),
            Some(_) => session.refuse("That is a key. Only a node can fail."),
            None => {}
        }
    }

    pub(super) fn grab(&mut self, session: &mut Session) {
        if std::mem::take(&mut self.is_dragging) {
            return;
        }
        match self.target(session) {
            Some(Thing::Slot(_)) if session.scenario.honours(&PLACE) => {
                self.is_dragging = session.edit_anchors(|_| ());
                self.is_dragging
                    .then(|| session.say(format!("The arrows now move this anchor. {} lets it go.", super::GRAB)));
            }
            Some(_) => session.refuse(format!("Only an anchor can be moved. {ADD_NODE} adds one.")),
            None => {}
        }
    }

    /// Moves the cursor, and the anchor under it if that is being dragged. It passes over other anchors.
    pub(super) fn move_to(&mut self, point: u128, session: &mut Session) {
        let space = session.scenario.space.clone();
        let (from, to) = (self.cursor.map(|cursor| space.position(cursor)), space.position(point));
        let moves = |node: &mut Placed| {
            node.positions.iter_mut().filter(|anchor| Some(**anchor) == from).for_each(|anchor| *anchor = to)
        };
        if !self.is_dragging || session.edit_anchors(moves) {
            self.cursor = Some(point);
        }
    }
}

fn at_cursor(ring: &Ring, session: &Session, name: String, can_be_placed: bool) -> Placed {
    let position = ring.cursor.filter(|_| can_be_placed).map(|cursor| session.scenario.space.position(cursor));
    Placed { name, positions: Vec::from_iter(position) }
}

fn add_node(ring: &mut Ring, session: &mut Session, name: String) {
    let can_be_placed = session.scenario.honours(&PLACE) && session.scenario.cluster.was_placed;
    // A teacher would put it where there is most room.
    ring.cursor = ring.cursor.or_else(|| ring.live_scene(session).filter(|_| can_be_placed)?.middle_of_widest_arc());
    let node = at_cursor(ring, session, name, can_be_placed);
    let changes = session.scenario.in_force.changes.iter().flatten().cloned().chain([Change::Join(node)]).collect();
    session.edit(|settings| settings.changes = Some(changes));
}

fn add_key(ring: &mut Ring, session: &mut Session, name: String) {
    let can_be_placed = session.scenario.cluster.was_placed || session.scenario.in_force.ring_size.is_some();
    let key = at_cursor(ring, session, name, can_be_placed);
    session.edit_keys(|keys| keys.push(key));
}

pub(super) fn double_keys<const WAY: Way>(_: &mut Ring, session: &mut Session) {
    let keys = session.scenario.keys.count();
    session.set(&KEYS, &if WAY > 0 { 2 * keys } else { keys.div_ceil(2) }.to_string());
}
