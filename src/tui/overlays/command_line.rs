//! The shell command that opens the current screen.

use crate::tui::App;
use crate::tui::canvas::Click;
use crate::tui::canvas::{Canvas, row};
use ratatui::layout::Constraint::Length;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::{Clear, Widget};
use unicode_width::UnicodeWidthStr;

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
            lines = vec![format!(
                "It is too long for this window. Press {} to save a scenario.",
                crate::tui::commands::SAVE
            )];
        }
        let area = screen.centered_vertically(Length(lines.len() as u16 + 4));
        Clear.render(area, canvas.buffer);
        canvas.clicks = vec![(screen, Click::Close)];
        canvas.heading(
            area,
            "This screen's command line",
            &[if app.session.results.pinned.is_some() { "for the live side" } else { "" }.into()],
        );
        canvas.heading(row(area, area.height - 1), "", &["Shift and drag selects it  Esc".into()]);
        (2..)
            .zip(lines)
            .for_each(|(line, text)| _ = canvas.text(row(area, line), Span::styled(text, Style::new().bold())));
    }
}
