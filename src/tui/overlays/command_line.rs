//! The shell command that opens the current screen.

use crate::tui::commands::SAVE;
use crate::tui::prelude::*;
use ratatui::widgets::Clear;

/// It has no frame at the sides, so that its lines can be selected and pasted as they are.
pub struct CommandLine;

impl super::Overlay for CommandLine {
    fn draw(&self, canvas: &mut Canvas, screen: Rect, app: &App) {
        let mut lines = vec!["ringlab".to_owned()];
        for option in app.session.view_settings.options_with(&app.session.scenario, app.session.followed.as_deref()) {
            let last = lines.last_mut().expect("there is a first line");
            if last.width() + option.width() + 3 <= screen.width.into() {
                *last += &format!(" {option}");
            } else {
                *last += " \\";
                lines.push(format!("  {option}"));
            }
        }
        if lines.len() + 4 > screen.height.into() || lines.iter().any(|line| line.width() > screen.width.into()) {
            lines = vec![format!("It is too long for this window. Press {SAVE} to save a scenario.")];
        }
        let area = screen.centered_vertically(Length(lines.len() as u16 + 4));
        Clear.render(area, canvas.buffer);
        canvas.clicks = vec![(screen, Click::Close)];
        canvas.heading(
            area,
            "This screen's command line",
            &[when(app.session.results.pinned.is_some(), "for the live side")],
        );
        canvas.heading(row(area, area.height - 1), "", &["Shift and drag selects it  Esc".into()]);
        canvas.lines(below(area, 2), lines.into_iter().map(String::bold));
    }
}
