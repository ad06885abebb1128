//! The classic ring: nodes are hashed to points, and a key goes to the next point clockwise.

use super::circle::Circle;
use super::table::NOBODY;
use super::{Cut, Label, Plan, Ring, Table};
use crate::cluster::{Cluster, NodeId};
use crate::keys::hash_all;
use crate::words::grouped;
use crate::{Stopped, Watch};
use fearless_simd::Level;
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

struct NextAnchor {
    circle: Circle,
    fingerprint: u64,
}

impl Cut for NextAnchor {
    fn slot_count(&self) -> usize {
        self.circle.points().len()
    }

    fn slice(&self, _level: Level, hashes: &mut [u32]) {
        hashes.iter_mut().for_each(|hash| *hash = self.circle.successor(*hash));
    }

    fn width(&self, slot: usize) -> u64 {
        self.circle.gap(slot)
    }

    fn identity(&self) -> (&'static str, u64) {
        ("anchors", self.fingerprint)
    }

    fn explain(&self, hash: u32) -> Vec<String> {
        let anchor = self.slot(hash);
        vec![format!("next clockwise: anchor {}, at {:08x}", grouped(anchor as u64), self.circle.points()[anchor])]
    }

    fn position(&self, slot: usize) -> Option<u32> {
        Some(self.circle.points()[slot])
    }

    fn bytes_a_slot(&self) -> usize {
        8
    }
}

fn anchors_for(weight: f64, vnodes: u32, unit: f64) -> u64 {
    if weight > 0.0 { ((f64::from(vnodes) * weight / unit).round() as u64).max(1) } else { 0 }
}

/// For each node, the larger of its anchor counts before and after the change.
fn most_anchors(vnodes: u32, cluster: &Cluster) -> impl Iterator<Item = u64> {
    let unit = cluster.unit_weight();
    let weights = cluster.weights.iter().zip(cluster.starting_weights());
    weights.map(move |(now, before)| anchors_for(now.max(*before), vnodes, unit))
}

/// How many anchors the ring of `cluster` has, counting those on either side of a change.
pub fn anchor_count(vnodes: u32, cluster: &Cluster) -> u64 {
    most_anchors(vnodes, cluster).fold(0, u64::saturating_add)
}

/// Both sides of a change share one circle, on which an absent anchor has no owner. So a key's slot says
/// where it was and where it is, and movement needs no second look at the keys.
pub(super) fn build(plan: &Plan, cluster: &Cluster, watch: Watch) -> Result<Ring, Stopped> {
    let (vnodes, stop) = (plan.vnodes, watch.stop);
    let counts = most_anchors(vnodes, cluster).zip(0..);
    let anchors = counts.flat_map(|(count, node)| (0..count as u32).map(move |number| Anchor::new(node, number)));
    let anchors = place(anchors.collect(), &plan.label, cluster, watch)?;
    let circle = Circle::new(anchors.iter().map(|anchor| anchor.position).collect());
    let cut: Arc<dyn Cut> = Arc::new(NextAnchor { fingerprint: circle.fingerprint(), circle });
    let unit = cluster.unit_weight();
    Ring::rebuilt(cluster, |weights| {
        stop.check()?;
        let counts: Vec<u64> = weights.iter().map(|&weight| anchors_for(weight, vnodes, unit)).collect();
        let owner = |anchor: &Anchor| {
            if u64::from(anchor.number) < counts[anchor.node as usize] { anchor.node } else { NOBODY }
        };
        Ok(Table::walked(cut.clone(), anchors.par_iter().map(owner).collect(), cluster.node_count()))
    })
}

pub(super) struct Anchor {
    pub position: u32,
    pub node: NodeId,
    number: u32,
}

impl Anchor {
    pub fn new(node: NodeId, number: u32) -> Self {
        Self { position: 0, node, number }
    }
}

/// Hashes each anchor's label and sorts them clockwise, the earlier node first on a tie.
pub(super) fn place(
    mut anchors: Vec<Anchor>,
    label: &Label,
    cluster: &Cluster,
    watch: Watch,
) -> Result<Vec<Anchor>, Stopped> {
    // Sorting takes about as long as hashing.
    let (stop, hashed, work) = (watch.stop, AtomicUsize::new(0), 2.0 * anchors.len() as f64);
    anchors.par_chunks_mut(2048).try_for_each(|anchors| {
        stop.check()?;
        watch.report_at(hashed.fetch_add(2048, Relaxed) + 2047, work)?;
        let (mut text, mut ends) = (Vec::new(), vec![0]);
        for of_one_node in anchors.chunk_by(|a, b| a.node == b.node) {
            let name = cluster.nodes.name(of_one_node[0].node as usize);
            for anchor in of_one_node {
                label.write(&mut text, &name, anchor.number);
                ends.push(text.len());
            }
        }
        let labels: Vec<&[u8]> = ends.windows(2).map(|ends| &text[ends[0]..ends[1]]).collect();
        anchors.iter_mut().zip(hash_all(Level::new(), &labels)).for_each(|(anchor, hash)| anchor.position = hash);
        Ok(())
    })?;
    anchors.par_sort_unstable_by_key(|anchor| u64::from(anchor.position) << 32 | u64::from(anchor.node));
    stop.check().map(|()| anchors)
}
