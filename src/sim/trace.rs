//! One key's journey, step by step.

use super::in_order::{Placer, Placers};
use super::locate::{Location, Locator};
use super::states::State;
use crate::cluster::NodeId;

use crate::placement::{Candidate, Placements};
use crate::text::{clipped, counted, grouped, significant, when};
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
    /// A node that has reached its bound.
    Full,
    /// A long run of further skipped candidates.
    MoreSkipped,
}

/// A result's trace places keys worth this many hashes again to find one key's turn. A later key comes as one more.
const QUICK: u64 = 20_000_000;

/// One step of a journey.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// What it is.
    pub kind: StepKind,
    /// The step in words.
    pub text: String,
    /// A candidate's verdict and node alone, for a narrow place.
    pub brief: Option<String>,
    /// The candidate, if it is one.
    pub node: Option<NodeId>,
    /// The slot that names the candidate.
    pub slot: Option<usize>,
    /// Whether it gets the copy only because another node has failed.
    pub stands_in: bool,
}

impl Step {
    fn plain(kind: StepKind, text: String) -> Self {
        Self { kind, text, brief: None, node: None, slot: None, stands_in: false }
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
    /// Those that held it before the changes and failures, if there are any.
    pub before: Option<Vec<NodeId>>,
    /// How it got there.
    pub steps: Vec<Step>,
}

impl Trace {
    /// Follows `key` through the placement of a result.
    pub fn of(outcome: &super::Outcome, key: &str) -> crate::Result<Self> {
        let (scenario, ring) = (&outcome.scenario, &outcome.ring);
        let is_quick = |position: &u64| {
            *position < outcome.keys
                && position * scenario.cost() * scenario.in_force.choices.map_or(1, |choices| 8 * choices) <= QUICK
        };
        Self::in_turn(scenario, ring, key, |position| match position.filter(is_quick) {
            Some(position) => Placers::after(scenario, ring, position).map(|placers| (placers, true)),
            None => outcome.placers.as_deref().map(|placers| (placers.clone(), false)),
        })
    }

    /// Follows `key` through `ring`, which must be that of `scenario`.
    pub fn new(scenario: &Scenario, ring: &Placements, key: &str) -> crate::Result<Self> {
        Self::in_turn(scenario, ring, key, |position| {
            Some((Placers::after(scenario, ring, position.unwrap_or(scenario.keys.count()))?, position.is_some()))
        })
    }

    /// Where the order matters, `loads_at` gets the key's position among the scenario's. It gives the loads that the
    /// key meets, and whether it comes in its own turn rather than as one more.
    fn in_turn(
        scenario: &Scenario,
        ring: &Placements,
        key: &str,
        loads_at: impl FnOnce(Option<u64>) -> Option<(Placers, bool)>,
    ) -> crate::Result<Self> {
        scenario.source.can_trace()?;
        let (point, space) = (scenario.keys.point_of(key, &scenario.space)?, &scenario.space);
        let is_placed =
            scenario.in_force.key.iter().flatten().any(|named| named.name == key && !named.positions.is_empty());
        let hashed = if is_placed { key.as_bytes().into() } else { space.prepared(key.as_bytes())? };
        let given = || vec![format!("its hash is given as {}", space.position(point.exact))];
        let texts = if is_placed { given() } else { space.explain(&hashed) };
        let kinds = [StepKind::Md5, StepKind::Hash].into_iter().skip(2 - texts.len());
        let tag = Some(space.tagged(key.as_bytes())).filter(|tag| tag.len() < key.len()).map(String::from_utf8_lossy);
        let tag = tag.map(|tag| (StepKind::Hash, format!("only its tag counts: \"{}\"", clipped(&tag, 40))));
        let steps = tag.into_iter().chain(kinds.zip(texts)).map(|(kind, text)| Step::plain(kind, text)).collect();
        let md5 = format!("{:032x}", keys::digest(&hashed));
        let mut trace = Self { key: key.into(), md5, point, slot: None, replicas: Vec::new(), before: None, steps };
        let (mut point, mut is_full) = (point, vec![false; scenario.cluster.node_count()]);
        let location = match scenario.is_in_order().then(|| loads_at(scenario.keys.position_of(key, point))).flatten() {
            None => Locator::new(scenario, ring).locate_one(point),
            Some((mut placers, is_its_turn)) => {
                let as_what = if is_its_turn { "it comes" } else { "as one more key, it comes" };
                let mut lines = vec![format!("{as_what} after {}", counted(placers.placed, "key"))];
                match placers.live() {
                    Placer::Bound(bound) => {
                        is_full = (0..is_full.len() as NodeId).map(|node| bound.is_full(node)).collect()
                    }
                    Placer::Choices(choices) => {
                        let (offers, chosen) = choices.explain(point, scenario);
                        (point, _) = (chosen, lines.extend(offers));
                    }
                }
                trace.steps.extend(lines.into_iter().map(|text| Step::plain(StepKind::Lookup, text)));
                let mut own = keys::Points::default();
                space.push(trace.point, &mut own);
                if is_its_turn { placers.place_next(1) } else { placers.place(own.all(), &[]) }.remove(0)
            }
        };
        Location { now: trace.replicas, before: trace.before, .. } = location;
        trace.steps.extend(ring.now.explain(point).into_iter().map(|text| Step::plain(StepKind::Lookup, text)));
        trace.slot = ring.now.first_choices().map(|table| table.slots().slot(point));
        trace.walk(scenario, ring, point, &is_full);
        Ok(trace)
    }

