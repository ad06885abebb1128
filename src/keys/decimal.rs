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
    for_each_block(keys, out, hash, |first, endings, out| {
        let (done, count) = (out.len(), endings.len());
        out.resize(done + count + MAX_LANES, 0);
        let block = Block::new(first, endings);
        dispatch!(level, simd => block.hash(simd, &mut out[done..]));
        out.truncate(done + count);
    });
}

/// The same for any function of bytes. It is compiled for each length of key, so that the work on the shared
/// digits is done once and that on the endings in vectors.
#[inline(always)]
pub fn hash_each<H: Default + Copy>(
    level: Level,
    keys: Range<u64>,
    out: &mut Vec<H>,
    hash: impl Fn(&[u8]) -> H + Copy,
) {
    #[inline(always)]
    fn of_length<const N: usize, H: Default + Copy>(
        first: &[u8],
        endings: &[u32],
        out: &mut Vec<H>,
        hash: impl Fn(&[u8]) -> H,
    ) {
        // A key is put together in a register, since reading words that were stored in pieces stalls.
        let prefix = first[..N - 4].iter().rev().fold(0, |all, &digit| all << 8 | u128::from(digit));
        let done = out.len();
        out.resize(done + endings.len(), H::default());
        for (out, ending) in out[done..].iter_mut().zip(endings) {
            *out = hash(&(prefix | u128::from(*ending) << (8 * (N - 4))).to_le_bytes()[..N]);
        }
    }
    for_each_block(keys, out, hash, |first, endings, out| {
        macro_rules! by_length {
            ($($length:literal)*) => { match first.len() {
                $($length => dispatch!(level, _simd => of_length::<$length, H>(first, &ENDINGS[endings], out, hash)),)*
                _ => unreachable!("the key limit keeps numbers within twelve digits"),
            }};
        }
        by_length!(4 5 6 7 8 9 10 11 12);
    });
}

/// The same for a CRC, in which texts of one length differ by the CRC of their difference.
pub fn checksum_each(_: Level, keys: Range<u64>, out: &mut Vec<u32>, crc: impl Fn(&[u8]) -> u32) {
    let change = |digits: [u8; 4]| crc(&digits) ^ crc(&[0; 4]);
    let of_pairs = |digits: fn(u8, u8) -> [u8; 4]| {
        std::array::from_fn::<_, 100, _>(|pair| change(digits(pair as u8 / 10, pair as u8 % 10)))
    };
    let (hundreds, ones) = (of_pairs(|a, b| [a, b, 0, 0]), of_pairs(|a, b| [0, 0, a, b]));
    for_each_block(keys, out, &crc, |first, endings, out| {
        let zero = crc(first) ^ hundreds[endings.start / 100] ^ ones[endings.start % 100];
        for (hundred, change) in hundreds.iter().enumerate().take(endings.end.div_ceil(100)).skip(endings.start / 100) {
            let within = endings.start.saturating_sub(100 * hundred)..(endings.end - 100 * hundred).min(100);
            out.extend(ones[within].iter().map(|one| zero ^ change ^ one));
        }
    });
}

/// Fills `out`: short numbers by `hash`, and the others by `hash_block`, which gets the first key of a block and
/// the endings that are wanted of it.
#[inline(always)]
fn for_each_block<H>(
    keys: Range<u64>,
    out: &mut Vec<H>,
    hash: impl Fn(&[u8]) -> H,
    hash_block: impl Fn(&[u8], Range<usize>, &mut Vec<H>),
) {
    out.clear();
    out.extend((keys.start..keys.end.min(FIRST_WITH_FOUR_DIGITS)).map(|key| hash(key.to_string().as_bytes())));
    while let next = keys.start + out.len() as u64
        && next < keys.end
    {
        let first = next % BLOCK;
        hash_block(next.to_string().as_bytes(), first as usize..(first + keys.end - next).min(BLOCK) as usize, out);
    }
}

struct Block {
    /// Each step's constant plus its message word, with the last four digits left zero.
    addends: [u32; 64],
    prefix_len: usize,
    endings: Range<usize>,
}

impl Block {
    fn new(digits: &[u8], endings: Range<usize>) -> Self {
        let prefix_len = digits.len() - 4;
        let mut message = [0; 64];
        message[..prefix_len].copy_from_slice(&digits[..prefix_len]);
        message[digits.len()] = 0x80;
        message[56] = 8 * digits.len() as u8;
        let (words, _) = message.as_chunks();
        let sines = &*SINES;
        let addend = |step: usize| sines[step].wrapping_add(u32::from_le_bytes(words[kernel::word_of(step)]));
        Self { addends: std::array::from_fn(addend), prefix_len, endings }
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
