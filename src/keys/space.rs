//! Where a text lands: a hash function, and the points that its values stand for.

use super::Hash;
use crate::Result;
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
#[derive(Clone, Default)]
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
    pub of_texts: fn(Level, &[&[u8]], &mut Points),
    /// The same for the decimal strings of some numbers.
    pub of_numbers: fn(Level, Range<u64>, &mut Points),
    /// How a text becomes its hash, in a line or two.
    pub explain: fn(&[u8]) -> Vec<String>,
}

/// Turns a key into the bytes that are hashed for it.
pub(crate) type Preparation = Arc<dyn Fn(&[u8]) -> Result<Cow<[u8]>> + Send + Sync>;

/// The points on which keys and labels land.
#[derive(Clone)]
pub struct Space {
    pub(crate) function: &'static HashFunction,
    /// How many points there are. A hash that has more values is taken modulo this.
    pub(crate) span: u128,
    /// It applies to keys from a file and to traced keys.
    pub(crate) preparation: Option<Preparation>,
}

impl PartialEq for Space {
    fn eq(&self, other: &Self) -> bool {
        let identity = |space: &Self| {
            (
                std::ptr::from_ref(space.function),
                space.span,
                space.preparation.as_ref().map(|own| Arc::as_ptr(own).addr()),
            )
        };
        identity(self) == identity(other)
    }
}

impl From<Hash> for Space {
    fn from(hash: Hash) -> Self {
        Self { function: hash.entry(), span: 1 << hash.entry().bits, preparation: None }
    }
}

impl Space {
    fn low_bits(&self) -> u32 {
        96u32.saturating_sub((self.span - 1).leading_zeros())
    }

    /// Turns the function's values into points.
    fn reduce(&self, points: &mut Points) {
        let (span, low_bits) = (self.span, self.low_bits());
        if self.function.bits > 32 {
            points.top.clear();
            points.top.extend(
                points.exact.iter().map(|&hash| if low_bits > 0 { hash >> low_bits } else { hash % span } as u32),
            );
            points.exact.retain(|_| low_bits > 0);
        } else if span < 1 << self.function.bits {
            points.top.iter_mut().for_each(|hash| *hash %= span as u32);
        }
    }

    pub(crate) fn of_numbers(&self, level: Level, numbers: Range<u64>, out: &mut Points) {
        (self.function.of_numbers)(level, numbers, out);
        self.reduce(out);
    }

    /// The points of texts as they are.
    pub(crate) fn of_labels(&self, labels: &[&[u8]]) -> Points {
        let mut points = Points::default();
        (self.function.of_texts)(Level::new(), labels, &mut points);
        self.reduce(&mut points);
        points
    }

    /// The bytes that are hashed for a key.
    pub(crate) fn prepared<'a>(&self, key: &'a [u8]) -> Result<Cow<'a, [u8]>> {
        self.preparation.as_ref().map_or(Ok(key.into()), |prepare| prepare(key))
    }

    /// The points of keys, or the first key that has none.
    pub(crate) fn of_keys(&self, keys: &[&[u8]]) -> Result<Points, (usize, crate::Error)> {
        if self.preparation.is_none() {
            return Ok(self.of_labels(keys));
        }
        let prepared: Result<Vec<_>, _> =
            keys.iter().enumerate().map(|(at, key)| self.prepared(key).map_err(|cause| (at, cause))).collect();
        Ok(self.of_labels(&prepared?.iter().map(|key| &**key).collect::<Vec<_>>()))
    }
}
