//! Numbers and users' text as people should read them.

use std::borrow::Cow;
use unicode_truncate::UnicodeTruncateStr;

/// `1234567` as "1,234,567".
pub fn grouped(count: impl TryInto<u128>) -> String {
    let digits = count.try_into().unwrap_or(u128::MAX).to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
}

/// A load or share to the nearest whole copy, grouped.
pub fn whole(count: f64) -> String {
    grouped(count.round() as u64)
}

/// Three significant digits and a suffix: "543k", "1.25M".
pub fn compact(value: f64) -> String {
    let scales = [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")];
    let (scale, suffix) = scales.into_iter().find(|(scale, _)| value.abs() >= scale * 0.9995).unwrap_or((1.0, ""));
    format!("{}{suffix}", significant(value / scale, 3))
}

/// `value` with at least `digits` significant digits and no trailing zeros.
pub fn significant(value: f64, digits: i32) -> String {
    if value == 0.0 {
        return "0".into();
    }
    let decimals = (digits - 1 - value.abs().log10().floor() as i32).max(0) as usize;
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
}

/// A percentage with its sign: "+0.8%", "-67.0%", "+334%".
pub fn signed(percent: f64) -> String {
    let size = match percent.abs() {
        size if size < 0.005 => return "0%".into(),
        size if size < 0.095 => format!("{size:.2}"),
        size if size < 99.95 => format!("{size:.1}"),
        size if size < 99_999.5 => format!("{size:.0}"),
        size => compact(size),
    };
    format!("{}{size}%", if percent < 0.0 { '-' } else { '+' })
}

/// A part of a whole as a percentage. It reads "0%" or "100%" only when that is exactly so.
pub fn share(part: f64, whole: f64) -> String {
    match percent(part, whole) {
        0.0 => "0%".into(),
        percent if (percent - 100.0).abs() < 1e-11 => "100%".into(),
        percent if percent < 0.0001 => "<0.0001%".into(),
        percent if percent < 0.095 => format!("{}%", significant(percent, 1)),
        percent if percent < 0.95 => format!("{percent:.2}%"),
        percent if (99.95..100.0).contains(&percent) => ">99.9%".into(),
        percent => format!("{percent:.1}%"),
    }
}

/// A ratio: "1.18x", "100x".
pub fn times(ratio: f64) -> String {
    if ratio < 9.995 { format!("{ratio:.2}x") } else { format!("{}x", compact(ratio.round())) }
}

/// `part` in percent of `whole`; nothing of nothing is zero.
pub fn percent(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { 100.0 * part / whole } else { 0.0 }
}

/// "1 node", "24 nodes", "3 copies".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match (count.try_into().unwrap_or(u64::MAX), noun.strip_suffix('y').filter(|stem| !stem.ends_with('e'))) {
        (1, _) => format!("1 {noun}"),
        (count, Some(stem)) => format!("{} {stem}ies", grouped(count)),
        (count, None) => format!("{} {noun}s", grouped(count)),
    }
}

/// Whether a row of a table with this name sums up others: "Total:", "Grand total", "Subtotal east".
pub fn names_a_sum(name: &str) -> bool {
    const WORDS: [&str; 8] = ["total", "totals", "subtotal", "sub-total", "sum", "overall", "summe", "gesamt"];
    name.split([' ', ':', '*', '(', ')']).any(|word| WORDS.iter().any(|sum| word.eq_ignore_ascii_case(sum)))
}

/// `text` with a capital first letter.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `words` if `condition` holds, and otherwise nothing.
pub fn when(condition: bool, words: impl Into<String>) -> String {
    if condition { words.into() } else { String::new() }
}

/// A switch's position.
pub fn on_off(on: bool) -> &'static str {
    if on { "on" } else { "off" }
}

/// Whether a character could steer a terminal, reorder a line or spoil an XML file.
pub fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Replaces each character that [`steers`].
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(steers) { text.replace(steers, "\u{fffd}").into() } else { text.into() }
}

/// Text that stays text in SVG and HTML.
pub fn as_markup(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Printable text of at most `columns` terminal cells, with an ellipsis if it was longer.
pub fn clipped(text: &str, columns: usize) -> String {
    let text = printable(text);
    match text.unicode_truncate(columns) {
        (all, _) if all.len() == text.len() => all.into(),
        _ if columns == 0 => String::new(),
        _ => format!("{}…", text.unicode_truncate(columns - 1).0),
    }
}

/// [`clipped`] for names, which keep their end: that is where `host-01` and `host-02` differ.
pub fn shortened(name: &str, columns: usize) -> String {
    let name = printable(name);
    match name.unicode_truncate_start(columns.saturating_sub(1) / 2) {
        _ if name.unicode_truncate(columns).0.len() == name.len() => name.into(),
        (end, width) => clipped(&name, columns - width) + end,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_turns_some_into_none_or_all() {
        let shares = [0.0, 1.0, 9_260.0, 16_718_500.0, 99_999_999.0, 1e8].map(|part| share(part, 1e8));
        assert_eq!(shares, ["0%", "<0.0001%", "0.009%", "16.7%", ">99.9%", "100%"]);
    }

    #[test]
    fn compact_numbers_carry_into_the_next_suffix() {
        assert_eq!([0.0, 2.5, 543_110.0, 999_900.0, 1e10].map(compact), ["0", "2.5", "543k", "1M", "10B"]);
    }

    #[test]
    fn clipping_counts_cells_and_defuses_escapes() {
        assert_eq!(clipped("東京データ", 6), "東京…");
        assert_eq!(shortened("eu-central-1a", 9), "eu-c…l-1a");
        assert_eq!(clipped("a\x1b[2J", 9), "a\u{fffd}[2J");
    }
}
