//! The fast paths against the plain reference, and the laws that every scenario obeys.

use crate::reference::{self, Side};
use crate::support::{scenario, seeded};
use clap::ValueEnum;
use proptest::prelude::*;
use proptest::{collection::vec, option, sample::select};
use ringlab::cluster::{Change, Layout};
use ringlab::keys;
use ringlab::sim::Simulation;
use ringlab::sim::trace::Trace;
use ringlab::{Model, Scenario, Settings, Stop};
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

pub fn scenarios() -> impl Strategy<Value = Scenario> {
    let name = || (0..9u32).prop_map(|number| number.to_string());
    let weight = || select(&[0.0, 0.01, 1.0, 2.0, 3.5][..]);
    let change = prop_oneof![
        (1..4u64).prop_map(Change::Add),
        name().prop_map(Change::Remove),
        (name(), weight()).prop_map(|(name, weight)| Change::Reweight(name, weight)),
    ];
    let cluster = (1..20u64, 1..7u64, select(Layout::value_variants()), option::of(vec(weight(), 1..4)));
    let placement = (select(Model::value_variants()), 1..7u64, 0..8u64, 1..9u64, any::<(bool, bool)>(), 0..99u64);
    let events = (option::of(vec(name(), 0..3)), option::weighted(0.2, vec(name(), 1)), option::of(vec(change, 0..3)));
    (cluster, placement, events, 1..300u64, select(&[1, 1, 2, 3][..])).prop_filter_map(
        "the settings do not hold together",
        |(cluster, placement, events, keys, needs)| {
            let (nodes, zones, layout, weights) = cluster;
            let (model, replicas, power, vnodes, (shuffle, zone_aware), seed) = placement;
            let (fail_node, fail_zone, changes) = events;
            let settings = Settings {
                nodes: Some(nodes),
                zones: Some(zones.min(nodes)),
                layout: Some(layout),
                model: Some(model),
                replicas: Some(replicas.min(nodes)),
                needs: Some(replicas.min(nodes).min(needs)),
                partition_power: Some(power),
                vnodes: Some(vnodes),
                shuffle: Some(shuffle),
                zone_aware: Some(zone_aware),
                seed: Some(seed),
                keys: Some(keys),
                weights,
                fail_node,
                fail_zone,
                changes,
                ..Settings::default()
            };
            Scenario::new(settings).ok()
        },
    )
}

