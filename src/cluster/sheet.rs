//! A cluster from a table, as spreadsheets and people save it.

use super::decimal::Notation;
use super::{Cluster, Names, ZoneId, check_weight};
use crate::error::{Error, Result, refuse};
use crate::words::{clipped, grouped};
use crate::{files, limits};
use camino::Utf8Path;
use csv::StringRecord;
use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

const COLUMNS: [&str; 3] = ["name", "zone", "weight"];
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The header is looked for in this many rows, to pass over titles and notes.
const HEADER_WITHIN: usize = 100;

/// The rows that are not empty.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut format = csv::ReaderBuilder::new();
    format.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(separator);
    // Text in memory with rows of any length cannot fail to be read.
    format.from_reader(text.as_bytes()).into_records().flatten().filter(|row| row.iter().any(|cell| !cell.is_empty()))
}

fn offset_of(row: &StringRecord) -> usize {
    row.position().map_or(0, |position| position.byte() as usize)
}

/// A cell's text. The reader leaves quotes in place if a space comes before them.
fn cell(row: &StringRecord, column: usize) -> &str {
    let text = row.get(column).unwrap_or("");
    text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).filter(|text| !text.contains('"')).unwrap_or(text)
}

/// Whether a heading is `column` in any case, in the plural or with a unit in brackets.
fn is_heading(text: &str, column: &str) -> bool {
    let word = text.split(['(', '[']).next().unwrap_or("").trim_matches(['#', ' ', ':']).to_lowercase();
    word.strip_suffix('s').unwrap_or(&word) == column
}

/// Whether a heading that is not `column` may still have been meant as it.
fn resembles(heading: &str, column: &str) -> bool {
    let other_words: &[&str] = if column == "zone" { &["rack", "az", "datacenter"] } else { &["capacity"] };
    let is_typo = |word: &str| word.get(..1) == column.get(..1) && strsim::damerau_levenshtein(word, column) <= 1;
    heading
        .to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .any(|word| other_words.contains(&word) || (word.len() < 10 && is_typo(word)))
}

struct Header {
    row: StringRecord,
    separator: u8,
    /// Where each of [`COLUMNS`] is.
    columns: [Option<usize>; 3],
}

impl Header {
    /// The first row, by any separator, that names the most of our columns.
    fn find(text: &str) -> Option<Self> {
        let header = |separator: u8, row: StringRecord| {
            let columns = COLUMNS.map(|column| (0..row.len()).find(|&at| is_heading(cell(&row, at), column)));
            Self { row, separator, columns }
        };
        let candidates = SEPARATORS
            .into_iter()
            .flat_map(|separator| rows(text, separator).take(HEADER_WITHIN).map(move |row| header(separator, row)));
        candidates.min_by_key(|header| {
            (
                header.columns[0].is_none(),
                header.columns.iter().filter(|at| at.is_none()).count(),
                offset_of(&header.row),
                usize::MAX - header.row.len(),
            )
        })
    }

    /// A column that we would overlook, or could take twice, would make every figure wrong.
    fn check(&self) -> Result<usize> {
        let Some(name) = self.columns[0] else {
            let found = clipped(&self.row.iter().collect::<Vec<_>>().join(", "), 60);
            refuse!("no column is headed \"name\" in \"{found}\"; start with a header such as name,zone,weight");
        };
        for (column, place) in COLUMNS.into_iter().zip(self.columns) {
            let mut others =
                (0..self.row.len()).filter(|&at| !self.columns.contains(&Some(at))).map(|at| cell(&self.row, at));

            match place {
                Some(_) if others.any(|heading| is_heading(heading, column)) => {
                    refuse!("two columns are headed \"{column}\"; keep one")
                }
                Some(_) => {}
                None => {
                    if let Some(heading) = others.find(|heading| resembles(heading, column)) {
                        refuse!(
                            "the column \"{heading}\" may be the {column}; head it \"{column}\" if it is, or something else if not"
                        );
                    }
                }
            }
        }
        Ok(name)
    }
}

#[derive(Default)]
struct Nodes {
    names: Names,
    zones: Names,
    /// Each zone by its name without the differences that are more likely a slip than meant.
    zones_by_likeness: HashMap<String, usize>,
    zone_of: Vec<ZoneId>,
    weights: Vec<f64>,
}

