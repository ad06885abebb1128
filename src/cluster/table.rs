//! A cluster from a table, as spreadsheets and people save it.

use super::decimal::Notation;
use super::header::{Header, Role, is_number};
use super::placed::parse_positions;
use super::rows::{Row, Separator, rows};
use super::{Cluster, Names, Position, SlotList, ZoneId, check_weight};
use crate::error::{Error, Located, Result, refuse};
use crate::limits;
use crate::text::{clipped, grouped, names_a_sum};
use camino::Utf8Path;
use foldhash::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;

#[derive(Default)]
struct Nodes {
    names: Names,
    zones: Names,
    /// Each zone by its name without the differences that are more likely a slip than meant.
    zones_by_likeness: HashMap<String, usize>,
    zone_of: Vec<ZoneId>,
    weights: Vec<f64>,
    /// The weight of all nodes, and of those since the last row that summed some up.
    sums: [f64; 2],
    positions: Vec<Vec<Position>>,
    /// The node at each position.
    at_position: HashMap<Position, usize>,
}

impl Nodes {
    fn add(&mut self, name: &str, zone: &str, weight: f64) -> Result<()> {
        let quoted = || clipped(name, 60);
        super::check_room(self.weights.len())?;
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
            let [twin, own] = [twin, id].map(|zone| self.zones.label(zone));
            refuse!(
                "the zones \"{twin}\" and \"{own}\" differ only in letter case or the like; spell them alike, or rename one"
            );
        }
        self.zone_of.push(id as ZoneId);
        self.weights.push(check_weight(weight)?);
        self.sums = self.sums.map(|sum| sum + weight);
        Ok(())
    }

    /// A row of a ring's table, in which a node may fill several.
    fn add_anchors(&mut self, name: &str, zone: &str, weight: f64, positions: Vec<Position>) -> Result<()> {
        let node = self.names.find(name).unwrap_or(self.weights.len());
        if node == self.weights.len() {
            self.add(name, zone, weight)?;
            self.positions.push(Vec::new());
        } else if self.weights[node] != weight || self.zones.name(self.zone_of[node] as usize).nfc().ne(zone.nfc()) {
            refuse!("\"{}\" has another zone or weight here than above", clipped(name, 60));
        }
        for position in positions {
            if let Some(other) = self.at_position.insert(position, node) {
                let other = self.names.label(other);
                refuse!("position {position} is taken by \"{other}\" already; each anchor needs its own");
            }
            self.positions[node].push(position);
        }
        Ok(())
    }

    /// Checks that a row which is named like a sum is one. The cells above it may have been rounded.
    fn pass_sum(&mut self, name: &str, weight: Option<f64>) -> Result<()> {
        if weight.is_some_and(|weight| !self.sums.iter().any(|sum| (sum / weight - 1.0).abs() < 0.02)) {
            let name = clipped(name, 60);
            refuse!("\"{name}\" looks like a sum, but does not add up; delete the row, or rename the node");
        }
        self.sums[1] = 0.0;
        Ok(())
    }
}

/// A weight's number and its unit: "4 TB".
fn split_unit(cell: &str) -> (&str, &str) {
    let number = cell.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    if is_number(number) { (number.trim_end(), &cell[number.len()..]) } else { (cell, "") }
}

