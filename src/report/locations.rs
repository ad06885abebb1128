//! What `ringlab where` prints: a row a key, in constant memory however many there are.

use super::{Format, json::Escaping};
use crate::cluster::{NodeId, Position};
use crate::error::{Error, Result};
use crate::keys::{KeyFile, Keys, Points};
use crate::placement::Placements;
use crate::sim::in_order::Placers;
use crate::sim::locate::{Location, Locator};
use crate::sim::trace::Trace;
use crate::text::printable;
use crate::{Scenario, tabular};
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use std::borrow::Cow;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// Keys that one thread turns into rows at a time.
const CHUNK: u64 = 10_000;
/// A longer key pushes its own row out of line, and not all the others.
const WIDEST_KEY: usize = 48;

/// A position with all its digits. A lesson gets one of more than 64 bits as text.
#[derive(Clone, Copy)]
pub(super) struct Number(pub Position);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match (i64::try_from(self.0), u64::try_from(self.0)) {
            (Ok(small), _) => out.serialize_i64(small),
            (_, Ok(large)) => out.serialize_u64(large),
            _ if out.is_human_readable() => out.serialize_i128(self.0),
            _ => out.collect_str(&self.0),
        }
    }
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct Row<'a, N> {
    key: Cow<'a, str>,
    position: Number,
    replicas: N,
    before: Option<N>,
    moved: Option<bool>,
}

struct Table<'a> {
    scenario: &'a Scenario,
    locator: Locator,
    format: Format,
    /// Those of the text's columns, which its first keys decide.
    widths: std::sync::OnceLock<[usize; 3]>,
}

impl Table<'_> {
    fn row<'k, N>(&self, key: Cow<'k, str>, at: &Location, names: impl Fn(&[NodeId]) -> N) -> Row<'k, N> {
        let (position, before) = (Number(self.scenario.space.position(at.point.exact)), at.before.as_deref());
        Row {
            key,
            position,
            replicas: names(&at.now),
            before: before.map(names),
            moved: before.map(|_| at.has_moved()),
        }
    }

    fn names(&self, nodes: &[NodeId]) -> Vec<Cow<'_, str>> {
        nodes.iter().map(|&node| self.scenario.cluster.nodes.name(node as usize)).collect()
    }

    fn widths(&self, keys: &[&[u8]]) -> [usize; 3] {
        *self.widths.get_or_init(|| {
            let (space, nodes) = (&self.scenario.space, &self.scenario.cluster.nodes);
            let key =
                keys.iter().map(|key| String::from_utf8_lossy(key).width()).max().unwrap_or(0).clamp(3, WIDEST_KEY);
            let position = [0, space.span - 1].map(|point| space.position(point).to_string().len());
            let name = (0..nodes.count()).rev().take(1000).map(|node| nodes.name(node).width()).max().unwrap_or(0);
            [key, position[0].max(position[1]).max(8), ((name + 1) * self.scenario.rule.replicas - 1).max(5)]
        })
    }

    fn line(&self, out: &mut Vec<u8>, keys: &[&[u8]], [key, position, nodes, before]: [&str; 4]) -> io::Result<()> {
        let [key_width, position_width, nodes_width] = self.widths(keys);
        let padded = |text: &str, width: usize| text.to_owned() + &" ".repeat(width.saturating_sub(text.width()));
        let (key, nodes) = (padded(key, key_width), padded(nodes, nodes_width));
        let line = format!("{key}  {position:>position_width$}  {nodes}  {before}");
        writeln!(out, "{}", printable(line.trim_end()))
    }

    /// In JSON each row begins with a comma.
    fn rows(&self, keys: &[&[u8]], locations: Vec<Location>) -> io::Result<Vec<u8>> {
        let rows = keys.iter().map(|key| String::from_utf8_lossy(key)).zip(locations);
        let (mut out, joined) = (Vec::new(), |nodes: &[NodeId]| self.names(nodes).join(" "));
        match self.format {
            Format::Csv => {
                let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(&mut out);
                rows.into_iter().try_for_each(|(key, at)| {
                    writer.serialize(self.row(tabular::inert(&key), &at, |nodes| tabular::inert(&joined(nodes))))
                })?;
            }
            Format::Json => {
                for (key, at) in rows {
                    out.extend(b",\n  ");
                    serde_json::to_writer(Escaping(&mut out), &self.row(key, &at, |nodes| self.names(nodes)))?;
                }
            }
            Format::Text => {
                for (key, at) in rows {
                    let Row { key, position, replicas, before, moved } = self.row(key, &at, joined);
                    let how = if at.is_lost(self.scenario) { "lost, was on" } else { "moved from" };
                    let before = before.filter(|_| moved == Some(true)).map(|before| format!("{how} {before}"));
                    let replicas = if replicas.is_empty() { "none" } else { &replicas };
                    self.line(&mut out, keys, [&key, &position.0.to_string(), replicas, &before.unwrap_or_default()])?;
                }
            }
        }
        Ok(out)
    }

    fn header(&self) -> Vec<u8> {
        let has_events = self.scenario.has_failure() || self.scenario.cluster.weights_before.is_some();
        let mut out = Vec::new();
        match self.format {
            Format::Text => self.line(&mut out, &[], ["key", "position", "nodes", ""]).expect("memory takes any write"),
            Format::Json => out.push(b'['),
            Format::Csv => {
                out.extend(format!("key,position,replicas{}\n", if has_events { ",before,moved" } else { "" }).bytes())
            }
        }
        out
    }
}

