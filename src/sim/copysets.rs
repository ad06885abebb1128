//! Counts the distinct sets of nodes that hold some key.

use crate::cluster::NodeId;
use crate::limits;
use crate::placement::{Pool, Table};
use crate::{Stop, Stopped};
use rayon::prelude::*;

/// Up to this many possible sets each get a bit, which is exact and stays in the cache.
const BITS_IN_CACHE: f64 = (1 << 24) as f64;
/// Up to here they also do if the bits take less room than fingerprints would.
const MOST_BITS: f64 = (1u64 << 30) as f64;
/// Fatal sets of a listed ring that are counted one by one.
const MOST_FATAL_SETS: f64 = 4e6;

/// How many sets of `size` there are among `of` things.
pub(super) fn subsets(of: usize, size: usize) -> f64 {
    (0..size).fold(1.0, |sets, taken| sets * of.saturating_sub(taken) as f64 / (taken + 1) as f64).round()
}

/// Visits every set of `size` of `nodes`.
pub(super) fn for_each_subset(nodes: &[NodeId], size: usize, visit: &mut dyn FnMut(&[NodeId])) {
    fn fill(subset: &mut [NodeId], filled: usize, rest: &[NodeId], visit: &mut dyn FnMut(&[NodeId])) {
        if filled == subset.len() {
            return visit(subset);
        }
        for at in 0..(rest.len() + filled + 1).saturating_sub(subset.len()) {
            subset[filled] = rest[at];
            fill(subset, filled + 1, &rest[at + 1..], visit);
        }
    }
    fill(&mut [0; limits::REPLICAS as usize][..size], 0, nodes, visit);
}

/// How many different smallest sets of nodes lose a key, unless there are too many to list. `smallest` are
/// the smallest copysets, laid end to end.
pub(super) fn count_fatal_sets(smallest: &[NodeId], size: usize, needs: usize, nodes: usize) -> Option<usize> {
    let (copysets, fatal) = (smallest.len() / size.max(1), (size + 1).saturating_sub(needs));
    if needs == 1 || fatal == 0 {
        return Some(if fatal == 0 { 1 } else { copysets });
    }
    let parts = copysets as f64 * subsets(size, fatal);
    (parts <= MOST_FATAL_SETS).then(|| {
        let mut seen = SeenSets::new(nodes, fatal, parts as u64);
        smallest.chunks(size).for_each(|set| for_each_subset(set, fatal, &mut |part| seen.note(part)));
        seen.settle();
        seen.count()
    })
}

