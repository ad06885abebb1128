//! From a lesson's TOML to its steps.

use super::claim::Claim;
use super::text::Template;
use super::{Lesson, Step, Written};
use crate::error::{Result, refuse};
use crate::scenario::{Document, Version};
use crate::text::printable;
use crate::tui::view_settings::{Spot, ViewSettings};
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
    seed: Option<u64>,
    #[serde(default, alias = "steps")]
    step: Vec<Spanned<StepFile>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StepFile {
    start: Option<Spanned<Settings>>,
    set: Option<Spanned<Settings>>,
    look: Option<ViewSettings>,
    show: Option<Spanned<Vec<String>>>,
    pin: Option<Spanned<usize>>,
    key: Option<String>,
    point: Option<Spanned<Spot>>,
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

pub(super) fn parse(name: &str, document: &Document, given_seed: Option<u64>) -> Result<Lesson> {
    let (LessonFile { title, summary, seed, step: written }, version) = document.parse()?;
    if written.is_empty() {
        refuse!(in &document.path => "it has no [[step]]");
    }
    let (mut steps, mut carried) =
        (Vec::new(), Carried { version, seed: given_seed.or(seed), settings: Settings::default(), key: None });
    for step in written {
        steps.push(read_step(document, step, &steps, &mut carried)?);
    }
    let (title, summary) = (one_line(&title), one_line(&summary));
    Ok(Lesson { name: name.into(), title, summary, steps, source: document.text.clone() })
}

fn written_at<T>(document: &Document, offset: usize, part: T) -> Written<T> {
    Written { part, path: document.path.clone(), line: files::line_at(&document.text, offset) }
}

/// What holds from one step to the next, as it was written.
struct Carried {
    version: Version,
    /// For the steps that name none.
    seed: Option<u64>,
    settings: Settings,
    key: Option<String>,
}

fn read_step(document: &Document, step: Spanned<StepFile>, earlier: &[Step], carried: &mut Carried) -> Result<Step> {
    let (offset, step, last) = (step.span().start, step.into_inner(), earlier.last());
    let text = |text: &Spanned<String>, longest: usize| {
        let line = Some(one_line(text.get_ref())).filter(|line| line.width() <= longest);
        let cause = format!("this is longer than {longest} characters; split the step");
        line.ok_or_else(|| document.error_at(text.span().start, cause))
    };
    let template = |written: &Spanned<String>, longest| {
        let (text, offset) = (text(written, longest)?, written.span().start);
        let template = Template::parse(&text).map_err(|cause| document.error_at(offset, cause));
        template.map(|template| written_at(document, offset, template))
    };
    let pinned = |pin: Spanned<usize>| match earlier.get(pin.get_ref().wrapping_sub(1)) {
        Some(step) => Ok(step.scenario.clone()),
        None => Err(document.error_at(pin.span().start, "pin takes the number of an earlier step, counted from 1")),
    };
    let settings_at = step.set.as_ref().or(step.start.as_ref()).map_or(offset, |settings| settings.span().start);
    let [start, set] = [step.start, step.set]
        .map(|settings| settings.map(|settings| settings.into_inner().relative_to(&document.path)));
    let named = |name: &String, offset: usize| {
        let known = crate::settings::ALL.iter().map(|setting| setting.name).find(|known| known == name);
        known.ok_or_else(|| {
            document.error_at(offset, format!("show takes the names of settings, and \"{name}\" is none"))
        })
    };
    let shown = match &step.show {
        Some(names) => names.get_ref().iter().map(|name| named(name, names.span().start)).collect::<Result<_>>()?,
        None => set.iter().flat_map(Settings::given).map(|setting| setting.name).collect(),
    };
    carried.settings = set.unwrap_or_default().over(start.unwrap_or_else(|| carried.settings.clone()));
    let settings = carried.version.migrate(carried.settings.clone(), &Settings::default());
    let scenario = scenario(settings, carried.seed, last)
        .map_err(|cause| document.error_at(settings_at, cause.without_dashes()))?;
    // In version 1 a key held for one step, and a step could point at something that its view lacks.
    let is_current = carried.version == Version::Current;
    carried.key = step.key.or(carried.key.take().filter(|_| is_current));
    let view_settings = step.look.or(last.map(|last| last.view_settings)).unwrap_or(ViewSettings::usual_for(&scenario));
    let shows_a_journey = step.point.as_ref().is_some_and(|point| *point.get_ref() == Spot::Journey);
    let spots = view_settings.spots(&scenario, step.pin.is_some());
    if let Some(point) = step.point.as_ref().filter(|point| is_current && !spots.contains(point.get_ref())) {
        let names: Vec<String> = spots.iter().map(|spot| crate::settings::typed(&serde_json::json!(spot))).collect();
        let cause = format!("this step's screen has no such part; point at {}", names.join(", "));
        return Err(document.error_at(point.span().start, cause));
    }
    let key = carried.key.clone().filter(|key| !key.is_empty());
    let claim = |claim: Spanned<Claim>| written_at(document, claim.span().start, claim.into_inner());
    Ok(Step {
        view_settings,
        pinned: step.pin.map(pinned).transpose()?,
        key: key.or_else(|| shows_a_journey.then(|| scenario.example_key())),
        point: step.point.map(Spanned::into_inner),
        shown,
        seed: carried.seed,
        watch: step.watch,
        task: step.r#try.map(|task| text(&task, LONGEST_PROMPT)).transpose()?,
        say: template(&step.say, LONGEST_SAY)?,
        ask: step.ask.map(|ask| template(&ask, LONGEST_PROMPT)).transpose()?,
        claims: step.claims.into_iter().map(claim).collect(),
        scenario,
    })
}

fn scenario(mut settings: Settings, seed: Option<u64>, last: Option<&Step>) -> Result<Scenario> {
    // A file that fixes its placement has nothing to draw.
    let takes_a_seed = settings.decider_of(&crate::settings::SEED).is_none();
    settings.seed = settings.seed.or(seed.filter(|_| takes_a_seed));
    if settings.keys_file.as_ref().is_some_and(|path| path == files::STDIN) {
        refuse!("a lesson cannot use piped keys; name a file");
    }
    match last {
        Some(last) => last.scenario.with(|edited| *edited = settings),
        None => Scenario::new(settings),
    }
}
