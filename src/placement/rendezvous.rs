//! Rendezvous hashing (Thaler and Ravishankar, 1998): every node scores every key, and the best scores win.
//!
//! A SIMD lane holds one key. Sorting a whole order for each key would cost far more than scoring it, so each
//! lane keeps only the best few of each zone, and of those as many of each rank as the rule's pool asks for.

use super::{Chooser, Placement, Pool, Ranking, Ring, SCRAMBLERS};
use crate::cluster::{Cluster, NodeId, ZoneId, all_equal, members};
use crate::{Stopped, keys, limits};
use fearless_simd::{Level, dispatch, prelude::*};
use std::sync::Arc;

#[derive(Clone, Copy)]
struct Member {
    node: NodeId,
    zone: ZoneId,
    seed: u32,
    /// The mean weight over this node's weight.
    lightness: f32,
}

struct Rendezvous {
    /// By zone and then by node, which is also the order in which ties are won.
    members: Vec<Member>,
    holders: Vec<bool>,
    weighted: bool,
}

/// Scores that sort as integers. Unweighted, a score is a uniform draw u. Weighted, it stands for
/// weight / -ln u, computed with plain arithmetic alone so that every machine agrees on it.
#[inline(always)]
fn score<S: Simd>(simd: S, hashes: S::u32s, member: Member, weighted: bool) -> S::u32s {
    let mixed = (hashes ^ member.seed) * SCRAMBLERS[0];
    let draw = (mixed ^ (mixed >> 15)) * SCRAMBLERS[1];
    if !weighted {
        return draw;
    }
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
    !((halvings * std::f32::consts::LN_2 + z * series) * member.lightness).bitcast::<S::u32s>()
}

/// A score and its node, for each lane.
type Entry<S> = (<S as Simd>::u32s, <S as Simd>::u32s);

/// Puts an entry into lists that are sorted best first, and drops the last of each. It wins ties, so that
/// even a score of zero takes an empty place; entries therefore come in from the last to the first.
#[inline(always)]
fn insert<S: Simd>(best: &mut [Entry<S>], (score, node): Entry<S>) {
    for place in (0..best.len()).rev() {
        let (mut new_score, mut new_node) = (score, node);
        if place > 0 {
            let above = best[place - 1];
            (new_score, new_node) = (score.min(above.0), score.simd_ge(above.0).select(above.1, node));
        }
        best[place] = (best[place].0.max(new_score), score.simd_ge(best[place].0).select(new_node, best[place].1));
    }
}

struct Contest {
    groups: Vec<Vec<Member>>,
    picks_by_rank: Vec<usize>,
    weighted: bool,
}

impl Contest {
    #[inline(always)]
    fn choose<S: Simd>(&self, simd: S, hashes: &[u32], out: &mut Vec<NodeId>) {
        let empty = (S::u32s::splat(simd, 0), S::u32s::splat(simd, 0));
        let (mut picked, mut best) = ([empty; limits::REPLICAS as usize], [empty; limits::REPLICAS as usize]);
        let (picked, depth) = (&mut picked[..self.picks_by_rank.iter().sum()], self.picks_by_rank.len());
        for hashes in hashes.chunks(S::u32s::LEN) {
            let mut lanes = empty.0;
            lanes.as_mut_slice()[..hashes.len()].copy_from_slice(hashes);
            picked.fill(empty);
            // Lists of a known length stay in registers.
            match depth {
                1 => self.play(simd, lanes, &mut [empty; 1], picked),
                2 => self.play(simd, lanes, &mut [empty; 2], picked),
                3 => self.play(simd, lanes, &mut [empty; 3], picked),
                _ => self.play(simd, lanes, &mut best[..depth], picked),
            }
            (0..hashes.len()).for_each(|lane| out.extend(picked.iter().map(|(_, nodes)| nodes[lane])));
        }
    }

    #[inline(always)]
    fn play<S: Simd>(&self, simd: S, hashes: S::u32s, best: &mut [Entry<S>], picked: &mut [Entry<S>]) {
        for group in self.groups.iter().rev() {
            best.fill((S::u32s::splat(simd, 0), hashes));
            for &member in group.iter().rev() {
                insert::<S>(best, (score(simd, hashes, member, self.weighted), S::u32s::splat(simd, member.node)));
            }
            let mut first = 0;
            for (&entry, &picks) in best.iter().zip(&self.picks_by_rank).take(group.len()) {
                insert::<S>(&mut picked[first..first + picks], entry);
                first += picks;
            }
        }
    }
}

