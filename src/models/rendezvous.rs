//! Rendezvous hashing (Thaler and Ravishankar, 1998): every node scores every key, and the best scores win.
//!
//! A SIMD lane holds one key. Sorting a whole order for each key would cost far more than scoring it, so each
//! lane keeps only the best few draws of each zone. A draw can be turned back into its node, so no node is kept.

use crate::cluster::{ZoneId, all_equal, members};
use crate::keys::{self};
use crate::placement::lanes::{self, BLOCK, Column, Orders, UNSURE};
use crate::placement::{Candidate, Chooser, FirstStep, NOBODY, Pool, Ranking, SCRAMBLERS};
use crate::source::prelude::*;
use fearless_simd::{Level, dispatch, prelude::*};
use foldhash::HashMap;
use std::collections::BinaryHeap;

static ABOUT: About = About {
    weakness: "A lookup scores every node, so it slows as the cluster grows.",
    picture: "Best scores",
    uses: &[&crate::settings::WEIGHTS],
    cost: |scenario| {
        let (nodes, replicas) = (scenario.cluster.node_count() as u64, scenario.rule.replicas as u64);
        5 + replicas + nodes * (8 + replicas) / 200
    },
    worked,
    describe: |_| "a score a node".into(),
    ..About::new("rendezvous", "Every node scores every key (Thaler and Ravishankar)", "score")
};

/// The inverses of [`SCRAMBLERS`] modulo 2^32.
const UNSCRAMBLERS: [u32; 2] = [0x1d69_e2a5, 0x4302_1123];

#[derive(Clone, Copy)]
struct Member {
    node: NodeId,
    zone: ZoneId,
    seed: u32,
    /// The mean weight over this node's weight.
    lightness: f32,
}

#[derive(Default)]
struct Scoring {
    /// By zone and then by node, which is also the order in which ties are won.
    members: Vec<Member>,
    node_of_seed: Arc<HashMap<u32, NodeId>>,
    holders: Vec<bool>,
    weighted: bool,
}

/// A uniform draw u for a key and a node. Different seeds never draw the same.
#[inline(always)]
fn draw<S: Simd>(hashes: S::u32s, seeds: S::u32s) -> S::u32s {
    let mixed = (hashes ^ seeds) * SCRAMBLERS[0];
    (mixed ^ (mixed >> 15)) * SCRAMBLERS[1]
}

#[inline(always)]
fn seed_of<S: Simd>(hashes: S::u32s, draws: S::u32s) -> S::u32s {
    let mixed = draws * UNSCRAMBLERS[1];
    ((mixed ^ (mixed >> 15) ^ (mixed >> 30)) * UNSCRAMBLERS[0]) ^ hashes
}

/// An integer that sorts as weight / -ln u does, from plain arithmetic alone so that every machine agrees on it.
#[inline(always)]
fn weighted_score<S: Simd>(simd: S, draw: S::u32s, lightness: S::f32s) -> S::u32s {
    let draw = draw.max(1);
    // u = 2^-halvings * (1 - rest), with the rest taken from the integer where u is near one.
    let fraction = |bits: S::u32s| bits.to_float::<S::f32s>() * (1.0 / 4_294_967_296.0);
    let bits: S::u32s = fraction(draw).bitcast();
    let mantissa: S::f32s = ((bits & 0x007f_ffff) | 0x3f00_0000).bitcast();
    let rest = bits.simd_ge(0x3f00_0000).select(fraction(!draw), -mantissa + 1.0);
    let halvings = (S::u32s::splat(simd, 126) - (bits >> 23).min(126)).to_float::<S::f32s>();
    // -ln(1 - rest) = 2 artanh z
    let z = rest / (-rest + 2.0);
    let mut series = S::f32s::splat(simd, 2.0 / 13.0);
    for odd in [11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = series * (z * z) + 2.0 / odd;
    }
    !((halvings * std::f32::consts::LN_2 + z * series) * lightness).bitcast::<S::u32s>()
}

