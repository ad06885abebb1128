//! Defaults, limits and the checks that settings hold together.

use super::spelling::{Fields, options_for};
use super::{Resolved, Scenario, Settings};
use crate::cluster::{Change, Cluster, Layout};
use crate::error::{Result, refuse};
use crate::keys::{Keys, Listed, Zipf};
use crate::limits;
use crate::placement::{Label, Model, Plan, Rule, anchor_count};
use crate::swift::Swift;
use crate::words::{counted, grouped};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// `earlier` lends what it has already built, where the settings for that are the same.
pub(super) fn resolve(given: Settings, earlier: Option<&Scenario>) -> Result<Resolved> {
    let mut all = given.clone().over(given.preset.map(|preset| preset.settings()).unwrap_or_default());
    all.preset = None;
    all.changes.iter_mut().for_each(|changes| changes.retain(|change| *change != Change::Add(0)));
    all.changes.take_if(|changes| changes.is_empty());
    all.weights.take_if(|weights| weights.is_empty());
    all.fail_node.take_if(|names| names.is_empty());
    all.fail_zone.take_if(|names| names.is_empty());
    all.zipf.take_if(|exponent| *exponent == 0.0);

    if let Some((option, file)) = all.by_name().into_iter().find_map(|(name, value)| {
        all.fixer_of(&name).map(|file| (options_for(Fields::from_iter([(name, value)])), file))
    }) {
        refuse!("{} cannot be set: it is fixed by the --{file} file", option[0]);
    }

    let swift = swift(&all, earlier)?;
    let (start, cluster, plan, rule) = match &swift {
        Some(swift) => {
            // The placement is listed, so only the plan's model and power are ever read.
            let plan = Plan {
                model: Model::Partition,
                partition_power: swift.power,
                vnodes: 1,
                probes: 1,
                label: Label::new(Label::USUAL, 1)?,
                shuffle: true,
                seed: 1,
            };
            (swift.cluster.clone(), swift.cluster.clone(), plan, Rule { replicas: swift.rows, zone_aware: true })
        }
        None => {
            let start = start(&given, &mut all, earlier)?;
            let cluster = changed(&start, &all, earlier)?;
            let (plan, rule) = (plan(&given, &mut all, &start, &cluster)?, rule(&given, &mut all, &cluster)?);
            (start, cluster, plan, rule)
        }
    };
    let needs = match (all.needs, &swift) {
        (None, Some(swift)) => swift.needs,
        _ => Some(*all.needs.get_or_insert(1) as usize),
    };
    if let Some(needs) = needs.filter(|needs| !(1..=rule.replicas).contains(needs)) {
        refuse!("--needs {needs} does not fit {}; use 1 to {}", counted(rule.replicas, "replica"), rule.replicas);
    }
    let failed = failed(&all, &cluster)?;
    if let Some(exponent) = all.zipf.filter(|exponent| !(0.0..=limits::ZIPF).contains(exponent)) {
        refuse!("--zipf {exponent} is out of range; use 0 to {}", limits::ZIPF);
    }
    // Last, since a file of keys can take a while and a pipe can be read only once.
    let keys = keys(&mut all, swift.as_deref(), earlier)?;
    if all.zipf.is_some() && !keys.requests().is_empty() {
        refuse!("--zipf cannot be set: the key file counts the requests");
    }
    let zipf = all.zipf.map(|exponent| Zipf::new(exponent, keys.count()));
    Ok(Resolved { given, in_force: all, start, swift, cluster, failed, plan, rule, needs, keys, zipf })
}

fn within(option: &str, value: u64, range: RangeInclusive<u64>) -> Result<u64> {
    if !range.contains(&value) {
        refuse!("{option} {} is out of range; use {} to {}", grouped(value), range.start(), grouped(*range.end()));
    }
    Ok(value)
}

/// A count that cannot exceed the nodes. `in_force` is the default, already shrunk to fit.
fn fitted(option: &str, given: Option<u64>, in_force: &mut Option<u64>, limit: u64, nodes: u64) -> Result<u64> {
    if let Some(value) = given.filter(|&value| value > nodes && nodes < limit) {
        let (value, there) = (grouped(value), counted(nodes, "node"));
        refuse!("{option} {value} is more than the {there}; use {option} {nodes} or fewer, or more nodes");
    }
    let value = given.or(*in_force).unwrap_or(1);
    within(option, *in_force.insert(value), 1..=limit.min(nodes))
}

fn swift(all: &Settings, earlier: Option<&Scenario>) -> Result<Option<Arc<Swift>>> {
    let files = |s: &Settings| (s.swift_ring.clone(), s.previous_ring.clone(), s.swift_conf.clone());
    match (files(all), earlier) {
        (same, Some(earlier)) if same == files(&earlier.in_force) => Ok(earlier.swift.clone()),
        ((Some(ring), previous, conf), _) => Ok(Some(Swift::read(&ring, previous.as_deref(), conf.as_deref())?.into())),
        ((None, Some(_), _), _) => refuse!("--previous-ring needs a --swift-ring to compare it with"),
        ((None, _, Some(_)), _) => refuse!("--swift-conf needs a --swift-ring to look paths up in"),
        _ => Ok(None),
    }
}

