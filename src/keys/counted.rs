//! Key files that count requests, under a header such as `key,count`.

use super::file::{Chunk, KeyFault};
use crate::error::{Error, Result};
use crate::text::clipped;

const KEY_HEADINGS: [&str; 5] = ["key", "keys", "url", "uri", "path"];
const COUNT_HEADINGS: [&str; 5] = ["count", "counts", "requests", "hits", "frequency"];
/// The header is looked for in this many lines, to pass over a title.
const HEADER_WITHIN: usize = 8;

/// Where the key and its count are in a row.
#[derive(PartialEq)]
pub(super) struct CountColumns {
    separator: u8,
    key: usize,
    count: usize,
    cells: usize,
}

fn reader(separator: u8, text: &[u8]) -> csv::Reader<&[u8]> {
    crate::tabular::lenient(separator).from_reader(text)
}

impl CountColumns {
    fn in_row(separator: u8, row: &csv::StringRecord) -> Option<Self> {
        let is_one_of = |words: [&str; 5], cell: &str| {
            words.iter().any(|word| cell.trim_matches(['\u{feff}', '"']).eq_ignore_ascii_case(word))
        };
        let [key, count] =
            [KEY_HEADINGS, COUNT_HEADINGS].map(|words| row.iter().position(|cell| is_one_of(words, cell)));
        Some(Self { separator, key: key?, count: count?, cells: row.len() })
    }

    /// If `text` begins with such a header, removes it and what is above it, and says how many lines that was.
    pub fn take_header(text: &mut Vec<u8>) -> Option<(Self, usize)> {
        let (mut end, lines) = (0, text.split_inclusive(|byte| b"\r\n".contains(byte)));
        let found = lines.take(2 * HEADER_WITHIN).take_while(|line| line.len() < 1000).find_map(|line| {
            end += line.len();
            let with = |&separator: &u8| Self::in_row(separator, &reader(separator, line).records().next()?.ok()?);
            b",;\t| ".iter().find_map(with)
        })?;
        Some((found, text.drain(..end).filter(|&byte| byte == b'\n').count()))
    }

    /// Runs `work` on the keys and counts of these lines. Faults are by line.
    pub fn split<T>(&self, lines: &[&[u8]], work: impl Fn(Chunk) -> Result<T, KeyFault>) -> Result<T, KeyFault> {
        let (mut rows, mut requests) = (Vec::new(), Vec::new());
        // Text that is checked, in rows of any length, cannot fail to be read.
        for (line, row) in reader(self.separator, &lines.join(&b'\n')).records().flatten().enumerate() {
            let fault = |cause: String| (line, Error::new(cause));
            if row.iter().all(str::is_empty) || Self::in_row(self.separator, &row).is_some() {
                continue;
            }
            let is_whole = row.iter().skip(self.cells).all(str::is_empty) && !row.as_slice().contains('\n');
            let cells = row.get(self.key).zip(row.get(self.count));
            let Some((key, count)) = cells.filter(|(key, _)| is_whole && !key.is_empty()) else {
                let cause = "this row is not a key and its count; put quotes around a key that has a separator in it";
                return Err(fault(cause.into()));
            };
            let unreadable =
                |_| fault(format!("the count \"{}\" is not a whole number such as 1500", clipped(count, 40)));
            requests.push(crate::count::parse(count).map_err(unreadable)?);
            rows.push((line, key.to_owned()));
        }
        work(Chunk { keys: rows.iter().map(|(_, key)| key.as_bytes()).collect(), requests })
            .map_err(|(key, cause)| (rows[key].0, cause))
    }
}
