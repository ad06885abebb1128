//! Hashes byte strings of any length through the lane-parallel kernel.

use super::kernel::{self, MAX_LANES, SINES};
use fearless_simd::{Level, dispatch, prelude::*};

/// Vectors in flight. Their message words are in memory anyway, so one number suits every instruction set.
const STREAMS: usize = 6;
/// Keys longer than this come too few at a time to fill the lanes.
const MOST_BLOCKS: usize = 512;

/// The hash of each key, in order.
pub fn hash_all(level: Level, keys: &[&[u8]]) -> Vec<u32> {
    // Keys of like length share a pass, so that few lanes idle.
    let (mut by_length, mut starts) = (vec![(0, 0); keys.len()], [0; MOST_BLOCKS + 3]);
    let class = |key: &[u8]| blocks(key).min(MOST_BLOCKS + 1);
    keys.iter().for_each(|key| starts[class(key) + 1] += 1);
    (1..starts.len()).for_each(|class| starts[class] += starts[class - 1]);
    for (at, key) in keys.iter().enumerate() {
        by_length[starts[class(key)]] = (class(key), at);
        starts[class(key)] += 1;
    }
    let mut hashes = vec![0; keys.len()];
    let (short, long) = by_length.split_at(by_length.partition_point(|&(blocks, _)| blocks <= MOST_BLOCKS));
    dispatch!(level, simd => hash_sorted(simd, keys, short, &mut hashes));
    long.iter().for_each(|&(_, key)| hashes[key] = super::hash(keys[key]));
    hashes
}

/// The length of a key in 64-byte blocks, with its end mark and 8-byte length.
fn blocks(key: &[u8]) -> usize {
    (key.len() + 9).div_ceil(64)
}

#[inline(always)]
fn hash_sorted<S: Simd>(simd: S, keys: &[&[u8]], by_length: &[(usize, usize)], hashes: &mut [u32]) {
    let width = S::u32s::LEN;
    let sines = &*SINES;
    let mut rows = [[0; 64]; MAX_LANES];
    let mut lanes = [0; MAX_LANES];
    for pass in by_length.chunks(STREAMS * width) {
        let mut state = kernel::initial::<S, STREAMS>(simd);
        let mut finished = 0;
        for block in 0..pass[pass.len() - 1].0 {
            for (row, &(_, key)) in rows.iter_mut().zip(pass).skip(finished) {
                pad_block(keys[key], block, row);
            }
            let mut words = [[S::u32s::splat(simd, 0); 16]; STREAMS];
            for (words, rows) in words.iter_mut().zip(rows.chunks_exact(width)) {
                *words = transpose(simd, rows.as_flattened());
            }
            state = kernel::compress::<S, STREAMS>(
                state,
                #[inline(always)]
                |step, stream| words[stream][kernel::word_of(step)] + sines[step],
            );
            kernel::store_hashes::<S, STREAMS>(&state, &mut lanes);
            while let Some(&(_, key)) = pass.get(finished).filter(|(blocks, _)| *blocks == block + 1) {
                hashes[key] = lanes[finished];
                finished += 1;
            }
        }
    }
}

#[inline(always)]
fn pad_block(key: &[u8], block: usize, row: &mut [u8; 64]) {
    let rest = key.get(64 * block..);
    if let Some(whole) = rest.and_then(<[u8]>::first_chunk) {
        *row = *whole;
        return;
    }
    *row = [0; 64];
    if let Some(tail) = rest {
        row[..tail.len()].copy_from_slice(tail);
        row[tail.len()] = 0x80;
    }
    if block + 1 == blocks(key) {
        row[56..].copy_from_slice(&(8 * key.len() as u64).to_le_bytes());
    }
}

/// Turns one block a lane into one vector a message word. Each perfect shuffle moves one bit of the
/// lane number from the top of an element's index to the bottom.
#[inline(always)]
fn transpose<S: Simd>(simd: S, rows: &[u8]) -> [S::u32s; 16] {
    const { assert!(cfg!(target_endian = "little"), "message words are read in the machine's byte order") };
    let mut vectors = [S::u32s::splat(simd, 0); 16];
    for (vector, bytes) in vectors.iter_mut().zip(rows.chunks_exact(S::u8s::LEN)) {
        *vector = S::u8s::from_slice(simd, bytes).bitcast();
    }
    for _ in 0..S::u32s::LEN.ilog2() {
        let before = vectors;
        for pair in 0..8 {
            (vectors[2 * pair], vectors[2 * pair + 1]) = before[pair].interleave(before[pair + 8]);
        }
    }
    vectors
}
