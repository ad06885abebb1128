//! Key sources and their hashes.

mod batch;
mod decimal;
mod kernel;
mod listed;
mod zipf;

pub use batch::hash_all;
pub use listed::Listed;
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

impl From<Listed> for Keys {
    fn from(keys: Listed) -> Self {
        let count = keys.hashes.len() as u64;
        Self::Listed(Arc::new(keys), count)
    }
}

impl Keys {
    /// How many there are.
    pub fn count(&self) -> u64 {
        match self {
            Self::Numbered(count) | Self::Listed(_, count) => *count,
        }
    }

    /// The first key, which is the most popular one under a Zipf law.
    pub fn first(&self) -> &str {
        match self {
            Self::Numbered(_) => "0",
            Self::Listed(keys, _) => &keys.first,
        }
    }

    /// The hash of [`Self::first`].
    pub fn first_hash(&self) -> u32 {
        let mut hashes = Vec::new();
        self.hashes(Level::new(), 0..1, &mut hashes);
        hashes[0]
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
