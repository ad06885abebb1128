//! What a step's words take for granted, as a comparison that can be checked: `"failure.keys_lost == 0"`.

use super::figures;
use crate::error::{Error, Result, refuse};
use crate::report::figure::Figure;
use serde::Deserialize;
use serde_json::Value;
use std::cmp::Ordering::{self, Equal, Greater, Less};

const COMPARISONS: [(&str, &[Ordering]); 6] = [
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    ("<", &[Less]),
    (">", &[Greater]),
];

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Claim {
    text: String,
    /// Each is a number or the name of a figure.
    sides: [String; 2],
    holds_if: &'static [Ordering],
}

impl TryFrom<String> for Claim {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        match COMPARISONS.into_iter().find_map(|(sign, holds_if)| Some((text.split_once(sign)?, holds_if))) {
            Some(((left, right), holds_if)) => {
                Ok(Self { sides: [left, right].map(|side| side.trim().trim_end_matches('%').into()), holds_if, text })
            }
            None => refuse!("the claim \"{text}\" needs one of <, <=, ==, !=, >= and > between two figures or numbers"),
        }
    }
}

impl Claim {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.sides.iter().map(String::as_str).filter(|side| side.parse::<f64>().is_err())
    }

    pub fn check(&self, all: &Value) -> Result<()> {
        let number = |side: &String| {
            side.parse().or_else(|_| {
                let figure = figures::require(all, side)?;
                let number = figure.as_f64().or(Figure::found_in(figure).map(Figure::value));
                number.ok_or_else(|| Error::new(format!("{side} is not a number")))
            })
        };
        let (left, right) = (number(&self.sides[0])?, number(&self.sides[1])?);
        match left.partial_cmp(&right).is_some_and(|order| self.holds_if.contains(&order)) {
            true => Ok(()),
            false => refuse!("the claim \"{}\" does not hold: it compares {left} with {right}", self.text),
        }
    }
}
