//! Cassandra's token. It would be MurmurHash3, but Java's bytes are signed, so each of a key's last bytes spreads
//! its sign over the rest of the word. No input makes a crate's standard function do that.

/// The token of a key, counted from the lowest.
#[inline(always)]
pub fn of(key: &[u8]) -> u64 {
    let (blocks, tail) = key.as_chunks();
    // The lowest token is kept for the start of the ring.
    Some(murmur3(blocks, tail) ^ 1 << 63).filter(|&token| token > 0).unwrap_or(u64::MAX)
}

#[inline(always)]
fn murmur3(blocks: &[[u8; 16]], tail: &[u8]) -> u64 {
    const MULTIPLIERS: [u64; 2] = [0x87c3_7b91_1142_53d5, 0x4cf5_ad43_2745_937f];
    let mixed = |word: u64, half: usize| {
        word.wrapping_mul(MULTIPLIERS[half]).rotate_left([31, 33][half]).wrapping_mul(MULTIPLIERS[1 - half])
    };
    let mut state = [0u64; 2];
    for (word, half) in blocks.as_flattened().as_chunks().0.iter().zip([0, 1].into_iter().cycle()) {
        let turned = (state[half] ^ mixed(u64::from_le_bytes(*word), half)).rotate_left([27, 31][half]);
        state[half] =
            turned.wrapping_add(state[1 - half]).wrapping_mul(5).wrapping_add([0x52dc_e729, 0x3849_5ab5][half]);
    }
    for (half, bytes) in <[_; 2]>::from(tail.split_at(tail.len().min(8))).into_iter().enumerate() {
        state[half] ^= mixed(bytes.iter().rev().fold(0, |word, &byte| word << 8 ^ byte as i8 as u64), half);
    }
    let [low, high] = state.map(|word| word ^ (16 * blocks.len() + tail.len()) as u64);
    let finished = |word: u64| {
        let word = [0xff51_afd7_ed55_8ccd, 0xc4ce_b9fe_1a85_ec53]
            .into_iter()
            .fold(word, |word, by| (word ^ word >> 33).wrapping_mul(by));
        word ^ word >> 33
    };
    finished(low.wrapping_add(high)).wrapping_add(finished(low.wrapping_add(high).wrapping_add(high)))
}

#[test]
fn it_is_the_standard_function_for_ascii() {
    let text: Vec<u8> = (0..100).map(|at| at * 2 % 127).collect();
    (0..text.len())
        .for_each(|end| assert_eq!(of(&text[..end]) ^ 1 << 63, mur3::murmurhash3_x64_128(&text[..end], 0).0));
}
