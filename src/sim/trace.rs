//! One key's journey, step by step.

use super::states;
use crate::cluster::NodeId;

use crate::placement::{Candidate, Placement, Placements};
use crate::text::{grouped, significant};
use crate::{Scenario, keys};
use foldhash::HashSet;
use serde::Serialize;

/// Skipped candidates in a row that are listed one by one.
const MOST_SKIPS_LISTED: usize = 6;

/// What a step is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    /// The key's digest.
    Md5,
    /// Its first 32 bits.
    Hash,
    /// The model's own work.
    Lookup,
    /// A candidate that gets a copy.
    Taken,
    /// A candidate that came up before.
    SameNode,
    /// A candidate whose zone has its share of the copies.
    SameZone,
    /// A candidate that is down.
    Failed,
    /// A long run of further skipped candidates.
    MoreSkipped,
}

/// One step of a journey.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// What it is.
    pub kind: StepKind,
    /// The step in words.
    pub text: String,
    /// The candidate, if it is one.
    pub node: Option<NodeId>,
    /// The slot that names the candidate.
    pub slot: Option<usize>,
}

impl Step {
    fn plain(kind: StepKind, text: String) -> Self {
        Self { kind, text, node: None, slot: None }
    }
}

/// Where one key goes, and why.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// The key.
    pub key: String,
    /// Its MD5, in hexadecimal.
    pub md5: String,
    /// Where it lands.
    pub point: keys::Point,
    /// Its slot, in a model that has slots.
    pub slot: Option<usize>,
    /// The nodes that hold it, by (rank, position).
    pub replicas: Vec<NodeId>,
    /// The first few nodes with their scores, in a model that scores them.
    pub best_scores: Vec<(NodeId, f64)>,
    /// How it got there.
    pub steps: Vec<Step>,
}

impl Trace {
    /// Follows `key` through `ring`, which must be that of `scenario`.
    pub fn new(scenario: &Scenario, ring: &Placements, key: &str) -> crate::Result<Self> {
        scenario.source.can_trace()?;
        let hashed = scenario.space.prepared(key.as_bytes())?;
        let (md5, point) =
            (format!("{:032x}", keys::digest(&hashed)), scenario.space.of_labels(&[&hashed]).all().point(0));
        let steps = [StepKind::Md5, StepKind::Hash].into_iter().zip((scenario.space.function.explain)(&hashed));
        let steps = steps.map(|(kind, text)| Step::plain(kind, text)).collect();
        let replicas = ring.now.replicas(&states::live(scenario, ring), point);
        let mut trace = Self { key: key.into(), md5, point, slot: None, replicas, best_scores: Vec::new(), steps };
        let lookup = match &ring.now {
            Placement::Table(table) => table.slots().explain(point),
            Placement::Ranking(ranking) => ranking.explain(point),
        };
        trace.steps.extend(lookup.into_iter().map(|text| Step::plain(StepKind::Lookup, text)));
        trace.slot = ring.now.first_choices().map(|table| table.slots().slot(point));
        trace.best_scores = ring.now.order(point).take(64).map_while(|each| Some((each.node, each.score?))).collect();
        trace.walk(scenario, ring.now.order(point), ring.now.table().is_some_and(|table| table.is_listed()));
        Ok(trace)
    }

    /// Describes the candidates up to the last one taken, or all of them.
    fn walk(&mut self, scenario: &Scenario, candidates: impl Iterator<Item = Candidate>, all: bool) {
        let cluster = &scenario.cluster;
        let (mut seen, mut wanted, mut skipped) = (HashSet::default(), self.replicas.len(), 0);
        for Candidate { node, slot, score } in candidates {
            if wanted == 0 && !all {
                break;
            }
            let copy = self.replicas.iter().position(|&replica| replica == node);
            let (kind, reason) = match (scenario.failed[node as usize], seen.insert(node), copy) {
                (true, ..) => (StepKind::Failed, "skip: failed"),
                (_, false, _) => (StepKind::SameNode, "skip: same node"),
                (_, _, None) => (StepKind::SameZone, "skip: same zone"),
                (_, _, Some(_)) => (StepKind::Taken, "take: copy "),
            };
            if kind == StepKind::Taken {
                wanted -= 1;
                if let unlisted @ 1.. = std::mem::take(&mut skipped).max(MOST_SKIPS_LISTED) - MOST_SKIPS_LISTED {
                    self.steps.push(Step::plain(
                        StepKind::MoreSkipped,
                        format!("and {} more skipped", grouped(unlisted as u64)),
                    ));
                }
            } else {
                skipped += 1;
            }
            if skipped <= MOST_SKIPS_LISTED {
                let place = slot
                    .map(|slot| grouped(slot as u64))
                    .or(score.map(|score| significant(score, 3)))
                    .unwrap_or("in turn".into());
                let (name, zone) =
                    (cluster.nodes.label(node as usize), cluster.zones.label(cluster.zone_of[node as usize] as usize));
                let number =
                    copy.filter(|_| kind == StepKind::Taken).map(|copy| (copy + 1).to_string()).unwrap_or_default();
                let text = format!("{:<15} {place}: node {name}, zone {zone}", format!("{reason}{number}"));
                self.steps.push(Step { kind, text, node: Some(node), slot });
            }
        }
    }
}
