//! The measured causes of a result, as sentences.

use crate::sim::Outcome;
use crate::sim::causes::{Imbalance, NEARLY_LEAST, Trial};
use crate::sim::suspects::{HOT_KEY, LUCK, WEAK_HASH};
use crate::text::{capitalised, clipped, counted, share, signed};
use itertools::Itertools;

/// One sentence that names what shapes the loads most. Until that has been measured there may be none.
pub fn cause(outcome: &Outcome) -> Option<String> {
    if outcome.copies == 0 {
        return super::overload::cascade(outcome).or(Some("Every node that could hold data is down.".into()));
    }
    let Some(causes) = &outcome.causes else { return outcome.is_in_luck_band().then(|| within_luck(outcome)) };
    let Imbalance { suspect, is_in_band, is_of_emptiest, is_explained, trials, .. } = &causes.imbalance;
    let node = if *is_of_emptiest { "emptiest" } else { "fullest" };
    let figure = |trial: &Trial| signed(if *is_of_emptiest { -trial.figure } else { trial.figure });
    let would_be = |trial: &Trial| format!("{} the {node} would be {}", trial.undone, figure(trial));
    Some(match (&trials[..], outcome.hot_key.as_ref()) {
        _ if *is_in_band => within_luck(outcome),
        ([first, second], _) => {
            let other = format!("{}, {}", second.undone.trim_end_matches(','), figure(second));
            format!("Two causes: {} the {node} is {}; {other}.", first.undone, figure(first))
        }
        ([only], _) if *suspect == &LUCK && *is_explained => format!("An unusual draw: {}.", would_be(only)),
        ([only], _) if *suspect == &LUCK => format!("Partly an unusual draw: {}.", would_be(only)),
        ([only], _) if !is_explained => format!("No one cause: {}.", would_be(only)),
        ([only], Some(hot)) if *suspect == &HOT_KEY => {
            let (noun, part) = (if hot.is_tag { "tag" } else { "key" }, share(hot.requests, outcome.requests()));
            format!("Hot {noun} \"{}\" draws {part} of requests: {}.", clipped(&hot.key, 24), would_be(only))
        }
        ([only], _) if let Some(hash) = outcome.scenario.in_force.hash.filter(|_| *suspect == &WEAK_HASH) => {
            format!("The hash {} is weak for these keys: {}.", hash.name(), would_be(only))
        }
        ([only], _) => format!("{}: {}.", suspect.blame, would_be(only)),
        _ => match outcome.scenario.source.own_figures() {
            Some((system, figures)) => {
                let part = |(name, figure, cause): crate::source::OwnFigure| {
                    format!("{name} {figure}{}", cause.map(|cause| format!(" ({cause})")).unwrap_or_default())
                };
                format!("The ring's own table. {system}'s {}.", figures.into_iter().map(part).join(", "))
            }
            None if outcome.scenario.is_given() => widest_range(outcome),
            None => "It is more than luck, but no one change that was tried makes it smaller.".into(),
        },
    })
}

/// The ring's widest stretch, or what the fullest node has of a table.
pub(super) fn widest_range(outcome: &Outcome) -> String {
    let (scenario, fullest) = (&outcome.scenario, outcome.counted.nodes.balance.fullest);
    let (names, noun) = (&scenario.cluster.nodes, scenario.about().slot_noun);
    let arcs = outcome.ring.now.first_choices().map(|table| table.arcs()).unwrap_or_default();
    let Some(arc) = arcs.iter().max_by_key(|arc| arc.width) else {
        let has = outcome.exact.as_ref().map(|exact| outcome.share(exact.nodes.load[fullest]));
        return format!("The given table: {} has {} of the {noun}s.", names.label(fullest), has.unwrap_or_default());
    };
    let part = share(arc.width as f64, arcs.iter().map(|arc| arc.width as f64).sum());
    let (name, [from, to]) =
        (names.label(arc.owner as usize), [arc.after, arc.end].map(|at| scenario.space.position(at)));
    format!("The given {noun}s: {name} has the widest range, {part} of the ring, from {from} to {to}.")
}

/// What an edit of a real system's settings would do, if one was found that helps.
pub fn cure(outcome: &Outcome) -> Option<String> {
    let trial = outcome.causes.as_ref()?.imbalance.cure.as_ref()?;
    Some(format!("{} the fullest node would be {}.", capitalised(&trial.undone), signed(trial.balance.over_pct)))
}

