//! Commands that fail, revive, add, remove and reweight nodes.

use super::App;
use crate::cluster::Change;
use crate::tui::command::Way;
use crate::words::{counted, significant};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;

impl App {
    /// The node under the cursor, with its name.
    fn target(&mut self) -> (usize, String) {
        let node = *self.cursor.insert(self.cursor.unwrap_or(0).min(self.scenario.cluster.node_count() - 1));
        (node, self.scenario.cluster.nodes.name(node).into_owned())
    }

    /// Sets the failed nodes, naming a zone where all of it is down.
    fn set_failed(&mut self, is_failed: impl Fn(usize) -> bool) {
        let cluster = self.scenario.cluster.clone();
        let present = || (0..cluster.node_count()).filter(|&node| !cluster.removed[node]);
        let zone_of = |node: usize| cluster.zone_of[node] as usize;
        let (mut down, mut up) = (vec![0; cluster.zones.count()], vec![0; cluster.zones.count()]);
        present().for_each(|node| (if is_failed(node) { &mut down } else { &mut up })[zone_of(node)] += 1);
        let whole = |zone: usize| down[zone] > 1 && up[zone] == 0;
        let zones = (0..down.len()).filter(|&zone| whole(zone)).map(|zone| cluster.zones.name(zone).into_owned());
        let nodes = present()
            .filter(|&node| is_failed(node) && !whole(zone_of(node)))
            .map(|node| cluster.nodes.name(node).into_owned());
        self.edit(|settings| (settings.fail_zone, settings.fail_node) = (Some(zones.collect()), Some(nodes.collect())));
    }

    pub(super) fn toggle_node_failure(&mut self) {
        let ((target, _), scenario) = (self.target(), self.scenario.clone());
        if scenario.cluster.removed[target] {
            return self
                .refuse(format!("Node {} has been removed, so it cannot fail.", scenario.cluster.nodes.label(target)));
        }
        self.set_failed(|node| scenario.failed[node] != (node == target));
    }

    pub(super) fn toggle_zone_failure(&mut self) {
        let ((target, _), scenario) = (self.target(), self.scenario.clone());
        let in_zone = |node: usize| scenario.cluster.zone_of[node] == scenario.cluster.zone_of[target];
        let any_up = (0..scenario.failed.len()).any(|node| in_zone(node) && scenario.is_up(node));
        self.set_failed(|node| if in_zone(node) { any_up } else { scenario.failed[node] });
    }

    /// As many nodes as there are replicas: the fewest that can take every copy of a key.
    pub(super) fn fail_at_random(&mut self) {
        let scenario = self.scenario.clone();
        self.throws += 1;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(scenario.plan.seed.wrapping_add(self.throws));
        let up = (0..scenario.failed.len()).filter(|&node| scenario.is_up(node));
        let struck = up.sample(&mut random, scenario.rule.replicas);
        if struck.is_empty() {
            return self.refuse("Every node is down already. Press u to revive them.");
        }
        self.set_failed(|node| scenario.failed[node] || struck.contains(&node));
        self.say(format!("{} failed at random. Press u to revive all.", counted(struck.len(), "node")));
    }

    pub(super) fn revive_all(&mut self) {
        match self.scenario.has_failure() {
            true => self.set_failed(|_| false),
            false => self.refuse("No node is down. Press f to fail the one at the cursor."),
        }
    }

    pub(super) fn add_node(&mut self) {
        let added = self.edit(|settings| match settings.changes.get_or_insert_default().as_mut_slice() {
            [.., Change::Add(count)] => *count += 1,
            _ => settings.changes.get_or_insert_default().push(Change::Add(1)),
        });
        if added {
            self.cursor = Some(self.scenario.cluster.node_count() - 1);
        }
    }

    pub(super) fn remove_node(&mut self) {
        let (_, name) = self.target();
        self.edit(|settings| {
            settings.fail_node.iter_mut().for_each(|failed| failed.retain(|failed| *failed != name));
            settings.changes.get_or_insert_default().push(Change::Remove(name));
        });
    }

    pub(super) fn reweight(&mut self, way: Way) {
        let (node, name) = self.target();
        let cluster = self.scenario.cluster.clone();
        let weight = if cluster.weights[node] > 0.0 {
            cluster.weights[node] * 2f64.powi(way.into())
        } else {
            cluster.unit_weight()
        };
        if self.edit(|settings| settings.changes.get_or_insert_default().push(Change::Reweight(name, weight)))
            && self.scenario.plan.model.honours_weights()
        {
            self.say(format!("Node {} now has weight {}.", cluster.nodes.label(node), significant(weight, 4)));
        }
    }

    pub(super) fn undo_change(&mut self) {
        let Some(mut changes) = self.scenario.in_force.changes.clone() else {
            return self.refuse("There is no change to undo. Press + to add a node.");
        };
        let cluster = self.scenario.cluster.clone();
        let mut taken_back = None;
        if let Some(Change::Add(count)) = changes.pop() {
            changes.extend((count > 1).then_some(Change::Add(count - 1)));
            taken_back = Some(cluster.nodes.name(cluster.node_count() - 1));
        }
        self.edit(|settings| {
            settings.changes = Some(changes);
            settings
                .fail_node
                .iter_mut()
                .for_each(|failed| failed.retain(|name| Some(name.as_str()) != taken_back.as_deref()));
        });
    }
}
