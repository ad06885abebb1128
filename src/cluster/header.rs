//! Which column of a table is which. A heading is judged by its words, and a table without one by its shape.

use super::rows::{Row, SEPARATORS, Separator, rows};
use crate::error::{Result, refuse};
use crate::text::clipped;
use serde::Serialize;
use std::fmt;

/// The header is looked for in this many rows, to pass over titles and notes.
const HEADER_WITHIN: usize = 100;

/// What a column can hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Position,
    Slots,
    Anchors,
    Weight,
    Zone,
    Region,
    Name,
}

/// For each role its words, in groups from the surest to the least sure. A heading has the first role of which
/// it has a word, so "zone name" is a zone.
const WORDS: [(Role, &[&str]); 7] = [
    (Role::Anchors, &["numtoken vnode anchor"]),
    (Role::Position, &["position token"]),
    (Role::Slots, &["slot"]),
    (Role::Weight, &["weight", "capacity", "size", "disk storage memory mem ram", "tb gb mb tib gib mib"]),
    (Role::Zone, &["zone availabilityzone", "az", "rack"]),
    (Role::Region, &["region", "datacenter datacentre dc", "site location"]),
    (Role::Name, &["name", "node nodename", HOST_WORDS, "address addr ip endpoint", "device id"]),
];
const HOST_WORDS: &str = "host hostname server machine instance member";
/// A heading with one of these words is about something else: "used size", "time zone".
const OTHER_THINGS: &str = "used free time type count cost price";

/// A heading's words in lower case and in the singular, without a unit in brackets.
fn words(heading: &str) -> Vec<String> {
    let text =
        heck::AsSnakeCase(heading.split(['(', '[']).next().unwrap_or("")).to_string().replace("data_cent", "datacent");
    // A token is a position, but tokens are how many a node has.
    let text = if text.ends_with("tokens") || text == "token_count" { "numtokens".into() } else { text };
    let singular = |word: &str| word.strip_suffix('s').filter(|stem| !stem.ends_with('s')).unwrap_or(word).to_owned();
    text.split('_').filter(|word| !word.is_empty()).map(singular).collect()
}

fn is_among(word: &str, group: &str) -> bool {
    group.split(' ').any(|known| known == word)
}

/// A heading's role and its doubt, which is 0 for the role's own word by itself.
fn role_of(heading: &str) -> Option<(Role, usize)> {
    let words = if heading.len() < 60 { words(heading) } else { Vec::new() };
    // "zone-a" and "rack1" are data.
    let is_data = |word: &str| word.len() == 1 || word.contains(|c: char| c.is_ascii_digit());
    if words.iter().any(|word| is_data(word) || is_among(word, OTHER_THINGS)) {
        return None;
    }
    WORDS.into_iter().find_map(|(role, groups)| {
        let group_of = |word: &String| groups.iter().position(|group| is_among(word, group));
        // Hosts are called "cache-server", and titles say "Our nodes", so a name's heading has no other word.
        let fits = role != Role::Name || words.iter().all(|word| group_of(word).is_some());
        Some((role, 2 * words.iter().filter_map(group_of).min().filter(|_| fits)? + usize::from(words.len() > 1)))
    })
}

pub(super) fn is_number(text: &str) -> bool {
    text.trim_start_matches(['+', '-', '.']).starts_with(char::is_numeric) && text.matches('.').count() < 3
}

/// How a table was read.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Columns {
    /// The heading of the names, or "column 1" where there is no header.
    pub name: String,
    /// That of the zones.
    pub zone: Option<String>,
    /// That of the regions, within which zones are told apart.
    pub region: Option<String>,
    /// That of the weights.
    pub weight: Option<String>,
    /// That of the positions, slots or anchor counts.
    pub placement: Option<String>,
    /// The others.
    pub unused: Vec<String>,
}

impl fmt::Display for Columns {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let quoted = |heading: &String| format!("\"{}\"", clipped(heading, 30));
        write!(out, "name from {}", quoted(&self.name))?;
        let others = [&self.zone, &self.region, &self.weight, &self.placement];
        for (role, heading) in ["zone", "region", "weight", "placement"].into_iter().zip(others) {
            heading.iter().try_for_each(|heading| write!(out, ", {role} from {}", quoted(heading)))?;
        }
        let unused: Vec<String> = self.unused.iter().take(12).map(quoted).collect();
        if unused.is_empty() { Ok(()) } else { write!(out, "; not used: {}", unused.join(", ")) }
    }
}

