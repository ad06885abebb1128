//! The hash functions. Each is a description and a line in the list below.

use super::space::{HashFunction, Points};
use super::{batch, decimal, digest, hash};
use crate::error::{Result, refuse};
use crate::text::clipped;

crate::registry::registry! {
    /// A hash function for keys and labels. The first is the default.
    Hash: &'static HashFunction, std::convert::identity;
    Md5 => &MD5,
    None => &NONE,
}

impl crate::settings::Choice for Hash {}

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
    key.trim().parse().or_else(|_| refuse!("hash", dashes => " none needs keys that are whole numbers, not \"{}\"; use {dashes}hash md5", clipped(&key, 40)))
}
