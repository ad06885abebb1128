//! What `ringlab run` prints.

use super::answers::{QUESTIONS, answers};
use super::json::{self, NodeRow};
use super::{Format, cause, failure_cause, movement_cause, overload, shortage};
use crate::cluster::Names;
use crate::tabular;

use crate::sim::risk::{Curve, reach};
use crate::sim::{Outcome, Shares};
use crate::text::{counted, grouped, share, signed, when, whole};
use itertools::{Itertools, chain};
use std::io::{self, Write};

/// Longer lists are left to JSON and CSV.
const MOST_LISTED: usize = 32;

/// Writes one result, and with a failure the `risk` of such failures.
pub fn write_run(out: &mut dyn Write, outcome: &Outcome, risk: &[Curve], format: Format) -> io::Result<()> {
    let explained = (format != Format::Csv && outcome.causes.is_none()).then(|| outcome.clone().explained());
    let outcome = explained.as_ref().unwrap_or(outcome);
    match format {
        Format::Text => write_text(out, outcome, risk),
        Format::Json => json::write_run(out, outcome, risk),
        Format::Csv => {
            let inert =
                |row: NodeRow| NodeRow { name: tabular::inert(&row.name), zone: tabular::inert(&row.zone), ..row };
            tabular::write_csv(out, json::node_rows(outcome).map(inert))
        }
    }
}

fn write_text(out: &mut dyn Write, outcome: &Outcome, risk: &[Curve]) -> io::Result<()> {
    let (scenario, figures) = (&outcome.scenario, &outcome.counted);
    writeln!(out, "{}\n", scenario.describe())?;
    for (question, answer) in QUESTIONS.iter().zip(answers(outcome, figures)) {
        writeln!(out, "{question:<13} {}", answer.text)?;
    }
    writeln!(out, "{:<13} {}", "Why?", cause(outcome).unwrap_or_default())?;
    super::cure(outcome).iter().try_for_each(|cure| writeln!(out, "{:<13} {cure}", "What helps?"))?;
    writeln!(out)?;
    for (label, text) in details(outcome) {
        writeln!(out, "{label:<13} {text}")?;
    }
    write_risk(out, risk)?;
    scenario.source.write_text(out)?;
    write_shares(out, "zone", &scenario.cluster.zones, &figures.zones, |_| "")?;
    write_shares(out, "node", &scenario.cluster.nodes, &figures.nodes, |node| match scenario.state_of(node) {
        "live" => scenario.source.remark(node as u32).unwrap_or(""),
        other => other,
    })
}

