//! The whole screen: the frame around a view.

use super::App;
use super::canvas::Canvas;
use super::commands::QUIT;
use super::panels::{answers, footer, header, lesson, side_by_side};
use super::widgets::ascii;
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::Style;

const SMALLEST: (u16, u16) = (60, 20);

impl App {
    /// The screen `seconds` after its last change.
    pub fn draw(&mut self, buffer: &mut Buffer, seconds: f64) {
        let area = buffer.area;
        let mut canvas = Canvas { seconds, ..Canvas::new(buffer, self.theme, self.ascii) };
        if area.width < SMALLEST.0 || area.height < SMALLEST.1 {
            let text = format!(
                "ringlab needs a larger window: 80x24 is good, and this is {}x{}. {QUIT} quits.",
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
    let lesson = app.lesson.as_ref().map(|script| lesson::Panel::new(canvas, app, script, area.width, is_tall));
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