/// Puts a value into lists that are sorted best first, and drops the last of each.
#[inline(always)]
fn insert<S: Simd>(best: &mut [S::u32s], mut value: S::u32s) {
    for kept in best {
        (*kept, value) = (kept.max(value), kept.min(value));
    }
}

/// [`insert`] for (score, draw). It marks ties, which only the nodes' order can break.
#[inline(always)]
fn insert_scored<S: Simd>(best: &mut [(S::u32s, S::u32s)], mut entry: (S::u32s, S::u32s), ties: &mut S::u32s) {
    for kept in best {
        let wins = entry.0.simd_gt(kept.0);
        *ties = entry.0.simd_eq(kept.0).select(ties.max(entry.0), *ties);
        (*kept, entry) =
            ((kept.0.max(entry.0), wins.select(entry.1, kept.1)), (kept.0.min(entry.0), wins.select(kept.1, entry.1)));
    }
}

/// The nodes of one zone that weigh the same. Among them the best draws have the best scores.
struct Peers {
    seeds: Vec<u32>,
    lightness: f32,
}

/// The nodes of a pool, arranged for finding each key's first few.
struct Contest {
    model: Arc<Scoring>,
    zones: Vec<Vec<Peers>>,
    pool: Pool,
}

struct Finalists<'a> {
    contest: &'a Contest,
    /// How many of each zone can matter.
    depth: usize,
    /// Each key's first seeds, a column a turn.
    seeds: Vec<Column>,
    is_unsure: Column,
}

impl Finalists<'_> {
    /// `best` has room for a zone's finalists, and with weights for one more.
    #[inline(always)]
    fn find<S: Simd>(&mut self, simd: S, hashes: &Column, best: &mut [S::u32s]) {
        let (zero, weighted) = (S::u32s::splat(simd, 0), self.contest.model.weighted);
        let (mut draws, mut scored) = (vec![zero; self.seeds.len()], vec![(zero, zero); self.seeds.len()]);
        let mut of_zone = vec![(zero, zero); self.depth];
        for lanes in (0..BLOCK).step_by(S::u32s::LEN).map(|first| first..first + S::u32s::LEN) {
            let (hashes, mut unsure) = (S::u32s::from_slice(simd, &hashes[lanes.clone()]), zero);
            draws.fill(zero);
            scored.fill((zero, zero));
            for zone in &self.contest.zones {
                let mut entered = 0;
                for peers in zone {
                    best.fill(zero);
                    for &seed in &peers.seeds {
                        insert::<S>(best, draw::<S>(hashes, S::u32s::splat(simd, seed)));
                    }
                    let count = peers.seeds.len().min(self.depth);
                    if !weighted {
                        for &draw in best.iter().take(count) {
                            insert::<S>(&mut draws, draw);
                        }
                        continue;
                    }
                    if let [.., last, next] = *best
                        && peers.seeds.len() > count
                    {
                        // Rounding could put the scores of such close draws in either order.
                        unsure = (last - next).simd_le((!next >> 20) + 1).select(zero + 1, unsure);
                    }
                    for &draw in best.iter().take(count) {
                        let entry = (weighted_score(simd, draw, S::f32s::splat(simd, peers.lightness)), draw);
                        if entered < self.depth {
                            (of_zone[entered], entered) = ((zero, zero), entered + 1);
                        }
                        insert_scored::<S>(&mut of_zone[..entered], entry, &mut unsure);
                    }
                }
                for &entry in &of_zone[..entered] {
                    insert_scored::<S>(&mut scored, entry, &mut unsure);
                }
            }
            for ((column, &draw), &(_, scored)) in self.seeds.iter_mut().zip(&draws).zip(&scored) {
                seed_of::<S>(hashes, if weighted { scored } else { draw }).store_slice(&mut column[lanes.clone()]);
            }
            unsure.store_slice(&mut self.is_unsure[lanes]);
        }
    }

    #[inline(always)]
    fn find_in_registers<S: Simd>(&mut self, simd: S, hashes: &Column) {
        let zero = S::u32s::splat(simd, 0);
        match self.depth + usize::from(self.contest.model.weighted) {
            1 => self.find(simd, hashes, &mut [zero; 1]),
            2 => self.find(simd, hashes, &mut [zero; 2]),
            3 => self.find(simd, hashes, &mut [zero; 3]),
            4 => self.find(simd, hashes, &mut [zero; 4]),
            5 => self.find(simd, hashes, &mut [zero; 5]),
            depth => self.find(simd, hashes, &mut vec![zero; depth]),
        }
    }
}

