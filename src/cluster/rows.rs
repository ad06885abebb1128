//! Cutting a table's text into rows of cells, whatever parts them.

use Separator::{Byte, Spaces};
use csv::StringRecord;
use itertools::Itertools;
use std::borrow::Cow;

/// What parts the cells.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    Byte(u8),
    /// At least this many spaces, or a tab, as in aligned columns.
    Spaces(usize),
}

pub(super) const SEPARATORS: [Separator; 6] = [Byte(b','), Byte(b';'), Byte(b'\t'), Byte(b'|'), Spaces(2), Spaces(1)];

#[derive(Clone)]
pub(super) struct Row {
    /// Counted from 1.
    pub line: usize,
    pub cells: StringRecord,
    /// Whether the line began with `#`, which is left out of the cells.
    pub is_commented: bool,
    /// Whether a quote was opened in it and never closed.
    pub is_open: bool,
}

impl Row {
    /// A cell's text. The reader leaves quotes in place if a space comes before them.
    pub fn cell(&self, column: usize) -> &str {
        let text = self.cells.get(column).unwrap_or("");
        let inside = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        inside.filter(|text| !text.contains('"')).unwrap_or(text)
    }

    /// How many cells it has, without empty ones at its end.
    pub fn width(&self) -> usize {
        (0..self.cells.len()).rfind(|&column| !self.cells[column].is_empty()).map_or(0, |last| last + 1)
    }
}

/// A line up to a `#` that follows a space and is outside quotes. One before a digit is part of "rack #2".
fn without_comment(line: &str) -> &str {
    let begins_comment = |&(at, _): &(usize, &str)| {
        line[..at].ends_with([' ', '\t'])
            && !line[at + 1..].starts_with(|c: char| c.is_ascii_digit())
            && line[..at].matches('"').count().is_multiple_of(2)
    };
    line.match_indices('#').take(100).find(begins_comment).map_or(line, |(at, _)| &line[..at])
}

/// The rows that hold something. Rules drawn with dashes and the like do not.
pub(super) fn rows(text: &str, separator: Separator) -> impl Iterator<Item = Row> {
    let byte = if let Separator::Byte(byte) = separator { byte } else { b'\t' };
    let mut format = crate::tabular::lenient(byte);
    format.buffer_capacity(256);
    let mut lines = text.lines().flat_map(|line| line.split('\r')).zip(1..);
    std::iter::from_fn(move || {
        let (text, line) = lines.next()?;
        // Joined exports have a byte order mark at the start of each.
        let text = text.trim_start_matches(['\u{feff}', ' ']);
        let is_commented = text.starts_with('#');
        let mut text = Cow::from(without_comment(text.strip_prefix('#').unwrap_or(text)));
        if let Separator::Spaces(least) = separator {
            let gap = " ".repeat(least);
            let cells = text.split('\t').flat_map(|part| part.split(&gap)).map(str::trim);
            text = cells.filter(|cell| !cell.is_empty()).collect_vec().join("\t").into();
        }
        // A spreadsheet's note can run over several lines, in quotes.
        let starts_cell = |(at, _): (usize, &str)| at == 0 || text.as_bytes()[at - 1] == byte;
        let mut is_open =
            !is_commented && text.matches('"').count() % 2 == 1 && text.match_indices('"').any(starts_cell);
        while is_open && let Some((more, _)) = lines.next() {
            text.to_mut().extend(["\n", more]);
            is_open = more.matches('"').count() % 2 == 0;
        }
        let cells = match text.contains('"') {
            true => format.from_reader(text.as_bytes()).into_records().flatten().next().unwrap_or_default(),
            false => text.split(char::from(byte)).map(str::trim).collect(),
        };
        Some(Row { line, cells, is_commented, is_open })
    })
    .filter(|row| row.cells.as_slice().contains(|c: char| !" -=+:|_~*`".contains(c) && !('─'..='╿').contains(&c)))
}
