//! The same work, done the usual way.

use md5::{Digest, Md5};
use rayon::prelude::*;

pub fn md5_hash(key: &[u8]) -> u32 {
    u32::from_be_bytes(Md5::digest(key)[..4].try_into().unwrap())
}

/// `md5-many` hashing and nothing else. Its keys are formatted before the clock starts, and stay in the cache.
pub fn md5_many_only(keys: u64, held_to_avx2: bool) -> impl Fn() {
    let level = md5_many_simd::Level::new();
    #[cfg(target_arch = "x86_64")]
    let level = level.as_avx2().filter(|_| held_to_avx2).map_or(level, md5_many_simd::Level::Avx2);
    #[cfg(not(target_arch = "x86_64"))]
    let _ = held_to_avx2;
    const BATCH: usize = 1024;
    let texts: Vec<String> = (0..BATCH).map(|key| (keys / 2 + key as u64).to_string()).collect();
    move || {
        let inputs: Vec<&[u8]> = texts.iter().map(String::as_bytes).collect();
        (0..keys as usize / BATCH).into_par_iter().for_each_init(
            || (md5_many::Md5Many::from_level(level), [[0; 16]; BATCH]),
            |(hasher, digests), _| hasher.hash_many(std::hint::black_box(&inputs), std::hint::black_box(digests)),
        );
    }
}

/// Loads of the keys "0", "1", ... by `md-5` and rayon. `place` adds one key's copies.
pub fn simulate(keys: u64, nodes: usize, place: impl Fn(u32, &mut [u64]) + Sync) -> Vec<u64> {
    let count = |mut loads: Vec<u64>, key: u64| {
        place(md5_hash(itoa::Buffer::new().format(key).as_bytes()), &mut loads);
        loads
    };
    (0..keys).into_par_iter().fold(|| vec![0; nodes], count).reduce(|| vec![0; nodes], add)
}

pub fn add(a: Vec<u64>, b: Vec<u64>) -> Vec<u64> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

/// `holt-replicas` with a walk for each key.
pub fn holt_walk() -> impl Fn(u32, &mut [u64]) + Sync {
    let table: Vec<u16> = (0..256).cycle().take(1 << 16).collect();
    move |hash, loads| {
        let (mut partition, mut taken, mut count) = (hash as usize >> 16, [u16::MAX; 3], 0);
        while count < taken.len() {
            let node = table[partition & 0xffff];
            if !taken.contains(&node) {
                taken[count] = node;
                loads[usize::from(node)] += 1;
                count += 1;
            }
            partition += 1;
        }
    }
}