impl Orders for Finalists<'_> {
    fn begin(&mut self, level: Level, hashes: &Column, _exact: &[u128]) -> usize {
        dispatch!(level, simd => self.find_in_registers(simd, hashes));
        self.seeds.len()
    }

    fn offer(&mut self, _level: Level, turn: usize, _hashes: &Column, keys: &mut [u32]) {
        let (seeds, node_of_seed) = (&self.seeds[turn], &*self.contest.model.node_of_seed);
        for key in keys {
            let at = *key as usize % BLOCK;
            *key =
                if self.is_unsure[at] == 0 { node_of_seed.get(&seeds[at]).copied().unwrap_or(NOBODY) } else { UNSURE };
        }
    }

    fn enough_of(&self, point: Point) -> Vec<NodeId> {
        self.contest.model.order(point).map(|candidate| candidate.node).collect()
    }
}

impl Scoring {
    #[inline(always)]
    fn scores<S: Simd>(&self, simd: S, hash: u32) -> Vec<u32> {
        let mut scores = Vec::with_capacity(self.members.len() + S::u32s::LEN);
        for members in self.members.chunks(S::u32s::LEN) {
            let member = |lane: usize| members[lane.min(members.len() - 1)];
            let mut score = draw::<S>(S::u32s::splat(simd, hash), S::u32s::from_fn(simd, |lane| member(lane).seed));
            if self.weighted {
                score = weighted_score(simd, score, S::f32s::from_fn(simd, |lane| member(lane).lightness));
            }
            scores.extend(&score.as_slice()[..members.len()]);
        }
        scores
    }
}

impl Ranking for Scoring {
    fn order(&self, point: Point) -> Box<dyn Iterator<Item = Candidate> + '_> {
        let scores = dispatch!(Level::new(), simd => self.scores(simd, point.top));
        let mut left: BinaryHeap<u64> =
            scores.into_iter().zip(0u32..).map(|(score, at)| u64::from(score) << 32 | u64::from(!at)).collect();
        let readable = |score: u32| match self.weighted {
            true => 1.0 / f64::from(f32::from_bits(!score)).max(1e-30),
            false => f64::from(score) / 4_294_967_296.0,
        };
        Box::new(std::iter::from_fn(move || left.pop()).map(move |entry| Candidate {
            node: self.members[!(entry as u32) as usize].node,
            slot: None,
            score: Some(readable((entry >> 32) as u32)),
        }))
    }

    fn first_step(&self) -> FirstStep<'_> {
        let bytes = self.members.len() * size_of::<u32>() * (1 + usize::from(self.weighted));
        FirstStep::Scores { holders: &self.holders, bytes }
    }

    fn chooser(self: Arc<Self>, pool: &Pool) -> Chooser {
        // Without the zone rule all nodes are one zone, of which the first few matter.
        let zone = |member: &Member| if pool.zone_aware { member.zone } else { 0 };
        let mut members: Vec<Member> = self.members.iter().copied().filter(|member| pool.has(member.node)).collect();
        members.sort_by_key(|member| (zone(member), member.lightness.to_bits()));
        let peers = |all: &[Member]| Peers {
            seeds: all.iter().map(|member| member.seed).collect(),
            lightness: all[0].lightness,
        };
        let zones = members.chunk_by(|a, b| zone(a) == zone(b));
        let zones = zones.map(|zone| zone.chunk_by(|a, b| a.lightness == b.lightness).map(peers).collect()).collect();
        let contest = Contest { model: self, zones, pool: pool.clone() };
        Arc::new(move |level, hashes, out| {
            let (pool, extra) = (&contest.pool, usize::from(out.with_heirs));
            let depth = extra + if pool.zone_aware { pool.last_rank as usize + 1 } else { pool.copies() };
            let of_zone = |zone: &Vec<Peers>| zone.iter().map(|peers| peers.seeds.len()).sum::<usize>().min(depth);
            let all = contest.zones.iter().take(4 * pool.copies()).map(of_zone).sum::<usize>();
            let turns = if pool.last_rank == 0 { all.min(depth * pool.copies() + extra) } else { all };
            let mut orders =
                Finalists { contest: &contest, depth, seeds: vec![[0; BLOCK]; turns], is_unsure: [0; BLOCK] };
            lanes::pick_all(level, pool, hashes, &mut orders, out)
        })
    }
}

