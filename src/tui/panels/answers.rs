//! The three answers under the charts, each beside what it was.

use crate::report::answers::{QUESTIONS, Verdict, answers};
use crate::text::clipped;
use crate::tui::canvas::{Canvas, after, row};
use crate::tui::session::{Charted, Session};
use crate::tui::view_settings::Spot;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

pub fn badge(canvas: &Canvas, verdict: Verdict) -> Span<'static> {
    let glyph = match verdict {
        Verdict::Good => "✓ ",
        Verdict::Doubtful => "! ",
        Verdict::Bad => "✗ ",
    };
    Span::styled(glyph, canvas.theme.verdict(verdict).style().bold())
}

pub const SPOTS: [Spot; 3] = [Spot::Even, Spot::Safe, Spot::NodeDies];

/// Draws the answers with the numbers in `wanted`, one to a row.
pub fn draw(canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted, wanted: &[usize]) {
    let earlier = session.results.previous.as_ref().filter(|_| !session.is_behind()).map(|previous| ("was", previous));
    let earlier = session.results.pinned.as_ref().map(|pinned| ("pinned", &pinned.outcome)).or(earlier);
    let earlier = earlier.map(|(word, outcome)| (word, answers(outcome, charted.figures_of(outcome))));
    let all = answers(&charted.outcome, charted.figures());
    for (line, &at) in (0..).zip(wanted) {
        let (line, answer) = (row(area, line), &all[at]);
        canvas.spot(SPOTS[at], Rect { width: line.width.min(12), ..line });
        canvas.text(line, Span::styled(QUESTIONS[at], Style::new().bold()));
        let differs = earlier.as_ref().filter(|(_, earlier)| earlier[at].brief != answer.brief);
        let was = differs.map(|(word, earlier)| format!(" {word}: {}", earlier[at].brief)).unwrap_or_default();
        let rest = canvas.text(after(line, 13), badge(canvas, answer.verdict));
        let rest = canvas.text(
            rest,
            Span::styled(clipped(&answer.text, rest.width.into()), canvas.theme.verdict(answer.verdict).style().bold()),
        );
        // On a wide screen the old figure stays near the new one.
        canvas.text_right(
            Rect { width: rest.width.min((line.x + 96).saturating_sub(rest.x).max(26)), ..rest },
            canvas.muted(was),
        );
    }
}
