//! The side panel in which every setting can be stepped or typed, while the charts follow.

use crate::tui::prelude::*;
use crate::tui::widgets::panel;

use crate::settings::{self, Setting};

#[derive(Default)]
pub struct Editor {
    chosen: usize,
    typed: String,
}

/// The settings that have a row, each with its label. The preset comes last, since it replaces all the others.
fn rows() -> Vec<(&'static Setting, &'static str)> {
    let all = settings::ALL[1..].iter().chain(&settings::ALL[..1]);
    all.filter_map(|&setting| Some((setting, setting.row.as_ref()?.0))).collect()
}

impl super::Overlay for Editor {
    fn side_width(&self) -> Option<u16> {
        Some(38)
    }

    fn takes(mut self: Box<Self>, input: Input, app: &mut App) -> bool {
        let (rows, session, mut is_wanted) = (rows(), &mut app.session, true);
        let (setting, way) =
            (rows[self.chosen].0, if matches!(input, Input::Key(KeyCode::Up | KeyCode::Left)) { -1 } else { 1 });
        match input {
            Input::Key(KeyCode::Up | KeyCode::Down) => {
                *self = Self { chosen: stepped(self.chosen, way, 1, rows.len()), ..Self::default() }
            }
            Input::Click(chosen) if chosen != self.chosen => {
                *self = Self { chosen: chosen.min(rows.len() - 1), ..Self::default() }
            }
            Input::Key(KeyCode::Left | KeyCode::Right) | Input::Click(_) => {
                self.typed.clear();
                session.turn(setting, way);
            }
            Input::Key(KeyCode::Enter) if !self.typed.is_empty() => {
                _ = session.set(setting, &std::mem::take(&mut self.typed))
            }
            Input::Key(KeyCode::Backspace) => _ = self.typed.pop(),
            // A value starts with a digit, so that the other keys stay live.
            Input::Key(KeyCode::Char(letter)) if letter.is_ascii_digit() || !self.typed.is_empty() => {
                session.append(&mut self.typed, &letter.to_string())
            }
            Input::Text(text) => session.append(&mut self.typed, text),
            Input::Key(KeyCode::Enter | KeyCode::Char('c')) => return true,
            _ => is_wanted = false,
        }
        app.overlay = Some(self);
        is_wanted
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect, app: &App) {
        let (chosen, typed, rows) = (self.chosen, self.typed.as_str(), rows());
        let hint = if typed.is_empty() { "←→ or type a number  Esc" } else { "Enter sets it" };
        let inside = panel::open(canvas, top(area, rows.len() as u16 + 2), "Settings", hint);
        let first = (chosen + 1).saturating_sub(inside.height.into());
        for ((number, (setting, label)), line) in rows.into_iter().enumerate().skip(first).zip(0..) {
            let rest = panel::item(canvas, row(inside, line), Click::Item(number), number == chosen, label, 7);
            let (value, style) = match (number == chosen, typed) {
                (true, "") => (app.session.value_of(setting), canvas.theme.accent().reversed()),
                (true, typed) => (format!("{typed}_"), canvas.theme.accent()),
                (false, _) => (app.session.value_of(setting), Style::new().bold()),
            };
            canvas.text_right(rest, Span::styled(clipped(&value, 17), style));
        }
    }
}
