//! One key's journey, a line a step.

use super::Stage;
use crate::sim::trace::{Step, StepKind, Trace};
use crate::tui::prelude::*;

/// A journey, as far as it has come. Between two steps the key is on its way.
pub struct Walk<'a> {
    pub trace: &'a Trace,
    pub steps: f64,
}

impl Walk<'_> {
    pub fn done(&self) -> &[Step] {
        &self.trace.steps[..self.steps as usize]
    }
}

pub fn sign(canvas: &Canvas, step: &Step) -> Span<'static> {
    match step.kind {
        StepKind::Taken => Span::styled(if step.stands_in { "+" } else { "✓" }, canvas.theme.judged(Verdict::Good)),
        StepKind::Md5 | StepKind::Hash | StepKind::Lookup => canvas.muted("↓"),
        StepKind::Failed => Span::styled("✗", canvas.theme.verdict(Verdict::Bad).style()),
        _ => Span::raw("○"),
    }
}

/// Each step's lines. Candidates all have the same form, and other steps wrap if `may_wrap`.
fn worded(trace: &Trace, width: u16, may_wrap: bool) -> Vec<Vec<String>> {
    let is_roomy = trace.steps.iter().all(|step| step.brief.is_none() || step.text.width() <= width.into());
    let lines = |step: &Step| match &step.brief {
        None if may_wrap && step.kind == StepKind::Lookup => {
            wrap(&step.text, width).into_iter().map(String::from).collect()
        }
        Some(brief) if !is_roomy => vec![clipped(brief, width.into())],
        _ => vec![clipped(&step.text, width.into())],
    };
    trace.steps.iter().map(lines).collect()
}

/// The rows that it takes with its heading.
pub fn rows(trace: &Trace, width: u16) -> usize {
    worded(trace, width.saturating_sub(2), true).iter().map(Vec::len).sum::<usize>() + 1
}

pub fn draw(canvas: &mut Canvas, area: Rect, stage: &Stage, walk: &Walk) {
    let (steps, is_whole) = (walk.done(), walk.done().len() == walk.trace.steps.len());
    let title = format!("Key \"{}\"", clipped(&walk.trace.key, usize::from(area.width / 2)));
    let hint = when(!is_whole && stage.progress >= 1.0, format!("{}: next step", super::NEXT_STEP));
    let inside = canvas.heading_of(Spot::Journey, area, &title, &[hint]);
    let pitch = if 2 * rows(walk.trace, area.width).max(8) <= inside.height.into() { 2 } else { 1 };
    let texts = worded(walk.trace, inside.width.saturating_sub(2), rows(walk.trace, area.width) <= area.height.into());
    let is_skipped =
        |step: &Step| !matches!(step.kind, StepKind::Md5 | StepKind::Hash | StepKind::Lookup | StepKind::Taken);
    // When it is too long, skipped candidates give way first, and then the oldest steps.
    let (mut surplus, mut lines) = (steps.len().saturating_sub(inside.height.into()), Vec::<Line>::new());
    for (at, step) in steps.iter().enumerate() {
        let may_give_way =
            at > 0 && is_skipped(step) && is_skipped(&steps[at - 1]) && (is_whole || at + 1 < steps.len());
        if surplus > 0 && may_give_way {
            surplus -= 1;
            if let Some(line) = lines.last_mut().filter(|line| line.spans.len() == 3) {
                line.push_span(canvas.muted(" …"));
            }
            continue;
        }
        let style = match step.kind {
            StepKind::Taken => stage.fill_of(canvas, step.node).style().bold(),
            _ if is_skipped(step) => canvas.theme.muted(),
            _ => Style::new(),
        };
        let mut sign = Some(sign(canvas, step));
        let line = |text| vec![sign.take().unwrap_or(" ".into()), " ".into(), Span::styled(text, style)].into();
        lines.extend(texts[at].iter().map(line));
    }
    for (line, text) in (0..).step_by(pitch).zip(lines.into_iter().skip(surplus)) {
        canvas.text(row(inside, line), text);
    }
}
