//! Swift's own figures for a ring, in words and as JSON.

use super::Swift;
use super::audit::{DeviceBalance, Tier};
use crate::report::figure::Figure;
use crate::source::OwnFigure;
use crate::tabular;
use crate::text::{clipped, counted, grouped, significant};
use serde::Serialize;
use std::io::{self, Write};

/// The worst devices and tiers that the text report lists.
const MOST_LISTED: usize = 5;

/// Swift's balance and its dispersion: each one's name, its figure as Swift prints it, and what causes it.
pub fn verdicts(swift: &Swift) -> [OwnFigure; 2] {
    let audit = &swift.audit;
    let worst_device = audit.devices.iter().find(|each| each.balance != 0.0 && each.balance.abs() == audit.balance());
    [
        ("balance", format!("{:.2}", audit.balance()), worst_device.map(|worst| format!("device {}", worst.device.id))),
        (
            "dispersion",
            format!("{:.2}", audit.dispersion),
            audit.worst_tiers().first().map(|tier| clipped(&tier.name, 40)),
        ),
    ]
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
    let device = |each: &DeviceBalance| DeviceRow {
        id: each.device.id,
        parts: each.parts,
        balance: each.balance,
        address: each.device.address(),
    };
    let tier = |tier: &Tier| TierRow {
        tier: tier.name.clone(),
        max_replicas: tier.max_replicas,
        parts: tier.parts,
        dispersion: tier.dispersion(),
    };
    Summary {
        balance: Figure::Hundredths(audit.balance()),
        dispersion: Figure::Hundredths(audit.dispersion),
        replicas: audit.replicas,
        worst_tier: audit.worst_tiers().first().map(|tier| tier.name.clone()),
        part_replicas_moved: swift.part_replicas_moved,
        lists: with_lists.then(|| Lists {
            devices: audit.devices.iter().map(device).collect(),
            tiers: audit.tiers.iter().map(tier).collect(),
        }),
    }
}

pub fn write_text(out: &mut dyn Write, swift: &Swift) -> io::Result<()> {
    let mut table = |figure: &str, header: [&str; 4], rows: Vec<[String; 4]>| {
        writeln!(out, "\nSwift's {figure}")?;
        let rows: Vec<Vec<String>> = [header.map(String::from)].into_iter().chain(rows).map(Vec::from).collect();
        if rows.len() > 1 { tabular::write_aligned(out, 1, &rows) } else { Ok(()) }
    };
    let device = |DeviceBalance { device, parts, balance }: &DeviceBalance| {
        [
            format!("{} {}", device.id, clipped(&device.address(), 48)),
            significant(device.weight, 6),
            grouped(*parts),
            format!("{balance:.2}"),
        ]
    };
    let tier = |tier: &Tier| {
        [
            clipped(&tier.name, 48),
            tier.max_replicas.to_string(),
            grouped(tier.parts),
            format!("{:.2}", tier.dispersion()),
        ]
    };
    let [balance, dispersion] = verdicts(swift).map(|(name, figure, _)| format!("{name}: {figure}"));
    let devices = swift.audit.worst_devices().into_iter().filter(|each| each.balance != 0.0);
    table(&balance, ["worst devices", "weight", "parts", "balance"], devices.take(MOST_LISTED).map(device).collect())?;
    table(
        &dispersion,
        ["worst tiers", "max", "parts", "%"],
        swift.audit.worst_tiers().into_iter().take(MOST_LISTED).map(tier).collect(),
    )?;
    swift
        .part_replicas_moved
        .map_or(Ok(()), |moved| writeln!(out, "\nSince the previous ring: {} moved", counted(moved, "part-replica")))
}
