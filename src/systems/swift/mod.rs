//! OpenStack Swift's ring files, as a cluster with a fixed placement.

mod audit;
mod conf;
mod file;
mod handoffs;
mod report;

use super::Opened;
use crate::cluster::{Names, ZoneId};
use crate::source::prelude::*;

use crate::Model;
use crate::keys::Preparation;
use crate::models::partition::EqualArcs;
use crate::placement::{Rows, Slots, Table};
use crate::settings::{CHANGES, NEEDS, PLACEMENT, SHAPE};
use crate::sim::trace::Trace;
use crate::source::{Extension, OwnFigure};
use audit::Audit;
use camino::Utf8Path;
use conf::Secrets;
use file::{Device, RingFile};
use std::collections::BTreeMap;

static ABOUT: About = About {
    node_noun: "device",
    judges_every_slot: true,
    has_uneven_replicas: true,
    example_key: "/AUTH_demo/photos/mom.png",
    describe: |scenario| counted(1u64 << scenario.source.implied().partition_power.unwrap_or(0), "partition"),
    ..About::new("Swift ring", "", "partition")
};

pub static SWIFT_RING: Setting = Setting::new("Swift", "swift-ring", "FILE")
    .help("Take the cluster and its placement from an OpenStack Swift ring (try sample:object.ring.gz)")
    .deciding(|other| ([SHAPE, PLACEMENT].contains(&other.heading) && other != &NEEDS) || other == &CHANGES);
pub static PREVIOUS_RING: Setting = Setting::new("Swift", "previous-ring", "FILE")
    .help("Show what moved since this earlier ring (try sample:previous.ring.gz)");
pub static SWIFT_CONF: Setting = Setting::new("Swift", "swift-conf", "FILE")
    .help("Hash paths as the cluster with this swift.conf does (try sample:swift.conf)");

pub(super) fn open(settings: &Settings) -> Result<Option<Opened>> {
    match (&settings.swift_ring, settings.previous_ring.as_deref(), settings.swift_conf.as_deref()) {
        (Some(ring), previous, conf) => {
            let swift = Swift::read(ring, previous, conf)?;
            Ok(Some(Opened { system: None, cluster: Some(swift.cluster.clone()), source: Some(Arc::new(swift)) }))
        }
        (None, Some(_), _) => refuse!(PREVIOUS_RING.name, dashes => " needs a {dashes}swift-ring to compare it with"),
        (None, _, Some(_)) => refuse!(SWIFT_CONF.name, dashes => " needs a {dashes}swift-ring to look paths up in"),
        _ => Ok(None),
    }
}

/// A ring file that has been read. Devices are nodes named by their ids, and zones are named like `r1z2`.
struct Swift {
    power: u32,
    /// The most replicas that a partition has, and how many of them a key needs if that is known.
    rows: usize,
    needs: Option<usize>,
    audit: Audit,
    /// The cells that differ from the previous ring's, if one was given.
    part_replicas_moved: Option<u64>,
    /// What puts the secrets around a path, if `swift.conf` was given.
    salt: Option<Preparation>,
    /// The device behind each node.
    devices: Vec<Device>,
    cluster: Arc<Cluster>,
    ring: Placements,
}

impl Source for Swift {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn build(&self, _: &Scenario, _: Watch) -> Result<Placements, Stopped> {
        Ok(self.ring.clone())
    }

    fn is_given(&self, _: &Scenario) -> bool {
        true
    }

    fn implied(&self) -> Settings {
        let [nodes, replicas, partition_power] =
            [self.audit.devices.len(), self.rows, self.power as usize].map(|count| Some(count as u64));
        let needs = self.needs.map(|needs| needs as u64);
        Settings { nodes, replicas, needs, partition_power, model: Some(Model::Partition), ..Settings::default() }
    }

    fn space(&self, usual: Space, _: &Settings) -> Result<Space> {
        Ok(Space { preparation: self.salt.clone(), ..usual })
    }

    fn can_trace(&self) -> Result<()> {
        if self.salt.is_none() {
            refuse!(SWIFT_CONF.name => " is needed to find a path on a Swift ring: the hash prefix and suffix are in swift.conf");
        }
        Ok(())
    }

    fn describe_replicas(&self, _: &Scenario) -> Option<String> {
        (self.audit.replicas.fract() > 0.0)
            .then(|| format!("{} replicas", crate::text::significant(self.audit.replicas, 4)))
    }

    fn address(&self, node: NodeId) -> Option<String> {
        Some(self.devices[node as usize].address())
    }

    fn own_figures(&self) -> Option<(&'static str, Vec<OwnFigure>)> {
        Some(("Swift", report::verdicts(self).into()))
    }

    fn own_movement(&self) -> Option<String> {
        self.part_replicas_moved.map(|moved| counted(moved, "part-replica"))
    }

    fn write_text(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        report::write_text(out, self)
    }

    fn extend_run(&self, with_lists: bool) -> Extension {
        [("swift", Box::new(report::summary(self, with_lists)) as _)].into()
    }

    fn extend_trace(&self, trace: &Trace) -> Extension {
        let (Some(table), Some(partition)) = (self.ring.now.table(), trace.slot) else { return Extension::new() };
        let primaries = table.listed_for(partition).unwrap_or_default().len();
        let ids = |nodes: Vec<NodeId>| {
            Box::new(nodes.into_iter().map(|node| self.devices[node as usize].id).collect::<Vec<_>>()) as _
        };
        let handoffs = table.candidates(partition).skip(primaries).map(|(_, node)| node).collect();
        [("device_ids", ids(trace.replicas.clone())), ("handoff_ids", ids(handoffs))].into()
    }
}

impl Swift {
    fn read(ring: &Utf8Path, previous: Option<&Utf8Path>, conf: Option<&Utf8Path>) -> Result<Self> {
        let (now, before) = rayon::join(|| RingFile::read(ring), || previous.map(RingFile::read).transpose());
        let (now, before) = (now?, before?);
        if let Some((path, before)) = previous.zip(before.as_ref()).filter(|(_, before)| before.power != now.power) {
            let (own, wanted) = (before.power, now.power);
            refuse!(in path => "its partition power is {own}, not {wanted}; only rings of one power can be compared");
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
            let stayed =
                rows.iter().zip(&**before).flat_map(|(row, old)| row.iter().zip(old)).filter(|(new, old)| new == old);
            (rows.iter().map(Vec::len).sum::<usize>() - stayed.count()) as u64
        });
        let slots: Arc<dyn Slots> = Arc::new(EqualArcs { power, span: 1 << 32 });
        let table = |rows: &Rows| {
            let handoffs = Arc::new(handoffs::Handoffs::new(rows.clone(), power, &devices));
            Table::listed(slots.clone(), rows.clone(), Some(handoffs), cluster.node_count()).into()
        };
        let ring = Placements::new(table(&rows), rows_before.as_ref().map(table));
        Ok(Self {
            power,
            rows: rows.len(),
            // An erasure code with three rows or fewer would hardly be worth having.
            needs: needs.flatten().or((rows.len() <= 3).then_some(1)),
            audit,
            part_replicas_moved,
            salt: secrets.map(|secrets| -> Preparation {
                Arc::new(move |path| secrets.salted(&String::from_utf8_lossy(path)).map(Into::into))
            }),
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
