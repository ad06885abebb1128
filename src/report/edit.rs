//! What an edit did: its meaning, and the figure that it changed most beside the old one.

use crate::settings::{CHANGES, FAIL_NODE, FAIL_ZONE, SEED};
use crate::sim::Outcome;
use crate::text::{capitalised, counted, grouped, share, signed};
use crate::{Model, Scenario};

/// A figure that an edit may change.
struct Figure {
    /// A sentence's words before the value.
    noun: &'static str,
    value: fn(&Outcome) -> Option<f64>,
    text: fn(f64) -> String,
    /// A difference of this much is worth a sentence as much as a doubling is.
    noticeable: f64,
}

#[rustfmt::skip]
const FIGURES: [Figure; 6] = [
    Figure { noun: "keys lost", text: |lost| share(lost, 100.0), noticeable: 0.001,
        value: |run| run.scenario.needs.and(run.counted.failure.as_ref().map(|failure| run.pct(failure.keys_lost))) },
    Figure { noun: "keys sharing a zone", text: |keys| share(keys, 100.0), noticeable: 0.5,
        value: |run| Some(run.pct(run.counted.safety.keys_sharing_a_zone)) },
    Figure { noun: "fullest node", text: signed, noticeable: 2.0, value: |run| Some(run.counted.nodes.balance.over_pct) },
    Figure { noun: "worst takeover", text: signed, noticeable: 5.0,
        value: |run| run.counted.failure.as_ref().or(run.counted.drill.as_ref().map(|(_, death)| death)).map(|death| death.worst_extra_pct) },
    Figure { noun: "copies moved", text: |moved| share(moved, 100.0), noticeable: 1.0,
        value: |run| run.change.as_ref().map(|change| change.moved_pct()) },
    Figure { noun: "copies in all", text: |copies| grouped(copies as u64), noticeable: 0.0,
        value: |run| Some((run.keys * run.copies as u64) as f64) },
];

/// What the edit means, in a few words that hold by definition.
fn meaning(old: &Scenario, new: &Scenario) -> Option<String> {
    let differences = new.differences_from(old);
    let same_events =
        old.in_force.agree_with(&new.in_force, |setting| [&FAIL_NODE, &FAIL_ZONE, &CHANGES].contains(&setting));
    Some(match () {
        _ if differences.is_empty() || !same_events => return None,
        _ if old.has_system() != new.has_system() => format!("now placed by {}", new.about().name),
        _ if differences.len() > 1 => differences.join(", "),
        _ if old.rule.zone_aware != new.rule.zone_aware => {
            if new.rule.zone_aware { "copies now go to different zones" } else { "zones are now ignored" }.into()
        }
        _ if old.is_shuffled() != new.is_shuffled() => {
            if new.is_shuffled() { "neighbours now vary" } else { "neighbours are now fixed" }.into()
        }
        _ if old.rule.replicas != new.rule.replicas => {
            format!("now {} of each key", counted(new.rule.replicas, "copy"))
        }
        _ if old.in_force.model != new.in_force.model => format!("now the {} model", new.about().name),
        _ if old.seed() != new.seed() => format!("a new draw, seed {}", new.seed()),
        _ if old.describe_model() != new.describe_model() => format!("now {}", new.describe_model()),
        _ => differences.join(", "),
    })
}

/// The sentence for an edit of the settings. Failures and changes have sentences of their own.
pub fn effect(before: &Outcome, now: &Outcome) -> Option<String> {
    let meaning = capitalised(&meaning(&before.scenario, &now.scenario)?);
    let change = |figure: &'static Figure| {
        let (old, new) = ((figure.value)(before)?, (figure.value)(now)?);
        let size = (new - old).abs() / (old.min(new) + figure.noticeable);
        ((figure.text)(old) != (figure.text)(new)).then_some((size, figure, old, new))
    };
    Some(match FIGURES.iter().filter_map(change).min_by(|a, b| b.0.total_cmp(&a.0)) {
        _ if before.counted.nodes.load == now.counted.nodes.load => why_unchanged(before, now).into(),
        Some((_, Figure { noun, text, .. }, old, new)) => {
            format!("{meaning}: {noun} {}, was {}.", text(new), text(old))
        }
        None => format!("{meaning}: the loads differ, but hardly."),
    })
}

fn why_unchanged(before: &Outcome, now: &Outcome) -> &'static str {
    let (old, new) = (&before.scenario, &now.scenario);
    let zones_toggled = old.rule.zone_aware != new.rule.zone_aware;
    let parameters: Vec<_> = Model::ALL.iter().filter_map(|model| Some(model.entry().about().finer?.0)).collect();
    let is_unused =
        !old.in_force.agree_with(&new.in_force, |setting| parameters.contains(&setting) && !new.honours(setting));
    match () {
        _ if now.copies == now.counted.nodes.balance.live => "No load changed: every node holds every key.",
        _ if zones_toggled && now.copies == 1 => "Nothing moved: one copy cannot be spread over zones.",
        _ if zones_toggled && new.cluster.zones.count() == 1 => "Nothing moved: there is only one zone.",
        _ if zones_toggled && before.counted.safety == now.counted.safety => {
            "No load changed: this order spreads the copies over zones by itself."
        }
        _ if old.seed() != new.seed() && !new.honours(&SEED) => "No load changed: nothing here is drawn from the seed.",
        _ if is_unused => "No load changed: this setting belongs to another model.",
        _ => "No node's load changed.",
    }
}
