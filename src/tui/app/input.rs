//! From keys, clicks and pastes to commands, by way of whatever lies open on top of the screen.

use super::{App, Journey, Menu, fields, stepped};
use crate::tui::{key_names, keymap};
use crate::words::printable;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, MouseButton, MouseEventKind};

/// Swift's longest names fit, and a stray paste cannot take much memory.
const LONGEST_TYPED: usize = 2048;

pub enum Overlay {
    Help,
    CommandLine,
    Settings {
        row: usize,
        typed: String,
    },
    /// A key to follow, as far as it has been typed.
    Key(String),
    Picker {
        menu: Menu,
        row: usize,
    },
}

impl App {
    /// Acts on an event, and says whether the screen may have changed.
    pub fn handle(&mut self, event: Event) -> bool {
        match event {
            Event::Key(key) if key.kind == KeyEventKind::Press => {
                self.begin_answer();
                self.press(key);
            }
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
                let hit = self.clicks.iter().rfind(|(area, _)| area.contains((mouse.column, mouse.row).into()));
                let Some(&(_, command)) = hit else { return false };
                self.begin_answer();
                self.overlay.take_if(|overlay| matches!(overlay, Overlay::Key(_)));
                self.apply(command);
            }
            Event::Paste(text) => self.type_text(text.lines().next().unwrap_or("")),
            Event::Resize(..) => {}
            _ => return false,
        }
        self.sync();
        true
    }

    fn begin_answer(&mut self) {
        (self.notice, self.was_edited) = (None, false);
        self.scales.forget_rescales();
    }

    fn press(&mut self, key: KeyEvent) {
        if !key_names::with_control(key) && self.overlay_takes(key.code) {
            return;
        }
        let Some(name) = key_names::name_of(key) else { return };
        match (keymap::in_force(&name, self.place()), keymap::lookup(&name).next()) {
            (Some((_, command)), _) => self.apply(command),
            (None, Some((binding, _))) => self.refuse(format!("{name} ({}) works {}.", binding.help, binding.scope)),
            (None, None) => self.refuse(format!("{} does nothing. Press ? for the keys.", printable(&name))),
        }
    }

    /// Lets the open overlay have a key, and says whether it wanted it.
    fn overlay_takes(&mut self, key: KeyCode) -> bool {
        let way = if matches!(key, KeyCode::Up | KeyCode::Left) { -1 } else { 1 };
        match (&mut self.overlay, key) {
            (None, _) => return false,
            (Some(Overlay::Help | Overlay::CommandLine), _) => {
                self.overlay = None;
                return matches!(key, KeyCode::Esc | KeyCode::Enter | KeyCode::Char('?' | ' ' | 'C'));
            }
            (Some(Overlay::Picker { menu, row }), _) => match (*menu, key) {
                (_, KeyCode::Up | KeyCode::Down | KeyCode::Left | KeyCode::Right) => {
                    *row = stepped(*row, way, 1, menu.items().len())
                }
                // A presentation clicker has no Enter.
                (menu, KeyCode::Enter | KeyCode::PageDown) => {
                    let row = *row;
                    self.pick(menu, row);
                }
                (menu, KeyCode::Char(digit @ '1'..='9')) => self.pick(menu, digit as usize - '1' as usize),
                (_, other) => {
                    self.overlay = None;
                    return matches!(other, KeyCode::Esc | KeyCode::PageUp);
                }
            },
            (Some(Overlay::Key(typed)), _) => match key {
                KeyCode::Char(letter) => self.type_text(&letter.to_string()),
                KeyCode::Backspace => drop(typed.pop()),
                KeyCode::Enter if !typed.is_empty() => (self.journey, self.overlay) = (Journey::beginning(typed), None),
                KeyCode::Enter | KeyCode::Esc => self.overlay = None,
                _ => {}
            },
            (Some(Overlay::Settings { row, typed }), _) => match key {
                KeyCode::Up | KeyCode::Down => {
                    (*row, *typed) = (stepped(*row, way, 1, fields::ALL.len()), String::new())
                }
                KeyCode::Left | KeyCode::Right => {
                    typed.clear();
                    let field = &fields::ALL[*row];
                    self.turn(field, way);
                }
                KeyCode::Enter if !typed.is_empty() => {
                    let (field, value) = (&fields::ALL[*row], std::mem::take(typed));
                    self.set(field, &value);
                }
                KeyCode::Backspace => drop(typed.pop()),
                // A value starts with a digit, so that the other keys stay live.
                KeyCode::Char(letter) if letter.is_ascii_digit() || !typed.is_empty() => {
                    self.type_text(&letter.to_string())
                }
                KeyCode::Enter | KeyCode::Char('c') => self.overlay = None,
                _ => return false,
            },
        }
        true
    }

    fn type_text(&mut self, text: &str) {
        match &mut self.overlay {
            Some(Overlay::Settings { typed, .. } | Overlay::Key(typed))
                if typed.len() + text.len() <= LONGEST_TYPED =>
            {
                typed.push_str(text)
            }
            Some(Overlay::Settings { .. } | Overlay::Key(_)) => {
                self.refuse(format!("That is longer than {LONGEST_TYPED} bytes."))
            }
            _ => self.refuse("There is nothing to paste into here."),
        }
    }

    pub(super) fn choose(&mut self, chosen: usize) {
        if let Some(Overlay::Picker { menu, .. }) = self.overlay {
            self.pick(menu, chosen);
        } else if let Some(Overlay::Settings { row, typed }) = &mut self.overlay {
            typed.clear();
            if let Some(field) = fields::ALL.get(chosen).filter(|_| std::mem::replace(row, chosen) == chosen) {
                self.turn(field, 1);
            }
        }
    }
}
