//! The panel under the charts in which a lesson speaks.

use super::{answers, footer};
use crate::lesson::Phrase;
use crate::report::answers::Verdict;
use crate::text::clipped;
use crate::tui::App;
use crate::tui::canvas::Click;
use crate::tui::canvas::{Canvas, below, row, wrap};
use crate::tui::commands::BACK_TO_SCRIPT;
use crate::tui::lesson_player::{LessonPlayer, Voice};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

/// Rows for the words, so that the charts keep their size from step to step.
const LEAST_ROWS: usize = 5;
/// Longer lines are hard to read.
const WIDEST: u16 = 100;

pub struct Panel<'a> {
    script: &'a LessonPlayer,
    lines: Vec<Line<'static>>,
    is_off_script: bool,
    /// Which of the three answers it shows, in a window too low to have them elsewhere.
    answers: Vec<usize>,
    /// Which of them may be shown at all. They would give away what a step asks to predict.
    pub answers_allowed: Vec<usize>,
}

/// A label and a phrase, wrapped, with the figures set off.
fn wrapped(label: &str, phrase: &Phrase, width: u16, [words, figures]: [Style; 2]) -> Vec<Line<'static>> {
    let (text, mut from) = (format!("{label}{}", phrase.text), 0);
    let style_at = |at: usize| match at.checked_sub(label.len()) {
        Some(at) if !phrase.figures.iter().any(|figure| figure.contains(&at)) => words,
        _ => figures,
    };
    let line = |line: std::borrow::Cow<str>| {
        let start = from + text[from..].find(&*line).unwrap_or(0);
        from = start + line.len();
        let letters: Vec<(char, Style)> =
            line.char_indices().map(|(at, letter)| (letter, style_at(start + at))).collect();
        let span =
            |run: &[(char, Style)]| Span::styled(run.iter().map(|(letter, _)| letter).collect::<String>(), run[0].1);
        letters.chunk_by(|a, b| a.1 == b.1).map(span).collect()
    };
    wrap(&text, width.min(WIDEST)).into_iter().map(line).collect()
}

impl<'a> Panel<'a> {
    /// It also tells `canvas` what the step points at.
    pub fn new(canvas: &mut Canvas, app: &App, script: &'a LessonPlayer, width: u16, has_answers: bool) -> Self {
        let (step, theme, plain) = (script.step(), canvas.theme, Style::new());
        let unquoted = |text: &str| Phrase { text: text.into(), figures: Vec::new() };
        let mut panel = Self {
            script,
            lines: Vec::new(),
            is_off_script: false,
            answers: Vec::new(),
            answers_allowed: vec![0, 1, 2],
        };
        match script.voice(&app.session) {
            Voice::Narrating(narration) => {
                canvas.pointed = step.point;
                panel.answers.extend(answers::SPOTS.iter().position(|&spot| Some(spot) == step.point));
                if narration.ask.is_some() {
                    panel.answers_allowed.clone_from(&panel.answers);
                }
                panel.lines = wrapped("", &narration.say, width, [plain, theme.accent()]);
                let prompt = [plain.bold(), theme.verdict(Verdict::Doubtful).style().bold()];
                panel.lines.extend(narration.ask.iter().flat_map(|ask| wrapped("Predict: ", ask, width, prompt)));
            }
            Voice::Waiting => {
                (panel.lines, panel.answers_allowed) = (vec![canvas.muted("Counting…").into()], Vec::new())
            }
            Voice::Broken(fault) => {
                panel.lines =
                    wrapped("", &unquoted(&fault.to_string()), width, [theme.verdict(Verdict::Bad).style(); 2])
            }
            Voice::OffScript => (panel.is_off_script, panel.answers) = (true, vec![0, 1, 2]),
        }
        let task = [plain.bold(), theme.verdict(Verdict::Good).style().bold()];
        panel.lines.extend(step.task.iter().flat_map(|text| wrapped("Try: ", &unquoted(text), width, task)));
        if panel.is_off_script && step.task.is_none() {
            let changes = app.session.scenario.differences_from(&step.scenario).join(", ");
            let text =
                if changes.is_empty() { "You are exploring.".into() } else { format!("You changed: {changes}.") };
            panel.lines.push(clipped(&text, width.into()).into());
        }
        panel.answers.retain(|_| !has_answers);
        panel
    }

    pub fn height(&self) -> u16 {
        (self.answers.len() + self.lines.len()).max(LEAST_ROWS) as u16 + 2
    }

    pub fn draw(self, canvas: &mut Canvas, area: Rect, app: &App) {
        let LessonPlayer { lesson, at } = self.script;
        let mut inside = below(area, 1);
        if let Some(charted) = &app.session.results.live {
            answers::draw(canvas, inside, &app.session, charted, &self.answers);
            inside = below(inside, self.answers.len() as u16);
        }
        let (page, back) = (format!("step {} of {}", at + 1, lesson.steps.len()), BACK_TO_SCRIPT.0);
        let title = clipped(&lesson.title, usize::from(area.width / 2));
        canvas.heading(area, &title, std::slice::from_ref(&page));
        if self.is_off_script {
            let note = Span::styled(format!(" {back} returns to {page} "), canvas.theme.pointer());
            canvas.text_right(area, note);
            canvas.clicks.push((row(area, 0), Click::Key(back)));
        }
        (0..inside.height.saturating_sub(1))
            .zip(self.lines)
            .for_each(|(line, text)| _ = canvas.text(row(inside, line), text));
        let last = row(area, area.height.saturating_sub(1));
        match footer::notice(canvas, app) {
            Some((text, style)) => _ = canvas.text(last, Span::styled(clipped(&text, last.width.into()), style)),
            None => footer::draw_keys(canvas, last, app),
        }
    }
}