/// Writes the rows of `given` keys, or else of the scenario's own, whose file need not have been read unless
/// its figures decide where a key goes.
/// The outer error is of the keys, and the inner one of the writing.
pub fn write(
    out: &mut dyn Write,
    scenario: &Scenario,
    ring: &Placements,
    given: &[String],
    format: Format,
) -> Result<io::Result<()>> {
    scenario.source.can_trace()?;
    let (space, locator) = (&scenario.space, Locator::new(scenario, ring));
    let table = Table { scenario, locator, format, widths: Default::default() };
    let (mut is_first, mut written) = (true, Ok(()));
    let mut print = |rows: io::Result<Vec<u8>>| {
        written = rows.and_then(|rows| match !rows.is_empty() && std::mem::take(&mut is_first) {
            true => out.write_all(&[&table.header(), &rows[usize::from(format == Format::Json)..]].concat()),
            false => out.write_all(&rows),
        });
        if written.is_ok() { Ok(()) } else { Err(Error::new("the output is closed")) }
    };
    let rows_of =
        |keys: &[String], locations| table.rows(&keys.iter().map(String::as_bytes).collect::<Vec<_>>(), locations);
    let of_text = |key: &String| match scenario.is_in_order() {
        true => {
            Trace::new(scenario, ring, key).map(|at| Location { point: at.point, now: at.replicas, before: at.before })
        }
        false => scenario.keys.point_of(key, space).map(|point| table.locator.locate_one(point)),
    };
    let chunk_of = |chunk: u64| chunk * CHUNK..scenario.keys.count().min((chunk + 1) * CHUNK);
    let names = |chunk: u64| chunk_of(chunk).filter_map(|at| scenario.keys.name(at as usize)).collect::<Vec<String>>();
    let of_numbers = |chunk: u64| {
        let mut points = Points::default();
        scenario.keys.points(space, fearless_simd::Level::new(), chunk_of(chunk), &mut points);
        rows_of(&names(chunk), table.locator.locate(points.all()))
    };
    let (chunks, last) = (scenario.keys.count().div_ceil(CHUNK), scenario.keys.count().to_string());
    (chunks > 1 && given.is_empty() && scenario.in_force.keys_file.is_none()).then(|| table.widths(&[last.as_bytes()]));
    let result = match &scenario.in_force.keys_file {
        _ if !given.is_empty() => {
            given.iter().map(of_text).collect::<Result<_>>().and_then(|locations| print(rows_of(given, locations)))
        }
        _ if let Some(mut placers) = Placers::new(scenario, ring) => {
            let mut print_next = |keys: Vec<String>| print(rows_of(&keys, placers.place_next(keys.len() as u64)));
            match &scenario.keys {
                Keys::Listed(listed, _) => listed.file().scan(
                    |chunk| Ok(chunk.keys.iter().map(|key| String::from_utf8_lossy(key).into()).collect()),
                    print_next,
                ),
                _ => (0..chunks).map(names).try_for_each(&mut print_next),
            }
        }
        Some(path) => KeyFile::once(path).scan(
            |chunk| Ok(table.rows(&chunk.keys, table.locator.locate(space.of_keys(&chunk.keys)?.all()))),
            &mut print,
        ),
        None => {
            let round =
                |first: u64| (first..chunks.min(first + 16)).into_par_iter().map(of_numbers).collect::<Vec<_>>();
            (0..chunks).step_by(16).flat_map(round).try_for_each(&mut print)
        }
    };
    match (written, result) {
        (Err(error), _) => Ok(Err(error)),
        (_, Ok(())) if is_first => Err(Error::new("the key file has no keys; put one on each line")),
        (_, result) => result.map(|()| if format == Format::Json { writeln!(out, "\n]") } else { Ok(()) }),
    }
}
