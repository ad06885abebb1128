//! Colours by role. The terminal keeps its own foreground and background, and nothing needs more than 256 colours.

use crate::report::answers::Verdict;
use ratatui::style::{Color, Style};

/// A set of colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Theme {
    /// For dark backgrounds, and still readable on light ones
    #[default]
    Dark,
    /// For light backgrounds
    Light,
    /// Strong colours and no grey text, for a washed-out projector
    Projector,
    /// No colours at all (the default if NO_COLOR is set)
    Mono,
}

/// A way to fill cells. Without colours, fills differ by glyph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fill {
    pub colour: Color,
    pub glyph: char,
}

impl Fill {
    pub fn style(self) -> Style {
        Style::new().fg(self.colour)
    }
}

impl Theme {
    /// Picks from `[dark, light, projector]`.
    fn colour(self, indices: [u8; 3]) -> Color {
        indices.get(self as usize).map_or(Color::Reset, |&index| Color::Indexed(index))
    }

    fn fill(self, indices: [u8; 3], mono: char) -> Fill {
        Fill { colour: self.colour(indices), glyph: if self == Self::Mono { mono } else { '█' } }
    }

    /// The nearest of the 256 to Okabe and Ito's palette for colour-blind viewers. Red is kept for harm.
    pub(super) fn zone(self, zone: usize) -> Fill {
        let dark = [32, 214, 36, 175, 117, 185, 103];
        let light = [25, 172, 29, 132, 74, 142, 60];
        let projector = [26, 208, 28, 163, 38, 136, 97];
        self.fill([dark, light, projector].map(|palette| palette[zone % palette.len()]), ['█', '░', '▓', '▒'][zone % 4])
    }

    /// For things that belong to no one zone.
    pub(super) fn neutral(self) -> Fill {
        self.fill([67, 67, 26], '█')
    }

    /// For things that are absent or only a backdrop.
    pub(super) fn faint(self) -> Fill {
        self.fill([240, 250, 244], '░')
    }

    pub(super) fn verdict(self, verdict: Verdict) -> Fill {
        match verdict {
            Verdict::Good => self.fill([35, 28, 28], '█'),
            Verdict::Doubtful => self.fill([172, 130, 166], '▒'),
            Verdict::Bad => self.fill([203, 160, 196], '▓'),
        }
    }

    /// For words that carry a verdict.
    pub(super) fn judged(self, verdict: Verdict) -> Style {
        self.verdict(verdict).style().bold()
    }

    pub(super) fn harm(self) -> Style {
        self.judged(Verdict::Bad)
    }

    pub(super) fn muted(self) -> Style {
        Style::new().fg(if self == Self::Projector { Color::Reset } else { self.colour([245, 241, 0]) })
    }

    pub(super) fn rule(self) -> Style {
        self.faint().style()
    }

    /// A highlighter pen. It brings both its colours, so it reads on any background.
    pub(super) fn pointer(self) -> Style {
        match self {
            Self::Mono => Style::new().reversed().bold(),
            _ => Style::new().fg(Color::Indexed(16)).bg(Color::Indexed(220)).bold(),
        }
    }

    /// Keys to press, and whatever else asks for attention.
    pub(super) fn accent(self) -> Style {
        Style::new().fg(self.colour([33, 26, 27])).bold()
    }
}
