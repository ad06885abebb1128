//! The text that is hashed to place an anchor.

use crate::keys::Points;
use crate::settings::PLACEMENT;
use crate::source::prelude::*;
use rayon::prelude::*;
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const LONGEST: usize = 200;
/// No numbered key can equal one of its labels.
const USUAL: &str = "{name}-{i}";
const HASHED_AT_ONCE: usize = 2048;

pub static ANCHOR_LABEL: Setting = Setting::new(PLACEMENT, "anchor-label", "TEMPLATE")
    .help(
        "What is hashed for an anchor: {name} is its node, {i} its number, \
         {-i} \"-\" and that number unless it is 0 (default {name}-{i})",
    )
    .settled_by(|draft| {
        let template = draft.all.anchor_label.get_or_insert(USUAL.into());
        Label::new(template, 1).map(drop).or_else(|cause| refuse!(ANCHOR_LABEL.name => ": {cause}"))
    });

/// The points of the labels of these anchors, each a node and its number there.
pub fn points(anchors: &[(NodeId, u32)], scenario: &Scenario, watch: Watch) -> Result<Points, Stopped> {
    let label = Label::new(scenario.in_force.anchor_label.as_deref().unwrap_or(USUAL), scenario.seed())
        .expect("it has been settled");
    // Sorting them takes about as long again.
    let (hashed, work) = (AtomicUsize::new(0), 2.0 * anchors.len() as f64);
    let hash = |anchors: &[(NodeId, u32)]| {
        watch.stop.check()?;
        watch.report_at(hashed.fetch_add(HASHED_AT_ONCE, Relaxed) + HASHED_AT_ONCE - 1, work)?;
        let (mut text, mut ends) = (Vec::new(), vec![0]);
        for of_one_node in anchors.chunk_by(|a, b| a.0 == b.0) {
            let name = scenario.cluster.nodes.name(of_one_node[0].0 as usize);
            for &(_, number) in of_one_node {
                label.write(&mut text, &name, number);
                ends.push(text.len());
            }
        }
        Ok(scenario.space.of_labels(&ends.windows(2).map(|ends| &text[ends[0]..ends[1]]).collect::<Vec<_>>()))
    };
    let (parts, mut all) =
        (anchors.par_chunks(HASHED_AT_ONCE).map(hash).collect::<Result<Vec<Points>, _>>()?, Points::default());
    parts.iter().for_each(|part| all.extend(part.all()));
    Ok(all)
}

#[derive(PartialEq)]
enum Piece {
    Text(String),
    Name,
    Number,
    /// A dash and the number, or nothing for anchor 0.
    DashedNumber,
}

/// A template such as `{name}-{i}`.
struct Label(Vec<Piece>);

impl Label {
    /// A seed other than 1 is appended, so that it redraws the ring.
    pub fn new(template: &str, seed: u64) -> Result<Self> {
        let mut parts = template.split('{');
        let mut pieces = vec![Piece::Text(parts.next().unwrap_or("").into())];
        for part in parts {
            let (piece, text) = match part.split_once('}') {
                Some(("name", text)) => (Piece::Name, text),
                Some(("i", text)) => (Piece::Number, text),
                Some(("-i", text)) => (Piece::DashedNumber, text),
                _ => refuse!("\"{{{part}\" is unknown; use {{name}}, {{i}} and {{-i}}"),
            };
            pieces.extend([piece, Piece::Text(text.into())]);
        }
        if !pieces.contains(&Piece::Name) || template.len() > LONGEST {
            refuse!("it needs {{name}} and at most {LONGEST} characters, as in {USUAL}");
        }
        pieces.extend((seed != 1).then(|| Piece::Text(format!("#{seed}"))));
        Ok(Self(pieces))
    }

    /// Appends the label of a node's anchor.
    pub fn write(&self, out: &mut Vec<u8>, name: &str, number: u32) {
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => out.write_all(text.as_bytes()),
                Piece::Name => out.write_all(name.as_bytes()),
                Piece::Number => write!(out, "{number}"),
                Piece::DashedNumber if number > 0 => write!(out, "-{number}"),
                Piece::DashedNumber => Ok(()),
            }
            .expect("memory takes any write");
        }
    }
}