/// The row that heads a table, and the first one under it. A table without a header has only that.
pub(super) struct Header {
    pub separator: Separator,
    pub row: Option<Row>,
    first: Option<Row>,
    /// The columns in which some early row has a number.
    numeric: Vec<usize>,
    /// A row above the header that looks more like a node than like a title.
    stray: Option<usize>,
}

/// Where the columns are.
pub(super) struct Layout {
    pub name: usize,
    pub zone: Option<usize>,
    pub region: Option<usize>,
    pub weight: Option<usize>,
    /// The column that decides the placement, and how.
    pub placement: Option<(Role, usize)>,
    pub width: usize,
    pub columns: Columns,
}

/// How well a row does as the header. The greater is the better, and earlier fields count for more.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    has_name: bool,
    roles: usize,
    evidence: usize,
    earliness: usize,
    width: usize,
}

impl Header {
    /// The row, by any separator, that names the most of our columns.
    pub fn find(text: &str) -> Option<Self> {
        let by_separator = |separator| {
            let top: Vec<Row> = rows(text, separator).take(HEADER_WITHIN + 1).collect();
            let headed = (0..top.len().min(HEADER_WITHIN)).filter_map(|at| Self::in_row(separator, &top, at));
            Self::absent(separator, &top).into_iter().chain(headed).collect::<Vec<_>>()
        };
        SEPARATORS.into_iter().flat_map(by_separator).min_by(|a, b| b.0.cmp(&a.0)).map(|(_, header)| header)
    }

    fn absent(separator: Separator, top: &[Row]) -> Option<(Merit, Self)> {
        let mut body = top.iter().filter(|row| !row.is_commented);
        let first = body.next()?;
        let (is_regular, is_split) = (body.all(|row| row.width() == first.width()), usize::from(first.width() > 1));
        let merit = Merit { evidence: is_split + if is_regular { 1 + is_split } else { 0 }, ..Merit::default() };
        Some((merit, Self { separator, row: None, first: Some(first.clone()), numeric: Vec::new(), stray: None }))
    }

    fn in_row(separator: Separator, top: &[Row], at: usize) -> Option<(Merit, Self)> {
        let (above, row, under) = (&top[..at], &top[at], &top[at + 1..]);
        let found: Vec<_> = (0..row.width().min(200)).filter_map(|column| role_of(row.cell(column))).collect();
        let has = |role: Role| found.iter().any(|found| found.0 == role);
        let (has_name, roles) = (has(Role::Name), WORDS.iter().filter(|(role, _)| has(*role)).count());
        let (first, is_first) = (under.iter().find(|row| !row.is_commented), above.iter().all(|row| row.is_commented));
        let has_its_shape = first.is_none_or(|first| first.cells.len() == row.cells.len());
        // A comment heads the table only if it fits it, and a row that heads no names only if it comes first.
        match row.is_commented {
            true => has_name && has_its_shape && is_first,
            false => has_name || (is_first && found.iter().any(|found| found.1 % 2 == 0)),
        }
        .then_some(())?;
        let is_stray = |row: &&Row| roles == 1 && !row.is_commented && !row.cells.as_slice().contains([' ', '=']);
        let stray = above.iter().find(is_stray).map(|row| row.line);
        let numeric = (0..row.width()).filter(|&column| under.iter().any(|row| is_number(row.cell(column)))).collect();
        let width = if has_its_shape { row.width() } else { 0 };
        let merit = Merit { has_name, roles, evidence: (!row.is_commented).into(), earliness: !row.line, width };
        Some((merit, Self { separator, row: Some(row.clone()), first: first.cloned(), numeric, stray }))
    }

    /// The line to blame if [`Self::layout`] fails.
    pub fn line(&self) -> usize {
        self.stray.or(self.row.as_ref().or(self.first.as_ref()).map(|row| row.line)).unwrap_or(1)
    }

    /// Whether `row` is the header over again, as where two exports were joined.
    pub fn is_repeated_by(&self, row: &Row) -> bool {
        self.row.as_ref().is_some_and(|own| {
            own.width() == row.width() && (0..own.width()).all(|at| own.cell(at).eq_ignore_ascii_case(row.cell(at)))
        })
    }