/// The cluster before any changes.
fn start(given: &Settings, all: &mut Settings, earlier: Option<&Scenario>) -> Result<Arc<Cluster>> {
    let shape = |s: &Settings| (s.nodes, s.zones, s.layout, s.weights.clone(), s.cluster.clone());
    let lent = |all: &Settings| {
        earlier.filter(|earlier| shape(&earlier.in_force) == shape(all)).map(|earlier| Ok(earlier.start.clone()))
    };
    if let Some(path) = &all.cluster {
        return lent(all).unwrap_or_else(|| Cluster::read(path).map(Arc::new));
    }
    let nodes = within("--nodes", *all.nodes.get_or_insert(24), 1..=limits::NODES)?;
    all.zones = Some(all.zones.unwrap_or(4).min(nodes));
    let zones = fitted("--zones", given.zones, &mut all.zones, limits::NODES, nodes)?;
    let layout = *all.layout.get_or_insert(Layout::Racks);
    let pattern = all.weights.as_deref().unwrap_or(&[1.0]);
    lent(all).unwrap_or_else(|| Cluster::generated(nodes as usize, zones as usize, layout, pattern).map(Arc::new))
}

fn changed(start: &Arc<Cluster>, all: &Settings, earlier: Option<&Scenario>) -> Result<Arc<Cluster>> {
    match (&all.changes, earlier) {
        (None, _) => Ok(start.clone()),
        (same, Some(earlier)) if *same == earlier.in_force.changes && Arc::ptr_eq(start, &earlier.start) => {
            Ok(earlier.cluster.clone())
        }
        (Some(changes), _) => start.changed(changes).map(Arc::new),
    }
}

fn rule(given: &Settings, all: &mut Settings, cluster: &Cluster) -> Result<Rule> {
    all.replicas = Some(all.replicas.unwrap_or(3).min(cluster.starting_len as u64));
    let replicas =
        fitted("--replicas", given.replicas, &mut all.replicas, limits::REPLICAS, cluster.node_count() as u64)?;
    Ok(Rule { replicas: replicas as usize, zone_aware: *all.zone_aware.get_or_insert(true) })
}

fn keys(all: &mut Settings, swift: Option<&Swift>, earlier: Option<&Scenario>) -> Result<Keys> {
    let Some(path) = &all.keys_file else {
        return within("--keys", *all.keys.get_or_insert(1_000_000), 1..=limits::KEYS).map(Keys::Numbered);
    };
    let source = |s: &Settings| (s.keys_file.clone(), s.swift_conf.clone());
    let listed = match (earlier, swift.and_then(|swift| swift.secrets.as_ref())) {
        (Some(earlier), _) if source(&earlier.in_force) == source(all) => return Ok(earlier.keys.clone()),
        (_, Some(secrets)) => Listed::read(path, Some(&|key| secrets.salted(key))),
        (_, None) => Listed::read(path, None),
    };
    listed.map(|keys| Arc::new(keys).into())
}

fn plan(given: &Settings, all: &mut Settings, start: &Cluster, cluster: &Cluster) -> Result<Plan> {
    let model = *all.model.get_or_insert(Model::Partition);
    let hundred_a_node = u64::from((100 * cluster.starting_len).next_power_of_two().ilog2());
    let power = *all.partition_power.get_or_insert(hundred_a_node.clamp(16, limits::PARTITION_POWER));
    let partition_power = within("--partition-power", power, 0..=limits::PARTITION_POWER)? as u32;

    let most_anchors = |up_to: u64, cluster: &Cluster| {
        let fits = |vnodes: u64| model != Model::Anchor || anchor_count(vnodes as u32, cluster) <= limits::ANCHORS;
        let bits = (0..=up_to.ilog2()).rev().map(|bit| 1 << bit);
        if fits(up_to) { up_to } else { bits.fold(0, |most, bit| if fits(most + bit) { most + bit } else { most }) }
    };
    // The default fits the starting cluster, so that a change never alters the other nodes' anchors.
    let usual = all.vnodes.unwrap_or(100.min(limits::ANCHORS / start.node_count() as u64));
    let vnodes = within("--vnodes", usual, 1..=limits::ANCHORS)?;
    let vnodes = *all.vnodes.insert(given.vnodes.unwrap_or_else(|| most_anchors(vnodes, start).max(1)));
    let limit = grouped(limits::ANCHORS);
    match most_anchors(vnodes, cluster) {
        0 => refuse!("--reweight asks for more than the limit of {limit} anchors in all; use a smaller weight"),
        most if most < vnodes => {
            let when = if most_anchors(vnodes, start) == vnodes { " after the change" } else { "" };
            refuse!(
                "--vnodes {} passes the limit of {limit} anchors in all{when}; use {} or fewer",
                grouped(vnodes),
                grouped(most)
            )
        }
        _ => {}
    }
    let (vnodes, seed) = (vnodes as u32, *all.seed.get_or_insert(1));
    let label = Label::new(all.anchor_label.get_or_insert(Label::USUAL.into()), seed)
        .or_else(|cause| refuse!("--anchor-label: {cause}"))?;
    let probes = within("--probes", *all.probes.get_or_insert(21), 1..=limits::PROBES)? as u32;
    Ok(Plan { probes, model, partition_power, vnodes, shuffle: *all.shuffle.get_or_insert(true), label, seed })
}

fn failed(all: &Settings, cluster: &Cluster) -> Result<Vec<bool>> {
    let mut zones = vec![false; cluster.zones.count()];
    for name in all.fail_zone.iter().flatten() {
        zones[cluster.zones.require("--fail-zone", "zone", name)?] = true;
    }
    let nodes = cluster.zone_of.iter().zip(&cluster.removed);
    let mut failed: Vec<bool> = nodes.map(|(&zone, removed)| zones[zone as usize] && !removed).collect();
    for name in all.fail_node.iter().flatten() {
        failed[cluster.require_present("--fail-node", name)?] = true;
    }
    Ok(failed)
}