    /// Describes the candidates up to the last one that is taken or listed.
    fn walk(&mut self, scenario: &Scenario, ring: &Placements, point: keys::Point, is_full: &[bool]) {
        let (cluster, candidates, table) = (&scenario.cluster, ring.now.order(point), ring.now.first_choices());
        let mut listed = table.zip(self.slot).and_then(|(table, slot)| table.listed_for(slot)).unwrap_or_default();
        let intact = State::whole(scenario, ring.intact()).replicas(point);
        let unbounded = State::live(scenario, ring).replicas(point);
        // An anchor on a ring that someone has numbered goes by its position.
        let is_small = scenario.space.span <= keys::SMALL_RING;
        let numbered = table.map(|table| table.slots()).filter(|slots| is_small && !slots.is_table());
        let slot_name =
            |slot: usize| numbered.and_then(|slots| slots.end(slot)).map_or(grouped(slot), |end| format!("at {end}"));
        let (mut seen, mut wanted, mut skipped) = (HashSet::default(), self.replicas.len(), 0);
        for Candidate { node, slot, score } in candidates {
            if wanted == 0 && listed.is_empty() {
                break;
            }
            listed.retain(|&other| other != node);
            let zone_of = |node: NodeId| cluster.zone_of[node as usize];
            let shares_a_zone = intact.iter().chain(&self.replicas).any(|&other| zone_of(other) == zone_of(node));
            let copy = self.replicas.iter().position(|&replica| replica == node);
            let (kind, reason) = match (scenario.failed[node as usize], seen.insert(node), copy) {
                (true, ..) => (StepKind::Failed, "skip: failed"),
                _ if is_full[node as usize] => (StepKind::Full, "skip: full"),
                (_, false, _) => (StepKind::SameNode, "skip: same node"),
                (_, _, None) if shares_a_zone => (StepKind::SameZone, "skip: same zone"),
                (_, _, None) => (StepKind::SameZone, "skip: no room"),
                (_, _, Some(_)) => (StepKind::Taken, "take: copy "),
            };
            if kind == StepKind::Taken {
                wanted -= 1;
                if let unlisted @ 1.. = std::mem::take(&mut skipped).max(MOST_SKIPS_LISTED) - MOST_SKIPS_LISTED {
                    self.steps
                        .push(Step::plain(StepKind::MoreSkipped, format!("and {} more skipped", grouped(unlisted))));
                }
            } else {
                skipped += 1;
            }
            if skipped <= MOST_SKIPS_LISTED {
                let place =
                    slot.map(slot_name).or(score.map(|score| significant(score, 3))).unwrap_or("in turn".into());
                let zone = format!(", zone {}", cluster.zones.label(cluster.zone(node as usize)));
                let name = cluster.nodes.label(node as usize) + &when(cluster.has_zones(), zone);
                let number =
                    copy.filter(|_| kind == StepKind::Taken).map(|copy| (copy + 1).to_string()).unwrap_or_default();
                let stands_in = kind == StepKind::Taken && !intact.contains(&node);
                let verdict = match stands_in {
                    true if unbounded.contains(&node) => "take: stand-in".into(),
                    true => "take: overflow".into(),
                    false => format!("{reason}{number}"),
                };
                let text = format!("{verdict:<15} {place}: node {name}");
                let brief = Some(format!("{}: node {name}", &verdict["take: ".len()..]));
                self.steps.push(Step { kind, text, brief, node: Some(node), slot, stands_in });
            }
        }
    }
}
