//! The SIMD kernel against `md-5`, at every level.

use super::functions::MD5;
use super::*;
use proptest::test_runner::{Config, RngSeed};
use proptest::{collection::vec, prelude::*};

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(2011), failure_persistence: None, ..Config::default() })]

    #[test]
    fn numbered_keys_hash_as_md5_does_across_digit_lengths(digits in 0..=12u32, back in 0..300u64, count in 1..600u64) {
        let first = 10u64.pow(digits).saturating_sub(back);
        let keys = first..(first + count).min(crate::limits::KEYS).max(first);
        let expected: Vec<u32> = keys.clone().map(|key| hash(key.to_string().as_bytes())).collect();
        for (name, level) in simd_levels() {
            let mut points = Points::default();
            (MD5.of_numbers)(level, keys.clone(), &mut points);
            prop_assert_eq!(&points.top, &expected, "{}", name);
        }
    }

    #[test]
    fn keys_of_any_length_hash_as_md5_does(keys in vec(vec(any::<u8>(), 0..200), 0..100)) {
        let keys: Vec<&[u8]> = keys.iter().map(Vec::as_slice).collect();
        for (name, level) in simd_levels() {
            let mut points = Points::default();
            (MD5.of_texts)(level, &keys, &mut points);
            prop_assert_eq!(points.top, keys.iter().map(|key| hash(key)).collect::<Vec<_>>(), "{}", name);
        }
    }
}

#[test]
fn keys_of_every_length_keep_their_order_across_chunks() {
    let keys: Vec<String> = (1..3000)
        .chain([40_000, 9_000_000, 7])
        .map(|length| "ключ ".repeat(length / 9) + &length.to_string())
        .collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, keys.join("\n")).unwrap();
    let listed = Listed::read(file.path().try_into().unwrap(), None, &Hash::Md5.into()).unwrap();
    assert_eq!(listed.points.top, keys.iter().map(|key| hash(key.as_bytes())).collect::<Vec<_>>());
}
