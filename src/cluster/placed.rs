//! Names with positions on the ring, as people write them: `A=8,B=24+60,C`.

use super::{Cluster, Names};
use crate::error::{Result, refuse};
use crate::text::clipped;
use itertools::Itertools;
use std::fmt;

/// A place on the ring as people number it, which on a signed ring can be negative.
pub type Position = i128;

/// A node with its anchors, or a key with its position. Without a position, its name is hashed.
#[derive(Clone, Debug, PartialEq, serde_with::SerializeDisplay)]
pub struct Placed {
    /// Its name.
    pub name: String,
    /// Where it is.
    pub positions: Vec<Position>,
}

/// Whole numbers with `+` or spaces between.
pub(crate) fn parse_positions(text: &str) -> Result<Vec<Position>> {
    let position = |word: &str| {
        word.parse()
            .or_else(|_| refuse!("\"{}\" is not a position: use a whole number, with every digit", clipped(word, 50)))
    };
    text.split(['+', ' ']).filter(|word| !word.is_empty()).map(position).collect()
}

impl Placed {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let (name, positions) = text.rsplit_once('=').unwrap_or((text, ""));
        match (name.trim(), parse_positions(positions)?) {
            ("", _) => refuse!("a name is missing; write NAME=POSITION, or NAME alone"),
            (name, positions) => Ok(Self { name: name.into(), positions }),
        }
    }
}

impl fmt::Display for Placed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.positions.is_empty() && !self.name.contains('=') { "" } else { "=" };
        write!(out, "{}{sign}{}", self.name, self.positions.iter().format("+"))
    }
}

impl Cluster {
    /// One zone of equal nodes.
    pub(crate) fn placed(nodes: &[Placed]) -> Result<Self> {
        let mut names = Names::default();
        if let Some((twice, _)) = nodes.iter().zip(0..).find(|(node, at)| names.insert(&node.name) != *at) {
            refuse!(crate::settings::by_hand::PLACE.name => ": \"{0}\" is named twice; give it several anchors as in {0}=8+24", twice.name);
        }
        let positions = nodes.iter().map(|node| node.positions.clone()).collect();
        let cluster = Self::new(names, Names::Numbered(1), vec![0; nodes.len()], vec![1.0; nodes.len()]);
        Ok(Self { positions, was_placed: true, ..cluster })
    }

    /// A node's given anchors.
    pub(crate) fn positions_of(&self, node: usize) -> &[Position] {
        self.positions.get(node).map_or(&[], Vec::as_slice)
    }

    /// The names for added nodes: on a ring of A, B and C the next letters, and then numbers.
    pub(crate) fn next_names(&self) -> impl Iterator<Item = String> + use<> {
        let letter = |node: usize| self.nodes.name(node).parse().ok().filter(char::is_ascii_alphabetic);
        let letters: Option<Vec<char>> = (0..self.node_count()).map(letter).collect();
        let last = letters.into_iter().flatten().max().filter(|_| self.was_placed);
        let letters = last.into_iter().flat_map(|last| (last..='z').skip(1).take_while(char::is_ascii_alphabetic));
        letters.map(String::from).chain((self.node_count()..).map(|number| number.to_string()))
    }
}
