//! Keys from a file or a pipe. Their hashes are held, so that every toggle can count them again.

use super::file::{Chunk, KeyFile};
use super::hash_all;
use crate::error::{Error, Result};
use crate::words::grouped;
use crate::{Stop, limits};
use camino::Utf8Path;
use fearless_simd::Level;
use rayon::prelude::*;
use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

const LONGEST_NAME_KEPT: usize = 2048;
/// Keys that are searched for repeats at once, at 16 bytes each.
const MOST_SORTED: usize = 32 << 20;

/// Turns a key into the bytes that are hashed for it.
pub type Salt<'a> = &'a (dyn Fn(&str) -> Result<Vec<u8>> + Sync);

/// One key of many, with its requests.
#[derive(Clone, Debug, Default)]
pub struct Popular {
    /// Its text.
    pub key: String,
    /// Its hash.
    pub hash: u32,
    /// Its count, or the lines that it is on.
    pub requests: u64,
}

/// The keys of a file.
pub struct Listed {
    pub(super) hashes: Vec<u32>,
    /// Each key's requests, if the file counts them.
    pub(super) requests: Vec<u64>,
    /// The first of those with the most requests.
    pub(super) hottest: Popular,
    file: Arc<KeyFile>,
    repeats: OnceLock<Option<Repeats>>,
}

/// What shows if a file has some key on several lines.
pub struct Repeats {
    /// Each key once.
    pub distinct: Arc<Listed>,
    /// The key that is on the most lines.
    pub hottest: Popular,
}

impl std::fmt::Debug for Listed {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} keys of {}", self.hashes.len(), self.file.path)
    }
}

fn name(key: &[u8]) -> String {
    String::from_utf8_lossy(&key[..key.len().min(LONGEST_NAME_KEPT)]).into()
}

impl Listed {
    pub(crate) fn read(path: &Utf8Path, salt: Option<Salt>) -> Result<Self> {
        let file = Arc::new(KeyFile::new(path));
        let (mut hashes, mut requests, mut hottest) = (Vec::new(), Vec::<u64>::new(), None::<Popular>);
        let hash_chunk = |chunk: Chunk| {
            let salt_key = |salt: Salt, (at, key): (usize, &&[u8])| {
                salt(&String::from_utf8_lossy(key)).map_err(|cause| (at, cause))
            };
            let salted: Option<Vec<_>> =
                salt.map(|salt| chunk.keys.iter().enumerate().map(|key| salt_key(salt, key)).collect()).transpose()?;
            let salted: Option<Vec<&[u8]>> = salted.as_ref().map(|keys| keys.iter().map(Vec::as_slice).collect());
            let hashes = hash_all(Level::new(), salted.as_ref().unwrap_or(&chunk.keys));
            let count = |at: usize| chunk.requests.get(at).copied().unwrap_or(1);
            let is_sum = |at: usize| !chunk.requests.is_empty() && crate::words::names_a_sum(&name(chunk.keys[at]));
            let hottest = (0..hashes.len().min(chunk.requests.len().max(1)))
                .rev()
                .filter(|&at| !is_sum(at))
                .max_by_key(|&at| count(at));
            let hottest =
                hottest.map(|at| Popular { key: name(chunk.keys[at]), hash: hashes[at], requests: count(at) });
            Ok((hashes.len().checked_sub(1).map(is_sum), hashes, chunk.requests, hottest))
        };
        let mut ends_in_a_sum = false;
        file.scan(hash_chunk, |(last_is_sum, more, counts, hot)| {
            ends_in_a_sum = last_is_sum.unwrap_or(ends_in_a_sum);
            hashes.extend(more);
            requests.extend(counts);
            hottest = hot.into_iter().chain(hottest.take()).max_by_key(|key| key.requests);
            match hashes.len() as u64 > limits::LISTED_KEYS {
                true => Err(Error::in_file(
                    path,
                    format!("it has more than the limit of {} keys", grouped(limits::LISTED_KEYS)),
                )),
                false => Ok(()),
            }
        })?;
        let sum = |requests: &[u64]| requests.iter().copied().fold(0, u64::saturating_add);
        if ends_in_a_sum && requests.split_last().is_some_and(|(last, others)| *last == sum(others)) {
            hashes.pop();
            requests.pop();
        }
        hashes.shrink_to_fit();
        match hottest {
            None => Err(Error::in_file(path, "it has no keys; put one on each line")),
            Some(_) if !requests.is_empty() && !(1..=limits::REQUESTS).contains(&sum(&requests)) => Err(
                Error::in_file(path, format!("its counts must add up to between 1 and {}", grouped(limits::REQUESTS))),
            ),
            Some(hottest) => Ok(Self { hashes, requests, hottest, file, repeats: OnceLock::new() }),
        }
    }

    /// It reads the text again, once, and tells keys apart by 64-bit fingerprints.
    pub(crate) fn repeats(&self, stop: Stop) -> Result<Option<&Repeats>> {
        if self.repeats.get().is_none() {
            self.repeats.set(self.find_repeats(stop)?).ok();
        }
        Ok(self.repeats.get().and_then(Option::as_ref))
    }

    fn find_repeats(&self, stop: Stop) -> Result<Option<Repeats>> {
        let (passes, hasher) =
            (self.hashes.len().div_ceil(MOST_SORTED) as u64, foldhash::quality::FixedState::default());
        let (mut is_repeat, mut hottest) = (vec![false; self.hashes.len()], (1, u32::MAX));
        let go_on = || stop.check().map_err(|_| Error::new("stopped"));
        for pass in 0..passes {
            let (mut prints, mut positions) = (Vec::new(), 0..self.hashes.len() as u32);
            let print_all = |chunk: Chunk| Ok(chunk.keys.iter().map(|key| hasher.hash_one(key)).collect::<Vec<u64>>());
            self.file.scan(print_all, |more| {
                prints.extend(more.into_iter().zip(positions.by_ref()).filter(|(print, _)| print % passes == pass));
                go_on()
            })?;
            prints.par_sort_unstable();
            for same in prints.chunk_by(|a, b| a.0 == b.0) {
                same[1..].iter().for_each(|&(_, position)| is_repeat[position as usize] = true);
                hottest = hottest.max((same.len(), !same[0].1));
            }
        }
        let (lines @ 2.., position) = (hottest.0 as u64, !hottest.1 as usize) else { return Ok(None) };
        let (mut key, mut skip) = (None, position);
        self.file.scan(
            |chunk| Ok((chunk.keys.len(), chunk.keys.join(&b'\n'))),
            |(count, text)| {
                key = key.take().or_else(|| text.split(|&byte| byte == b'\n').take(count).nth(skip).map(name));
                skip = skip.saturating_sub(count);
                go_on()
            },
        )?;
        let hottest = Popular { key: key.unwrap_or_default(), hash: self.hashes[position], requests: lines };
        let hashes =
            self.hashes.iter().zip(is_repeat).filter_map(|(&hash, repeat)| (!repeat).then_some(hash)).collect();
        Ok(Some(Repeats { distinct: self.with_hashes(hashes), hottest }))
    }

    /// Some of its keys, each with one request.
    pub(super) fn with_hashes(&self, hashes: Vec<u32>) -> Arc<Self> {
        let (hottest, file) = (self.hottest.clone(), self.file.clone());
        Arc::new(Self { hashes, requests: Vec::new(), hottest, file, repeats: OnceLock::from(None) })
    }
}
