//! Lessons as data: steps that set a scenario and a view, and quote the results.

mod claim;
mod figures;
mod file;
mod handout;
mod text;

pub use figures::Results;
pub use handout::handout;
pub use text::Phrase;

use crate::Scenario;
use crate::error::{Error, Result, refuse};
use crate::scenario::Document;
use crate::tui::view_settings::{Spot, ViewSettings};
use camino::{Utf8Path, Utf8PathBuf};
use claim::Claim;
use std::sync::{Arc, LazyLock};
use text::Template;

macro_rules! built_in {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../assets/lessons/", $name, ".toml")))),*] };
}

static BUILT_IN: LazyLock<Vec<Arc<Lesson>>> = LazyLock::new(|| {
    let course = built_in!("modulo" "ring" "partitions" "shuffle" "zones" "copysets" "bugs" "real" "models");
    let parse = |(name, text): (&str, &str)| {
        file::parse(name, &Document { path: format!("{name}.toml").into(), text: text.into() })
    };
    course.into_iter().map(|lesson| parse(lesson).expect("built-in lessons are tested").into()).collect()
});

/// A scripted tour.
pub struct Lesson {
    /// What the command line calls it.
    pub name: String,
    /// Its title.
    pub title: String,
    /// What it shows, in a few words.
    pub summary: String,
    /// Its steps, of which there is at least one.
    pub steps: Vec<Step>,
}

/// One scene.
pub struct Step {
    /// What is run.
    pub scenario: Scenario,
    /// How it is shown.
    pub look: ViewSettings,
    /// The scenario of an earlier step, to stand beside this one.
    pub pinned: Option<Scenario>,
    /// The key that the Ring view follows.
    pub key: Option<String>,
    /// The part of the screen to look at.
    pub point: Option<Spot>,
    /// Whether the keys are counted afresh, with the text following them.
    pub watch: bool,
    /// Something to try, which holds whatever the scenario becomes.
    pub task: Option<String>,
    say: Written<Template>,
    ask: Option<Written<Template>>,
    claims: Vec<Written<Claim>>,
}

/// A step's words with their figures filled in.
pub struct Narration {
    /// What it says.
    pub say: Phrase,
    /// The prediction that it asks for.
    pub ask: Option<Phrase>,
}

impl Lesson {
    /// The course, in order.
    pub fn built_in() -> &'static [Arc<Self>] {
        &BUILT_IN
    }

    /// A built-in lesson by its name or number, or else a lesson file.
    pub fn open(name: &str) -> Result<Arc<Self>> {
        let is_meant =
            |(lesson, number): &(&Arc<Self>, u8)| lesson.name.eq_ignore_ascii_case(name) || number.to_string() == name;
        if let Some((lesson, _)) = BUILT_IN.iter().zip(1..).find(is_meant) {
            return Ok(lesson.clone());
        }
        let path = Utf8Path::new(name);
        if path.extension().is_none() && !path.exists() {
            let names: Vec<&str> = BUILT_IN.iter().map(|lesson| &*lesson.name).collect();
            refuse!("no lesson is named \"{name}\"; use {} or a .toml file", names.join(", "));
        }
        let lesson = file::parse(name, &Document::read(path)?)?;
        // A slip in a figure's name should show now, and not in front of a class.
        lesson.steps.iter().try_for_each(Step::check_names)?;
        Ok(lesson.into())
    }
}

impl Step {
    /// Its words for these results. It fails if a figure is not among them, or if a claim does not hold once
    /// every key is counted.
    pub fn narrate(&self, results: &Results) -> Result<Narration> {
        let figures = results.figures(self.look);
        if results.outcome.keys == self.scenario.keys.count() {
            self.claims.iter().try_for_each(|claim| claim.with(|claim| claim.check(&figures)))?;
        }
        let fill = |text: &Written<Template>| text.with(|text| text.fill(&figures));
        Ok(Narration { say: fill(&self.say)?, ask: self.ask.as_ref().map(fill).transpose()? })
    }

    fn check_names(&self) -> Result<()> {
        let texts = || self.ask.iter().chain([&self.say]);
        if self.claims.is_empty() && texts().all(|text| text.part.names().next().is_none()) {
            return Ok(());
        }
        let Some(rehearsed) = Results::rehearsed(self)? else { return Ok(()) };
        let figures = rehearsed.figures(self.look);
        let check = |name: &str| figures::find(&figures, name).map(drop);
        texts().try_for_each(|text| text.with(|text| text.names().try_for_each(check)))?;
        self.claims.iter().try_for_each(|claim| claim.with(|claim| claim.names().try_for_each(check)))
    }
}

/// A part of a step, with where it was written.
struct Written<T> {
    part: T,
    path: Utf8PathBuf,
    line: usize,
}

impl<T> Written<T> {
    fn with<U>(&self, work: impl FnOnce(&T) -> Result<U>) -> Result<U> {
        work(&self.part).map_err(|cause| Error::at_line(&self.path, self.line, cause))
    }
}
