//! A fixed table of slots: a key's slot is its hash modulo their number.

use crate::cluster::{Cluster, NodeId};
use crate::error::refuse;
use crate::keys::{Point, Space};
use crate::models::modulo::Remainder;
use crate::placement::{NOBODY, Placement, Placements, Rows, Table};
use crate::settings::HASH;
use crate::source::{About, Source, Worked};
use crate::text::{counted, grouped, significant};
use crate::{Outcome, Result, Scenario, Settings, Stopped, Watch};
use std::sync::Arc;

pub static ABOUT: About = About {
    weakness: "Slots move only when someone moves them.",
    picture: "Slots",
    uses: &[&HASH],
    no_takeover: Some("The table is fixed, so nothing takes over."),
    ..About::new("slot table", "", "slot")
};

/// The table that a cluster lists, if it lists one.
pub fn of(cluster: &Cluster) -> Option<Arc<dyn Source>> {
    Some(Arc::new(SlotTable(cluster.slots.clone()?)))
}

pub fn placements(scenario: &Scenario, rows: &Rows) -> Placements {
    let (cluster, divisor) = (&scenario.cluster, rows[0].len() as u32);
    let slots = Arc::new(Remainder { span: scenario.space.span, divisor, slot_noun: "slot", bytes_a_slot: 4 });
    let table = |rows: Rows| Table::listed(slots.clone(), rows, None, cluster.node_count()).into();
    let stays = |&node: &NodeId| if node != NOBODY && cluster.removed[node as usize] { NOBODY } else { node };
    let now = match cluster.removed.contains(&true) {
        true => Arc::new(rows.iter().map(|row| row.iter().map(stays).collect()).collect()),
        false => rows.clone(),
    };
    Placements::new(table(now), cluster.weights_before.as_ref().map(|_| table(rows.clone())))
}

/// Refuses a change that would need slots to be moved.
pub fn check(cluster: &Cluster, rows: &Rows) -> Result<()> {
    let was_there = |node: usize| node < cluster.starting_len && !cluster.removed[node];
    if (0..cluster.node_count())
        .any(|node| was_there(node) && cluster.weights[node] != cluster.starting_weights()[node])
    {
        refuse!("reweight" => " has no meaning here: only its slots decide what a node holds");
    }
    match rows[0].iter().find(|&&node| cluster.removed[node as usize]) {
        Some(&node) => {
            refuse!("remove-node" => ": {} still has slots, which must be moved first; fail it instead", cluster.nodes.label(node as usize))
        }
        None => Ok(()),
    }
}

pub fn on_change(outcome: &Outcome) -> Option<String> {
    let cluster = &outcome.scenario.cluster;
    Some(match cluster.node_count() > cluster.starting_len {
        true => "A new node holds nothing until someone moves slots to it.".into(),
        false => "Its copies are gone, and nothing makes new ones.".into(),
    })
}

pub fn worked(placement: &Placement, point: Point) -> Vec<Worked> {
    let slots = placement.slot_owners().len() as u128;
    let words = format!(
        "Its hash, {}, mod the {} is slot {}. The table says who has that.",
        grouped(point.exact),
        counted(slots, "slot"),
        point.exact % slots
    );
    vec![Worked::Words(words), Worked::Slots((point.exact % slots) as usize)]
}

pub fn describe_replicas(rows: &Rows) -> Option<String> {
    let mean = rows.iter().flatten().filter(|&&node| node != NOBODY).count() as f64 / rows[0].len() as f64;
    (mean < rows.len() as f64).then(|| format!("{} replicas", significant(mean, 3)))
}

struct SlotTable(Rows);

impl Source for SlotTable {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn describe(&self, _: &Scenario) -> String {
        counted(self.0[0].len(), "slot")
    }

    fn describe_replicas(&self, _: &Scenario) -> Option<String> {
        describe_replicas(&self.0)
    }

    fn implied(&self) -> Settings {
        Settings { replicas: Some(self.0.len() as u64), needs: Some(1), ..Settings::default() }
    }

    fn check(&self, cluster: &Cluster, _: &Settings) -> Result<()> {
        check(cluster, &self.0)
    }

    fn space(&self, usual: Space, settings: &Settings) -> Result<Space> {
        crate::models::unscaled(usual, settings)
    }

    fn build(&self, scenario: &Scenario, _: Watch) -> Result<Placements, Stopped> {
        Ok(placements(scenario, &self.0))
    }

    fn is_given(&self, _: &Scenario) -> bool {
        true
    }

    fn has_uneven_replicas(&self) -> bool {
        true
    }

    fn on_change(&self, outcome: &Outcome) -> Option<String> {
        on_change(outcome)
    }

    fn worked(&self, _: &Scenario, placement: &Placement, point: Point) -> Vec<Worked> {
        worked(placement, point)
    }
}
