//! A fixed table of slots: a key's slot is its hash modulo their number.

use crate::placement::remainder::Remainder;
use crate::placement::{NOBODY, Rows, Table};
use crate::settings::HASH;
use crate::source::prelude::*;
use crate::text::significant;

pub static ABOUT: About = About {
    weakness: "Slots move only when someone moves them.",
    picture: "Slots",
    uses: &[&HASH],
    no_takeover: Some("The table is fixed, so nothing takes over."),
    describe: |scenario| counted(scenario.cluster.slots.as_ref().map_or(0, |rows| rows[0].len()), "slot"),
    has_uneven_replicas: true,
    space: crate::models::unscaled,
    worked,
    on_change: |outcome| {
        Some(match outcome.scenario.cluster.node_count() > outcome.scenario.cluster.starting_len {
            true => "A new node holds nothing until someone moves slots to it.".into(),
            false => "Its copies are gone, and nothing makes new ones.".into(),
        })
    },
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
    if cluster.reweighted() > 0 {
        refuse!("reweight" => " has no meaning here: only its slots decide what a node holds");
    }
    let Some(&node) = rows[0].iter().find(|&&node| cluster.removed[node as usize]) else { return Ok(()) };
    let name = cluster.nodes.label(node as usize);
    refuse!("remove-node" => ": {name} still has slots, which must be moved first; fail it instead")
}

fn worked(_: &Scenario, placement: &Placement, point: Point) -> Vec<Worked> {
    let slots = placement.slot_owners().len() as u128;
    let (hash, all, slot) = (grouped(point.exact), counted(slots, "slot"), (point.exact % slots) as usize);
    let words = format!("Its hash, {hash}, mod the {all} is slot {slot}. The table says who has that.");
    vec![Worked::Words(words), Worked::Slots(slot)]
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

    fn describe_replicas(&self, _: &Scenario) -> Option<String> {
        describe_replicas(&self.0)
    }

    fn implied(&self) -> Settings {
        Settings { replicas: Some(self.0.len() as u64), needs: Some(1), ..Settings::default() }
    }

    fn check(&self, cluster: &Cluster, _: &Settings) -> Result<()> {
        check(cluster, &self.0)
    }

    fn build(&self, scenario: &Scenario, _: Watch) -> Result<Placements, Stopped> {
        Ok(placements(scenario, &self.0))
    }

    fn is_given(&self, _: &Scenario) -> bool {
        true
    }
}