/// Equal for equal sets of nodes, in any order. Two of a million different sets share one with odds of
/// about 1 in 40 million.
#[inline]
pub(super) fn fingerprint(nodes: &[NodeId]) -> u64 {
    let scramble = |node: NodeId| {
        let spread = (u64::from(node) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let spread = (spread ^ (spread >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let spread = (spread ^ (spread >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        spread ^ (spread >> 31)
    };
    nodes.iter().fold(0, |sum, &node| sum.wrapping_add(scramble(node)))
}

/// The copysets of a result.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Copysets {
    /// How many there are, up to [`limits::COPYSETS`].
    pub count: usize,
    /// Whether there may be more.
    pub at_limit: bool,
    /// The fewest failures that can lose a key.
    pub fatal_size: usize,
    /// How many sets of that many nodes do, unless they are too many to list.
    pub fatal_sets: Option<usize>,
}

impl Copysets {
    pub(super) fn of_tally(tally: &super::tally::Tally, copies: usize, needs: usize) -> Self {
        let (count, fatal_size) =
            (tally.copysets.as_ref().map_or(0, SeenSets::count), (copies + 1).saturating_sub(needs));
        let is_full = |sets: &SeenSets| matches!(sets, SeenSets::Fingerprints { distinct: limits::COPYSETS.., .. });
        let fatal = if needs == 1 { &tally.copysets } else { &tally.fatal_sets };
        let fatal_sets =
            if fatal_size == 0 { Some(1) } else { fatal.as_ref().filter(|sets| !is_full(sets)).map(SeenSets::count) };
        Self { count, at_limit: tally.copysets.as_ref().is_some_and(is_full), fatal_size, fatal_sets }
    }

    /// Those of every partition of a Swift ring, whether or not a key fell into it.
    pub(super) fn of_listed(table: &Table, pool: &Pool, needs: usize, stop: Stop) -> Result<Self, Stopped> {
        let slots = table.slots().slot_count();
        let (mut walker, mut sets) = (table.walker(pool, false, slots), Vec::with_capacity(slots));
        for slot in (0..slots).rev() {
            stop.check_at(slot)?;
            let (set, _) = walker.step_back_to(slot);
            sets.push((set.len() as u32, fingerprint(set), slot as u32));
        }
        sets.par_sort_unstable();
        sets.dedup_by_key(|(size, print, _)| (*size, *print));
        let least = sets[0].0;
        let smallest = sets.iter().take_while(|(size, ..)| *size == least);
        let smallest: Vec<NodeId> =
            smallest.flat_map(|&(.., slot)| walker.step_back_to(slot as usize).0.to_vec()).collect();
        Ok(Self {
            count: sets.len() - usize::from(least == 0),
            at_limit: false,
            fatal_size: (least as usize + 1).saturating_sub(needs),
            fatal_sets: count_fatal_sets(&smallest, least as usize, needs, table.holders().len()),
        })
    }
}

/// A bit for every possible set of one size. A set's bit is its place among them: the sum of (node choose k)
/// for its k-th smallest node.
pub(super) struct SetBits {
    choose: Vec<u32>,
    bits: Vec<u64>,
}

impl SetBits {
    /// For about `expected` sets of `size` out of `nodes` nodes, unless too many are possible.
    pub fn new(nodes: usize, size: usize, expected: u64) -> Option<Self> {
        let possible = subsets(nodes, size);
        if possible > (64.0 * expected as f64).clamp(BITS_IN_CACHE, MOST_BITS) {
            return None;
        }
        // Pascal's triangle. The entries that overflow belong to no set.
        let mut choose = vec![0u32; nodes * size];
        for at in size..choose.len() {
            choose[at] = choose[at - size].wrapping_add(if at % size == 0 { 1 } else { choose[at - size - 1] });
        }
        Some(Self { choose, bits: vec![0; (possible as usize).div_ceil(64)] })
    }

    /// Says whether the set is new.
    #[inline(always)]
    pub fn insert(&mut self, set: &[NodeId]) -> bool {
        let place = match *set {
            [a, b, c] => place_of(&[a, b, c], &self.choose),
            _ => place_of(set, &self.choose),
        };
        let (word, bit) = (&mut self.bits[place / 64], 1 << (place % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}

/// The sets seen so far, which all have one size.
pub(super) enum SeenSets {
    Bits(SetBits),
    /// The first `distinct` are sorted and differ. Sorting millions is faster and smaller than a hash table.
    Fingerprints {
        prints: Vec<u64>,
        distinct: usize,
    },
}

impl SeenSets {
    /// For about `expected` sets of `size` out of `nodes` nodes.
    pub fn new(nodes: usize, size: usize, expected: u64) -> Self {
        SetBits::new(nodes, size, expected).map_or(Self::Fingerprints { prints: Vec::new(), distinct: 0 }, Self::Bits)
    }

    #[inline(always)]
    pub fn note(&mut self, set: &[NodeId]) {
        match self {
            _ if set.is_empty() => {}
            Self::Bits(bits) => _ = bits.insert(set),
            Self::Fingerprints { prints, distinct } if *distinct < limits::COPYSETS => {
                prints.push(fingerprint(set));
                if prints.len() > 2 * *distinct + (1 << 16) {
                    self.settle();
                }
            }
            Self::Fingerprints { .. } => {}
        }
    }

    #[inline(always)]
    pub fn note_all<'a>(&mut self, sets: impl Iterator<Item = &'a [NodeId]>) {
        match self {
            Self::Bits(bits) => sets.filter(|set| !set.is_empty()).for_each(|set| _ = bits.insert(set)),
            _ => sets.for_each(|set| self.note(set)),
        }
    }

    /// Drops the sets that were noted twice. A stable sort only has to merge in what is new.
    pub fn settle(&mut self) {
        if let Self::Fingerprints { prints, distinct } = self {
            prints[*distinct..].sort_unstable();
            prints.sort();
            prints.dedup();
            prints.truncate(limits::COPYSETS);
            *distinct = prints.len();
        }
    }

    /// How many there were when they last settled.
    pub fn count(&self) -> usize {
        match self {
            Self::Bits(SetBits { bits, .. }) => bits.iter().map(|word| word.count_ones() as usize).sum(),
            Self::Fingerprints { distinct, .. } => *distinct,
        }
    }

    pub fn absorb(&mut self, other: Self) {
        match (&mut *self, other) {
            (Self::Bits(SetBits { bits, .. }), Self::Bits(others)) => {
                bits.iter_mut().zip(others.bits).for_each(|(word, other)| *word |= other);
            }
            (Self::Fingerprints { prints, .. }, Self::Fingerprints { prints: others, .. }) => prints.extend(others),
            _ => unreachable!("the sets of one run are kept in one way"),
        }
        self.settle();
    }
}

/// Inlined, so that the usual three replicas get a copy without loops.
#[inline(always)]
fn place_of(set: &[NodeId], choose: &[u32]) -> usize {
    let mut place = 0;
    for &node in set {
        let mut at = node as usize * set.len();
        for &other in set {
            at += usize::from(other < node);
        }
        place += choose[at] as usize;
    }
    place
}
