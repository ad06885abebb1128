//! The slots that nodes list, as in `0-5460 7000`.

use super::NodeId;
use crate::error::{Result, refuse};
use crate::limits;
use crate::placement::{NOBODY, Rows};
use crate::text::{clipped, grouped};
use camino::Utf8Path;
use std::ops::Range;

/// Ranges of slots, each with its node and its line, in the order of a slot's copies.
#[derive(Default)]
pub(crate) struct SlotList(Vec<(Range<usize>, NodeId, usize)>);

impl SlotList {
    pub fn add(&mut self, node: NodeId, ranges: &str, line: usize) -> Result<()> {
        let ranges = ranges.replace('–', "-").replace(" -", "-").replace("- ", "-");
        for range in ranges.split([' ', '\t', ',', ';', '[', ']']).filter(|range| !range.is_empty() && *range != "-") {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            match (first.parse::<usize>(), last.parse::<usize>()) {
                (Ok(_), Ok(last)) if last >> limits::PARTITION_POWER > 0 => {
                    refuse!("slot {last} passes the limit of {} slots", grouped(1u64 << limits::PARTITION_POWER))
                }
                (Ok(first), Ok(last)) if first <= last => self.0.push((first..last + 1, node, line)),
                _ => refuse!(
                    "\"{}\" is no slot or range of slots, such as 0-5460; is the text cut off?",
                    clipped(range, 30)
                ),
            }
        }
        Ok(())
    }

    /// Without a `count` there are as many slots as the last one listed asks for. Each needs a node.
    pub fn rows(&self, path: &Utf8Path, count: Option<usize>) -> Result<Rows> {
        let Some((highest, _, last_line)) = self.0.iter().max_by_key(|(slots, ..)| slots.end) else {
            refuse!(in path => "no node has a slot, so it places no key")
        };
        let count = count.unwrap_or(highest.end);
        if highest.end > count {
            refuse!(in path, *last_line => "slot {} is past the last, which is {}", highest.end - 1, count - 1);
        }
        let mut rows: Vec<Vec<NodeId>> = Vec::new();
        for (slots, node, line) in &self.0 {
            for slot in slots.clone() {
                let row = rows.iter().position(|row| [NOBODY, *node].contains(&row[slot])).unwrap_or(rows.len());
                if row == rows.len() && (row as u64 == limits::REPLICAS || (row + 1) * count > limits::LISTED_COPIES) {
                    refuse!(in path, *line => "slot {slot} passes the limit of {row} copies");
                }
                rows.resize_with(rows.len().max(row + 1), || vec![NOBODY; count]);
                if std::mem::replace(&mut rows[row][slot], *node) == *node {
                    refuse!(in path, *line => "this node lists slot {slot} twice");
                }
            }
        }
        let Some(first) = rows[0].iter().position(|&node| node == NOBODY) else { return Ok(rows.into()) };
        let end = first + rows[0][first..].iter().take_while(|&&node| node == NOBODY).count();
        let touching = self.0.iter().filter(|(slots, ..)| slots.end == first || slots.start == end);
        let line = touching.min_by_key(|(slots, ..)| slots.start).map_or(*last_line, |range| range.2);
        let gap = if end == first + 1 { format!("slot {first}") } else { format!("slots {first} to {}", end - 1) };
        refuse!(in path, line => "there is a gap next to these slots: no node has {gap}; is a line missing or cut off?")
    }
}