fn worked(_: &Scenario, placement: &Placement, point: Point) -> Vec<Worked> {
    let bar = |each: Candidate| each.score.map(|score| (each.node, score, crate::text::significant(score, 3)));
    let words = "Each node's name and the key are mixed into a score. The best score wins.";
    vec![Worked::Words(words.into()), Worked::Bars(placement.order(point).take(64).filter_map(bar).collect())]
}

pub struct Rendezvous;

impl Source for Rendezvous {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn build(&self, scenario: &Scenario, _: Watch) -> Result<Placements, Stopped> {
        let cluster = &scenario.cluster;
        // Two nodes with one seed would tie for every key, so the later one hashes its name again with a number.
        let (mut seeds, mut node_of_seed) = (Vec::new(), HashMap::default());
        for node in 0..cluster.node_count() {
            let name = cluster.nodes.name(node);
            let again = (1..).map(|number| keys::hash(format!("{name}#{number}").as_bytes()));
            let free =
                [keys::hash(name.as_bytes())].into_iter().chain(again).find(|seed| !node_of_seed.contains_key(seed));
            seeds.push(free.expect("seeds outnumber nodes"));
            node_of_seed.insert(seeds[node], node as NodeId);
        }
        let (unit, node_of_seed) = (cluster.unit_weight(), Arc::new(node_of_seed));
        Placements::rebuilt(cluster, |weights| {
            let member = |node: NodeId| Member {
                node,
                zone: cluster.zone_of[node as usize],
                seed: seeds[node as usize],
                lightness: (unit / weights[node as usize]) as f32,
            };
            let mut members: Vec<Member> = members(weights).into_iter().map(member).collect();
            members.sort_by_key(|member| member.zone);
            let (holders, weighted) = (weights.iter().map(|&weight| weight > 0.0).collect(), !all_equal(weights));
            Ok(Placement::Ranking(Arc::new(Scoring { members, node_of_seed: node_of_seed.clone(), holders, weighted })))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weighted_scores_follow_the_logarithmic_method() {
        let members =
            (0..2_000).map(|node| Member { node, zone: 0, seed: node.wrapping_mul(2_654_435_761), lightness: 0.25 });
        let scores = |weighted| {
            let model = Scoring { members: members.clone().collect(), weighted, ..Scoring::default() };
            model.order(Point { exact: 7, top: 7 }).filter_map(|candidate| candidate.score).collect::<Vec<_>>()
        };
        for (draw, score) in scores(false).into_iter().zip(scores(true)) {
            assert!((score / (-4.0 / draw.ln()) - 1.0).abs() < 1e-5, "{draw} scored {score}");
        }
    }
}
