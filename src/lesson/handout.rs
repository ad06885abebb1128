//! A lesson on paper.

use super::{Lesson, Results};
use crate::{Result, Stop};

/// The lesson as Markdown, with its figures computed and the command for each step. `progress` is told the
/// fraction of each step that is done.
pub fn handout(lesson: &Lesson, progress: &dyn Fn(f64)) -> Result<String> {
    let mut paragraphs = vec![format!("# {}", lesson.title), lesson.summary.clone()];
    for (step, number) in lesson.steps.iter().zip(1..) {
        let narration = step.narrate(&Stop::never(|stop| Results::of(step, stop, progress)))?;
        paragraphs.extend([format!("## Step {number}"), narration.say.text]);
        let command = |scenario| {
            format!("    ringlab {}", step.look.options_with(scenario, step.key.as_deref()).join(" "))
                .trim_end()
                .to_owned()
        };
        match &step.pinned {
            Some(pinned) => paragraphs.extend([
                "On the left:".into(),
                command(pinned),
                "On the right:".into(),
                command(&step.scenario),
            ]),
            None => paragraphs.push(command(&step.scenario)),
        }
        paragraphs.extend(narration.ask.map(|ask| format!("> **Predict:** {}", ask.text)));
        paragraphs.extend(step.task.as_ref().map(|task| format!("> **Try:** {task}")));
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    Ok(paragraphs.join("\n\n") + "\n")
}
