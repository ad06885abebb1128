//! Balance and dispersion, exactly as `swift-ring-builder` reckons them.

use super::file::{Device, RingFile};
use crate::extremes::greatest_by;
use crate::text::percent;
use itertools::Itertools;
use std::collections::BTreeMap;

/// What Swift prints for a device that has no weight and still holds something.
const WEIGHTLESS_BALANCE: f64 = 999.99;

/// One device's line in Swift's listing.
#[derive(Clone, Debug)]
pub struct DeviceBalance {
    pub device: Device,
    /// The part-replicas that it holds.
    pub parts: u64,
    /// How far that is above its weight's share, in percent.
    pub balance: f64,
}

/// A failure domain: a region, a zone, a server or a device.
#[derive(Clone, Debug, Default)]
pub struct Tier {
    /// Swift's name for it, such as `r1z2-192.0.2.7`.
    pub name: String,
    /// The most replicas of a partition that an even spread puts there.
    pub max_replicas: u32,
    /// The part-replicas there, of the partitions that Swift examines.
    pub parts: u64,
    /// Those beyond `max_replicas`.
    pub excess: u64,
}

impl Tier {
    /// Its excess in percent of its part-replicas.
    pub fn dispersion(&self) -> f64 {
        percent(self.excess as f64, self.parts as f64)
    }
}

/// Swift's own figures for a ring.
#[derive(Clone, Debug)]
pub struct Audit {
    /// Replicas of the average partition.
    pub replicas: f64,
    /// The devices, by id.
    pub devices: Vec<DeviceBalance>,
    /// The percentage of part-replicas that crowd a tier. With fractional replicas Swift examines only the
    /// partitions that have the extra one.
    pub dispersion: f64,
    /// The tiers that hold something, in Swift's order.
    pub tiers: Vec<Tier>,
}

impl Audit {
    pub(super) fn of(ring: &RingFile) -> Self {
        let mut parts = vec![0u64; ring.devices.len()];
        ring.rows.iter().flatten().for_each(|&device| parts[device as usize] += 1);
        let cells = parts.iter().sum::<u64>() as f64;
        let unit = cells / ring.devices.iter().map(|device| device.weight).sum::<f64>();
        let balance = |(device, parts): (&Device, u64)| {
            let balance = match () {
                _ if device.weight > 0.0 => 100.0 * parts as f64 / (device.weight * unit) - 100.0,
                _ if parts > 0 && unit.is_finite() => WEIGHTLESS_BALANCE,
                _ => 0.0,
            };
            DeviceBalance { device: device.clone(), parts, balance }
        };
        let devices = ring.devices.iter().zip(parts).map(balance);
        let replicas = cells / f64::from(1u32 << ring.power);
        let (mut tiers, tiers_of) = tier_tree(&ring.devices, replicas);
        let dispersion = percent(score(ring, &mut tiers, &tiers_of) as f64, cells);
        tiers.retain(|tier| tier.parts > 0);
        Self { replicas, devices: devices.collect(), dispersion, tiers }
    }

    /// The devices that are off their share, the furthest first.
    pub fn worst_devices(&self) -> impl Iterator<Item = &DeviceBalance> {
        let off = self.devices.iter().filter(|device| device.balance != 0.0);
        off.sorted_by(|a, b| b.balance.abs().total_cmp(&a.balance.abs()))
    }

    /// The first of those, found without sorting, since every frame asks.
    pub(super) fn worst_device(&self) -> Option<&DeviceBalance> {
        greatest_by(&self.devices, |device| device.balance.abs()).filter(|worst| worst.balance != 0.0)
    }

    /// The ring's balance.
    pub fn balance(&self) -> f64 {
        self.worst_device().map_or(0.0, |worst| worst.balance.abs())
    }

    /// The tiers that are crowded, the worst first.
    pub fn worst_tiers(&self) -> impl Iterator<Item = &Tier> {
        self.tiers.iter().filter(|tier| tier.excess > 0).sorted_by(|a, b| b.dispersion().total_cmp(&a.dispersion()))
    }
}

/// A region, and below it as many of zone, server and device as the tier has.
type TierKey<'a> = (i64, Option<i64>, Option<&'a str>, Option<u32>);

impl Device {
    /// Where it is, as Swift writes it: `r1z2-192.0.2.7/sdb`.
    pub fn address(&self) -> String {
        let [.., address] = self.tier_names();
        address
    }

    /// The names of its region, zone, server and itself.
    pub(super) fn tier_names(&self) -> [String; 4] {
        let zone = format!("r{}z{}", self.region, self.zone);
        let server = format!("{zone}-{}", self.ip);
        [format!("r{}", self.region), zone, server.clone(), format!("{server}/{}", self.device)]
    }

    /// Keys for the same four, which sort as Swift's tiers do.
    pub(super) fn tier_keys(&self) -> [TierKey<'_>; 4] {
        let (region, zone, ip, id) = (self.region, Some(self.zone), Some(&*self.ip), Some(self.id));
        [(region, None, None, None), (region, zone, None, None), (region, zone, ip, None), (region, zone, ip, id)]
    }
}

/// Every tier with its limit, and the four that each device lies in.
fn tier_tree(devices: &[Device], replicas: f64) -> (Vec<Tier>, Vec<[usize; 4]>) {
    let mut positions: BTreeMap<_, usize> = devices.iter().flat_map(Device::tier_keys).map(|key| (key, 0)).collect();
    positions.values_mut().enumerate().for_each(|(at, position)| *position = at);
    let tiers_of: Vec<[usize; 4]> =
        devices.iter().map(|device| device.tier_keys().map(|key| positions[&key])).collect();

    // Only devices with weight count towards a limit.
    let root = positions.len();
    let (mut tiers, mut parent_of, mut children) =
        (vec![Tier::default(); root], vec![None; root], vec![0u32; root + 1]);
    for (device, path) in devices.iter().zip(&tiers_of) {
        for (level, name) in device.tier_names().into_iter().enumerate() {
            let parent = if level == 0 { root } else { path[level - 1] };
            tiers[path[level]].name = name;
            if device.weight > 0.0 && parent_of[path[level]].replace(parent).is_none() {
                children[parent] += 1;
            }
        }
    }
    // A parent sorts before its children, so its limit is known by then.
    for (tier, parent) in parent_of.into_iter().enumerate().filter_map(|(tier, parent)| Some((tier, parent?))) {
        let to_share = tiers.get(parent).map_or(replicas, |parent| parent.max_replicas.into());
        let is_device = children[tier] == 0;
        tiers[tier].max_replicas = if is_device { 1 } else { (to_share / f64::from(children[parent])).ceil() as u32 };
    }
    (tiers, tiers_of)
}

/// Adds up the partitions' scores, each the largest excess at any one level, and fills in the tiers' counts.
fn score(ring: &RingFile, tiers: &mut [Tier], tiers_of: &[[usize; 4]]) -> u64 {
    let (mut held, mut total) = (vec![0; tiers.len()], 0);
    for partition in 0..ring.rows[ring.rows.len() - 1].len() {
        let paths = || ring.rows.iter().map(|row| tiers_of[row[partition] as usize]);
        let mut excess = [0; 4];
        for (level, at) in paths().flat_map(|path| path.into_iter().enumerate()) {
            held[at] += 1;
            let over = u64::from(held[at] > tiers[at].max_replicas);
            (tiers[at].parts, tiers[at].excess) = (tiers[at].parts + 1, tiers[at].excess + over);
            excess[level] += over;
        }
        paths().flatten().for_each(|at| held[at] = 0);
        total += excess.into_iter().fold(0, u64::max);
    }
    total
}
