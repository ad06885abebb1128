//! Lessons as data: steps that set a scenario and a view, and quote the results.

mod by_name;
mod claim;
mod course;
mod figures;
mod file;
mod handout;
mod slides;
mod text;

pub use course::COURSE;
pub use figures::Results;
pub use handout::handout;
pub use slides::slides;
pub use text::Phrase;

use crate::error::{Located, Result, refuse};
use crate::scenario::Document;
use crate::tui::view_settings::{Spot, ViewSettings};
use crate::{Scenario, Stop};
use camino::{Utf8Path, Utf8PathBuf};
use claim::Claim;
use std::sync::Arc;
use text::Template;

/// How many draws are tried for a seed, and how far apart their own seeds are, so that students' numbers do not meet.
const DRAWS: u64 = 2_000;
const BETWEEN_DRAWS: u64 = 1_000_000_007;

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
    /// Its file.
    pub source: String,
}

/// One scene.
pub struct Step {
    /// What is run.
    pub scenario: Scenario,
    /// How it is shown.
    pub view_settings: ViewSettings,
    /// The scenario of an earlier step, to stand beside this one.
    pub pinned: Option<Scenario>,
    /// The key that the Ring view follows.
    pub key: Option<String>,
    /// The part of the screen to look at.
    pub point: Option<Spot>,
    /// The names of the settings that stand above the picture.
    pub shown: Vec<&'static str>,
    /// Whether the keys are counted afresh, with the text following them.
    pub watch: bool,
    /// Something to try, which holds whatever the scenario becomes.
    pub task: Option<String>,
    /// The one that was asked for, which a later draw does not change.
    seed: Option<u64>,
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
        &course::LESSONS
    }

    /// A built-in lesson by its name or number, or else a lesson file.
    pub fn open(name: &str) -> Result<Arc<Self>> {
        Self::open_with_seed(name, None)
    }

    /// The same, with `seed` in place of the lesson's own. A draw on which a small step's claim fails, such as one
    /// with two anchors on one spot, gives way to the next draw from that seed.
    pub fn open_with_seed(name: &str, seed: Option<u64>) -> Result<Arc<Self>> {
        let is_meant = |at: &usize| COURSE[*at].name.eq_ignore_ascii_case(name) || (at + 1).to_string() == name;
        let (name, document) = match ((0..COURSE.len()).find(is_meant), Utf8Path::new(name)) {
            (Some(at), _) if seed.is_none() => return Ok(Self::built_in()[at].clone()),
            (Some(at), _) => (COURSE[at].name, COURSE[at].document()),
            (None, path) if path.extension().is_none() && !path.exists() => {
                let names: Vec<&str> = COURSE.iter().map(|entry| entry.name).collect();
                refuse!("no lesson is named \"{name}\"; use {} or a .toml file", names.join(", "))
            }
            (None, path) => (name, Document::read(path)?),
        };
        let first = file::parse(name, &document, seed)?;
        // A slip in a figure's name should show now, and not in front of a class.
        first.steps.iter().try_for_each(Step::check_names)?;
        let Some((seed, fault)) = seed.and_then(|seed| Some((seed, first.check_small_steps().err()?))) else {
            return Ok(first.into());
        };
        let draws = (1..DRAWS).map(|draw| seed.wrapping_add(draw * BETWEEN_DRAWS) & (u64::MAX >> 1));
        // Only on a blackboard is each try quick.
        let is_tiny = |step: &Step| {
            let slots = || Stop::never(|stop| step.scenario.ring(stop)).now.slot_owners().len();
            step.is_small() && step.scenario.keys.count() <= 1_000 && slots() <= 1_000
        };
        let tries = if first.steps.iter().all(is_tiny) { DRAWS } else { 50 };
        let mut lessons = draws.take(tries as usize).filter_map(|seed| file::parse(name, &document, Some(seed)).ok());
        let mut lesson = lessons.find(|lesson| lesson.check_small_steps().is_ok()).ok_or(fault)?;
        lesson.steps.iter_mut().for_each(|step| step.seed = Some(seed));
        Ok(lesson.into())
    }

    fn check_small_steps(&self) -> Result<()> {
        let check = |step: &Step| step.narrate(&Stop::never(|stop| Results::of(step, stop, &|_| ()))).map(drop);
        self.steps.iter().filter(|step| step.is_small() && !step.claims.is_empty()).try_for_each(check)
    }

    /// Whether a step follows a question.
    pub fn is_answer(&self, at: usize) -> bool {
        at > 0 && self.steps[at - 1].ask.is_some()
    }
}

impl Step {
    fn is_small(&self) -> bool {
        let is_small =
            |scenario: &Scenario| scenario.keys.count() <= 100_000 && scenario.cluster.node_count() <= by_name::MOST;
        !self.view_settings.shows_study() && self.pinned.iter().chain([&self.scenario]).all(is_small)
    }

    /// What its question is called: one that can be worked out is no prediction.
    pub fn question_word(&self) -> &'static str {
        if self.view_settings.quiz { "Question" } else { "Predict" }
    }

    /// Its words for these results. It fails if a figure is not among them, or if a claim does not hold once
    /// every key is counted.
    pub fn narrate(&self, results: &Results) -> Result<Narration> {
        let figures = self.figures(results);
        if results.outcome.keys == self.scenario.keys.count() {
            self.claims.iter().try_for_each(|claim| claim.with(|claim| claim.check(&figures)))?;
        }
        let fill = |text: &Written<Template>| text.with(|text| text.fill(&figures));
        Ok(Narration { say: fill(&self.say)?, ask: self.ask.as_ref().map(fill).transpose()? })
    }

    fn figures(&self, results: &Results) -> serde_json::Value {
        let mut all = results.figures(self.view_settings);
        all["seed"] = self.seed.unwrap_or(self.scenario.seed()).to_string().into();
        all
    }

    fn check_names(&self) -> Result<()> {
        let texts = || self.ask.iter().chain([&self.say]);
        if self.claims.is_empty() && texts().all(|text| text.part.names().next().is_none()) {
            return Ok(());
        }
        let Some(rehearsed) = Results::rehearsed(self)? else { return Ok(()) };
        let figures = self.figures(&rehearsed);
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
        work(&self.part).at_line(&self.path, self.line)
    }
}
