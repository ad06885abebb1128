//! The three questions that every result answers in plain words.

use crate::sim::{Figures, Outcome, Takeover};
use crate::words::{counted, grouped, share, signed};

/// How good an answer is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Nothing to worry about.
    Good,
    /// Tolerable, but worth a look.
    Doubtful,
    /// A fault.
    Bad,
}

/// One question's answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// How good it is.
    pub verdict: Verdict,
    /// The answer as a sentence.
    pub text: String,
    /// Its figures alone, to stand beside a later answer.
    pub brief: String,
}

/// The questions, in the order of [`answers`].
pub const QUESTIONS: [&str; 3] = ["Even?", "Safe?", "A node dies?"];

/// Is it even, is it safe, and who suffers when a node dies?
pub fn answers(outcome: &Outcome, figures: &Figures) -> [Answer; 3] {
    if outcome.copies == 0 {
        let answer = |text: &str| Answer { verdict: Verdict::Bad, text: text.into(), brief: "all down".into() };
        return ["no live node holds anything", "every key is lost", "none that holds data is left"].map(answer);
    }
    [even(figures), safe(outcome, outcome.for_safety(figures)), node_dies(outcome, figures)]
}

/// Judges a figure of which less is better.
pub fn graded(value: f64, good: f64, doubtful: f64) -> Verdict {
    match value {
        _ if value <= good => Verdict::Good,
        _ if value <= doubtful => Verdict::Doubtful,
        _ => Verdict::Bad,
    }
}

fn even(figures: &Figures) -> Answer {
    let balance = figures.nodes.balance;
    let (over, under) = (signed(balance.over_pct), signed(-balance.under_pct));
    Answer {
        verdict: graded(balance.over_pct.max(balance.under_pct), 10.0, 30.0),
        text: format!("fullest node {over}, emptiest {under}"),
        brief: format!("{over} / {under}"),
    }
}

fn safe(outcome: &Outcome, figures: &Figures) -> Answer {
    let (safety, keys) = (figures.safety, outcome.keys as f64);
    let (sharing, lost) = (share(safety.keys_sharing_a_zone, keys), share(safety.keys_lost_with_worst_zone, keys));
    let zone = outcome.scenario.cluster.zones.label(safety.worst_zone);
    let already_lost = figures.failure.as_ref().map_or(0.0, |failure| failure.keys_lost);
    let (verdict, text) = match () {
        _ if already_lost > 0.0 => {
            (Verdict::Bad, format!("{} of keys lost; {lost} in zone {zone} alone", share(already_lost, keys)))
        }
        _ if safety.keys_in_one_zone > 0.0 && outcome.copies == 1 => {
            (Verdict::Bad, format!("one copy only: {lost} die with zone {zone}"))
        }
        _ if safety.keys_in_one_zone > 0.0 => {
            (Verdict::Bad, format!("{sharing} share a zone; {lost} die with zone {zone}"))
        }
        _ if safety.keys_sharing_a_zone > 0.0 => {
            (Verdict::Doubtful, format!("{sharing} share a zone; none dies with a zone"))
        }
        _ => (Verdict::Good, "copies apart: losing a zone loses no key".into()),
    };
    Answer { verdict, text, brief: format!("{sharing} / {lost} die") }
}

fn node_dies(outcome: &Outcome, figures: &Figures) -> Answer {
    let Some((victim, takeover)) = &figures.drill else { unreachable!("a key with a copy has a live node") };
    let node = outcome.scenario.cluster.nodes.label(*victim as usize);
    let (takers, worst) = (takeover.nodes_taking_over, signed(takeover.worst_extra_pct));
    let (hit, lost) = (share(takeover.keys_hit, outcome.keys as f64), share(takeover.keys_lost, outcome.keys as f64));
    if takeover.keys_lost > 0.0 {
        let text = format!("node {node}: {lost} of keys lose their only copy");
        return Answer { verdict: Verdict::Bad, text, brief: format!("{lost} lost") };
    }
    if takers == 0 {
        let text = format!("node {node}: {hit} of keys are a copy short");
        return Answer { verdict: Verdict::Doubtful, text, brief: format!("{hit} short") };
    }
    Answer {
        verdict: takeover_verdict(figures, takeover),
        text: format!(
            "node {node}: {} over, worst {worst}",
            if takers == 1 { "1 node takes".into() } else { counted(takers, "node") + " take" }
        ),
        brief: format!("{} / {worst}", grouped(takers as u64)),
    }
}

/// Judges the worst node's extra load against a perfect spread, which is large too where much of a cluster dies.
pub fn takeover_verdict(figures: &Figures, takeover: &Takeover) -> Verdict {
    let taken: f64 = takeover.shift.iter().filter(|&&shift| shift > 0.0).sum();
    let perfect = crate::words::percent(taken, figures.nodes.load.iter().sum::<f64>() - taken);
    let good = (1.5 * perfect).max(15.0);
    graded(takeover.worst_extra_pct, good, good + 10.0)
}