impl Ranking for Rendezvous {
    fn holders(&self) -> &[bool] {
        &self.holders
    }

    fn order(&self, hash: u32) -> Vec<(NodeId, f64)> {
        #[inline(always)]
        fn scores<S: Simd>(simd: S, all: &Rendezvous, hash: u32) -> Vec<(u32, NodeId)> {
            let mut scores = Vec::with_capacity(all.members.len());
            for &member in &all.members {
                scores.push((score(simd, S::u32s::splat(simd, hash), member, all.weighted)[0], member.node));
            }
            scores
        }
        let mut scores = dispatch!(Level::new(), simd => scores(simd, self, hash));
        scores.sort_by_key(|&(score, _)| !score);
        let readable = |score: u32| match self.weighted {
            true => 1.0 / f64::from(f32::from_bits(!score)).max(1e-30),
            false => f64::from(score) / super::HASH_SPACE as f64,
        };
        scores.into_iter().map(|(score, node)| (node, readable(score))).collect()
    }

    fn chooser(&self, pool: &Pool) -> Chooser {
        let members: Vec<Member> =
            self.members.iter().copied().filter(|member| pool.group(member.node).is_some()).collect();
        // Without zones the first R of one group are the same nodes as the first of R groups, and cheaper to find.
        let (groups, picks_by_rank) = match pool.is_zone_aware() {
            true => {
                (members.chunk_by(|a, b| a.zone == b.zone).map(<[_]>::to_vec).collect(), pool.picks_by_rank().to_vec())
            }
            false => (vec![members], vec![1; pool.copies()]),
        };
        let contest = Contest { groups, picks_by_rank, weighted: self.weighted };
        Arc::new(move |level, hashes, out| dispatch!(level, simd => contest.choose(simd, hashes, out)))
    }

    fn bytes(&self) -> usize {
        self.members.len() * size_of::<u32>() * (1 + usize::from(self.weighted))
    }
}

pub(super) fn build(cluster: &Cluster) -> Result<Ring, Stopped> {
    // Both sides of a change score alike, so that rounding moves no key.
    let weighted = !all_equal(&[cluster.starting_weights(), &cluster.weights].concat());
    let unit = cluster.unit_weight();
    Ring::rebuilt(cluster, |weights| {
        let member = |node: NodeId| Member {
            node,
            zone: cluster.zone_of[node as usize],
            seed: keys::hash(cluster.nodes.name(node as usize).as_bytes()),
            lightness: (unit / weights[node as usize]) as f32,
        };
        let mut members: Vec<Member> = members(weights).into_iter().map(member).collect();
        members.sort_by_key(|member| member.zone);
        let holders = weights.iter().map(|&weight| weight > 0.0).collect();
        Ok(Placement::Ranking(Arc::new(Rendezvous { members, holders, weighted })))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_scores_go_to_the_first_node_even_when_they_are_zero() {
        // A hash that equals a node's seed scores zero. The outer zones are too small to offer a second node.
        let member = |node| Member { node, zone: 0, seed: 7, lightness: 1.0 };
        let groups = vec![vec![member(1)], [2, 3, 4].map(member).to_vec(), vec![member(5)]];
        let contest = Contest { groups, picks_by_rank: vec![3, 1], weighted: false };
        for (name, level) in keys::simd_levels() {
            let mut nodes = Vec::new();
            dispatch!(level, simd => contest.choose(simd, &[7, 8], &mut nodes));
            assert_eq!(nodes, [1, 2, 5, 3, 1, 2, 5, 3], "{name}");
        }
    }

    #[test]
    fn weighted_scores_follow_the_logarithmic_method() {
        let members =
            (0..2_000).map(|node| Member { node, zone: 0, seed: node.wrapping_mul(2_654_435_761), lightness: 0.25 });
        let order =
            |weighted| Rendezvous { members: members.clone().collect(), holders: Vec::new(), weighted }.order(7);
        for ((_, draw), (_, score)) in order(false).into_iter().zip(order(true)) {
            assert!((score / (-4.0 / draw.ln()) - 1.0).abs() < 1e-5, "{draw} scored {score}");
        }
    }
}
