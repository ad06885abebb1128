//! The three questions that every result answers in plain words.

use crate::cluster::Names;
use crate::sim::causes::NEARLY_LEAST;
use crate::sim::{Figures, Outcome, Shares, Takeover, victim_chosen_as};
use crate::text::{counted, share, signed};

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
    /// Its main figure in a few words, to stand beside a later answer.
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
    [even(outcome, figures), safe(outcome, outcome.for_safety(figures)), node_dies(outcome, figures)]
}

/// The most that is good and the most that is tolerable, of a node's distance from fair in percent.
pub const BALANCE_GRADES: (f64, f64) = (10.0, 30.0);
/// The same for copies moved, in times the fewest possible.
pub const MOVEMENT_GRADES: (f64, f64) = (NEARLY_LEAST, 3.0);

/// Copies moved beside the fewest that keep every share fair. Where a node ends below its share, even fewer do.
pub fn against_need(times_fewest: f64) -> String {
    if times_fewest < 1.05 {
        "no more than needed".into()
    } else {
        format!("{} what is needed", crate::text::times(times_fewest))
    }
}

/// Judges a figure of which less is better.
pub fn graded(value: f64, (good, doubtful): (f64, f64)) -> Verdict {
    match value {
        _ if value <= good => Verdict::Good,
        _ if value <= doubtful => Verdict::Doubtful,
        _ => Verdict::Bad,
    }
}

/// Names are cut short here, so that the figures always have room.
fn short_name(names: &Names, at: usize) -> String {
    names.brief(at, 10)
}

fn even(outcome: &Outcome, figures: &Figures) -> Answer {
    let Shares { load, fair, balance } = &figures.nodes;
    // Only a Swift device that is being drained holds something without a share.
    if let Some(node) = (0..load.len()).find(|&node| load[node] > 0.0 && fair[node] == 0.0) {
        let (name, held) = (short_name(&outcome.scenario.cluster.nodes, node), share(load[node], load.iter().sum()));
        return Answer {
            verdict: Verdict::Bad,
            text: format!("node {name} has no weight, but {held} of load"),
            brief: format!("{held} astray"),
        };
    }
    let (over, under) = (signed(balance.over_pct), signed(-balance.under_pct));
    Answer {
        verdict: graded(balance.over_pct.max(balance.under_pct), BALANCE_GRADES),
        text: format!("fullest node {over}, emptiest {under}"),
        brief: if balance.under_pct > 2.0 * balance.over_pct {
            format!("emptiest {under}")
        } else {
            format!("fullest {over}")
        },
    }
}

fn safe(outcome: &Outcome, figures: &Figures) -> Answer {
    let (safety, keys, scenario) = (figures.safety, outcome.keys as f64, &outcome.scenario);
    let (sharing, lost) = (share(safety.keys_sharing_a_zone, keys), share(safety.keys_lost_with_worst_zone, keys));
    let zone = short_name(&scenario.cluster.zones, safety.worst_zone);
    let answer = |verdict, text: String, brief: String| Answer { verdict, text, brief };
    match figures.failure.as_ref().map_or(0.0, |failure| failure.keys_lost) {
        _ if scenario.needs.is_none() => Answer {
            verdict: Verdict::Doubtful,
            text: "unknown: give the policy or --needs".into(),
            brief: "unknown".into(),
        },
        gone if gone > 0.0 => {
            let (gone, noun) = (
                share(gone, keys),
                if scenario.about().judges_every_slot { scenario.about().slot_noun } else { "key" },
            );
            Answer {
                verdict: Verdict::Bad,
                text: format!("{gone} of {noun}s are lost already"),
                brief: format!("{gone} lost"),
            }
        }
        _ if scenario.cluster.zones.count() == 1 => answer(
            Verdict::Bad,
            format!("{} of each key, all in one zone", counted(outcome.copies, "copy")),
            "one zone".into(),
        ),
        _ if safety.keys_in_one_zone > 0.0 && outcome.copies == 1 => {
            answer(Verdict::Bad, format!("one copy only: {lost} die with zone {zone}"), format!("{lost} die"))
        }
        _ if safety.keys_lost_with_worst_zone > 0.0 => {
            answer(Verdict::Bad, format!("{sharing} share a zone; {lost} die with zone {zone}"), format!("{lost} die"))
        }
        _ if safety.keys_sharing_a_zone > 0.0 => answer(
            Verdict::Doubtful,
            format!("{sharing} share a zone; none dies with a zone"),
            format!("{sharing} share"),
        ),
        _ => answer(Verdict::Good, "copies apart: losing a zone loses no key".into(), "copies apart".into()),
    }
}

fn node_dies(outcome: &Outcome, figures: &Figures) -> Answer {
    let Some((victim, takeover)) = figures.drill.as_ref().or(outcome.counted.drill.as_ref()) else {
        return Answer {
            verdict: Verdict::Doubtful,
            text: if outcome.scenario.is_in_order() {
                "it depends on the keys' order; fail one to see"
            } else {
                "known once every key is counted"
            }
            .into(),
            brief: "unknown".into(),
        };
    };
    let which = victim_chosen_as(&outcome.scenario);
    if let Some(capacity) = outcome.scenario.in_force.capacity.filter(|_| outcome.nodes_up() > 1) {
        let (victim, needed) = figures.costliest_death.unwrap_or((*victim, takeover.least_capacity));
        let (name, enough) =
            (short_name(&outcome.scenario.cluster.nodes, victim as usize), super::overload::rounded_up(needed, 2));
        let (verdict, text) = match needed <= capacity + 1e-12 {
            true if takeover.keys_lost > 0.0 => (Verdict::Doubtful, "keys are lost, none falls".into()),
            true => (Verdict::Good, "the others survive".into()),
            false => (Verdict::Bad, format!("node {name} takes others down")),
        };
        return Answer {
            verdict,
            text: format!("{text}; least capacity {enough}"),
            brief: format!("capacity {enough}"),
        };
    }
    let node = format!("{which} is {}", short_name(&outcome.scenario.cluster.nodes, *victim as usize));
    let (takers, worst) = (takeover.nodes_taking_over, signed(takeover.worst_extra_pct));
    let (hit, lost) = (share(takeover.keys_hit, outcome.keys as f64), share(takeover.keys_lost, outcome.keys as f64));
    if takeover.keys_lost > 0.0 {
        let at_least = if outcome.scenario.needs.is_none() { "at least " } else { "" };
        let text = format!("{node}: {at_least}{lost} of keys are lost");
        return Answer { verdict: Verdict::Bad, text, brief: format!("{lost} lost") };
    }
    if takers == 0 {
        let text = format!("{node}: {hit} of keys are a copy short");
        return Answer { verdict: Verdict::Doubtful, text, brief: format!("{hit} short") };
    }
    Answer {
        verdict: takeover_verdict(takeover),
        text: format!("{node}: up to {worst} on {}", counted(takers, "node")),
        brief: format!("up to {worst}"),
    }
}

/// Judges the worst node's extra load against a perfect spread, which is large too where much of a cluster dies.
pub fn takeover_verdict(takeover: &Takeover) -> Verdict {
    let good = (NEARLY_LEAST * takeover.even_extra_pct).max(15.0);
    graded(takeover.worst_extra_pct, (good, good + 10.0))
}
