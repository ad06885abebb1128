//! MD5's compression function (RFC 1321) on many messages at once, one message a SIMD lane.

use fearless_simd::prelude::*;
use std::sync::LazyLock;

/// MD5's four state words, each for `N` independent vectors that hide one another's latency.
pub type State<S, const N: usize> = [[<S as Simd>::u32s; N]; 4];

/// Vectors in flight with AVX-512 and with narrower instruction sets. With more, the code outgrows the processor's
/// cache of decoded instructions.
pub const WIDE_STREAMS: usize = 7;
pub const NARROW_STREAMS: usize = 6;
/// The most keys that one pass takes, at any instruction set.
pub const MAX_LANES: usize = 16 * WIDE_STREAMS;

const INITIAL: [u32; 4] = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];
const ROTATIONS: [[u32; 4]; 4] = [[7, 12, 17, 22], [5, 9, 14, 20], [4, 11, 16, 23], [6, 10, 15, 21]];

/// The constant that each step adds.
pub static SINES: LazyLock<[u32; 64]> =
    LazyLock::new(|| std::array::from_fn(|step| (libm::sin(step as f64 + 1.0).abs() * 4_294_967_296.0) as u32));

/// Which message word a step reads.
#[inline(always)]
pub const fn word_of(step: usize) -> usize {
    match step / 16 {
        0 => step,
        1 => (5 * step + 1) % 16,
        2 => (3 * step + 5) % 16,
        _ => 7 * step % 16,
    }
}

#[inline(always)]
pub fn initial<S: Simd, const N: usize>(simd: S) -> State<S, N> {
    let [a, b, c, d] = INITIAL;
    let splat = S::u32s::splat;
    [[splat(simd, a); N], [splat(simd, b); N], [splat(simd, c); N], [splat(simd, d); N]]
}

/// Absorbs one block. `addend(step, stream)` gives the step's constant plus its message word.
///
/// It is inlined, so a caller that reads only the first word does not pay for the last three steps.
#[inline(always)]
pub fn compress<S: Simd, const N: usize>(before: State<S, N>, addend: impl Fn(usize, usize) -> S::u32s) -> State<S, N> {
    let mut state = before;
    macro_rules! steps {
        ($($first:literal)*) => {$(
            step::<S, N, { $first }>(&mut state, &addend);
            step::<S, N, { $first + 1 }>(&mut state, &addend);
            step::<S, N, { $first + 2 }>(&mut state, &addend);
            step::<S, N, { $first + 3 }>(&mut state, &addend);
        )*};
    }
    steps!(0 4 8 12 16 20 24 28 32 36 40 44 48 52 56 60);
    for word in 0..4 {
        for stream in 0..N {
            state[word][stream] += before[word][stream];
        }
    }
    state
}

#[inline(always)]
fn step<S: Simd, const N: usize, const STEP: usize>(
    state: &mut State<S, N>,
    addend: &impl Fn(usize, usize) -> S::u32s,
) {
    let target = (64 - STEP) % 4;
    let rotation = ROTATIONS[STEP / 16][STEP % 4];
    let (b, c, d) = (state[(target + 1) % 4], state[(target + 2) % 4], state[(target + 3) % 4]);
    // One operation for every stream before the next, so that neighbouring instructions do not wait for each other.
    macro_rules! for_each {
        ($stream:ident: $values:expr => $value:expr) => {
            for $stream in 0..N {
                $values[$stream] = $value;
            }
        };
    }
    let (sum, mut mixed) = (&mut state[target], b);
    for_each!(at: sum => sum[at] + addend(STEP, at));
    for_each!(at: mixed => match STEP / 16 {
        0 => d[at] ^ (b[at] & (c[at] ^ d[at])),
        1 => c[at] ^ (d[at] & (b[at] ^ c[at])),
        2 => b[at] ^ c[at] ^ d[at],
        _ => c[at] ^ (b[at] | !d[at]),
    });
    for_each!(at: sum => sum[at] + mixed[at]);
    for_each!(at: sum => (sum[at] << rotation) | (sum[at] >> (32 - rotation)));
    for_each!(at: sum => sum[at] + b[at]);
}

/// Writes each lane's hash: the first four digest bytes, big-endian.
#[inline(always)]
pub fn store_hashes<S: Simd, const N: usize>(state: &State<S, N>, out: &mut [u32]) {
    for (word, lanes) in state[0].iter().zip(out.chunks_exact_mut(S::u32s::LEN)) {
        word.swap_bytes().store_slice(lanes);
    }
}
