//! Where a text lands: a hash function, and the points that its values stand for.

use super::Hash;
use super::functions::{MD5, NONE, number_in};
use crate::cluster::Position;
use crate::error::{Result, refuse};
use ethnum::{I256, U256};
use fearless_simd::Level;
use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

/// A place in a [`Space`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// The whole of it.
    pub exact: u128,
    /// Its first 32 bits, which in a narrow space are all.
    pub top: u32,
}

/// Many points. In a narrow space, of 2^32 points or fewer, `exact` stays empty and costs nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Points {
    pub top: Vec<u32>,
    pub exact: Vec<u128>,
}

/// Some of [`Points`].
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub top: &'a [u32],
    pub exact: &'a [u128],
}

impl Points {
    pub fn part(&self, range: Range<usize>) -> Batch<'_> {
        Batch { top: &self.top[range.clone()], exact: self.exact.get(range).unwrap_or_default() }
    }

    pub fn all(&self) -> Batch<'_> {
        self.part(0..self.top.len())
    }

    pub fn extend(&mut self, more: Batch) {
        self.top.extend(more.top);
        self.exact.extend(more.exact);
    }

    pub fn truncate(&mut self, count: usize) {
        self.top.truncate(count);
        self.exact.truncate(count);
    }
}

impl Batch<'_> {
    pub fn point(self, at: usize) -> Point {
        Point { exact: self.exact.get(at).copied().unwrap_or(self.top[at].into()), top: self.top[at] }
    }
}

/// A hash function. One of up to 32 bits fills [`Points::top`], and a wider one [`Points::exact`].
pub(crate) struct HashFunction {
    pub name: &'static str,
    pub summary: &'static str,
    pub bits: u32,
    /// Whether people read its values as signed. They are given here with the lowest as 0.
    pub is_signed: bool,
    pub of_texts: fn(Level, &[&[u8]], &mut Points),
    /// The same for the decimal strings of some numbers.
    pub of_numbers: fn(Level, Range<u64>, &mut Points),
    /// How a text becomes its hash, where that takes two steps.
    pub explain: Option<Explain>,
}

/// Turns a key into the bytes that are hashed for it.
pub(crate) type Preparation = Arc<dyn Fn(&[u8]) -> Result<Cow<[u8]>> + Send + Sync>;

/// The points on which keys and labels land.
#[derive(Clone)]
pub struct Space {
    pub(crate) function: &'static HashFunction,
    /// How many points there are, and the position of the first.
    pub(crate) span: u128,
    pub(crate) lowest: Position,
    /// It applies to keys from a file and to traced keys.
    pub(crate) preparation: Option<Preparation>,
    /// If a key has something between these two, only that is hashed.
    pub(crate) tag: Option<[u8; 2]>,
}

impl PartialEq for Space {
    fn eq(&self, other: &Self) -> bool {
        let preparation = |space: &Self| space.preparation.as_ref().map(|own| Arc::as_ptr(own).addr());
        let same_points = (self.span, self.lowest, self.tag) == (other.span, other.lowest, other.tag);
        same_points && std::ptr::eq(self.function, other.function) && preparation(self) == preparation(other)
    }
}

/// On a ring of up to this many positions a hash is taken modulo their number. On a larger one it is scaled.
pub(crate) const SMALL_RING: u128 = 1 << 16;

impl From<Hash> for Space {
    fn from(hash: Hash) -> Self {
        Self::of(hash.entry())
    }
}

impl Space {
    /// One with a point for each value of the function.
    pub(crate) fn of(function: &'static HashFunction) -> Self {
        let span = 1 << function.bits;
        let lowest = if function.is_signed { -(span as i128 / 2) } else { 0 };
        Self { function, span, lowest, preparation: None, tag: None }
    }

    /// Whether its points are the function's values.
    pub(crate) fn is_as_wide_as_its_hash(&self) -> bool {
        self.span == 1 << self.function.bits
    }

    fn low_bits(&self) -> u32 {
        96u32.saturating_sub((self.span - 1).leading_zeros())
    }

    pub(crate) fn point(&self, exact: u128) -> Point {
        Point { exact, top: (exact >> self.low_bits()) as u32 }
    }

    pub(crate) fn position(&self, exact: u128) -> Position {
        self.lowest + exact as i128
    }

    pub(crate) fn point_at(&self, position: Position) -> Result<Point> {
        let (lowest, highest) = (self.lowest, self.position(self.span - 1));
        if !(lowest..=highest).contains(&position) {
            refuse!("{position} is outside the ring, which runs from {lowest} to {highest}");
        }
        Ok(self.point(position.abs_diff(lowest)))
    }

    /// How far round the ring a point is, from 0 to 1.
    pub(crate) fn turn(&self, exact: u128) -> f64 {
        exact as f64 / self.span as f64
    }

    pub(crate) fn push(&self, point: Point, points: &mut Points) {
        points.top.push(point.top);
        points.exact.extend((self.low_bits() > 0).then_some(point.exact));
    }

