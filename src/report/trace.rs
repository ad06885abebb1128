//! What `ringlab trace` prints.

use super::{Format, json, sheet};
use crate::Scenario;
use crate::sim::trace::{Step, StepKind, Trace};
use crate::words::printable;
use serde::Serialize;
use serde_json::{Value, json};
use std::borrow::Cow;
use std::io::{self, Write};

#[derive(Serialize)]
struct StepRow<'a> {
    kind: StepKind,
    text: Cow<'a, str>,
    node: Option<Cow<'a, str>>,
    slot: Option<usize>,
}

fn step_rows<'a>(scenario: &'a Scenario, trace: &'a Trace) -> impl Iterator<Item = StepRow<'a>> {
    trace.steps.iter().map(|Step { kind, text, node, slot }| StepRow {
        kind: *kind,
        text: text.into(),
        node: node.map(|node| scenario.cluster.nodes.name(node as usize)),
        slot: *slot,
    })
}

fn replica_names<'a>(scenario: &'a Scenario, trace: &Trace) -> Vec<Cow<'a, str>> {
    trace.replicas.iter().map(|&node| scenario.cluster.nodes.name(node as usize)).collect()
}

/// One key's journey as JSON.
pub fn to_json(scenario: &Scenario, trace: &Trace) -> Value {
    let mut report = json!({
        "key": trace.key,
        "md5": trace.md5,
        "hash": trace.hash,
        "partition": trace.slot.filter(|_| scenario.plan.model == crate::Model::Partition),
        "slot": trace.slot,
        "replicas": replica_names(scenario, trace),
        "steps": step_rows(scenario, trace).collect::<Vec<_>>(),
    });
    if let Some(swift) = &scenario.swift {
        report["device_ids"] = trace.replicas.iter().map(|&node| swift.devices[node as usize].id).collect();
    }
    report
}

/// Writes one key's journey.
pub fn write(out: &mut dyn Write, scenario: &Scenario, trace: &Trace, format: Format) -> io::Result<()> {
    match format {
        Format::Text => {
            writeln!(out, "key \"{}\"", printable(&trace.key))?;
            for step in &trace.steps {
                let device = step.node.zip(scenario.swift.as_ref()).map(|(node, swift)| &swift.devices[node as usize]);
                let address = device.map(|device| format!(" ({})", device.address())).unwrap_or_default();
                writeln!(out, "  {}{}", step.text, printable(&address))?;
            }
            let replicas = replica_names(scenario, trace).join(", ");
            writeln!(out, "replicas: {}", if replicas.is_empty() { "none".into() } else { printable(&replicas) })
        }
        Format::Json => json::write(out, &to_json(scenario, trace)),
        Format::Csv => {
            let rows = step_rows(scenario, trace);
            sheet::write_csv(out, rows.map(|row| StepRow { node: row.node.as_deref().map(sheet::inert), ..row }))
        }
    }
}
