//! The hash functions. Each is a description and a line in the list below.

use super::space::{HashFunction, Points};
use super::{batch, decimal, digest, hash};
use crate::error::{Result, refuse};
use crate::text::clipped;
use const_fnv1a_hash::{fnv1a_hash_32, fnv1a_hash_64};
use crc::{Crc, Table};

crate::registry::registry! {
    /// A hash function for keys and labels. The first is the default.
    Hash: &'static HashFunction, std::convert::identity;
    Md5 => &MD5,
    Crc32 => &CRC32,
    Crc32a => &CRC32A,
    Fnv1a32 => &FNV1A_32,
    Fnv1a64 => &FNV1A_64,
    Murmur2 => &MURMUR2,
    Murmur3 => &MURMUR3,
    Xxh64 => &XXH64,
    None => &NONE,
}

/// Makes a [`HashFunction`] of a plain function of bytes, whose values go to the field `top` or `exact` of
/// [`Points`]. `numbers` is the function of [`decimal`] that suits it.
macro_rules! hash_function {
    ($name:literal, $summary:literal, $bits:literal bits in $field:ident, $numbers:ident, |$text:ident| $hash:expr) => {
        $crate::keys::HashFunction {
            name: $name,
            summary: $summary,
            bits: $bits,
            is_signed: false,
            of_texts: |_, texts, out| out.$field = texts.iter().map(|&$text| $hash).collect(),
            of_numbers: |level, numbers, out| {
                $crate::keys::decimal::$numbers(
                    level,
                    numbers,
                    &mut out.$field,
                    #[inline(always)]
                    |$text: &[u8]| $hash,
                )
            },
            explain: None,
        }
    };
}
pub(crate) use hash_function;

pub(crate) static MD5: HashFunction = HashFunction {
    name: "md5",
    summary: "The first 32 bits of MD5",
    bits: 32,
    is_signed: false,
    of_texts: |level, texts, out| out.top = batch::hash_all(level, texts),
    of_numbers: |level, numbers, out| decimal::hash_range(level, numbers, &mut out.top),
    explain: Some(|text| {
        let bits = hash(text).to_be_bytes().map(|byte| format!("{byte:08b}")).join(" ");
        [format!("MD5 {:032x}", digest(text)), format!("32 bits {bits}")]
    }),
};

pub(crate) static CRC_32: Crc<u32, Table<1>> = Crc::<u32, Table<1>>::new(&crc::CRC_32_ISO_HDLC);

static CRC32: HashFunction = hash_function!("crc32", "CRC-32; in twemproxy only 15 bits of it", 32 bits in top, checksum_each, |text| CRC_32.checksum(text));
static CRC32A: HashFunction = HashFunction { name: "crc32a", summary: "All of CRC-32, in twemproxy too", ..CRC32 };
static FNV1A_32: HashFunction =
    hash_function!("fnv1a-32", "FNV-1a, 32 bits", 32 bits in top, hash_each, |text| fnv1a_hash_32(text, None));
static FNV1A_64: HashFunction = hash_function!("fnv1a-64", "FNV-1a, 64 bits", 64 bits in exact, hash_each, |text| u128::from(fnv1a_hash_64(text, None)));
static MURMUR2: HashFunction = hash_function!("murmur2", "MurmurHash2, 32 bits, with Kafka's seed", 32 bits in top, hash_each, |text| murmur2::murmur2(text, murmur2::KAFKA_SEED));
static MURMUR3: HashFunction = HashFunction {
    is_signed: true,
    ..hash_function!("murmur3", "MurmurHash3 as Cassandra's signed 64-bit token", 64 bits in exact, hash_each, |text| u128::from(super::token::of(text)))
};

static XXH64: HashFunction = hash_function!("xxh64", "xxHash, 64 bits", 64 bits in exact, hash_each, |text| u128::from(twox_hash::XxHash64::oneshot(0, text)));

/// [`Space`](super::Space) takes its values for positions, and hashes labels with MD5 instead.
pub(super) static NONE: HashFunction = HashFunction {
    name: "none",
    summary: "A key's number is its hash",
    bits: 32,
    is_signed: false,
    of_texts: |_, texts, out: &mut Points| {
        out.exact = texts.iter().map(|text| number_in(text).unwrap_or(0) as u128).collect()
    },
    of_numbers: |_, numbers, out| out.exact = numbers.map(u128::from).collect(),
    explain: None,
};

pub(super) fn number_in(key: &[u8]) -> Result<i128> {
    let key = String::from_utf8_lossy(key);
    key.trim().parse().or_else(|_| refuse!(crate::settings::HASH.name, dashes => " none needs keys that are whole numbers, not \"{}\"; use {dashes}hash md5", clipped(&key, 40)))
}
