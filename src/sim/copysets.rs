//! Counts the distinct sets of nodes that hold some key.

use crate::cluster::NodeId;
use crate::limits;
use crate::placement::{Pool, Table};
use crate::{Stop, Stopped};
use rayon::prelude::*;

/// Up to this many possible sets each get a bit, which is exact and stays in the cache.
const MOST_BITS: usize = 1 << 24;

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
    /// The nodes in the smallest: the fewest failures that can lose a key. Only Swift rings mix sizes.
    pub least_size: usize,
    /// How many are that small.
    pub of_least_size: usize,
}

impl Copysets {
    pub(super) fn all_of_size(size: usize, count: usize) -> Self {
        Self { count, least_size: size, of_least_size: count }
    }

    /// Those of every partition of a Swift ring, whether or not a key fell into it.
    pub(super) fn of_listed(table: &Table, pool: &Pool, stop: Stop) -> Result<Self, Stopped> {
        let slots = table.cut().slot_count();
        let (mut walker, mut by_size) = (table.walker(pool, slots), vec![Vec::new(); pool.copies() + 1]);
        for slot in (0..slots).rev() {
            stop.check_at(slot)?;
            let set = walker.step_back_to(slot);
            by_size[set.len()].push(fingerprint(set));
        }
        let distinct = |mut prints: Vec<u64>| {
            prints.par_sort_unstable();
            prints.chunk_by(u64::eq).count()
        };
        let counts: Vec<(usize, usize)> =
            by_size.into_iter().map(distinct).enumerate().skip(1).filter(|&(_, count)| count > 0).collect();
        let (least_size, of_least_size) = counts.first().copied().unwrap_or_default();
        Ok(Self { count: counts.iter().map(|(_, count)| count).sum(), least_size, of_least_size })
    }
}

/// A bit for every possible set of one size. A set's bit is its place among them: the sum of (node choose k)
/// for its k-th smallest node.
pub(super) struct SetBits {
    choose: Vec<u32>,
    bits: Vec<u64>,
}

impl SetBits {
    /// For sets of `size` out of `nodes` nodes, unless there are too many.
    pub fn new(nodes: usize, size: usize) -> Option<Self> {
        let possible = (0..size).fold(1.0, |sets, taken| sets * (nodes - taken) as f64 / (taken + 1) as f64).round();
        if possible > MOST_BITS as f64 {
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
    /// For sets of `size` out of `nodes` nodes.
    pub fn new(nodes: usize, size: usize) -> Self {
        SetBits::new(nodes, size).map_or(Self::Fingerprints { prints: Vec::new(), distinct: 0 }, Self::Bits)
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
