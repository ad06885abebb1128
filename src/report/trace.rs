//! What `ringlab trace` prints.

use super::{Format, json, sheet};
use crate::Scenario;
use crate::sim::trace::{Step, StepKind, Trace};
use crate::words::printable;
use serde::Serialize;
use serde_json::json;
use std::borrow::Cow;
use std::io::{self, Write};

#[derive(Serialize)]
struct StepRow<'a> {
    kind: StepKind,
    text: Cow<'a, str>,
    node: Option<Cow<'a, str>>,
    slot: Option<usize>,
}

/// Writes one key's journey.
pub fn write_trace(out: &mut dyn Write, scenario: &Scenario, trace: &Trace, format: Format) -> io::Result<()> {
    let names = &scenario.cluster.nodes;
    let row = |step: &Step| StepRow {
        kind: step.kind,
        text: step.text.clone().into(),
        node: step.node.map(|node| names.name(node as usize)),
        slot: step.slot,
    };
    let replicas: Vec<_> = trace.replicas.iter().map(|&node| names.name(node as usize)).collect();
    match format {
        Format::Text => {
            writeln!(out, "key \"{}\"", printable(&trace.key))?;
            trace.steps.iter().try_for_each(|step| {
                let address = step
                    .node
                    .zip(scenario.swift.as_ref())
                    .map(|(node, swift)| format!(" ({})", swift.devices[node as usize].tier_names()[3]));
                writeln!(out, "  {}{}", step.text, printable(&address.unwrap_or_default()))
            })?;
            writeln!(
                out,
                "replicas: {}",
                if replicas.is_empty() { "none".into() } else { printable(&replicas.join(", ")).into_owned() }
            )
        }
        Format::Json => {
            let mut report = json!({
                "key": trace.key,
                "md5": trace.md5,
                "hash": trace.hash,
                "partition": trace.slot.filter(|_| scenario.plan.model == crate::Model::Partition),
                "slot": trace.slot,
                "replicas": replicas,
                "steps": trace.steps.iter().map(row).collect::<Vec<_>>(),
            });
            if let Some(swift) = &scenario.swift {
                report["device_ids"] = trace.replicas.iter().map(|&node| swift.devices[node as usize].id).collect();
            }
            json::write(out, &report)
        }
        Format::Csv => {
            let rows = trace.steps.iter().map(row);
            sheet::write_csv(out, rows.map(|row| StepRow { node: row.node.as_deref().map(sheet::inert), ..row }))
        }
    }
}
