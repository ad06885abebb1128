//! A lesson as one web page of slides.
//!
//! The page is in the order of a handout, with the answers at its end. Its script shows it in the lesson's order.

use super::{Lesson, Phrase};
use crate::Result;
use crate::text::{as_markup, when};
use crate::tui::{Headless, Start, Theme, to_animated_svg};
use std::sync::Arc;

/// The columns and rows of a picture.
pub(super) const SIZE: (u16, u16) = (80, 20);

/// The page needs no other file. Without `answers` it leaves out what follows each question. `progress` is told the
/// fraction of the steps that is done.
pub fn slides(lesson: &Arc<Lesson>, answers: bool, theme: Theme, progress: &dyn Fn(f64)) -> Result<String> {
    let mut app = Headless::new(Start { theme, ..Start::new(lesson.steps[0].scenario.clone()) });
    let (mut body, mut key, mut questions) = (String::new(), String::new(), 0);
    for (at, step) in lesson.steps.iter().enumerate() {
        let narration = app.show_slide(lesson, at).narration()?;
        let picture = to_animated_svg(&app.film(SIZE.0, SIZE.1), theme, false);
        let scene = format!("<figure aria-hidden=\"true\">{picture}</figure>\n<p>{}</p>\n", marked(&narration.say));
        let answered = questions;
        questions += usize::from(narration.ask.is_some());
        let word = step.question_word();
        let ask =
            narration.ask.map(|ask| format!("<p class=\"ask\"><b>{word} {questions}:</b> {}</p>\n", marked(&ask)));
        let ask = ask.unwrap_or_default();
        let section =
            |class: &str, inside: &str| format!("<section class=\"{class}\" data-step=\"{at}\">\n{inside}</section>\n");
        match lesson.is_answer(at) {
            false => body += &section("slide", &(scene + &ask)),
            true => {
                body += &when(!ask.is_empty(), section(if answers { "paper" } else { "slide" }, &ask));
                key += &section("slide answer", &format!("<h3>Answer {answered}</h3>\n{scene}{ask}"));
            }
        }
        progress((at + 1) as f64 / lesson.steps.len() as f64);
    }
    let key = when(answers && !key.is_empty(), format!("<h2>Answers</h2>\n{key}"));
    let (title, summary) = (as_markup(&lesson.title), as_markup(&lesson.summary));
    Ok(format!(
        "<!doctype html>\n<html lang=\"en\" class=\"{}\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{}</style>\n<header><h1>{title}</h1><p>{summary}</p></header>\n<main>\n{body}{key}</main>\n\
         <nav><button aria-label=\"Back\">←</button><output></output><button aria-label=\"On\">→</button></nav>\n\
         <script>\n{}</script>\n</html>\n",
        if theme == Theme::Dark { "dark" } else { "light" },
        include_str!("../../assets/slides/slides.css"),
        include_str!("../../assets/slides/slides.js"),
    ))
}

/// With its figures set off.
fn marked(Phrase { text, figures }: &Phrase) -> String {
    let (mut all, mut done) = (String::new(), 0);
    for figure in figures {
        all +=
            &format!("{}<strong>{}</strong>", as_markup(&text[done..figure.start]), as_markup(&text[figure.clone()]));
        done = figure.end;
    }
    all + &as_markup(&text[done..])
}
