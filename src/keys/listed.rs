//! Keys from a file or a pipe. Their hashes are held, so that every toggle can count them again.

use super::file::{Chunk, KeyFile};
use super::{Point, Points, Space};
use crate::error::{Error, Result, refuse};
use crate::text::grouped;
use crate::{Stop, limits};
use camino::Utf8Path;

use rayon::prelude::*;
use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

const NAMES_KEPT: usize = 64;
const LONGEST_NAME_KEPT: usize = 2048;
/// Keys that are searched for repeats at once, at 16 bytes each.
const MOST_SORTED: usize = 32 << 20;

/// One key of many, with its requests.
#[derive(Clone, Debug, Default)]
pub struct Popular {
    /// Its text.
    pub key: String,
    /// Where it lands.
    pub point: Point,
    /// Its count, or the lines that it is on.
    pub requests: u64,
    /// Whether it is a hash tag, which several keys may share.
    pub is_tag: bool,
}

impl Popular {
    pub(super) fn new(key: String, point: Point, requests: u64) -> Self {
        Self { key, point, requests, is_tag: false }
    }
}

/// The keys of a file.
#[derive(derive_more::Debug)]
#[debug("{} keys of {}", points.top.len(), file.path)]
pub struct Listed {
    pub(super) points: Points,
    space: Space,
    /// Each key's requests, if the file counts them.
    pub(super) requests: Vec<u64>,
    /// The first of those with the most requests.
    pub(super) hottest: Popular,
    /// The texts of the first keys.
    pub(super) first: Vec<String>,
    file: Arc<KeyFile>,
    repeats: OnceLock<Option<Repeats>>,
}

/// What shows if a file has some key on several lines.
pub struct Repeats {
    /// Each key once.
    pub distinct: Arc<Listed>,
    /// The key or hash tag with the most requests on all its lines.
    pub hottest: Popular,
}

fn name(key: &[u8]) -> String {
    String::from_utf8_lossy(&key[..key.len().min(LONGEST_NAME_KEPT)]).into()
}

impl Listed {
    /// `earlier` lends its text, which a pipe would not give twice.
    pub(crate) fn read(path: &Utf8Path, earlier: Option<&Self>, space: &Space) -> Result<Self> {
        let file = earlier.map_or_else(|| Arc::new(KeyFile::new(path)), |earlier| earlier.file.clone());
        let (mut points, mut requests, mut hottest) = (Points::default(), Vec::<u64>::new(), None::<Popular>);
        let hash_chunk = |chunk: Chunk| {
            let points = space.of_keys(&chunk.keys)?;
            let count = |at: usize| chunk.requests.get(at).copied().unwrap_or(1);
            let is_sum = |at: usize| !chunk.requests.is_empty() && crate::text::names_a_sum(&name(chunk.keys[at]));
            let candidates = (0..chunk.keys.len().min(chunk.requests.len().max(1))).rev().filter(|&at| !is_sum(at));
            let popular = |at: usize| Popular::new(name(chunk.keys[at]), points.all().point(at), count(at));
            let hottest = candidates.max_by_key(|&at| count(at)).map(popular);
            let first: Vec<String> = chunk.keys.iter().take(NAMES_KEPT).map(|key| name(key)).collect();
            Ok((chunk.keys.len().checked_sub(1).map(is_sum), points, chunk.requests, hottest, first))
        };
        let (mut ends_in_a_sum, mut first) = (false, Vec::new());
        file.scan(hash_chunk, |(last_is_sum, more, counts, hot, names)| {
            first.extend(names.into_iter().take(NAMES_KEPT - first.len()));
            ends_in_a_sum = last_is_sum.unwrap_or(ends_in_a_sum);
            points.extend(more.all());
            requests.extend(counts);
            hottest = hot.into_iter().chain(hottest.take()).max_by_key(|key| key.requests);
            let limit = if points.exact.is_empty() { limits::LISTED_KEYS } else { limits::LISTED_KEYS / 5 };
            if points.top.len() as u64 > limit {
                refuse!(in path => "it has more than the limit of {} keys", grouped(limit));
            }
            Ok(())
        })?;
        let sum = |requests: &[u64]| requests.iter().copied().fold(0, u64::saturating_add);
        if ends_in_a_sum && requests.split_last().is_some_and(|(last, others)| *last == sum(others)) {
            requests.pop();
            points.truncate(requests.len());
        }
        points.top.shrink_to_fit();
        let Some(hottest) = hottest else { refuse!(in path => "it has no keys; put one on each line") };
        if !requests.is_empty() && !(1..=limits::REQUESTS).contains(&sum(&requests)) {
            refuse!(in path => "its counts must add up to between 1 and {}", grouped(limits::REQUESTS));
        }
        Ok(Self { points, space: space.clone(), requests, hottest, first, file, repeats: OnceLock::new() })
    }

