//! The whole screen: the frame around a view.

use super::commands::QUIT;
use super::panels::{answers, footer, header, lesson, side_by_side};
use super::widgets::ascii;
use crate::tui::prelude::*;

const SMALLEST: (u16, u16) = (60, 20);

/// How the screen is drawn, and what a click on it means.
#[derive(Default)]
pub struct Display {
    pub theme: super::Theme,
    pub ascii: bool,
    /// Whether a lesson's picture is drawn alone, without its words and keys.
    pub is_slide: bool,
    pub clicks: Vec<(Rect, Click)>,
}

impl Display {
    pub fn click_at(&self, x: u16, y: u16) -> Option<Click> {
        self.clicks.iter().rfind(|(area, _)| area.contains((x, y).into())).map(|(_, click)| *click)
    }
}

impl App {
    /// The screen `seconds` after its last change.
    pub fn draw(&mut self, buffer: &mut Buffer, seconds: f64) {
        let area = buffer.area;
        let mut canvas = Canvas { seconds, ..Canvas::new(buffer, self.display.theme, self.display.ascii) };
        if area.width < SMALLEST.0 || area.height < SMALLEST.1 {
            let size = format!("{}x{}", area.width, area.height);
            let text = format!("ringlab needs a larger window: 80x24 is good, and this is {size}. {QUIT} quits.");
            canvas.paragraph(area, &text, Style::new());
        } else {
            draw_screen(&mut canvas, area.inner(Margin::new(1, 0)), self);
        }
        self.display.clicks = canvas.clicks;
        if self.display.ascii {
            ascii::convert(buffer);
        }
    }
}

fn draw_screen(canvas: &mut Canvas, area: Rect, app: &App) {
    let is_tall = area.height >= 32;
    let lesson = app.lesson.as_ref().map(|player| lesson::Panel::new(canvas, app, player, area.width, is_tall));
    let foot_rows = lesson.as_ref().map_or(2, lesson::Panel::height);
    let has_answers = app.page().wants_answers(area) && !canvas.is_calm && (lesson.is_none() || is_tall);
    let rows =
        [Length(if canvas.is_calm { 1 } else { 2 }), Fill(1), Length(3 * u16::from(has_answers)), Length(foot_rows)];
    let [top, mut body, answers, foot] = Layout::vertical(rows).spacing(u16::from(is_tall)).areas(area);
    match lesson.as_ref().filter(|_| canvas.is_calm) {
        Some(lesson) => lesson.draw_top(canvas, top, app),
        None => header::draw(canvas, top, app),
    }
    let (session, side_width) = (&app.session, app.overlay.as_ref().and_then(|overlay| overlay.side_width()));
    let mut on_top = area;
    if let Some(width) = side_width {
        [body, on_top] = Layout::horizontal([Fill(1), Length(width)]).spacing(1).areas(body);
    }
    let round = session.round_at(canvas.seconds);
    if let Some(charted) = round.as_ref().or(session.results.live.as_ref()) {
        match session.results.pinned.as_ref().filter(|_| !session.view_settings.shows_study() && body.width >= 58) {
            Some(pinned) => side_by_side::draw(canvas, body, session, app.page(), [pinned, charted]),
            None => app.page().draw(canvas, body, session, charted),
        }
        answers::draw(canvas, answers, session, charted, &[0, 1, 2]);
    }
    match lesson {
        Some(lesson) => lesson.draw(canvas, foot, app, round.as_ref()),
        None => footer::draw(canvas, foot, app, round.as_ref()),
    }
    canvas.point();
    app.overlay.iter().for_each(|overlay| overlay.draw(canvas, on_top, app));
}