impl Cluster {
    /// Reads a table of names, and perhaps zones and weights.
    pub(crate) fn read(path: &Utf8Path, text: &str) -> Result<Self> {
        let header = Header::find(text)
            .ok_or_else(|| Error::in_file(path, "it is empty; start with a header such as name,zone,weight"))?;
        let layout = header.layout(text).at_line(path, header.line())?;
        let header_line = header.row.as_ref().map_or(0, |row| row.line);
        let body = rows(text, header.separator)
            .filter(|row| row.line > header_line && !row.is_commented && !header.is_repeated_by(row));
        let body: Vec<Row> = body.take(limits::TABLE_ROWS + 1).collect();
        if let Some(row) = body.get(limits::TABLE_ROWS) {
            refuse!(in path, row.line => "this passes the limit of {} rows", grouped(limits::TABLE_ROWS));
        }

        let mut notation = Notation::new(header.separator != Separator::Byte(b';'));
        layout.weight.inspect(|&column| body.iter().for_each(|row| notation.learn(split_unit(row.cell(column)).0)));
        let unit = layout.weight.zip(body.first()).map_or("", |(column, row)| split_unit(row.cell(column)).1);
        // Zones keep their own names unless one name stands for zones of two regions.
        let mut region_of = HashMap::default();
        let region = layout.region.zip(layout.zone).filter(|&(region, zone)| {
            let mut zoned = body.iter().filter(|row| !names_a_sum(row.cell(layout.name)));
            zoned.any(|row| *region_of.entry(row.cell(zone)).or_insert(row.cell(region)) != row.cell(region))
        });
        // "node 1" and "node 2" are names, but "alpha 600" and "beta 300" are likely names and weights.
        let mut first_words = HashSet::default();
        let may_hide_weights =
            layout.width == 1 && body.iter().all(|row| first_words.insert(row.cell(0).split_whitespace().next()));

        let (mut nodes, mut slots, mut anchor_counts) = (Nodes::default(), SlotList::default(), Vec::new());
        let mut read_row = |row: &Row| {
            let (name, used) = (row.cell(layout.name), [Some(layout.name), layout.zone, layout.region, layout.weight]);
            if row.is_open || used.into_iter().flatten().any(|column| row.cell(column).contains('\n')) {
                refuse!("a quote is opened here and never closed on its line");
            }
            let is_sum = !nodes.weights.is_empty() && (names_a_sum(name) || names_a_sum(row.cell(0)));
            if row.width() > layout.width && !is_sum {
                refuse!(
                    "this row has more cells than the header; put quotes around a name or weight that has a separator in it"
                );
            }
            let ends_in_a_number =
                || name.rsplit_once([' ', '\t']).is_some_and(|(_, last)| last.parse::<f64>().is_ok());
            if may_hide_weights && !is_sum && ends_in_a_number() {
                let name = clipped(name, 60);
                refuse!(
                    "\"{name}\" may be a name and a weight; head the columns name and weight, or leave out the space"
                );
            }
            let weight = layout.weight.map(|column| match split_unit(row.cell(column)) {
                (number, own) if own.eq_ignore_ascii_case(unit) || own.is_empty() && is_sum => notation.read(number),
                _ => refuse!(
                    "the weight \"{}\" is not in the unit of the first; give all in one unit",
                    clipped(row.cell(column), 40)
                ),
            });
            if is_sum {
                return nodes.pass_sum(name, weight.and_then(Result::ok));
            }
            let zone = layout.zone.map_or("0", |column| row.cell(column));
            let in_region =
                region.filter(|_| !zone.is_empty()).map(|(column, _)| format!("{}/{zone}", row.cell(column)));
            let (zone, weight) = (in_region.as_deref().unwrap_or(zone), weight.unwrap_or(Ok(1.0))?);
            match layout.placement {
                None => nodes.add(name, zone, weight),
                Some((Role::Position, column)) => {
                    nodes.add_anchors(name, zone, weight, parse_positions(row.cell(column))?)
                }
                Some((Role::Slots, column)) => {
                    nodes.add_anchors(name, zone, weight, Vec::new())?;
                    nodes.positions.pop_if(|positions| positions.is_empty());
                    slots.add(nodes.names.find(name).unwrap_or(0) as u32, row.cell(column), row.line)
                }
                Some((_, column)) => {
                    let count = crate::count::parse(row.cell(column))?;
                    if count > limits::ANCHORS {
                        refuse!("this passes the limit of {} anchors", grouped(limits::ANCHORS));
                    }
                    anchor_counts.push(count);
                    // Without a weight of its own, a node is meant to hold as much as it has anchors.
                    nodes.add(name, zone, if layout.weight.is_none() || count == 0 { count as f64 } else { weight })
                }
            }
        };
        body.iter().try_for_each(|row| read_row(row).at_line(path, row.line))?;
        if nodes.weights.is_empty() {
            refuse!(in path, header_line => "no node follows the header");
        } else if !super::has_weight(&nodes.weights) {
            refuse!(in path => "every weight is 0; give at least one node some weight");
        }
        let slots = matches!(layout.placement, Some((Role::Slots, _))).then(|| slots.rows(path, None)).transpose()?;
        let (positions, cluster) = (nodes.positions, Self::new(nodes.names, nodes.zones, nodes.zone_of, nodes.weights));
        let (columns, was_placed) = (Some(layout.columns), !positions.is_empty());
        Ok(Self { columns, was_placed, positions, anchor_counts, slots, ..cluster })
    }
}
