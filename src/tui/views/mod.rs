//! From state to screen: the frame around the views, and one file for each.

mod answers;
mod command_line;
mod compare;
mod distribution;
mod failure;
mod footer;
mod growth;
mod hash_space;
mod header;
mod help;
mod lesson;
mod load;
mod node_chart;
mod picker;
mod ring;
mod settings;
mod side_by_side;
mod sweep;

use super::app::{App, Overlay};
use super::canvas::Canvas;
use super::widgets::ascii;
use crate::look::View;
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::Style;

const SMALLEST: (u16, u16) = (60, 20);

impl App {
    pub fn draw(&mut self, buffer: &mut Buffer) {
        let area = buffer.area;
        let mut canvas = Canvas::new(buffer, self.theme, self.ascii);
        if area.width < SMALLEST.0 || area.height < SMALLEST.1 {
            let text = format!(
                "ringlab needs a larger window: 80x24 is good, and this is {}x{}. q quits.",
                area.width, area.height
            );
            canvas.paragraph(area, &text, Style::new());
        } else {
            draw_screen(&mut canvas, area.inner(Margin::new(1, 0)), self);
        }
        self.clicks = canvas.clicks;
        if self.ascii {
            ascii::convert(buffer);
        }
    }
}

fn draw_screen(canvas: &mut Canvas, area: Rect, app: &App) {
    let is_tall = area.height >= 32;
    let lesson = app.script.as_ref().map(|script| lesson::Panel::new(canvas, app, script, area.width, is_tall));
    let foot_rows = lesson.as_ref().map_or(2, lesson::Panel::height);
    let answer_rows = if lesson.is_none() || is_tall { 3 } else { 0 };
    let [top, mut body, answers, foot] = Layout::vertical([Length(3), Fill(1), Length(answer_rows), Length(foot_rows)])
        .spacing(u16::from(is_tall))
        .areas(area);
    header::draw(canvas, top, app);
    if let Some(Overlay::Settings { row, typed }) = &app.overlay {
        let side;
        [body, side] = Layout::horizontal([Fill(1), Length(settings::WIDTH)]).spacing(1).areas(body);
        settings::draw(canvas, side, app, *row, typed);
    }
    if let Some(shown) = &app.shown {
        match (&app.pinned, app.look.view) {
            (Some(pinned), _) if !app.look.shows_study() && body.width >= 58 => {
                side_by_side::draw(canvas, body, app, [pinned, shown])
            }
            (_, View::Load) => load::draw(canvas, body, app, shown),
            (_, View::Ring) => ring::draw(canvas, body, app, shown),
            (_, View::Failure) => failure::draw(canvas, body, app, shown),
            (_, View::Growth) => growth::draw(canvas, body, app, shown),
            (_, View::Compare) => compare::draw(canvas, body, app),
        }
        answers::draw(
            canvas,
            answers,
            app,
            shown,
            lesson.as_ref().map_or(&[0, 1, 2], |lesson| &lesson.answers_allowed),
        );
    }
    match lesson {
        Some(lesson) => lesson.draw(canvas, foot, app),
        None => footer::draw(canvas, foot, app),
    }
    canvas.point();
    match &app.overlay {
        Some(Overlay::Help) => help::draw(canvas, area, app),
        Some(Overlay::CommandLine) => command_line::draw(canvas, area, app),
        Some(Overlay::Picker { menu, row }) => picker::draw(canvas, area, menu.title(), &menu.items(), *row),
        _ => {}
    }
}

/// Splits off a side panel on the right, unless the area is too narrow for one.
fn with_side(area: Rect) -> [Rect; 2] {
    if area.width < 58 {
        return [area, Rect::ZERO];
    }
    Layout::horizontal([Fill(1), Length((area.width / 4).max(21))])
        .spacing(if area.width < 90 { 1 } else { 3 })
        .areas(area)
}