    /// Keys can share a point, so the text is read again if any has this one.
    pub(super) fn position_of(&self, key: &str, point: Point) -> Option<u64> {
        if let Some(early) = self.first.iter().position(|name| name == key) {
            return Some(early as u64);
        }
        let (mut before, mut found) = (self.points.top.contains(&point.top).then_some(0)?, None);
        let search =
            |chunk: Chunk| Ok((chunk.keys.len(), chunk.keys.iter().position(|other| *other == key.as_bytes())));
        let gather = |(count, at): (usize, Option<usize>)| {
            (found, before) = (at.map(|at| (before + at) as u64), before + count);
            found.map_or(Ok(()), |_| Err(Error::new("found")))
        };
        self.file.scan(search, gather).ok();
        found
    }

    pub(crate) fn file(&self) -> &KeyFile {
        &self.file
    }

    pub(crate) fn is_in(&self, space: &Space) -> bool {
        self.space == *space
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
            (self.points.top.len().div_ceil(MOST_SORTED) as u64, foldhash::quality::FixedState::default());
        let (mut is_repeat, mut hottest) = (vec![false; self.points.top.len()], (0, u32::MAX));
        let go_on = || stop.check().map_err(|_| Error::new("stopped"));
        for pass in 0..passes {
            let (mut prints, mut positions) = (Vec::new(), 0..self.points.top.len() as u32);
            let print_all = |chunk: Chunk| {
                Ok(chunk.keys.iter().map(|key| hasher.hash_one(self.space.tagged(key))).collect::<Vec<u64>>())
            };
            self.file.scan(print_all, |more| {
                prints.extend(more.into_iter().zip(positions.by_ref()).filter(|(print, _)| print % passes == pass));
                go_on()
            })?;
            prints.par_sort_unstable();
            for same in prints.chunk_by(|a, b| a.0 == b.0) {
                same[1..].iter().for_each(|&(_, position)| is_repeat[position as usize] = true);
                let requests = same.iter().map(|&(_, position)| self.requests.get(position as usize).unwrap_or(&1));
                hottest = hottest.max((requests.sum::<u64>(), !same[0].1));
            }
        }
        let (true, requests, position) = (is_repeat.contains(&true), hottest.0, !hottest.1 as usize) else {
            return Ok(None);
        };
        let (mut key, mut skip) = (None, position);
        self.file.scan(
            |chunk| Ok((chunk.keys.len(), chunk.keys.join(&b'\n'))),
            |(count, text)| {
                key = key.take().or_else(|| text.split(|&byte| byte == b'\n').take(count).nth(skip).map(Vec::from));
                skip = skip.saturating_sub(count);
                go_on()
            },
        )?;
        let key = key.unwrap_or_default();
        let tagged = self.space.tagged(&key);
        let tag = self.space.tag.filter(|_| tagged != key).map(|[open, close]| [&[open], tagged, &[close]].concat());
        let (is_tag, point) = (tag.is_some(), self.points.all().point(position));
        let hottest = Popular { is_tag, key: name(&tag.unwrap_or(key)), point, requests };
        let mut points = Points::default();
        (0..is_repeat.len()).filter(|&at| !is_repeat[at]).for_each(|at| points.extend(self.points.part(at..at + 1)));
        Ok(Some(Repeats { distinct: self.with_points(points), hottest }))
    }

    /// Some of its keys, each with one request.
    pub(super) fn with_points(&self, points: Points) -> Arc<Self> {
        let (space, hottest, file) = (self.space.clone(), self.hottest.clone(), self.file.clone());
        Arc::new(Self { points, space, requests: vec![], hottest, first: vec![], file, repeats: None.into() })
    }
}
