//! The text that is hashed to place an anchor.

use crate::error::{Result, refuse};
use std::io::Write;

const LONGEST: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Text(String),
    Name,
    Number,
    /// A dash and the number, or nothing for anchor 0.
    DashedNumber,
}

/// A template such as `{name}-{i}`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label(Vec<Piece>);

impl Label {
    /// No numbered key can equal one of its labels.
    pub const USUAL: &str = "{name}-{i}";

    /// A seed other than 1 is appended, so that it redraws the ring.
    pub fn new(template: &str, seed: u64) -> Result<Self> {
        let mut parts = template.split('{');
        let mut pieces = vec![Piece::Text(parts.next().unwrap_or("").into())];
        for part in parts {
            let (piece, text) = match part.split_once('}') {
                Some(("name", text)) => (Piece::Name, text),
                Some(("i", text)) => (Piece::Number, text),
                Some(("-i", text)) => (Piece::DashedNumber, text),
                _ => refuse!("\"{{{part}\" is unknown; use {{name}}, {{i}} and {{-i}}"),
            };
            pieces.extend([piece, Piece::Text(text.into())]);
        }
        if !pieces.contains(&Piece::Name) || template.len() > LONGEST {
            refuse!("it needs {{name}} and at most {LONGEST} characters, as in {}", Self::USUAL);
        }
        pieces.extend((seed != 1).then(|| Piece::Text(format!("#{seed}"))));
        Ok(Self(pieces))
    }

    /// Appends the label of a node's anchor.
    pub fn write(&self, out: &mut Vec<u8>, name: &str, number: u32) {
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => out.write_all(text.as_bytes()),
                Piece::Name => out.write_all(name.as_bytes()),
                Piece::Number => write!(out, "{number}"),
                Piece::DashedNumber if number > 0 => write!(out, "-{number}"),
                Piece::DashedNumber => Ok(()),
            }
            .expect("memory takes any write");
        }
    }
}
