//! Keys by the names that the key table and `--press` use.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

const NAMED_KEYS: [(&str, KeyCode); 12] = [
    ("←", KeyCode::Left),
    ("→", KeyCode::Right),
    ("↑", KeyCode::Up),
    ("↓", KeyCode::Down),
    ("Space", KeyCode::Char(' ')),
    ("Enter", KeyCode::Enter),
    ("Esc", KeyCode::Esc),
    ("Tab", KeyCode::Tab),
    ("Home", KeyCode::Home),
    ("PgUp", KeyCode::PageUp),
    ("PgDn", KeyCode::PageDown),
    ("Backspace", KeyCode::Backspace),
];

/// Whether Ctrl is held. AltGr arrives as Ctrl and Alt together, and is only a way to type a character.
pub fn with_control(key: KeyEvent) -> bool {
    key.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT) == KeyModifiers::CONTROL
}

/// A key's name in the table.
pub fn name_of(key: KeyEvent) -> Option<String> {
    match (NAMED_KEYS.iter().find(|(_, code)| *code == key.code), key.code) {
        (_, KeyCode::Char(letter)) if with_control(key) => Some(format!("Ctrl-{}", letter.to_ascii_uppercase())),
        (Some((name, _)), _) => Some(name.to_string()),
        (None, code) => code.as_char().map(String::from),
    }
}

/// The key that has this name in the table. The arrows also go by "Left", "Right", "Up" and "Down".
pub fn key_named(name: &str) -> Option<KeyEvent> {
    if let Some(letter) = name.strip_prefix("Ctrl-") {
        return Some(KeyEvent::new(KeyCode::Char(letter.to_lowercase().parse().ok()?), KeyModifiers::CONTROL));
    }
    let named = NAMED_KEYS.iter().find(|(known, code)| *known == name || code.to_string() == name);
    named.map(|(_, code)| *code).or_else(|| name.parse().ok().map(KeyCode::Char)).map(KeyEvent::from)
}
