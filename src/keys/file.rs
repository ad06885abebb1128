//! The text of a key file, which can be read again without being held in memory.

use super::counted::CountColumns;
use crate::error::{Error, Located, Result};
use crate::{files, limits};
use camino::{Utf8Path, Utf8PathBuf};
use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use rayon::prelude::*;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::sync::Mutex;
use std::time::SystemTime;
use tempfile::SpooledTempFile;

/// Small enough to stay in a core's cache while it is checked, split and hashed.
const CHUNK_BYTES: usize = 256 << 10;
/// More piped text than this goes to a temporary file that has no name.
const MOST_BYTES_IN_MEMORY: usize = 32 << 20;

/// Some consecutive keys of a file.
pub struct Chunk<'a> {
    pub keys: Vec<&'a [u8]>,
    /// Each key's requests, if the file counts them.
    pub requests: Vec<u64>,
}

/// A fault at one of a chunk's keys.
pub type KeyFault = (usize, Error);

enum Origin {
    /// Its length and time, by which an edit shows.
    File(Option<(u64, SystemTime)>),
    /// A pipe gives its text only once, so a copy is kept while there is room for one.
    Pipe(Mutex<PipeCopy>),
    Once,
}

enum PipeCopy {
    Unread,
    Kept(SpooledTempFile),
    Lost,
}

/// Copies what is read.
struct Copying<'a>(Box<dyn Read + Send>, &'a mut PipeCopy);

impl Read for Copying<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        if let PipeCopy::Kept(copy) = self.1
            && copy.write_all(&buffer[..length]).is_err()
        {
            *self.1 = PipeCopy::Lost;
        }
        Ok(length)
    }
}

/// A file or pipe with a key on each line.
pub struct KeyFile {
    pub path: Utf8PathBuf,
    origin: Origin,
}

fn stamp(path: &Utf8Path) -> Option<(u64, SystemTime)> {
    path.metadata().ok().and_then(|file| Some((file.len(), file.modified().ok()?)))
}

impl KeyFile {
    pub fn new(path: &Utf8Path) -> Self {
        let is_pipe = path == files::STDIN || (path.exists() && !path.is_file());
        let origin = if is_pipe { Origin::Pipe(PipeCopy::Unread.into()) } else { Origin::File(stamp(path)) };
        Self { path: path.into(), origin }
    }

    /// One that is read only once, so that nothing of a pipe is kept.
    pub fn once(path: &Utf8Path) -> Self {
        Self { path: path.into(), origin: Origin::Once }
    }

    /// Runs `work` on every chunk, on every core, and hands the results to `gather` in order.
    pub fn scan<T: Send>(
        &self,
        work: impl Fn(Chunk) -> Result<T, KeyFault> + Sync,
        gather: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let fault = |cause: &str| Err(Error::in_file(&self.path, cause));
        let mut copy = match &self.origin {
            Origin::File(was) if *was != stamp(&self.path) => return fault("it has changed since it was opened"),
            Origin::File(_) | Origin::Once => return self.scan_text(files::open(&self.path)?, work, gather),
            Origin::Pipe(copy) => copy.lock().expect("no thread has panicked"),
        };
        match &mut *copy {
            PipeCopy::Unread => {
                *copy = PipeCopy::Kept(SpooledTempFile::new(MOST_BYTES_IN_MEMORY));
                self.scan_text(Copying(files::open(&self.path)?, &mut copy), work, gather)
            }
            PipeCopy::Kept(text) => {
                text.rewind().in_file(&self.path)?;
                self.scan_text(text, work, gather)
            }
            PipeCopy::Lost => fault("there was no room to keep its text; name a file instead"),
        }
    }

    /// One round of chunks is worked on while the next is read.
    fn scan_text<T: Send>(
        &self,
        source: impl Read + Send,
        work: impl Fn(Chunk) -> Result<T, KeyFault> + Sync,
        mut gather: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let mut source = BufReader::new(files::decoded(source));
        let [mut chunks, mut next] = [(); 2].map(|()| vec![Vec::new(); 8 * rayon::current_num_threads().min(8)]);
        let mut read = fill(&mut chunks, &mut source);
        let (columns, header_lines) = CountColumns::take_header(&mut chunks[0]).unzip();
        let mut lines_before = header_lines.unwrap_or(0);
        loop {
            read.in_file(&self.path)?;
            if chunks.iter().all(Vec::is_empty) {
                return Ok(());
            }
            let results: Vec<_>;
            (read, results) = rayon::join(
                || fill(&mut next, &mut source),
                || chunks.par_iter().map(|text| work_on(text, columns.as_ref(), &work)).collect(),
            );
            for result in results {
                let (result, lines) =
                    result.map_err(|(line, cause)| Error::at_line(&self.path, lines_before + line, cause))?;
                gather(result)?;
                lines_before += lines;
            }
            std::mem::swap(&mut chunks, &mut next);
        }
    }
}

/// The result and the count of lines, or a fault and its line.
fn work_on<T>(
    text: &[u8],
    columns: Option<&CountColumns>,
    work: impl Fn(Chunk) -> Result<T, KeyFault>,
) -> Result<(T, usize), (usize, Error)> {
    files::as_text(text).map_err(|offset| (files::line_at(text, offset), Error::new(files::NOT_TEXT)))?;
    let result = match columns {
        None => work(Chunk { keys: lines_in(text), requests: Vec::new() }),
        Some(columns) => columns.split(&lines_in(text), work),
    };
    let line_of = |key: usize| files::line_at(text, lines_in(text)[key].as_ptr().addr() - text.as_ptr().addr());
    result.map(|result| (result, files::line_at(text, text.len()) - 1)).map_err(|(key, cause)| (line_of(key), cause))
}

/// Fills chunks with whole lines, and leaves the rest empty at the end of the input or after very long lines.
fn fill(chunks: &mut [Vec<u8>], source: &mut impl BufRead) -> io::Result<()> {
    let mut room = 2 * chunks.len() * CHUNK_BYTES;
    for chunk in chunks {
        // Old bytes are overwritten, which spares zeroing them.
        chunk.resize(if room > 0 { CHUNK_BYTES } else { 0 }, 0);
        chunk.shrink_to(2 * CHUNK_BYTES);
        if room > 0 {
            let mut filled = 0;
            while filled < CHUNK_BYTES
                && let length @ 1.. = source.read(&mut chunk[filled..])?
            {
                filled += length;
            }
            chunk.truncate(filled);
            if source.take(limits::FILE_BYTES).read_until(b'\n', chunk)? as u64 == limits::FILE_BYTES {
                let limit = limits::FILE_BYTES >> 20;
                return Err(io::Error::other(format!("a line is longer than the limit of {limit} MiB")));
            }
            room = room.saturating_sub(chunk.len());
        }
    }
    Ok(())
}

/// The lines that are not blank. Lines are too short for a search for each one's end to pay.
fn lines_in(chunk: &[u8]) -> Vec<&[u8]> {
    #[inline(always)]
    fn control_bytes<S: Simd>(simd: S, text: &[u8]) -> Vec<usize> {
        let (blocks, rest) = text.as_chunks::<64>();
        let mut found = Vec::with_capacity(text.len() / 32);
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
    let (mut start, mut lines) = (0, Vec::with_capacity(candidates.len() + 1));
    for end in candidates.into_iter().filter(|&at| matches!(chunk[at], b'\n' | b'\r')).chain([chunk.len()]) {
        let line = &chunk[std::mem::replace(&mut start, end + 1)..end];
        if !line.trim_ascii_start().is_empty() {
            lines.push(line);
        }
    }
    lines
}
