//! Sentences with places for figures: `"The fullest node is at {node_balance.over_pct}."`

use super::figures;
use crate::error::{Result, refuse};
use crate::report::figure::Figure;
use crate::text::{clipped, grouped, significant, whole};
use serde_json::Value;
use std::ops::Range;

enum Piece {
    Words(String),
    Figure { name: String, decimals: Option<u8> },
}

pub(super) struct Template(Vec<Piece>);

/// A filled-in text.
#[derive(Default)]
pub struct Phrase {
    /// The whole of it.
    pub text: String,
    /// The bytes of it that are figures.
    pub figures: Vec<Range<usize>>,
}

impl Template {
    /// `{name}` is a figure, `{name:2}` one with two decimals, and `{{` and `}}` are braces.
    pub fn parse(mut text: &str) -> Result<Self> {
        let words = |text: &str| Piece::Words(text.replace("}}", "}"));
        let mut pieces = Vec::new();
        while let Some((before, after)) = text.split_once('{') {
            pieces.push(words(before));
            if let Some(rest) = after.strip_prefix('{') {
                pieces.push(words("{"));
                text = rest;
                continue;
            }
            let Some((inside, rest)) = after.split_once('}') else {
                refuse!("a {{ is never closed; write {{{{ for a plain brace")
            };
            let (name, decimals) = match inside.split_once(':').map(|(name, decimals)| (name, decimals.trim().parse()))
            {
                None => (inside, None),
                Some((name, Ok(decimals @ 0..10))) => (name, Some(decimals)),
                Some(_) => refuse!("{{{inside}}} needs a number of decimals from 0 to 9 after its colon"),
            };
            pieces.push(Piece::Figure { name: name.trim().into(), decimals });
            text = rest;
        }
        pieces.push(words(text));
        Ok(Self(pieces))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Figure { name, .. } => Some(name.as_str()),
            Piece::Words(_) => None,
        })
    }

    pub fn fill(&self, all: &Value) -> Result<Phrase> {
        let mut phrase = Phrase::default();
        for piece in &self.0 {
            let start = phrase.text.len();
            match piece {
                Piece::Words(words) => phrase.text += words,
                Piece::Figure { name, decimals } => {
                    phrase.text += &spelt(figures::require(all, name)?, decimals.map(usize::from));
                    phrase.figures.push(start..phrase.text.len());
                }
            }
        }
        Ok(phrase)
    }
}

/// A figure as the screen writes it.
fn spelt(value: &Value, decimals: Option<usize>) -> String {
    match (value, value.as_f64(), decimals) {
        _ if let Some(figure) = Figure::found_in(value) => figure.text(decimals),
        (_, Some(number), Some(decimals)) => format!("{number:.decimals$}"),
        (_, Some(number), None) => {
            value.as_u64().map_or_else(|| if number >= 1e3 { whole(number) } else { significant(number, 3) }, grouped)
        }
        (Value::Array(list), ..) if list.is_empty() => "none".into(),
        (Value::Array(list), ..) => {
            clipped(&list.iter().map(|item| spelt(item, decimals)).collect::<Vec<_>>().join(", "), 60)
        }
        (Value::String(text), ..) => clipped(text, 40),
        (other, ..) => other.to_string(),
    }
}
