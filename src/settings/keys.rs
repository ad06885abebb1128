//! The settings that make the keys.

use super::{Setting, Steps};
use crate::error::refuse;
use crate::limits;

pub static KEYS: Setting = Setting::new("Keys", "keys", "N")
    .help("Use the keys \"0\" to N-1, up to 10^12: 10000000, 10,000,000, 10M or 1e7 (default 1M)")
    .row("Keys", Steps::Tens)
    .replacing(&[&KEYS_FILE])
    .settled_by(|draft| {
        let usual = draft.all.key.as_ref().map_or(1_000_000, |named| named.len() as u64);
        KEYS.within(*draft.all.keys.get_or_insert(usual), 1..=limits::KEYS)
    });

pub static KEYS_FILE: Setting = Setting::new("Keys", "keys-file", "FILE")
    .help("Use the lines of a file as keys, or with - those piped in (try sample:keys.txt)")
    .deciding(|other| other == &KEYS || other == &super::by_hand::KEY);

pub static ZIPF: Setting = Setting::new("Keys", "zipf", "S")
    .help("Weigh the keys by popularity: the n-th gets 1/n^S of the first one's requests")
    .row("Hot keys (zipf)", Steps::Tenths)
    .settled_by(|draft| {
        draft.all.zipf.take_if(|exponent| *exponent == 0.0);
        match draft.all.zipf.filter(|exponent| !(0.0..=limits::ZIPF).contains(exponent)) {
            Some(exponent) => refuse!(ZIPF.name => " {exponent} is out of range; use 0 to {}", limits::ZIPF),
            None => Ok(()),
        }
    });
