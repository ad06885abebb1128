//! Swift's own figures for a ring, in words and as JSON.

use super::sheet;
use crate::swift::{DeviceBalance, Swift, Tier};
use crate::words::{clipped, counted, grouped, significant};
use serde_json::{Value, json};
use std::io::{self, Write};

/// The worst devices and tiers that the text report lists.
const MOST_LISTED: usize = 5;

/// What to say in place of any figure about loss, while it is unknown how many copies a key needs.
pub const POLICY_REQUEST: &str = "Its rows may be erasure-coded: give --needs, or the policy's --swift-conf.";

/// Swift's balance and its dispersion: each one's name, its figure as Swift prints it, and what causes it.
pub fn verdicts(swift: &Swift) -> [(&'static str, String, Option<String>); 2] {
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

/// Both in one sentence.
pub fn sentence(swift: &Swift) -> String {
    let part = |(name, figure, cause): (&str, String, Option<String>)| {
        format!("{name} {figure}{}", cause.map(|cause| format!(" ({cause})")).unwrap_or_default())
    };
    format!("Swift's {}.", verdicts(swift).map(part).join(", "))
}

/// Everything but the lists of devices and tiers.
pub(super) fn summary(swift: &Swift) -> Value {
    let audit = &swift.audit;
    let mut all = json!({
        "balance": audit.balance(),
        "dispersion": audit.dispersion,
        "replicas": audit.replicas,
        "worst_tier": audit.worst_tiers().first().map(|tier| &tier.name),
    });
    if let Some(moved) = swift.part_replicas_moved {
        all["part_replicas_moved"] = json!(moved);
    }
    all
}

pub(super) fn add_lists(summary: &mut Value, swift: &Swift) {
    let device = |DeviceBalance { device, parts, balance }: &DeviceBalance| json!({ "id": device.id, "parts": parts, "balance": balance, "address": device.address() });
    let tier = |tier: &Tier| json!({ "tier": tier.name, "max_replicas": tier.max_replicas, "parts": tier.parts, "dispersion": tier.dispersion() });
    summary["devices"] = swift.audit.devices.iter().map(device).collect();
    summary["tiers"] = swift.audit.tiers.iter().map(tier).collect();
}

pub(super) fn write_text(out: &mut dyn Write, swift: &Swift) -> io::Result<()> {
    let mut table = |figure: &str, header: [&str; 4], rows: Vec<[String; 4]>| {
        writeln!(out, "\nSwift's {figure}")?;
        let rows: Vec<Vec<String>> = [header.map(String::from)].into_iter().chain(rows).map(Vec::from).collect();
        if rows.len() > 1 { sheet::write_aligned(out, 1, &rows) } else { Ok(()) }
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