impl Nodes {
    fn add(&mut self, name: &str, zone: &str, weight: f64) -> Result<()> {
        let quoted = || clipped(name, 60);
        if self.weights.len() as u64 == limits::NODES {
            refuse!("this passes the limit of {} nodes", grouped(limits::NODES));
        }
        if name.is_empty() {
            refuse!("the name is empty; give the node one, or delete the row");
        }
        if self.names.insert(name) < self.weights.len() {
            refuse!("duplicate name \"{}\"; each node needs its own", quoted());
        }
        if zone.is_empty() {
            refuse!("\"{}\" has no zone; give every node one, or delete the zone column", quoted());
        }
        let (known, id) = (self.zones.count(), self.zones.insert(&zone.nfc().collect::<String>()));
        let likeness = || zone.nfkc().collect::<String>().to_lowercase().trim_end_matches('.').to_owned();
        if id == known
            && let Some(twin) = self.zones_by_likeness.insert(likeness(), id)
        {
            refuse!(
                "the zones \"{}\" and \"{}\" differ only in letter case or the like; spell them alike, or rename one",
                self.zones.label(twin),
                self.zones.label(id)
            );
        }
        self.zone_of.push(id as ZoneId);
        self.weights.push(check_weight(weight)?);
        Ok(())
    }

    /// Whether a last row sums up those above it instead of naming a node. Their cells may have been rounded.
    fn is_total(&self, name: &str, weight: f64) -> Result<bool> {
        let is_named_so =
            ["total", "totals", "sum"].iter().any(|word| name.trim_end_matches(':').eq_ignore_ascii_case(word));
        match self.weights.len() > 1 && is_named_so {
            true if (self.weights.iter().sum::<f64>() / weight - 1.0).abs() < 0.02 => Ok(true),
            true => refuse!("\"{name}\" looks like a sum, but does not add up; delete the row, or rename the node"),
            false => Ok(false),
        }
    }
}

impl Cluster {
    /// Reads a table with a `name` column, and optional `zone` and `weight`.
    pub(crate) fn read(path: &Utf8Path) -> Result<Self> {
        let text = files::read_text(path)?;
        let at = |row: &StringRecord, cause: Error| {
            // A row's position includes the empty lines before it.
            let start = text.len() - text[offset_of(row)..].trim_start_matches(['\r', '\n']).len();
            Error::at_line(path, files::line_at(&text, start), cause)
        };
        let header = Header::find(&text)
            .ok_or_else(|| Error::in_file(path, "it is empty; start with a header such as name,zone,weight"))?;
        let (name, [_, zone, weight]) = (header.check().map_err(|cause| at(&header.row, cause))?, header.columns);
        let is_comment =
            |row: &StringRecord| row[0].starts_with("# ") || (row[0].starts_with('#') && row.len() < header.row.len());
        let body = || {
            rows(&text, header.separator)
                .filter(|row| offset_of(row) > offset_of(&header.row) && *row != header.row && !is_comment(row))
        };
        let mut notation = Notation::new(header.separator != b';');
        weight
            .inspect(|&column| body().take(limits::NODES as usize).for_each(|row| notation.learn(cell(&row, column))));
        let mut nodes = Nodes::default();

        let mut read_row = |row: &StringRecord, is_last: bool| {
            let holds_rows = |cell: &str| cell.contains('\n') && cell.contains(char::from(header.separator));
            let runs_to_the_end = || {
                is_last
                    && row.iter().any(|cell| cell.contains('\n'))
                    && text[offset_of(row)..].matches('"').count() % 2 == 1
            };
            if header.columns.iter().flatten().any(|&column| holds_rows(cell(row, column))) || runs_to_the_end() {
                refuse!("a quote is opened here and never closed on its line");
            }
            if row.iter().skip(header.row.len()).any(|cell| !cell.is_empty()) {
                refuse!(
                    "this row has more cells than the header; put quotes around a name or weight that has a separator in it"
                );
            }
            let weight = weight.map_or(Ok(1.0), |column| notation.read(cell(row, column)))?;
            match is_last && nodes.is_total(cell(row, name), weight)? {
                true => Ok(()),
                false => nodes.add(cell(row, name), zone.map_or("0", |column| cell(row, column)), weight),
            }
        };
        let mut rest = body().peekable();
        while let Some(row) = rest.next() {
            read_row(&row, rest.peek().is_none()).map_err(|cause| at(&row, cause))?;
        }
        match nodes.weights.iter().any(|&weight| weight > 0.0) {
            true => Ok(Self::new(nodes.names, nodes.zones, nodes.zone_of, nodes.weights)),
            false if nodes.weights.is_empty() => Err(at(&header.row, Error::new("no node follows the header"))),
            false => Err(Error::in_file(path, "every weight is 0; give at least one node some weight")),
        }
    }
}
