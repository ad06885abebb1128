//! OpenStack Swift's ring files, as a cluster with a fixed placement.

mod audit;
mod file;
mod secrets;

pub use audit::{Audit, DeviceBalance, Tier};
pub use file::Device;
pub use secrets::Secrets;

use crate::cluster::{Cluster, Names, NodeId, ZoneId};
use crate::error::{Error, Result};
use crate::placement::{Ring, listed_ring};
use camino::Utf8Path;
use file::RingFile;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A ring file that has been read. Devices are nodes named by their ids, and zones are named like `r1z2`.
pub struct Swift {
    /// The partition power.
    pub power: u32,
    /// The most replicas that a partition has.
    pub rows: usize,
    /// How many of them a key needs, if that is known.
    pub needs: Option<usize>,
    /// Swift's own figures.
    pub audit: Audit,
    /// The cells that differ from the previous ring's, if one was given.
    pub part_replicas_moved: Option<u64>,
    /// What finds a path's partition, if `swift.conf` was given.
    pub secrets: Option<Secrets>,
    /// The device behind each node.
    pub devices: Vec<Device>,
    pub(crate) cluster: Arc<Cluster>,
    pub(crate) ring: Ring,
}

impl std::fmt::Debug for Swift {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Swift").field("power", &self.power).field("rows", &self.rows).finish_non_exhaustive()
    }
}

impl Swift {
    /// How many partitions it has.
    pub fn partitions(&self) -> u64 {
        1 << self.power
    }

    pub(crate) fn read(ring: &Utf8Path, previous: Option<&Utf8Path>, conf: Option<&Utf8Path>) -> Result<Self> {
        let (now, before) = rayon::join(|| RingFile::read(ring), || previous.map(RingFile::read).transpose());
        let (now, before) = (now?, before?);
        if let Some((path, before)) = previous.zip(before.as_ref()).filter(|(_, before)| before.power != now.power) {
            return Err(Error::in_file(
                path,
                format!(
                    "its partition power is {}, not {}; only rings of one power can be compared",
                    before.power, now.power
                ),
            ));
        }
        let (secrets, needs) = conf.map(|conf| Secrets::read(conf, ring)).transpose()?.unzip();
        let (audit, power) = (Audit::of(&now), now.power);
        let (cluster, devices) = cluster_of(&now, before.as_ref());
        let as_nodes = |mut file: RingFile| {
            let node_of: Vec<NodeId> =
                file.devices.iter().map(|device| node_of(&cluster.nodes, &devices, device) as NodeId).collect();
            file.rows.retain(|row| !row.is_empty());
            file.rows.iter_mut().flatten().for_each(|cell| *cell = node_of[*cell as usize]);
            Arc::new(file.rows)
        };
        let (rows, rows_before) = (as_nodes(now), before.map(as_nodes));
        let part_replicas_moved = rows_before.as_ref().map(|before| {
            let moved_in = |(replica, row): (usize, &Vec<NodeId>)| {
                row.len()
                    - before.get(replica).map_or(0, |old| row.iter().zip(old).filter(|(new, old)| new == old).count())
            };
            rows.iter().enumerate().map(moved_in).sum::<usize>() as u64
        });
        let ring = listed_ring(power, &rows, rows_before.as_ref(), &cluster);
        Ok(Self {
            power,
            rows: rows.len(),
            // An erasure code with three rows or fewer would hardly be worth having.
            needs: needs.flatten().or((rows.len() <= 3).then_some(1)),
            audit,
            part_replicas_moved,
            secrets,
            devices,
            cluster: Arc::new(cluster),
            ring,
        })
    }
}

fn is_same_disk(one: &Device, other: &Device) -> bool {
    (&one.ip, &one.device) == (&other.ip, &other.device)
}

/// The name of a disk whose id has since been given to another.
fn former_name(device: &Device) -> String {
    format!("{}-old", device.id)
}

fn node_of(nodes: &Names, devices: &[Device], device: &Device) -> usize {
    let same = nodes.find(&device.id.to_string()).filter(|&node| is_same_disk(&devices[node], device));
    same.or_else(|| nodes.find(&former_name(device))).expect("the cluster has the devices of both rings")
}

/// The devices of both rings, those of the earlier one first.
fn cluster_of(now: &RingFile, before: Option<&RingFile>) -> (Cluster, Vec<Device>) {
    let (mut nodes, mut devices) = (Names::default(), Vec::new());
    for device in before.into_iter().chain([now]).flat_map(|file| &file.devices) {
        let holder = now.devices.binary_search_by_key(&device.id, |device| device.id).ok();
        let is_reused = holder.is_some_and(|at| !is_same_disk(&now.devices[at], device));
        let node = nodes.insert(&if is_reused { former_name(device) } else { device.id.to_string() });
        match devices.get_mut(node) {
            Some(known) => *known = device.clone(),
            None => devices.push(device.clone()),
        }
    }
    let mut zones = Names::default();
    let in_order: BTreeMap<_, _> = devices.iter().map(|device| ((device.region, device.zone), device)).collect();
    let zone_ids: BTreeMap<_, _> =
        in_order.into_iter().map(|(place, device)| (place, zones.insert(&device.tier_names()[1]) as ZoneId)).collect();
    let zone_of = devices.iter().map(|device| zone_ids[&(device.region, device.zone)]).collect();
    let weights_in = |file: &RingFile| {
        let mut weights = vec![None; devices.len()];
        file.devices.iter().for_each(|device| weights[node_of(&nodes, &devices, device)] = Some(device.weight));
        weights
    };
    let or_zero = |weights: &[Option<f64>]| weights.iter().map(|weight| weight.unwrap_or(0.0)).collect();
    let (weights, weights_before) = (weights_in(now), before.map(|file| or_zero(&weights_in(file))));
    let mut cluster = Cluster::new(nodes, zones, zone_of, or_zero(&weights));
    cluster.removed = weights.iter().map(Option::is_none).collect();
    (cluster.weights_before, cluster.starting_len) = (weights_before, before.unwrap_or(now).devices.len());
    (cluster, devices)
}
