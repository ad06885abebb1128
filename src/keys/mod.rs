//! Key sources and their hashes.

mod batch;
mod counted;
pub(crate) mod decimal;
mod file;
mod functions;
mod kernel;
mod listed;
mod named;
mod space;
mod token;
mod zipf;

pub(crate) use file::KeyFile;
pub use functions::Hash;
pub(crate) use functions::{CRC_32, MD5, hash_function};
pub use listed::{Listed, Popular};
pub use named::Named;
pub(crate) use space::{Batch, HashFunction, Points, Preparation, SMALL_RING};
pub use space::{Point, Space};
pub use zipf::Zipf;

use fearless_simd::Level;
use md5::{Digest, Md5};
use std::ops::Range;
use std::sync::Arc;

/// The batch size that hashes fastest.
pub(crate) const BATCH: u64 = decimal::BLOCK;

/// A text's whole MD5.
pub(crate) fn digest(text: &[u8]) -> u128 {
    u128::from_be_bytes(Md5::digest(text).into())
}

/// The first four bytes of a text's MD5, big-endian.
pub fn hash(key: &[u8]) -> u32 {
    (digest(key) >> 96) as u32
}

/// Every SIMD level that this machine runs, best first.
pub fn simd_levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let levels = [
        best.as_avx512().map(|simd| ("AVX-512", Level::Avx512(simd))),
        best.as_avx2().map(|simd| ("AVX2", Level::Avx2(simd))),
        best.as_sse4_2().map(|simd| ("SSE4.2", Level::Sse4_2(simd))),
        Some(("baseline", Level::baseline())),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let levels = [Some(("native", best))];
    levels.into_iter().flatten().collect()
}

/// The keys of a run, in order.
#[derive(Clone, Debug)]
pub enum Keys {
    /// The decimal strings "0" up to but excluding this number.
    Numbered(u64),
    /// This many of a file's keys, from the first on.
    Listed(Arc<Listed>, u64),
    /// This many keys, of which the first have names and the rest are numbered.
    Named(Arc<Named>, u64),
}

impl From<Arc<Listed>> for Keys {
    fn from(keys: Arc<Listed>) -> Self {
        let count = keys.points.top.len() as u64;
        Self::Listed(keys, count)
    }
}

impl Keys {
    /// How many there are.
    pub fn count(&self) -> u64 {
        match self {
            Self::Numbered(count) | Self::Listed(_, count) | Self::Named(_, count) => *count,
        }
    }

    /// The key with the most requests, or the first, which is the most popular one under a Zipf law.
    pub(crate) fn hottest(&self, space: &Space) -> Popular {
        if let Self::Listed(keys, _) = self {
            return keys.hottest.clone();
        }
        let key = self.name(0).unwrap_or_default();
        let point = self.point_of(&key, &Space { preparation: None, ..space.clone() }).unwrap_or_default();
        Popular::new(key, point, 1)
    }

    /// Each key's requests. It is empty unless a file counts them.
    pub fn requests(&self) -> &[u64] {
        if let Self::Listed(keys, _) = self { &keys.requests } else { &[] }
    }

    /// Every distinct key once, and the most repeated one if any is. Only all the keys of a file are searched.
    pub fn each_once(&self, stop: crate::Stop) -> (Self, Option<Popular>) {
        let Self::Listed(keys, count) = self else { return (self.clone(), None) };
        // A file that cannot be read again leaves the repeats unknown.
        match keys.repeats(stop).ok().flatten().filter(|_| *count == keys.points.top.len() as u64) {
            Some(repeats) => (repeats.distinct.clone().into(), Some(repeats.hottest.clone())),
            None if keys.requests.is_empty() => (self.clone(), None),
            None => (Self::Listed(keys.with_points(keys.points.clone()), *count), None),
        }
    }

    /// The text of the key at a position. Of a file only the first few are known.
    pub(crate) fn name(&self, at: usize) -> Option<String> {
        match self {
            Self::Listed(keys, _) => keys.first.get(at).cloned(),
            Self::Named(keys, _) if at < keys.names.len() => Some(keys.names[at].clone()),
            _ => Some(at.to_string()),
        }
    }

    /// The position of the first key with this text and point, if there is one.
    pub(crate) fn position_of(&self, key: &str, point: Point) -> Option<u64> {
        let number =
            || key.parse().ok().filter(|number: &u64| self.name(*number as usize).is_some_and(|name| name == key));
        match self {
            Self::Numbered(_) => number(),
            Self::Named(keys, _) => keys.names.iter().position(|name| name == key).map(|at| at as u64).or_else(number),
            Self::Listed(keys, _) => keys.position_of(key, point),
        }
        .filter(|&position| position < self.count())
    }

    /// Where a key with this text lands: where it was put, or else where it hashes to.
    pub(crate) fn point_of(&self, key: &str, space: &Space) -> crate::Result<Point> {
        if let Self::Named(keys, _) = self
            && let Some(at) = keys.names.iter().position(|name| name == key)
        {
            return Ok(keys.points.all().point(at));
        }
        space.of_key(key)
    }

    /// Whether both give the same key at each position that both have.
    pub fn agree_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Numbered(_), Self::Numbered(_)) => true,
            (Self::Listed(own, _), Self::Listed(other, _)) => Arc::ptr_eq(own, other),
            (Self::Named(own, _), Self::Named(other, _)) => own == other,
            _ => false,
        }
    }

    /// Replaces `out` with the points of the keys at `positions`. Those of a file are in `space` already.
    pub(crate) fn points(&self, space: &Space, level: Level, positions: Range<u64>, out: &mut Points) {
        match self {
            Self::Numbered(_) => space.of_numbers(level, positions, out),
            Self::Named(keys, _) => {
                let named = keys.points.part((positions.start as usize).min(keys.names.len())..keys.names.len());
                space.of_numbers(level, positions, out);
                out.top.iter_mut().zip(named.top).for_each(|(point, named)| *point = *named);
                out.exact.iter_mut().zip(named.exact).for_each(|(point, named)| *point = *named);
            }
            Self::Listed(keys, _) => {
                out.truncate(0);
                out.extend(keys.points.part(positions.start as usize..positions.end as usize));
            }
        }
    }
}

#[cfg(test)]
mod tests;