fn assert_matches_reference(scenario: &Scenario) {
    let ring = Stop::never(|stop| scenario.ring(stop));
    let cluster = &scenario.cluster;
    let (now, before, needs) = (Side::now(scenario), Side::before(scenario), scenario.needs.unwrap());
    let mut lost_with_zone = vec![0.0; cluster.zones.count()];
    let failed = |node: u32| scenario.failed[node as usize];

    let (mut loads, mut copysets) = (vec![0.0; cluster.node_count()], BTreeSet::new());
    let [mut sharing, mut confined, mut hit, mut lost, mut moved] = [0.0; 5];
    for key in 0..scenario.keys.count() {
        let hash = reference::hash(key.to_string());
        let (live, intact) = (now.replicas(hash, failed), now.replicas(hash, |_| false));
        assert!(intact.iter().all(|&node| failed(node) || live.contains(&node)), "a failure moved a surviving copy");
        if key < 20 {
            assert_eq!(Trace::new(scenario, &ring, &key.to_string()).unwrap().replicas, live, "{}", scenario.to_toml());
        }
        live.iter().for_each(|&node| loads[node as usize] += 1.0);
        let zones = live.iter().map(|&node| cluster.zone_of[node as usize]).collect::<BTreeSet<_>>().len();
        sharing += f64::from(zones < live.len());
        confined += f64::from(zones == 1);
        hit += f64::from(intact.iter().any(|&node| failed(node)));
        lost += f64::from(intact.iter().filter(|&&node| !failed(node)).count() < needs && scenario.has_failure());
        for (zone, lost) in (0..).zip(&mut lost_with_zone) {
            let elsewhere = live.iter().filter(|&&node| cluster.zone_of[node as usize] != zone).count();
            *lost += f64::from(elsewhere < needs && elsewhere < live.len());
        }
        if let Some(old) = before.as_ref().map(|before| before.replicas(hash, |_| false)) {
            moved += intact.iter().filter(|node| !old.contains(node)).count() as f64;
        }
        copysets.extend((!live.is_empty()).then(|| BTreeSet::from_iter(live)));
    }

    for (name, level) in keys::simd_levels() {
        let outcome = Stop::never(|stop| Simulation::new(scenario, stop)?.at_level(level).finish(stop, |_| ()));
        let figures = &outcome.counted;
        assert_eq!(figures.nodes.load, loads, "{name}");
        assert_eq!(loads.iter().sum::<f64>(), (outcome.keys * outcome.copies as u64) as f64);
        assert_eq!((figures.safety.keys_sharing_a_zone, figures.safety.keys_in_one_zone), (sharing, confined));
        assert_eq!(
            figures.failure.as_ref().map_or((0.0, 0.0), |failure| (failure.keys_hit, failure.keys_lost)),
            (hit, lost)
        );
        assert_eq!(outcome.change.map_or(0.0, |change| change.copies_moved as f64), moved);
        assert_eq!(figures.safety.keys_lost_with_worst_zone, lost_with_zone.iter().copied().fold(0.0, f64::max));
        assert_eq!(outcome.copysets.count, copysets.len());
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn simulations_equal_the_reference(scenario in scenarios()) {
        assert_matches_reference(&scenario);
    }

    #[test]
    fn switching_midway_equals_a_fresh_run(first in scenarios(), second in scenarios(), same_model: bool) {
        let like_first = |s: &mut Settings| (s.model, s.partition_power) = (first.given.model, first.given.partition_power);
        let second = if same_model { second.with(like_first).unwrap() } else { second };
        let mut running = None;
        let switched = Stop::never(|stop| {
            Simulation::switch(&mut running, &first, stop)?.step(100, stop)?;
            Simulation::switch(&mut running, &second, stop)?.finish(stop, |_| ())
        });
        let fresh = ringlab::run(&second);
        prop_assert_eq!((switched.counted, switched.change), (fresh.counted, fresh.change));
    }

    #[test]
    fn the_worst_death_is_the_worst_of_really_failing_each_node(scenario in scenarios()) {
        let outcome = ringlab::run(&scenario);
        prop_assert_eq!(outcome.counted.drill.is_none(), outcome.copies == 0);
        let Some((victim, drill)) = &outcome.counted.drill else { return Ok(()) };
        let (nodes, failed) = (&outcome.counted.nodes, |node: usize| scenario.with(|s| s.fail_node.get_or_insert_default().push(node.to_string())));
        for node in (0..nodes.load.len()).filter(|&node| nodes.load[node] > 0.0) {
            let after = ringlab::run(&failed(node).unwrap()).counted;
            let extra = |at: usize| 100.0 * (after.nodes.load[at] - nodes.load[at]) / if nodes.load[at] > 0.0 { nodes.load[at] } else { nodes.fair[at] };
            let worst = (0..nodes.load.len()).map(extra).fold(0.0, f64::max);
            if node == *victim as usize {
                prop_assert_eq!(after.nodes.load, nodes.load.iter().zip(&drill.shift).map(|(load, shift)| load + shift).collect::<Vec<_>>());
            }
            if !scenario.has_failure() {
                prop_assert!((after.failure.unwrap().keys_lost, worst) <= (drill.keys_lost, drill.worst_extra_pct));
            }
        }
    }

    #[test]
    fn the_state_before_a_change_is_the_run_without_it(scenario in scenarios()) {
        let changed = scenario.with(|s| (s.fail_node, s.fail_zone) = (None, None)).unwrap();
        let plain = changed.with(|s| s.changes = None).unwrap();
        let [now, before] = [&changed, &plain].map(ringlab::run);
        let mut moved = 0;
        for key in (0..now.keys).map(|key| key.to_string()) {
            let [new, old] = [&now, &before].map(|run| Trace::new(&run.scenario, &run.ring, &key).unwrap().replicas);
            moved += new.iter().filter(|node| !old.contains(node)).count() as u64;
        }
        prop_assert_eq!(now.change.as_ref().map_or(0, |change| change.copies_moved), moved);
        for (node, load) in before.counted.nodes.load.iter().enumerate() {
            let gain = now.change.as_ref().map_or(0.0, |change| change.received[node] as f64 - change.gave[node] as f64);
            prop_assert_eq!(now.counted.nodes.load[node] - gain, *load);
        }
    }

    #[test]
    fn a_new_anchor_node_takes_keys_and_nothing_else_moves(scenario in scenarios()) {
        let grown = scenario.with(|s| {
            (s.model, s.changes, s.fail_node, s.fail_zone) = (Some(Model::Anchor), Some(vec![Change::Add(1)]), None, None);
        });
        let change = ringlab::run(&grown.unwrap()).change.unwrap();
        prop_assert_eq!(change.received.last(), Some(&change.copies_moved));
    }

    #[test]
    fn partitions_follow_weights_and_only_the_surplus_moves(scenario in scenarios()) {
        let scenario = scenario.with(|s| s.model = Some(Model::Partition)).unwrap();
        let ring = Stop::never(|stop| scenario.ring(stop));
        let (now, before) = (ring.now.slot_owners(), ring.before.as_ref().unwrap_or(&ring.now).slot_owners());
        let held = |table: &[u32], node: u32| table.iter().filter(|&&owner| owner == node).count();
        let weights = &scenario.cluster.weights;
        for (node, weight) in (0..).zip(weights) {
            prop_assert!((held(now, node) as f64 - now.len() as f64 * weight / weights.iter().sum::<f64>()).abs() < 1.0);
        }
        let rises: usize = (0..weights.len() as u32).map(|node| held(now, node).saturating_sub(held(before, node))).sum();
        prop_assert_eq!(now.iter().zip(before).filter(|(now, before)| now != before).count(), rises);
    }
}

#[test]
fn long_walks_and_large_clusters_equal_the_reference() {
    for settings in [
        "nodes = 40\nzones = 40\nreplicas = 32\npartition-power = 7",
        "nodes = 4\nzones = 2\nweights = [1e4, 1e4, 1, 0]\npartition-power = 14",
        "nodes = 300\nzones = 3\nshuffle = false\npartition-power = 13\nfail-zone = 1",
        "nodes = 40\nzones = 40\nreplicas = 32\nmodel = 'jump'",
        "nodes = 900\nzones = 900\nreplicas = 2\nmodel = 'rendezvous'\nweights = [1, 2, 3]",
        "nodes = 6\nzones = 3\nmodel = 'maglev'\nweights = [1e3, 1e3, 1e3, 1e3, 1, 1]",
        "nodes = 600\nzones = 1\nmodel = 'multi-probe'\nfail-zone = 0\nchanges = ['add-nodes 1']",
        "nodes = 1500\nmodel = 'modulo'\nzone-aware = false\nchanges = ['remove-node 700']",
    ] {
        assert_matches_reference(&scenario(&format!("{settings}\nkeys = 40")));
    }
}

#[test]
fn threads_and_interruptions_do_not_change_a_result() {
    for model in Model::value_variants() {
        let scenario =
            scenario(&format!("model = '{}'\nkeys = 123_457\nzipf = 0.8\nchanges = ['add-nodes 2']", model.name()));
        let expected = ringlab::run(&scenario);
        let asked = AtomicUsize::new(0);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
        let outcome = pool.install(|| {
            let mut simulation = Stop::never(|stop| Simulation::new(&scenario, stop));
            while simulation.counted() < 100_000 {
                simulation.step(u64::MAX, Stop(&|| !asked.fetch_add(1, Ordering::Relaxed).is_multiple_of(3))).ok();
            }
            Stop::never(|stop| simulation.finish(stop, |_| ()))
        });
        assert_eq!((outcome.counted, outcome.change), (expected.counted, expected.change), "{model:?}");
    }
}

#[test]
fn exact_shares_are_what_many_keys_approach() {
    for model in Model::value_variants() {
        let outcome = ringlab::run(&scenario(&format!(
            "model = '{}'\nvnodes = 3\npartition-power = 7\nkeys = '2M'\nreplicas = 1",
            model.name()
        )));
        assert_eq!(outcome.exact.is_none(), *model == Model::Rendezvous);
        for (counted, exact) in
            outcome.counted.nodes.load.iter().zip(outcome.exact.iter().flat_map(|exact| &exact.nodes.load))
        {
            assert!((counted - exact).abs() < 5.0 * exact.sqrt(), "{model:?}: {counted} against {exact}");
        }
    }
}

#[test]
fn one_partition_can_count_more_keys_than_a_u32_holds() {
    let outcome = ringlab::run(&scenario("nodes = 1\npartition-power = 0\nkeys = 4_294_967_300"));
    assert_eq!(outcome.counted.nodes.load, [4_294_967_300.0]);
}
