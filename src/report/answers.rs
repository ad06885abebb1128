//! The three questions that every result answers in plain words.

use crate::sim::causes::NEARLY_LEAST;
use crate::sim::{Figures, Outcome, Shares, Takeover, victim_chosen_as};
use crate::text::{counted, share, signed, times, when};
use Verdict::{Bad, Doubtful, Good};

/// Names are cut to this many columns, so that the figures always have room.
const NAME_WIDTH: usize = 10;

/// How good an answer is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Good,
    /// Tolerable, but worth a look.
    Doubtful,
    Bad,
}

/// One question's answer.
pub struct Answer {
    pub verdict: Verdict,
    pub text: String,
    /// Its main figure in a few words, to stand beside a later answer.
    pub brief: String,
}

fn answer(verdict: Verdict, text: impl Into<String>, brief: impl Into<String>) -> Answer {
    Answer { verdict, text: text.into(), brief: brief.into() }
}

/// The questions, in the order of [`answers`].
pub const QUESTIONS: [&str; 3] = ["Even?", "Safe?", "A node dies?"];

/// Is it even, is it safe, and who suffers when a node dies?
pub fn answers(outcome: &Outcome, figures: &Figures) -> [Answer; 3] {
    if outcome.copies == 0 {
        let texts = ["no live node holds anything", "every key is lost", "none that holds data is left"];
        return texts.map(|text| answer(Bad, text, "all down"));
    }
    [even(outcome, figures), safe(outcome, outcome.for_safety(figures)), node_dies(outcome, figures)]
}

/// The most that is good and the most that is tolerable, of a node's distance from fair in percent.
pub const BALANCE_GRADES: (f64, f64) = (10.0, 30.0);
/// The same for copies moved, in times the fewest possible.
pub const MOVEMENT_GRADES: (f64, f64) = (NEARLY_LEAST, 3.0);

/// Copies moved beside the fewest that keep every share fair. Where a node ends below its share, even fewer do.
pub fn against_need(times_fewest: f64) -> String {
    if times_fewest < 1.05 { "no more than needed".into() } else { format!("{} what is needed", times(times_fewest)) }
}

/// Judges a figure of which less is better.
pub fn graded(value: f64, (good, doubtful): (f64, f64)) -> Verdict {
    match value {
        _ if value <= good => Verdict::Good,
        _ if value <= doubtful => Verdict::Doubtful,
        _ => Verdict::Bad,
    }
}

fn even(outcome: &Outcome, figures: &Figures) -> Answer {
    let Shares { load, fair, balance } = &figures.nodes;
    // Only a Swift device that is being drained holds something without a share.
    if let Some(node) = (0..load.len()).find(|&node| load[node] > 0.0 && fair[node] == 0.0) {
        let (name, held) =
            (outcome.scenario.cluster.nodes.brief(node, NAME_WIDTH), share(load[node], load.iter().sum()));
        return answer(Bad, format!("node {name} has no weight, but {held} of load"), format!("{held} astray"));
    }
    let (over, under) = (signed(balance.over_pct), signed(-balance.under_pct));
    let is_mostly_under = balance.under_pct > 2.0 * balance.over_pct;
    let brief = if is_mostly_under { format!("emptiest {under}") } else { format!("fullest {over}") };
    let verdict = graded(balance.over_pct.max(balance.under_pct), BALANCE_GRADES);
    answer(verdict, format!("fullest node {over}, emptiest {under}"), brief)
}

fn safe(outcome: &Outcome, figures: &Figures) -> Answer {
    let (safety, scenario, about) = (figures.safety, &outcome.scenario, outcome.scenario.about());
    let (sharing, lost) = (outcome.share(safety.keys_sharing_a_zone), outcome.share(safety.keys_lost_with_worst_zone));
    let zone = scenario.cluster.zones.brief(safety.worst_zone, NAME_WIDTH);
    let gone = figures.failure.as_ref().map_or(0.0, |failure| failure.keys_lost);
    if scenario.needs.is_none() {
        answer(Doubtful, "unknown: give the policy or --needs", "unknown")
    } else if gone > 0.0 {
        let (gone, noun) = (outcome.share(gone), if about.judges_every_slot { about.slot_noun } else { "key" });
        answer(Bad, format!("{gone} of {noun}s are lost already"), format!("{gone} lost"))
    } else if !scenario.cluster.has_zones() {
        answer(Bad, format!("{} of each key, all in one zone", counted(outcome.copies, "copy")), "one zone")
    } else if safety.keys_in_one_zone > 0.0 && outcome.copies == 1 {
        answer(Bad, format!("one copy only: {lost} die with zone {zone}"), format!("{lost} die"))
    } else if safety.keys_lost_with_worst_zone > 0.0 {
        answer(Bad, format!("{sharing} share a zone; {lost} die with zone {zone}"), format!("{lost} die"))
    } else if safety.keys_sharing_a_zone > 0.0 {
        answer(Doubtful, format!("{sharing} share a zone; none dies with a zone"), format!("{sharing} share"))
    } else {
        answer(Good, "copies apart: losing a zone loses no key", "copies apart")
    }
}

fn node_dies(outcome: &Outcome, figures: &Figures) -> Answer {
    let scenario = &outcome.scenario;
    let (victim, takeover) = match figures.drill.as_ref().or(outcome.counted.drill.as_ref()) {
        Some(drill) => drill,
        None if scenario.is_in_order() => {
            return answer(Doubtful, "it depends on the keys' order; fail one to see", "unknown");
        }
        None => return answer(Doubtful, "known once every key is counted", "unknown"),
    };
    let name = |node: u32| scenario.cluster.nodes.brief(node as usize, NAME_WIDTH);
    if let Some(capacity) = scenario.in_force.capacity.filter(|_| outcome.nodes_up() > 1) {
        let (victim, needed) = figures.costliest_death.unwrap_or((*victim, takeover.least_capacity));
        let enough = super::overload::rounded_up(needed, 2);
        let (verdict, text) = match needed <= capacity + 1e-12 {
            true if takeover.keys_lost > 0.0 => (Doubtful, "keys are lost, none falls".into()),
            true => (Good, "the others survive".into()),
            false => (Bad, format!("node {} takes others down", name(victim))),
        };
        return answer(verdict, format!("{text}; least capacity {enough}"), format!("capacity {enough}"));
    }
    let node = format!("{} is {}", victim_chosen_as(scenario), name(*victim));
    let (takers, worst) = (counted(takeover.nodes_taking_over, "node"), signed(takeover.worst_extra_pct));
    let (hit, lost) = (outcome.share(takeover.keys_hit), outcome.share(takeover.keys_lost));
    if takeover.keys_lost > 0.0 {
        let at_least = when(scenario.needs.is_none(), "at least ");
        answer(Bad, format!("{node}: {at_least}{lost} of keys are lost"), format!("{lost} lost"))
    } else if takeover.nodes_taking_over == 0 {
        answer(Doubtful, format!("{node}: {hit} of keys are a copy short"), format!("{hit} short"))
    } else {
        answer(takeover_verdict(takeover), format!("{node}: up to {worst} on {takers}"), format!("up to {worst}"))
    }
}

/// Judges the worst node's extra load against a perfect spread, which is large too where much of a cluster dies.
pub fn takeover_verdict(takeover: &Takeover) -> Verdict {
    let good = (NEARLY_LEAST * takeover.even_extra_pct).max(15.0);
    graded(takeover.worst_extra_pct, (good, good + 10.0))
}
