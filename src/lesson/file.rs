//! From a lesson's TOML to its steps.

use super::claim::Claim;
use super::text::Template;
use super::{Lesson, Step, Written};
use crate::error::{Error, Result, refuse};
use crate::look::{Look, Spot};
use crate::scenario::Document;
use crate::words::printable;
use crate::{Scenario, Settings, files};
use serde::Deserialize;
use toml::Spanned;
use unicode_width::UnicodeWidthStr;

/// In terminal cells. Longer texts would crowd out the charts at 80x24.
const LONGEST_SAY: usize = 320;
const LONGEST_PROMPT: usize = 160;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LessonFile {
    title: String,
    #[serde(default)]
    summary: String,
    #[serde(default, alias = "steps")]
    step: Vec<Spanned<StepFile>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StepFile {
    start: Option<Spanned<Settings>>,
    set: Option<Spanned<Settings>>,
    look: Option<Look>,
    pin: Option<Spanned<usize>>,
    key: Option<String>,
    point: Option<Spot>,
    #[serde(default)]
    watch: bool,
    say: Spanned<String>,
    ask: Option<Spanned<String>>,
    r#try: Option<Spanned<String>>,
    #[serde(default)]
    claims: Vec<Spanned<Claim>>,
}

/// One line of plain text, however it was laid out in the file.
fn one_line(text: &str) -> String {
    printable(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
}

pub(super) fn parse(name: &str, document: &Document) -> Result<Lesson> {
    let LessonFile { title, summary, step: written } = document.parse()?;
    if written.is_empty() {
        return Err(Error::in_file(&document.path, "it has no [[step]]"));
    }
    let mut steps = Vec::new();
    for step in written {
        steps.push(read_step(document, step, &steps)?);
    }
    Ok(Lesson { name: name.into(), title: one_line(&title), summary: one_line(&summary), steps })
}

fn written_at<T>(document: &Document, offset: usize, part: T) -> Written<T> {
    Written { part, path: document.path.clone(), line: files::line_at(&document.text, offset) }
}

fn read_step(document: &Document, step: Spanned<StepFile>, earlier: &[Step]) -> Result<Step> {
    let (offset, step, last) = (step.span().start, step.into_inner(), earlier.last());
    let text =
        |text: &Spanned<String>, longest: usize| match one_line(text.get_ref()) {
            line if line.width() > longest => Err(document
                .error_at(text.span().start, format!("this is longer than {longest} characters; split the step"))),
            line => Ok(line),
        };
    let template = |written: &Spanned<String>, longest| {
        let (text, offset) = (text(written, longest)?, written.span().start);
        Template::parse(&text)
            .map(|template| written_at(document, offset, template))
            .map_err(|cause| document.error_at(offset, cause))
    };
    let pinned = |pin: Spanned<usize>| match earlier.get(pin.get_ref().wrapping_sub(1)) {
        Some(step) => Ok(step.scenario.clone()),
        None => Err(document.error_at(pin.span().start, "pin takes the number of an earlier step, counted from 1")),
    };
    let settings_at = step.set.as_ref().or(step.start.as_ref()).map_or(offset, |settings| settings.span().start);
    let [start, set] = [step.start, step.set]
        .map(|settings| settings.map(|settings| settings.into_inner().relative_to(&document.path)));
    let scenario = scenario(start, set.unwrap_or_default(), last)
        .map_err(|cause| document.error_at(settings_at, cause.without_dashes()))?;
    Ok(Step {
        look: step.look.or(last.map(|last| last.look)).unwrap_or_default(),
        pinned: step.pin.map(pinned).transpose()?,
        key: step.key.unwrap_or_else(|| scenario.example_key().into()),
        point: step.point,
        watch: step.watch,
        task: step.r#try.map(|task| text(&task, LONGEST_PROMPT)).transpose()?,
        say: template(&step.say, LONGEST_SAY)?,
        ask: step.ask.map(|ask| template(&ask, LONGEST_PROMPT)).transpose()?,
        claims: step
            .claims
            .into_iter()
            .map(|claim| written_at(document, claim.span().start, claim.into_inner()))
            .collect(),
        scenario,
    })
}

/// `set` over `start`, or without a `start` over the step before.
fn scenario(start: Option<Settings>, set: Settings, last: Option<&Step>) -> Result<Scenario> {
    let settings = set.over(start.or(last.map(|last| last.scenario.given.clone())).unwrap_or_default());
    if settings.keys_file.as_ref().is_some_and(|path| path == files::STDIN) {
        refuse!("a lesson cannot use piped keys; name a file");
    }
    match last {
        Some(last) => last.scenario.with(|edited| *edited = settings),
        None => Scenario::new(settings),
    }
}
