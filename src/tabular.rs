//! Tables, as CSV and as aligned text.

use crate::text::printable;
use itertools::Itertools;
use serde::Serialize;
use std::borrow::Cow;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// A user's text as a CSV cell that no spreadsheet takes for a formula.
pub(crate) fn inert(text: &str) -> Cow<'static, str> {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(text)).into()
}

/// A reader for CSV as people save it.
pub(crate) fn lenient(separator: u8) -> csv::ReaderBuilder {
    let mut format = csv::ReaderBuilder::new();
    format.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(separator);
    format
}

pub(crate) fn write_csv(out: &mut dyn Write, rows: impl IntoIterator<Item = impl Serialize>) -> io::Result<()> {
    // Keep the kind of an I/O error, so that a closed pipe is still known for one.
    let unwrap_io = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    };
    let mut writer = csv::Writer::from_writer(out);
    rows.into_iter().try_for_each(|row| writer.serialize(row)).map_err(unwrap_io)?;
    writer.flush()
}

/// The first `left` columns are flush left and the others flush right.
pub(crate) fn write_aligned(
    out: &mut dyn Write,
    left: usize,
    header: &[&str],
    body: impl IntoIterator<Item = impl Into<Vec<String>>>,
) -> io::Result<()> {
    let mut rows = vec![header.iter().map(|&title| title.into()).collect_vec()];
    rows.extend(body.into_iter().map(Into::into));
    let widths: Vec<usize> =
        (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0)).collect();
    for row in &rows {
        let cell = |(column, cell): (usize, &String)| {
            let padding = " ".repeat(widths[column] - cell.width());
            if column < left { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        };
        writeln!(out, "{}", row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}
