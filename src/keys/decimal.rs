//! Hashes the keys "0", "1", ... without formatting them one by one.
//!
//! Ten thousand consecutive numbers share all but their last four digits, so a block's messages are
//! one scalar prefix plus a fixed table of endings.

use super::hash;
use super::kernel::{self, MAX_LANES, NARROW_STREAMS, SINES, WIDE_STREAMS};
use fearless_simd::{Level, dispatch, prelude::*};
use std::ops::Range;
use std::sync::LazyLock;

/// How many keys share a prefix.
pub const BLOCK: u64 = 10_000;
const FIRST_WITH_FOUR_DIGITS: u64 = 1_000;

/// "0000" to "9999" as little-endian words, padded so that the last pass can read whole vectors.
static ENDINGS: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let ending = |n: u32| u32::from_le_bytes([1000, 100, 10, 1].map(|place| b'0' + (n / place % 10) as u8));
    (0..BLOCK as u32 + MAX_LANES as u32).map(ending).collect()
});

/// Replaces `out` with the hashes of the numbers in `keys`.
pub fn hash_range(level: Level, keys: Range<u64>, out: &mut Vec<u32>) {
    let count = (keys.end - keys.start) as usize;
    out.resize(count + MAX_LANES, 0);
    let mut next = keys.start;
    while next < keys.end {
        let rest = &mut out[(next - keys.start) as usize..];
        if next < FIRST_WITH_FOUR_DIGITS {
            rest[0] = hash(next.to_string().as_bytes());
            next += 1;
        } else {
            let run = (BLOCK - next % BLOCK).min(keys.end - next);
            let block = Block::starting_at(next, run as usize);
            dispatch!(level, simd => block.hash(simd, rest));
            next += run;
        }
    }
    out.truncate(count);
}

struct Block {
    /// Each step's constant plus its message word, with the last four digits left zero.
    addends: [u32; 64],
    prefix_len: usize,
    endings: Range<usize>,
}

impl Block {
    fn starting_at(first: u64, count: usize) -> Self {
        let digits = first.to_string();
        let prefix_len = digits.len() - 4;
        let mut message = [0; 64];
        message[..prefix_len].copy_from_slice(&digits.as_bytes()[..prefix_len]);
        message[digits.len()] = 0x80;
        message[56] = 8 * digits.len() as u8;
        let (words, _) = message.as_chunks();
        let sines = &*SINES;
        let addend = |step: usize| sines[step].wrapping_add(u32::from_le_bytes(words[kernel::word_of(step)]));
        let ending = (first % BLOCK) as usize;
        Self { addends: std::array::from_fn(addend), prefix_len, endings: ending..ending + count }
    }

    #[inline(always)]
    fn hash<S: Simd>(&self, simd: S, out: &mut [u32]) {
        if const { S::u32s::LEN == 16 } {
            self.hash_streams::<S, WIDE_STREAMS>(simd, out);
        } else {
            self.hash_streams::<S, NARROW_STREAMS>(simd, out);
        }
    }

    #[inline(always)]
    fn hash_streams<S: Simd, const N: usize>(&self, simd: S, out: &mut [u32]) {
        // The key limit keeps the prefix within eight digits.
        match self.prefix_len / 4 {
            0 => self.hash_from_word::<S, N, 0>(simd, out),
            1 => self.hash_from_word::<S, N, 1>(simd, out),
            _ => self.hash_from_word::<S, N, 2>(simd, out),
        }
    }

    /// The endings straddle message words `WORD` and `WORD + 1`; every other word is a scalar.
    #[inline(always)]
    fn hash_from_word<S: Simd, const N: usize, const WORD: usize>(&self, simd: S, out: &mut [u32]) {
        let width = S::u32s::LEN;
        let shift = 8 * (self.prefix_len % 4) as u32;
        let passes = ENDINGS[self.endings.start..].chunks_exact(N * width).zip(out.chunks_exact_mut(N * width));
        for (endings, out) in passes.take(self.endings.len().div_ceil(N * width)) {
            let (mut low, mut high) = ([S::u32s::splat(simd, 0); N], [S::u32s::splat(simd, 0); N]);
            for stream in 0..N {
                let ending = S::u32s::from_slice(simd, &endings[stream * width..][..width]);
                low[stream] = ending << shift;
                high[stream] = ending >> 1 >> (31 - shift);
            }
            let state = kernel::compress::<S, N>(
                kernel::initial(simd),
                #[inline(always)]
                |step, stream| match kernel::word_of(step) {
                    word if word == WORD => low[stream] + self.addends[step],
                    word if word == WORD + 1 => high[stream] + self.addends[step],
                    _ => S::u32s::splat(simd, self.addends[step]),
                },
            );
            kernel::store_hashes::<S, N>(&state, out);
        }
    }
}