    /// Turns the values of `function` into points.
    fn reduce(&self, function: &HashFunction, points: &mut Points) {
        let (span, bits, is_number) = (self.span, function.bits, std::ptr::eq(function, &NONE));
        if bits <= 32 && !is_number {
            if span == 1 << bits {
                return;
            }
            points.exact = points.top.iter().map(|&hash| hash.into()).collect();
        }
        let exact = points.exact.iter_mut();
        match () {
            _ if is_number => exact
                .for_each(|hash| *hash = (I256::from(*hash as i128) - self.lowest).rem_euclid(span.into()).as_u128()),
            _ if span == 1 << bits => {}
            _ if span <= SMALL_RING => {
                let lowest = if function.is_signed { i64::MIN } else { 0 };
                exact.for_each(|hash| *hash = (*hash as i128 + i128::from(lowest)).rem_euclid(span as i128) as u128);
            }
            _ => exact.for_each(|hash| *hash = ((U256::from(*hash) * span) >> bits).as_u128()),
        }
        let low_bits = self.low_bits();
        points.top.clear();
        match low_bits {
            // A shift that is known when compiling is several times faster.
            32 => points.top.extend(points.exact.iter().map(|&exact| (exact >> 32) as u32)),
            _ => points.top.extend(points.exact.iter().map(|&exact| (exact >> low_bits) as u32)),
        }
        if low_bits == 0 {
            points.exact.clear();
        }
    }

    pub(crate) fn of_numbers(&self, level: Level, numbers: Range<u64>, out: &mut Points) {
        (self.function.of_numbers)(level, numbers, out);
        self.reduce(self.function, out);
    }

    fn of_texts(&self, function: &HashFunction, texts: &[&[u8]]) -> Points {
        let mut points = Points::default();
        (function.of_texts)(Level::new(), texts, &mut points);
        self.reduce(function, &mut points);
        points
    }

    /// The points of anchors' labels, which are never numbers.
    pub(crate) fn of_labels(&self, labels: &[&[u8]]) -> Points {
        self.of_texts(if std::ptr::eq(self.function, &NONE) { &MD5 } else { self.function }, labels)
    }

    /// How a key becomes its point, a line a step.
    pub(crate) fn explain(&self, hashed: &[u8]) -> Vec<String> {
        let own = Self::of(self.function);
        let [hash, position] =
            [&own, self].map(|space| space.position(space.of_texts(self.function, &[hashed]).all().point(0).exact));
        match self.function.explain.filter(|_| self.is_as_wide_as_its_hash()) {
            Some(explain) => explain(hashed).into(),
            None if std::ptr::eq(self.function, &NONE) => vec![format!("its number puts it at {position}")],
            None if self.is_as_wide_as_its_hash() => vec![format!("{} gives {hash}", self.function.name)],
            None if self.span <= SMALL_RING => {
                vec![format!("its hash is {hash}"), format!("{hash} mod {} = {position}", self.span)]
            }
            None => vec![format!("its hash is {hash}"), format!("scaled, that is {position}")],
        }
    }

    /// The bytes that are hashed for a key.
    pub(crate) fn prepared<'a>(&self, key: &'a [u8]) -> Result<Cow<'a, [u8]>> {
        std::ptr::eq(self.function, &NONE).then(|| number_in(key)).transpose()?;
        self.preparation.as_ref().map_or(Ok(self.tagged(key).into()), |prepare| prepare(key))
    }

    /// A key's tag, or else all of it.
    #[inline]
    pub(crate) fn tagged<'a>(&self, key: &'a [u8]) -> &'a [u8] {
        let inside = |[open, close]: [u8; 2]| {
            let rest = &key[memchr::memchr(open, key)? + 1..];
            Some(&rest[..memchr::memchr(close, rest)?]).filter(|tag| !tag.is_empty())
        };
        self.tag.and_then(inside).unwrap_or(key)
    }

    pub(crate) fn of_key(&self, key: &str) -> Result<Point> {
        Ok(self.of_keys(&[key.as_bytes()]).map_err(|(_, cause)| cause)?.all().point(0))
    }

    /// The points of keys, or the first key that has none.
    pub(crate) fn of_keys(&self, keys: &[&[u8]]) -> Result<Points, (usize, crate::Error)> {
        if self.preparation.is_none() && !std::ptr::eq(self.function, &NONE) {
            let tags: Option<Vec<&[u8]>> = self.tag.map(|_| keys.iter().map(|key| self.tagged(key)).collect());
            return Ok(self.of_texts(self.function, tags.as_deref().unwrap_or(keys)));
        }
        let prepared: Result<Vec<_>, _> =
            keys.iter().enumerate().map(|(at, key)| self.prepared(key).map_err(|cause| (at, cause))).collect();
        Ok(self.of_texts(self.function, &prepared?.iter().map(|key| &**key).collect::<Vec<_>>()))
    }
}

/// Gives a trace's first two steps for a key.
type Explain = fn(&[u8]) -> [String; 2];