fn details(outcome: &Outcome) -> Vec<(&'static str, String)> {
    let (figures, keys) = (&outcome.counted, outcome.keys as f64);
    let of_keys = |count: f64| format!("{} ({})", whole(count), outcome.share(count));
    let balance = |shares: &Shares| {
        let balance = shares.balance;
        // Where shares differ, the fullest need not hold the most.
        let shares_differ = shares.fair[balance.fullest] != shares.fair[balance.emptiest];
        let load = |at: usize, off: f64| {
            let fair = when(shares_differ, format!(" on {}", whole(shares.fair[at])));
            format!("{} ({off:+.2}%{fair})", whole(shares.load[at]))
        };
        let (most, least) = (load(balance.fullest, balance.over_pct), load(balance.emptiest, -balance.under_pct));
        format!("fullest {most}, emptiest {least}, typically {:.2}% off", balance.cv_pct)
    };
    let mut lines =
        Vec::from_iter(outcome.scenario.cluster.columns.as_ref().map(|columns| ("Columns", columns.to_string())));
    lines.extend(shortage(outcome).map(|text| ("Copies", text)));
    lines.extend([("Nodes", balance(&figures.nodes)), ("Zones", balance(&figures.zones))]);
    if let Some(exact) = outcome.exact.as_ref().map(|exact| exact.nodes.balance) {
        let (over, under) = (signed(exact.over_pct), signed(-exact.under_pct));
        lines.push(("Exact shares", format!("fullest node {over}, emptiest {under}, at infinitely many keys")));
    }
    let widest = (outcome.scenario.is_given() && !outcome.scenario.cluster.positions.is_empty())
        .then(|| super::cause::widest_range(outcome));
    lines.extend(widest.filter(|widest| Some(widest) != cause(outcome).as_ref()).map(|widest| ("Ranges", widest)));
    let (safety, about) = (outcome.for_safety(figures).safety, outcome.scenario.about());
    let slots = outcome.ring.now.slot_owners().len() as f64;
    let (all, noun) = if about.judges_every_slot { (slots, about.slot_noun) } else { (keys, "key") };
    let [sharing, confined] = [safety.keys_sharing_a_zone, safety.keys_in_one_zone]
        .map(|part| format!("{} ({})", whole(part * (all / keys)), outcome.share(part)));
    lines.push(("Safety", format!("{sharing} {noun}s share a zone, {confined} are in one zone")));
    let sets = when(outcome.copysets.at_limit, "at least ") + &grouped(outcome.copysets.count);
    lines.push(("Copysets", sets + &chance_of_loss(outcome).map(|text| format!("; {text}")).unwrap_or_default()));
    let order = if outcome.bound.is_some() { "Bound" } else { "Choices" };
    lines.extend(overload::in_order(outcome).map(|text| (order, text)));
    let has_heirs = about.no_takeover.is_none() && outcome.nodes_up() > 1;
    if let Some((victim, death)) = figures.drill.as_ref().filter(|_| has_heirs) {
        let name = outcome.scenario.cluster.nodes.label(*victim as usize);
        let enough = overload::rounded_up(death.least_capacity, 2);
        let most = figures.costliest_death.map_or(0.0, |(_, most)| overload::rounded_up(most, 2));
        let any = when(most > enough, format!(", and {most} any death"));
        lines.push(("Capacity", format!("{enough} times the fair share survives the death of {name}{any}")));
    }
    let rounds = outcome.cascade.iter().flat_map(|cascade| &cascade.rounds).take(MOST_LISTED).zip(1..);
    lines.extend(rounds.map(|(nodes, round)| {
        (if round == 1 { "Cascade" } else { "" }, format!("round {round}: {}", overload::named(outcome, nodes)))
    }));
    let knows_needs = outcome.scenario.needs.is_some();
    lines.extend((!knows_needs && figures.failure.is_none()).then(|| ("", super::POLICY_REQUEST.into())));
    if let Some(failure) = &figures.failure {
        let lost = if knows_needs { of_keys(failure.keys_lost) } else { "an unknown number".into() };
        lines.push(("Failure", format!("{} keys hit, {lost} lost", of_keys(failure.keys_hit))));
        let takeover =
            format!("by {}, worst {}", counted(failure.nodes_taking_over, "node"), signed(failure.worst_extra_pct));
        lines.extend(about.no_takeover.is_none().then_some(("Takeover", takeover)));
    }
    if let Some(change) = &outcome.change {
        let of_copies = |count: f64| format!("{} ({})", whole(count), change.share(count));
        let ratio =
            change.times_fewest().map(|ratio| format!(", {}", super::answers::against_need(ratio))).unwrap_or_default();
        lines.push(("Copies moved", of_copies(change.copies_moved as f64) + &ratio));
        lines.push(("To stay fair", of_copies(change.fewest_possible)));
        lines.extend(change.modulo_would_move.map(|moved| ("By hash mod N", of_copies(moved as f64))));
    }
    lines.extend([failure_cause(outcome), movement_cause(outcome)].into_iter().flatten().map(|cause| ("", cause)));
    lines
}

/// The exact risk of the cluster as it stands, if it is known.
pub fn chance_of_loss(outcome: &Outcome) -> Option<String> {
    let (chance, size) = (share(outcome.chance_of_loss()?, 1.0), outcome.copysets.fatal_size);
    Some(match size {
        0 => "keys are lost already".into(),
        _ if outcome.nodes_up() == 1 => "keys are lost if the one live node fails".into(),
        _ => format!("{chance} chance of a loss if {size} of the {} fail", counted(outcome.nodes_up(), "live node")),
    })
}

fn write_shares<'a>(
    out: &mut dyn Write,
    noun: &str,
    names: &Names,
    shares: &Shares,
    state: impl Fn(usize) -> &'a str,
) -> io::Result<()> {
    writeln!(out)?;
    if names.count() > MOST_LISTED {
        return writeln!(out, "--format json lists all {}.", counted(names.count(), noun));
    }
    let row = |at| {
        let deviation = shares.deviation_pct(at).map(signed).unwrap_or_default();
        vec![names.label(at), whole(shares.load[at]), whole(shares.fair[at]), deviation, state(at).into()]
    };
    tabular::write_aligned(out, 1, &[noun, "load", "fair", "vs fair", ""], (0..names.count()).map(row))
}

fn write_risk(out: &mut dyn Write, curves: &[Curve]) -> io::Result<()> {
    let Some(first) = curves.first() else { return Ok(()) };
    let counts = std::iter::successors(Some(first.exact_to), |failed| Some(failed + failed.div_ceil(2).max(1)));
    let cell = |curve: &Curve, failed: usize| match failed <= curve.exact_to {
        true => share(curve.at(failed), 1.0),
        false => format!("about {:.0}%", 100.0 * curve.at(failed)),
    };
    let row = |failed: usize| chain([grouped(failed)], curves.iter().map(|curve| cell(curve, failed))).collect_vec();
    let header = chain(["nodes failing"], curves.iter().map(Curve::name)).collect_vec();
    writeln!(out, "\nChance that random failures lose data, starting from the whole cluster with no node down:")?;
    tabular::write_aligned(out, 0, &header, counts.take_while(|&failed| failed <= reach(curves)).map(row))
}
