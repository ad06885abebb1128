//! The three answers under the charts, each beside what it was.

use crate::report::answers::{QUESTIONS, answers};
use crate::tui::prelude::*;

pub const SPOTS: [Spot; 3] = [Spot::Even, Spot::Safe, Spot::NodeDies];

/// Draws the answers with the numbers in `wanted`, one to a row.
pub fn draw(canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted, wanted: &[usize]) {
    let earlier = session.results.previous.as_ref().filter(|_| !session.is_behind()).map(|previous| ("was", previous));
    let earlier = session.results.pinned.as_ref().map(|pinned| ("pinned", &pinned.outcome)).or(earlier);
    let earlier = earlier.map(|(word, outcome)| (word, answers(outcome, charted.figures_of(outcome))));
    let all = answers(&charted.outcome, charted.figures());
    for (line, &at) in (0..).zip(wanted) {
        let (line, answer) = (row(area, line), &all[at]);
        canvas.spot(SPOTS[at], left(line, 12));
        canvas.styled(line, QUESTIONS[at], Style::new().bold());
        let differs = earlier.as_ref().filter(|(_, earlier)| earlier[at].brief != answer.brief);
        let was = differs.map(|(word, earlier)| format!(" {word}: {}", earlier[at].brief)).unwrap_or_default();
        let style = canvas.theme.judged(answer.verdict);
        let rest = canvas.styled(after(line, 13), ["✓ ", "! ", "✗ "][answer.verdict as usize], style);
        let rest = canvas.styled(rest, clipped(&answer.text, rest.width.into()), style);
        // On a wide screen the old figure stays near the new one.
        canvas.text_right(left(rest, (line.x + 96).saturating_sub(rest.x).max(26)), canvas.muted(was));
    }
}
