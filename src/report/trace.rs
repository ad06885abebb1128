//! What `ringlab trace` prints.

use super::{Format, json};
use crate::Scenario;
use crate::sim::trace::{Step, StepKind, Trace};
use crate::tabular;
use crate::text::printable;
use serde::Serialize;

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
    trace.steps.iter().map(|Step { kind, text, node, slot, .. }| StepRow {
        kind: *kind,
        text: text.into(),
        node: node.map(|node| scenario.cluster.nodes.name(node as usize)),
        slot: *slot,
    })
}

#[derive(Serialize)]
struct Report<'a> {
    key: &'a str,
    md5: &'a str,
    hash: super::locations::Number,
    position: super::locations::Number,
    partition: Option<usize>,
    slot: Option<usize>,
    replicas: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<Vec<String>>,
    stand_ins: Vec<String>,
    steps: Vec<StepRow<'a>>,
    #[serde(flatten)]
    system: crate::source::Extension,
}

/// One key's journey as JSON.
pub fn to_json<'a>(scenario: &'a Scenario, trace: &'a Trace) -> impl Serialize {
    let position = super::locations::Number(scenario.space.position(trace.point.exact));
    let stand_ins: Vec<_> = trace.steps.iter().filter(|step| step.stands_in).filter_map(|step| step.node).collect();
    Report {
        key: &trace.key,
        md5: &trace.md5,
        hash: position,
        position,
        before: trace.before.as_ref().map(|before| scenario.cluster.nodes.names_of(before)),
        stand_ins: scenario.cluster.nodes.names_of(&stand_ins),
        partition: trace.slot.filter(|_| ["partition", "slot"].contains(&scenario.about().slot_noun)),
        slot: trace.slot,
        replicas: scenario.cluster.nodes.names_of(&trace.replicas),
        steps: step_rows(scenario, trace).collect(),
        system: scenario.source.extend_trace(trace),
    }
}

/// Writes one key's journey.
pub fn write(out: &mut dyn Write, scenario: &Scenario, trace: &Trace, format: Format) -> io::Result<()> {
    match format {
        Format::Text => {
            writeln!(out, "key \"{}\"", printable(&trace.key))?;
            for step in &trace.steps {
                let address = step.node.and_then(|node| scenario.source.address(node));
                let address = address.map(|address| format!(" ({address})")).unwrap_or_default();
                writeln!(out, "  {}{}", step.text, printable(&address))?;
            }
            let names = |nodes: &[u32]| {
                if nodes.is_empty() { "none".into() } else { scenario.cluster.nodes.names_of(nodes).join(", ") }
            };
            trace.before.iter().try_for_each(|before| writeln!(out, "before: {}", printable(&names(before))))?;
            writeln!(out, "replicas: {}", printable(&names(&trace.replicas)))
        }
        Format::Json => json::write(out, &to_json(scenario, trace)),
        Format::Csv => {
            let rows = step_rows(scenario, trace);
            tabular::write_csv(out, rows.map(|row| StepRow { node: row.node.as_deref().map(tabular::inert), ..row }))
        }
    }
}
