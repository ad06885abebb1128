//! Keys from a file or a pipe. Only their hashes are kept, so that every toggle can count them again.

use super::hash_all;
use crate::error::{Error, Result};
use crate::words::grouped;
use crate::{files, limits};
use camino::Utf8Path;
use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use rayon::prelude::*;
use std::io::{self, BufRead, BufReader, Read};

/// Small enough to stay in a core's cache while it is checked, split and hashed.
const CHUNK_BYTES: usize = 256 << 10;
const LONGEST_NAME_KEPT: usize = 2048;

/// Turns a key into the bytes that are hashed for it.
pub type Salt<'a> = &'a (dyn Fn(&str) -> Result<Vec<u8>> + Sync);

/// The keys of a file.
pub struct Listed {
    pub(super) hashes: Vec<u32>,
    pub(super) first: String,
}

impl std::fmt::Debug for Listed {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} keys from {:?} on", self.hashes.len(), self.first)
    }
}

/// What became of a chunk: its hashes and its count of lines, or a fault on one of its lines.
type Hashed = Result<(Vec<u32>, usize), (usize, Error)>;

impl Listed {
    /// Reads one key a line. One round of chunks is hashed on every core while the next is read.
    pub(crate) fn read(path: &Utf8Path, salt: Option<Salt>) -> Result<Self> {
        let mut source = BufReader::new(files::open_text(path)?);
        let mut keys = Self { hashes: Vec::new(), first: String::new() };
        let [mut chunks, mut next] = [(); 2].map(|()| vec![Vec::new(); 8 * rayon::current_num_threads().min(8)]);
        let mut lines_before = 0;
        loop {
            let (read, hashed) = rayon::join(
                || fill(&mut next, &mut source),
                || chunks.par_iter().map(|chunk| hash_lines(chunk, salt)).collect::<Vec<_>>(),
            );
            for (chunk, hashed) in chunks.iter().zip(hashed) {
                let (hashes, lines) =
                    hashed.map_err(|(line, cause)| Error::at_line(path, lines_before + line, cause))?;
                if keys.hashes.is_empty()
                    && let Some(first) = keys_in(chunk).first()
                {
                    keys.first = String::from_utf8_lossy(&first[..first.len().min(LONGEST_NAME_KEPT)]).into();
                }
                if (keys.hashes.len() + hashes.len()) as u64 > limits::LISTED_KEYS {
                    return Err(Error::in_file(
                        path,
                        format!("it has more than the limit of {} keys", grouped(limits::LISTED_KEYS)),
                    ));
                }
                keys.hashes.extend(hashes);
                lines_before += lines;
            }
            read.map_err(|cause| Error::in_file(path, cause))?;
            if next[0].is_empty() {
                keys.hashes.shrink_to_fit();
                return if keys.hashes.is_empty() {
                    Err(Error::in_file(path, "it has no keys; put one on each line"))
                } else {
                    Ok(keys)
                };
            }
            std::mem::swap(&mut chunks, &mut next);
        }
    }
}

/// Fills chunks with whole lines, and leaves the rest empty at the end of the input or after very long lines.
fn fill(chunks: &mut [Vec<u8>], source: &mut impl BufRead) -> io::Result<()> {
    let mut room = 2 * chunks.len() * CHUNK_BYTES;
    for chunk in chunks {
        chunk.clear();
        chunk.shrink_to(2 * CHUNK_BYTES);
        if room > 0 {
            source.take(CHUNK_BYTES as u64).read_to_end(chunk)?;
            if source.take(limits::FILE_BYTES).read_until(b'\n', chunk)? as u64 == limits::FILE_BYTES {
                return Err(io::Error::other(format!(
                    "a line is longer than the limit of {} MiB",
                    limits::FILE_BYTES >> 20
                )));
            }
            room = room.saturating_sub(chunk.len());
        }
    }
    Ok(())
}

/// The lines that are not blank. Lines are too short for a search for each one's end to pay.
fn keys_in(chunk: &[u8]) -> Vec<&[u8]> {
    #[inline(always)]
    fn control_bytes<S: Simd>(simd: S, text: &[u8]) -> Vec<usize> {
        let (blocks, rest) = text.as_chunks::<64>();
        let mut found = Vec::new();
        for (block, offset) in blocks.iter().zip((0..).step_by(64)) {
            let mut bits = u8x64::from_slice(simd, block).simd_le(b'\r').to_bitmask();
            while bits != 0 {
                found.push(offset + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
        found.extend(text.len() - rest.len()..text.len());
        found
    }
    let candidates = dispatch!(Level::new(), simd => control_bytes(simd, chunk));
    let ends = candidates.into_iter().filter(|&at| matches!(chunk[at], b'\n' | b'\r')).chain([chunk.len()]);
    let mut start = 0;
    ends.map(|end| &chunk[std::mem::replace(&mut start, end + 1)..end])
        .filter(|key| !key.trim_ascii_start().is_empty())
        .collect()
}

fn hash_lines(chunk: &[u8], salt: Option<Salt>) -> Hashed {
    let text = files::as_text(chunk).map_err(|offset| (files::line_at(chunk, offset), Error::new(files::NOT_TEXT)))?;
    let mut keys = keys_in(chunk);
    let salted: Vec<Vec<u8>>;
    if let Some(salt) = salt {
        let salt_key = |key: &&[u8]| {
            let start = key.as_ptr().addr() - chunk.as_ptr().addr();
            salt(&text[start..][..key.len()]).map_err(|cause| (files::line_at(chunk, start), cause))
        };
        salted = keys.iter().map(salt_key).collect::<Result<_, _>>()?;
        keys = salted.iter().map(Vec::as_slice).collect();
    }
    Ok((hash_all(Level::new(), &keys), files::line_at(chunk, chunk.len()) - 1))
}
