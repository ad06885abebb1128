//! Whole numbers as people type them.

use crate::error::{Result, refuse};

/// Reads `10000000`, `10_000_000`, `10,000,000`, `10M`, `1.5k` or `1e7`.
pub fn parse(text: &str) -> Result<u64> {
    let lower = text.trim().to_ascii_lowercase().replace('_', "");
    let suffixes = [('k', 3), ('m', 6), ('b', 9), ('g', 9), ('t', 12)];
    let suffixed = suffixes.into_iter().find_map(|(suffix, zeros)| Some((lower.strip_suffix(suffix)?, zeros)));
    let exponent =
        || lower.split_once('e').and_then(|(number, zeros)| Some((number, zeros.parse::<u8>().ok()?.into())));
    let (number, zeros): (&str, usize) = suffixed.or_else(exponent).unwrap_or((&lower, 0));
    let (whole, fraction) = number.trim_end().split_once('.').unwrap_or((number.trim_end(), ""));
    let in_thousands = whole.split(',').skip(1).all(|group| group.len() == 3);
    // "1.000" is a thousand to some and one to others, so a point needs a suffix or an exponent.
    if !whole.is_empty() && in_thousands && fraction.len() <= zeros {
        match format!("{}{fraction:0<zeros$}", whole.replace(',', "")).parse::<u64>() {
            Ok(count) => return Ok(count),
            Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => {
                refuse!("{text} is far past every limit")
            }
            Err(_) => {}
        }
    }
    refuse!("\"{text}\" is not a whole number of 0 or more, such as 24, 10,000, 10M or 1e7")
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn every_spelling_of_ten_million_agrees() {
        for text in ["10000000", "10_000_000", "10,000,000", "10M", "10m", "1e7", "1E+7", "0.01B", " 10 M", "10,000k"] {
            assert_eq!(parse(text), Ok(10_000_000), "{text}");
        }
    }

    #[test]
    fn doubtful_numbers_are_refused() {
        for text in ["", "M", "1.5", "1.000", "1,5M", "-3", "1e-2", "1e99", "ten", "1.2345k", "NaN"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
