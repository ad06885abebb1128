//! A lesson on paper.

use super::{Lesson, Results, Step};
use crate::tui::{Headless, Opening, Start};
use crate::{Result, Stop};
use itertools::Itertools;
use std::sync::Arc;

/// The lesson as Markdown, with its figures computed and the command for each step. Without `answers` it leaves out
/// what follows each question. `progress` is told the fraction of each step that is done.
pub fn handout(lesson: &Arc<Lesson>, answers: bool, progress: &dyn Fn(f64)) -> Result<String> {
    let mut paragraphs = vec![format!("# {}", lesson.title), lesson.summary.clone()];
    for (at, step) in lesson.steps.iter().enumerate() {
        let (narration, mut own) = (step.narrate(&Stop::never(|stop| Results::of(step, stop, progress)))?, Vec::new());
        if answers || !lesson.is_answer(at) {
            own.push(narration.say.text);
            own.extend(if step.view_settings.quiz { vec![picture(lesson, at)] } else { commands(step) });
        }
        own.extend(narration.ask.map(|ask| format!("> **{}:** {}", step.question_word(), ask.text)));
        own.extend(step.task.as_ref().filter(|_| !own.is_empty()).map(|task| format!("> **Try:** {task}")));
        paragraphs.extend((!own.is_empty()).then(|| format!("## Step {}", at + 1)).into_iter().chain(own));
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    Ok(paragraphs.join("\n\n") + "\n")
}

fn commands(step: &Step) -> Vec<String> {
    let command = |scenario| {
        format!("    ringlab {}", step.view_settings.options_with(scenario, step.key.as_deref()).join(" "))
            .trim_end()
            .to_owned()
    };
    match &step.pinned {
        Some(pinned) => vec!["On the left:".into(), command(pinned), "On the right:".into(), command(&step.scenario)],
        None => vec![command(&step.scenario)],
    }
}

/// A question on paper needs its ring.
fn picture(lesson: &Arc<Lesson>, at: usize) -> String {
    let start = Start { opening: Opening::Plain, ..Start::new(lesson.steps[at].scenario.clone()) };
    let screen = Headless::new(start).show_slide(lesson, at).draw(super::slides::SIZE.0, super::slides::SIZE.1);
    let lines =
        screen.content.chunks(screen.area.width.into()).map(|line| line.iter().map(|cell| cell.symbol()).join(""));
    lines.filter(|line| !line.trim().is_empty()).map(|line| format!("   {}", line.trim_end())).join("\n")
}
