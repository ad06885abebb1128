//! Swift's own figures for a ring, in words and as JSON.

use super::Swift;
use super::audit::{DeviceBalance, Tier};
use crate::report::figure::Figure;
use crate::source::{OwnFigure, Source};
use crate::tabular;
use crate::text::{clipped, grouped, significant};
use serde::Serialize;
use std::io::{self, Write};

/// The worst devices and tiers that the text report lists.
const MOST_LISTED: usize = 5;

/// Swift's balance and its dispersion: each one's name, its figure as Swift prints it, and what causes it.
pub fn verdicts(Swift { audit, .. }: &Swift) -> [OwnFigure; 2] {
    let device = audit.worst_device().map(|worst| format!("device {}", worst.device.id));
    let tier = audit.worst_tiers().next().map(|tier| clipped(&tier.name, 40));
    [("balance", format!("{:.2}", audit.balance()), device), ("dispersion", format!("{:.2}", audit.dispersion), tier)]
}

#[derive(Serialize)]
pub struct Summary {
    balance: Figure,
    dispersion: Figure,
    replicas: f64,
    worst_tier: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    part_replicas_moved: Option<u64>,
    #[serde(flatten)]
    lists: Option<Lists>,
}

#[derive(Serialize)]
struct Lists {
    devices: Vec<DeviceRow>,
    tiers: Vec<TierRow>,
}

#[derive(Serialize)]
struct DeviceRow {
    id: u32,
    parts: u64,
    balance: f64,
    address: String,
}

#[derive(Serialize)]
struct TierRow {
    tier: String,
    max_replicas: u32,
    parts: u64,
    dispersion: f64,
}

pub fn summary(swift: &Swift, with_lists: bool) -> Summary {
    let audit = &swift.audit;
    let device = |&DeviceBalance { ref device, parts, balance }| DeviceRow {
        id: device.id,
        parts,
        balance,
        address: device.address(),
    };
    let tier = |tier: &Tier| {
        let Tier { name, max_replicas, parts, .. } = tier.clone();
        TierRow { tier: name, max_replicas, parts, dispersion: tier.dispersion() }
    };
    Summary {
        balance: Figure::Hundredths(audit.balance()),
        dispersion: Figure::Hundredths(audit.dispersion),
        replicas: audit.replicas,
        worst_tier: audit.worst_tiers().next().map(|tier| tier.name.clone()),
        part_replicas_moved: swift.part_replicas_moved,
        lists: with_lists.then(|| Lists {
            devices: audit.devices.iter().map(device).collect(),
            tiers: audit.tiers.iter().map(tier).collect(),
        }),
    }
}

pub fn write_text(out: &mut dyn Write, swift: &Swift) -> io::Result<()> {
    let device = |DeviceBalance { device, parts, balance }: &DeviceBalance| {
        let name = format!("{} {}", device.id, clipped(&device.address(), 48));
        [name, significant(device.weight, 6), grouped(*parts), format!("{balance:.2}")]
    };
    let tier = |tier @ Tier { name, max_replicas, parts, .. }: &Tier| {
        [clipped(name, 48), max_replicas.to_string(), grouped(*parts), format!("{:.2}", tier.dispersion())]
    };
    let headers = [["worst devices", "weight", "parts", "balance"], ["worst tiers", "max", "parts", "%"]];
    let devices: Vec<_> = swift.audit.worst_devices().take(MOST_LISTED).map(device).collect();
    let tiers = swift.audit.worst_tiers().take(MOST_LISTED).map(tier).collect();
    for ((name, figure, _), header, rows) in itertools::izip!(verdicts(swift), headers, [devices, tiers]) {
        writeln!(out, "\nSwift's {name}: {figure}")?;
        (!rows.is_empty()).then(|| tabular::write_aligned(out, 1, &header, rows)).transpose()?;
    }
    swift.own_movement().map_or(Ok(()), |moved| writeln!(out, "\nSince the previous ring: {moved} moved"))
}
