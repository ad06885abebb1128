//! `ringlab lesson`.

use super::Failure;
use super::grammar::Screen;
use super::progress::with_progress;
use crate::lesson::{self, COURSE, Lesson};
use crate::tui::{self, Opening, Start, Theme};
use crate::{Error, Scenario, Settings};
use std::io::Write;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A handout, with the command for each step
    Markdown,
    /// One page of slides, which prints as a handout
    Html,
    /// The lesson's own file, to copy and change
    Toml,
}

#[derive(clap::Args)]
pub struct Request {
    /// A lesson's name or number, or a lesson file of your own (default: pick from the list)
    #[arg(value_name = "NAME|FILE")]
    lesson: Option<String>,
    /// Name the built-in lessons
    #[arg(long)]
    list: bool,
    /// Print the lesson instead of playing it (default if the output is not a terminal: markdown)
    #[arg(long, ignore_case = true, requires = "lesson")]
    format: Option<Format>,
    /// Draw other rings and shuffles, such as one for each student's number
    #[arg(long, value_name = "N", requires = "lesson")]
    seed: Option<u64>,
    /// Print it without the answers to its questions
    #[arg(long, requires = "lesson")]
    no_answers: bool,
    #[command(flatten)]
    screen: Screen,
}

pub(super) fn execute(request: Request, on_terminal: bool, out: &mut dyn Write) -> Result<(), Failure> {
    let Request { lesson: name, list, format, seed, no_answers, screen } = request;
    if matches!(format, Some(Format::Toml)) && (seed.is_some() || no_answers) {
        Err(Error::new("--format toml prints the file as it is; leave out --seed and --no-answers"))?;
    }
    let name = name.filter(|_| !list);
    let lesson = name.as_deref().map(|name| Lesson::open_with_seed(name, seed)).transpose()?;
    if on_terminal && !list && format.is_none() && !no_answers {
        let opening = lesson.map_or(Opening::Lessons, Opening::Lesson);
        return Ok(tui::run(Start { opening, ..screen.start(Scenario::new(Settings::default())?) })?);
    }
    let Some(lesson) = lesson else {
        for (entry, lesson) in COURSE.iter().zip(Lesson::built_in()) {
            writeln!(out, "{:<17} {:<13} {:<27} {}", lesson.name, entry.group, lesson.title, lesson.summary)?;
        }
        return Ok(());
    };
    let text = with_progress("", |_, show| {
        Ok(match format.unwrap_or(Format::Markdown) {
            Format::Markdown => lesson::handout(&lesson, !no_answers, show),
            Format::Html => lesson::slides(&lesson, !no_answers, screen.theme.unwrap_or(Theme::Light), show),
            Format::Toml => Ok(lesson.source.clone()),
        })
    })?;
    Ok(out.write_all(text.as_bytes())?)
}