    /// A column that we would overlook, or could take twice, would make every figure wrong.
    pub fn layout(&self, text: &str) -> Result<Layout> {
        let Some(row) = &self.row else { return self.layout_by_shape(text) };
        if self.stray.is_some() {
            refuse!("this stands above the header on line {}; start with the header, or put # before it", row.line);
        }
        let roles: Vec<_> = (0..row.width()).map(|column| role_of(row.cell(column))).collect();
        let find = |role: Role, noun: &str| {
            // A "size" of "large" is no weight.
            let is_usable = |at: usize, doubt: usize| role != Role::Weight || doubt < 2 || self.numeric.contains(&at);
            let mut found: Vec<(usize, usize)> = (0..roles.len())
                .filter_map(|at| Some((roles[at].filter(|found| found.0 == role && is_usable(at, found.1))?.1, at)))
                .collect();
            found.sort_unstable();
            let is_near =
                |word: &String| word.get(..1) == noun.get(..1) && strsim::damerau_levenshtein(word, noun) == 1;
            let is_typo = |at: &usize| roles[*at].is_none() && words(row.cell(*at)).iter().any(is_near);
            match (&found[..], (0..roles.len()).find(is_typo)) {
                ([(doubt, one), (same, other), ..], _) if doubt == same && (role != Role::Name || *doubt == 0) => {
                    let [one, other] = [one, other].map(|&at| clipped(row.cell(at), 30));
                    refuse!(
                        "two columns may be the {noun}, \"{one}\" and \"{other}\"; head only one of them \"{noun}\""
                    )
                }
                ([], Some(at)) => {
                    let heading = row.cell(at);
                    refuse!(
                        "the column \"{heading}\" may be the {noun}; head it \"{noun}\" if it is, or something else if not"
                    )
                }
                _ => Ok(found.first().map(|&(_, at)| at)),
            }
        };
        let decides = |at: usize| match roles[at] {
            Some((role @ (Role::Position | Role::Slots | Role::Anchors), 0)) => Some((role, at)),
            _ => None,
        };
        let placement = match (0..roles.len()).filter_map(decides).collect::<Vec<_>>()[..] {
            [(_, one), (_, other), ..] => {
                refuse!("both \"{}\" and \"{}\" would decide the placement; keep one", row.cell(one), row.cell(other))
            }
            ref found => found.first().copied(),
        };
        let Some(name) = find(Role::Name, "name")? else { return no_header(row) };
        let (zone, region, weight) =
            (find(Role::Zone, "zone")?, find(Role::Region, "region")?, find(Role::Weight, "weight")?);
        let (zone, region) = (zone.or(region), zone.and(region));
        let heading = |at: usize| row.cell(at).to_owned();
        let used = [Some(name), zone, region, weight, placement.map(|(_, at)| at)];
        let unused = (0..row.width()).filter(|&at| !used.contains(&Some(at)) && !row.cell(at).is_empty());
        let columns = {
            let [_, zone, region, weight, placement] = used.map(|at| at.map(heading));
            Columns { name: heading(name), zone, region, weight, placement, unused: unused.map(heading).collect() }
        };
        Ok(Layout { name, zone, region, weight, placement, width: row.cells.len(), columns })
    }

    /// A name, then perhaps a zone, then perhaps a weight. A first row of other words could be a header that we
    /// do not know, so it must look like the rows under it.
    fn layout_by_shape(&self, text: &str) -> Result<Layout> {
        let first = self.first.as_ref().expect("a table without a header has a row");
        let mut others = rows(text, self.separator).filter(|row| !row.is_commented).skip(1);
        let (zone, weight) = match first.width() {
            1 => (None, None),
            2 if is_number(first.cell(1)) => (None, Some(1)),
            2 if others.any(|row| row.cell(1) == first.cell(1) && row.cell(0) != first.cell(0)) => (Some(1), None),
            3 if is_number(first.cell(2)) => (Some(1), Some(2)),
            _ => return no_header(first),
        };
        let heading = |at: usize| format!("column {}", at + 1);
        let columns =
            Columns { name: heading(0), zone: zone.map(heading), weight: weight.map(heading), ..Columns::default() };
        Ok(Layout { name: 0, zone, region: None, weight, placement: None, width: first.width(), columns })
    }
}

fn no_header(row: &Row) -> Result<Layout> {
    let found = clipped(&row.cells.iter().collect::<Vec<_>>().join(", "), 60);
    refuse!("no column is headed \"name\" in \"{found}\"; start with a header such as name,zone,weight")
}