fn within_luck(outcome: &Outcome) -> String {
    let nodes = &outcome.counted.nodes;
    let band = signed(outcome.luck()(nodes.fair[nodes.balance.fullest]).over_pct);
    let is_mostly_built_in =
        outcome.exact.as_ref().is_some_and(|exact| exact.nodes.balance.over_pct > nodes.balance.over_pct / 2.0);
    match outcome.exact.as_ref().map(|exact| signed(exact.nodes.balance.over_pct)) {
        _ if nodes.balance.over_pct.max(nodes.balance.under_pct) < 1e-9 => {
            "Every node holds exactly its fair share.".into()
        }
        Some(exact) if is_mostly_built_in => {
            format!("Luck can reach {band} here, which hides the {exact} that infinitely many keys give.")
        }
        Some(exact) => format!("Luck, which can reach {band}: with infinitely many keys the fullest is {exact}."),
        None => format!("Luck: with this many keys, chance alone can put a node at {band}."),
    }
}

/// That keys have fewer copies than were asked for, if they do.
pub fn shortage(outcome: &Outcome) -> Option<String> {
    let (copies, wanted) = (outcome.copies, outcome.scenario.rule.replicas);
    let is_short = outcome.is_short() && copies > 0 && !outcome.scenario.about().has_uneven_replicas;
    let nodes = is_short.then(|| counted(copies, "node"))?;
    Some(format!("Keys are short: only {nodes} can hold data, so each has {copies} of {wanted} copies."))
}

/// Why a failure did what it did, if there is one.
pub fn failure_cause(outcome: &Outcome) -> Option<String> {
    let (scenario, failure) = (&outcome.scenario, outcome.counted.failure.as_ref()?);
    let Some(needs) = scenario.needs else { return Some(super::POLICY_REQUEST.into()) };
    let own = super::overload::cascade(outcome).or_else(|| scenario.source.on_failure(outcome));
    if let Some(own) = own.or(scenario.about().no_takeover.map(String::from)) {
        return Some(own);
    }
    let trial = outcome.causes.as_ref()?.failure.as_ref();
    let [worst, even] = [failure.worst_extra_pct, failure.even_extra_pct].map(signed);
    let takers = counted(failure.nodes_taking_over, "node");
    Some(match trial {
        Some(trial) if failure.keys_lost > 0.0 => {
            format!("{}: {} {} of keys would be lost.", trial.suspect.blame, trial.undone, share(trial.figure, 100.0))
        }
        None if failure.keys_lost > 0.0 => {
            let left = if needs == 1 { "no copy".into() } else { format!("fewer than {needs} copies") };
            format!("{} of keys had {left} outside the failed nodes.", outcome.share(failure.keys_lost))
        }
        Some(trial) => {
            format!("{}: {} the worst extra load would be {}.", trial.suspect.blame, trial.undone, signed(trial.figure))
        }

        None if failure.keys_hit == 0.0 => "The failed nodes held no key.".into(),
        None if failure.nodes_taking_over == 0 => "No node is left that could take over a copy.".into(),
        None => format!("The load goes to {takers}: up to {worst}, where an even spread is {even}."),
    })
}

/// Why a change moved what it moved, if there is one.
pub fn movement_cause(outcome: &Outcome) -> Option<String> {
    let (change, trial) = (outcome.change.as_ref()?, outcome.causes.as_ref()?.movement.as_ref());
    let (count, about) = (change.copies_moved as f64, outcome.scenario.about());
    let [moved, fewest, swapped] = [count, change.fewest_possible, change.swapped() as f64].map(|n| change.share(n));
    let is_wasteful = count > NEARLY_LEAST * change.fewest_possible && 4 * change.swapped() > change.copies_moved;
    Some(match (trial, about.needless_moves) {
        _ if let Some(own) = (about.on_change)(outcome) => own,
        _ if let Some(extra) = super::overload::extra_movement(outcome) => extra,
        _ if count == 0.0 => format!("No copy moved; the new fair shares ask for {fewest}."),
        (Some(trial), _) => {
            format!("{}: {} {} of copies would move.", trial.suspect.blame, trial.undone, share(trial.figure, 100.0))
        }
        _ if change.swapped() == 0 => {
            format!("{moved} of copies moved, and no node both gave and got. Fair shares ask {fewest}.")
        }
        (_, Some(reason)) if is_wasteful => {
            format!("{}: {swapped} of copies were only swapped between nodes.", capitalised(reason))
        }
        _ => format!("{moved} of copies moved, {swapped} in swaps between nodes. Fair shares ask {fewest}."),
    })
}
