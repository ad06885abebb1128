//! Key sources and their hashes.

mod batch;
mod counted;
mod decimal;
mod file;
mod kernel;
mod listed;
mod zipf;

pub use batch::hash_all;
pub use listed::{Listed, Popular};
pub use zipf::Zipf;

use fearless_simd::Level;
use md5::{Digest, Md5};
use std::ops::Range;
use std::sync::Arc;

/// The batch size that hashes fastest.
pub const BATCH: u64 = decimal::BLOCK;

/// A key's whole MD5.
pub fn digest(key: &[u8]) -> [u8; 16] {
    Md5::digest(key).into()
}

/// A key's place in the hash space: the first four bytes of its MD5, big-endian.
pub fn hash(key: &[u8]) -> u32 {
    let [a, b, c, d, ..] = digest(key);
    u32::from_be_bytes([a, b, c, d])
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
}

impl From<Arc<Listed>> for Keys {
    fn from(keys: Arc<Listed>) -> Self {
        let count = keys.hashes.len() as u64;
        Self::Listed(keys, count)
    }
}

impl Keys {
    /// How many there are.
    pub fn count(&self) -> u64 {
        match self {
            Self::Numbered(count) | Self::Listed(_, count) => *count,
        }
    }

    /// The key with the most requests, or the first, which is the most popular one under a Zipf law.
    pub fn hottest(&self) -> Popular {
        match self {
            Self::Numbered(_) => Popular { key: "0".into(), hash: hash(b"0"), requests: 1 },
            Self::Listed(keys, _) => keys.hottest.clone(),
        }
    }

    /// Each key's requests. It is empty unless a file counts them.
    pub fn requests(&self) -> &[u64] {
        match self {
            Self::Numbered(_) => &[],
            Self::Listed(keys, _) => &keys.requests,
        }
    }

    /// Every distinct key once, and the most repeated one if any is. Only all the keys of a file are searched.
    pub fn each_once(&self, stop: crate::Stop) -> (Self, Option<Popular>) {
        let Self::Listed(keys, count) = self else { return (self.clone(), None) };
        // A file that cannot be read again leaves the repeats unknown.
        match keys.repeats(stop).ok().flatten().filter(|_| *count == keys.hashes.len() as u64) {
            Some(repeats) => (repeats.distinct.clone().into(), Some(repeats.hottest.clone())),
            None if keys.requests.is_empty() => (self.clone(), None),
            None => (Self::Listed(keys.with_hashes(keys.hashes.clone()), *count), None),
        }
    }

    /// Whether both give the same key at each position that both have.
    pub fn agree_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Numbered(_), Self::Numbered(_)) => true,
            (Self::Listed(own, _), Self::Listed(other, _)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }

    /// Replaces `out` with the hashes of the keys at `positions`.
    pub fn hashes(&self, level: Level, positions: Range<u64>, out: &mut Vec<u32>) {
        match self {
            Self::Numbered(_) => decimal::hash_range(level, positions, out),
            Self::Listed(keys, _) => keys.hashes[positions.start as usize..positions.end as usize].clone_into(out),
        }
    }
}
