//! Weights with a decimal point or a decimal comma, and with or without thousands marks.

use crate::error::{Result, refuse};
use crate::text::clipped;

const MARKS: [char; 2] = ['.', ','];
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\'', '’', '_'];

/// The number that `text` is if `MARKS[mark]` is the decimal mark and the other groups thousands.
fn with_mark(text: &str, mark: usize) -> Option<f64> {
    let (whole, fraction) = text.split_once(MARKS[mark]).unwrap_or((text, ""));
    let groups: Vec<&str> = whole.split(|c| c == MARKS[1 - mark] || SPACERS.contains(&c)).collect();
    let in_thousands = matches!(groups[0].len(), 1..=3)
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let point = if fraction.is_empty() { "" } else { "." };
    (groups.len() == 1 || in_thousands)
        .then(|| format!("{}{point}{fraction}", groups.concat()).parse().ok())?
        .filter(|weight: &f64| !weight.is_nan())
}

fn readings(text: &str) -> [Option<f64>; 2] {
    match text.parse::<u32>() {
        Ok(plain) => [Some(plain.into()); 2],
        Err(_) => [0, 1].map(|mark| with_mark(text, mark)),
    }
}

/// What a column's clear cells say about its decimal mark, which decides cells such as "1,500".
pub(super) struct Notation {
    seen: [bool; 2],
    point_is_usual: bool,
    /// The most digits of a cell that has no mark at all.
    plain_digits: usize,
}

impl Notation {
    /// `point_is_usual` says that "1.500" is one and a half unless another cell speaks against it.
    pub fn new(point_is_usual: bool) -> Self {
        Self { seen: [false; 2], point_is_usual, plain_digits: 0 }
    }

    pub fn learn(&mut self, text: &str) {
        match readings(text) {
            [Some(_), None] => self.seen[0] = true,
            [None, Some(_)] => self.seen[1] = true,
            _ if text.bytes().all(|byte| byte.is_ascii_digit()) => {
                self.plain_digits = self.plain_digits.max(text.len())
            }
            _ => {}
        }
    }

    pub fn read(&self, text: &str) -> Result<f64> {
        // Beside "800" or "4", a cell such as "12.000" may well be thousands.
        let looks_decimal = self.point_is_usual && self.plain_digits <= if text.ends_with('0') { 0 } else { 2 };
        match (readings(text), self.seen) {
            _ if text.is_empty() => refuse!("the weight is empty; give every node one, or delete the weight column"),
            ([None, None], _) => refuse!("weight \"{}\" is not a number such as 2, 1.5 or 1,5", clipped(text, 40)),
            ([Some(weight), None] | [None, Some(weight)], _) => Ok(weight),
            ([Some(weight), Some(same)], _) if weight == same => Ok(weight),
            ([Some(weight), _], [true, false]) | ([_, Some(weight)], [false, true]) => Ok(weight),
            ([Some(weight), _], [false, false]) if looks_decimal && text.contains('.') => Ok(weight),
            ([Some(one), Some(other)], _) => {
                let (less, more) = (one.min(other), one.max(other));
                refuse!(
                    "weight \"{text}\" could be {less} or {more}; write {text}0 for the first, or {more} for the second"
                )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(point_is_usual: bool, cells: &[&str]) -> Option<Vec<f64>> {
        let mut notation = Notation::new(point_is_usual);
        cells.iter().for_each(|cell| notation.learn(cell));
        cells.iter().map(|cell| notation.read(cell).ok()).collect()
    }

    #[test]
    fn clear_cells_decide_the_doubtful_ones() {
        assert_eq!(column(false, &["1,5", "1.500", "2,125"]), Some(vec![1.5, 1500.0, 2.125]));
        assert_eq!(column(false, &["1,234.5", "1,500", "2.125"]), Some(vec![1234.5, 1500.0, 2.125]));
        assert_eq!(column(true, &["1.819", "4 000", "1e3", "2"]), Some(vec![1.819, 4000.0, 1000.0, 2.0]));
        assert_eq!(column(false, &["0,125", "1234,567", "1.000.000"]), Some(vec![0.125, 1234.567, 1e6]));
    }

    #[test]
    fn doubt_and_nonsense_are_refused() {
        for cells in
            [&["1,500", "2"][..], &["1.500"], &["1,5", "2.5", "1,500"], &["1 5"], &["4 TB"], &["1,2,3"], &["NaN"]]
        {
            assert_eq!(column(false, cells), None, "{cells:?}");
        }
    }
}
