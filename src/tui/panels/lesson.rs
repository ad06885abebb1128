//! The panel under the charts in which a lesson speaks.

use super::{answers, footer, header};
use crate::lesson::Phrase;
use crate::tui::commands::{BACK_TO_SCRIPT, DISMISS, HELP, STEP_BACK, STEP_ON};
use crate::tui::lesson_player::{LessonPlayer, Voice};
use crate::tui::prelude::*;

/// Rows for the words, so that the charts keep their size from step to step.
const LEAST_ROWS: usize = 4;
/// Longer lines are hard to read.
const WIDEST: u16 = 100;

pub struct Panel<'a> {
    player: &'a LessonPlayer,
    lines: Vec<Line<'static>>,
    is_off_script: bool,
    /// Which of the three answers it shows, in a window too low to have them elsewhere.
    answers: Vec<usize>,
    is_slide: bool,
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
        let runs = line.char_indices().chunk_by(|(at, _)| style_at(start + at));
        runs.into_iter()
            .map(|(style, run)| Span::styled(String::from_iter(run.map(|(_, letter)| letter)), style))
            .collect()
    };
    wrap(&text, width.min(WIDEST)).into_iter().map(line).collect()
}

impl<'a> Panel<'a> {
    /// It also tells `canvas` what the step points at.
    pub fn new(canvas: &mut Canvas, app: &App, player: &'a LessonPlayer, width: u16, has_answers: bool) -> Self {
        let (step, theme, plain) = (player.step(), canvas.theme, Style::new());
        let unquoted = |text: &str| Phrase { text: text.into(), figures: Vec::new() };
        let mut panel = Self {
            player,
            lines: Vec::new(),
            is_off_script: false,
            answers: Vec::new(),
            is_slide: app.display.is_slide,
        };
        let voice = player.voice(&app.session);
        canvas.is_calm = !matches!(voice, Voice::OffScript);
        canvas.pointed = step.point.filter(|_| canvas.is_calm);
        match voice {
            Voice::Narrating(narration) => {
                panel.answers.extend(answers::SPOTS.iter().position(|&spot| Some(spot) == step.point));
                panel.lines = wrapped("", &narration.say, width, [plain, theme.accent()]);
                let label = format!("{}: ", step.question_word());
                let prompt = [plain.bold(), theme.judged(Verdict::Doubtful)];
                panel.lines.extend(narration.ask.iter().flat_map(|ask| wrapped(&label, ask, width, prompt)));
            }
            Voice::Waiting => panel.lines = vec![canvas.muted("Counting…").into()],
            Voice::Broken(fault) => {
                panel.lines =
                    wrapped("", &unquoted(&fault.to_string()), width, [theme.verdict(Verdict::Bad).style(); 2])
            }
            Voice::OffScript => (panel.is_off_script, panel.answers) = (true, vec![0, 1, 2]),
        }
        let task = [plain.bold(), theme.judged(Verdict::Good)];
        panel.lines.extend(step.task.iter().flat_map(|text| wrapped("Try: ", &unquoted(text), width, task)));
        if panel.is_off_script && step.task.is_none() {
            let changes = app.session.scenario.differences_from(&step.scenario).join(", ");
            let text =
                if changes.is_empty() { "You are exploring.".into() } else { format!("You changed: {changes}.") };
            panel.lines.push(clipped(&text, width.into()).into());
        }
        panel.answers.retain(|_| !(has_answers && panel.is_off_script));
        panel
    }

    pub fn height(&self) -> u16 {
        let least = if self.is_off_script { 1 } else { LEAST_ROWS };
        (self.answers.len() + if self.is_slide { 0 } else { self.lines.len().max(least) + 1 }) as u16
    }

    fn page(&self) -> String {
        format!("step {} of {}", self.player.at + 1, self.player.lesson.steps.len())
    }

    /// The row above the picture: the lesson, and the settings that the step is about.
    pub fn draw_top(&self, canvas: &mut Canvas, mut line: Rect, app: &App) {
        if !self.is_slide {
            let title = clipped(&self.player.lesson.title, usize::from(line.width / 2));
            line = after(canvas.text(line, canvas.key(title)), 3);
        }
        let (shown, finer) = (&self.player.step().shown, app.session.scenario.about().finer);
        // The model's switch is the one that says how fine the ring is.
        let is_wanted = |setting: &crate::settings::Setting| {
            shown.contains(&setting.name)
                || (setting == &crate::settings::MODEL && finer.is_some_and(|(finer, _)| shown.contains(&finer.name)))
        };
        header::draw_switches(canvas, line, app, is_wanted);
    }

    /// The rule between the picture and the words, with what is happening and the keys.
    fn draw_rule(&self, canvas: &mut Canvas, line: Rect, app: &App, round: Option<(String, Style)>) {
        canvas.styled(line, "─".repeat(line.width.into()), canvas.theme.rule());
        let (page, back) = (self.page(), BACK_TO_SCRIPT.0);
        let mut rest = if self.is_off_script {
            let words = format!(" {back} returns to {page} ");
            canvas.button(line, Span::styled(words, canvas.theme.pointer()), Click::Key(back))
        } else {
            let rest = canvas.button(line, canvas.key(format!("{STEP_BACK} ")), Click::Key(STEP_BACK.0));
            let rest = canvas.styled(rest, page, Style::reset());
            canvas.button(rest, canvas.key(format!(" {STEP_ON} ")), Click::Key(STEP_ON.0))
        };
        if let Some((text, style)) = footer::notice(canvas, app).or(round) {
            rest = canvas.styled(after(rest, 1), clipped(&format!(" {text} "), rest.width.into()), style);
        }
        let keys = [(DISMISS, "leave"), (HELP, "keys")].map(|(key, word)| {
            (key.0, Line::from(vec![canvas.key(format!(" {key}")), canvas.muted(format!(" {word} "))]))
        });
        let width = keys.iter().map(|(_, hint)| hint.width() as u16).sum();
        if let Some(gap) = rest.width.checked_sub(width) {
            keys.into_iter().fold(after(rest, gap), |rest, (key, hint)| canvas.button(rest, hint, Click::Key(key)));
        }
    }

    pub fn draw(self, canvas: &mut Canvas, area: Rect, app: &App, round: Option<&Charted>) {
        if let Some(charted) = &app.session.results.live {
            answers::draw(canvas, area, &app.session, charted, &self.answers);
        }
        let area = below(area, self.answers.len() as u16);
        let round = round.and_then(footer::of_round).map(|text| (text, canvas.theme.harm()));
        self.draw_rule(canvas, row(area, 0), app, round);
        canvas.lines(below(area, 1), self.lines);
    }
}
