//! Editing a ring that was laid out by hand.

use crate::cluster::{Change, Placed, Position};
use crate::tui::commands::BLACKBOARD;
use crate::tui::prelude::*;

impl Session {
    /// Edits the anchors of every node that has been placed or has joined. Hashed ones get their positions first.
    pub fn edit_anchors(&mut self, mut edit: impl FnMut(&mut Placed)) -> bool {
        let (all, scenario) = (self.scenario.in_force.clone(), &self.scenario);
        let live = self.results.live.as_ref().filter(|_| !self.is_behind());
        let table = live.and_then(|live| live.ring.now.first_choices()).filter(|table| table.owners().len() < 1_000);
        let arcs = table.map(|table| table.arcs()).unwrap_or_default();
        let (Some(mut place), mut changes) = (all.place, all.changes) else {
            self.refuse(format!(
                "These anchors were not placed by hand. Press {BLACKBOARD} for a ring whose anchors are."
            ));
            return false;
        };
        let changed = changes.iter_mut().flatten();
        let joined = changed.filter_map(|change| if let Change::Join(node) = change { Some(node) } else { None });
        for node in place.iter_mut().chain(joined) {
            let (given, id) = (node.clone(), scenario.cluster.nodes.find(&node.name));
            let own = arcs.iter().filter(|arc| given.positions.is_empty() && Some(arc.owner as usize) == id);
            node.positions.extend(own.map(|arc| scenario.space.position(arc.end)));
            let before = node.clone();
            edit(node);
            if *node == before {
                *node = given;
            }
        }
        self.edit(|settings| (settings.place, settings.changes) = (Some(place), changes))
    }

    /// Gives each node twice its anchors, the new ones at free places that its name hashes to, or half of them.
    pub fn multiply_anchors(&mut self, way: Way) {
        let (space, cluster) = (self.scenario.space.clone(), self.scenario.cluster.clone());
        let mut taken: foldhash::HashSet<Position> = cluster.positions.iter().flatten().copied().collect();
        if way > 0 && 2 * taken.len() as u128 > space.span.min(1_000) {
            return self.refuse("There is no room for twice as many anchors that are placed by hand.");
        } else if way < 0 && cluster.positions.iter().all(|positions| positions.len() < 2) {
            return self.refuse("Every node is down to one anchor.");
        }
        self.edit_anchors(|Placed { name, positions }| {
            let wanted = if way > 0 { 2 * positions.len() } else { positions.len().div_ceil(2) };
            let hashed = (positions.len()..).map(|number| {
                space.position(space.of_labels(&[format!("{name}-{number}").as_bytes()]).all().point(0).exact)
            });
            let free = hashed.take(100_000).filter(|&position| taken.insert(position));
            positions.extend(free.take(wanted.saturating_sub(positions.len())));
            positions.truncate(wanted);
        });
    }

    /// Edits the named keys. Numbered ones that follow them stay as many.
    pub fn edit_keys(&mut self, edit: impl FnOnce(&mut Vec<Placed>)) -> bool {
        let mut named = self.scenario.in_force.key.clone().unwrap_or_default();
        let numbered = self.scenario.keys.count().saturating_sub(named.len() as u64);
        edit(&mut named);
        let keys = (numbered > 0 || named.is_empty()).then_some(numbered + named.len() as u64);
        self.edit(|settings| (settings.key, settings.keys) = (Some(named), keys))
    }
}
