//! Drawing that cannot leave the screen, and that remembers what a click on each part means.

use super::theme::Theme;
use crate::tui::prelude::*;

/// What a click on a part of the screen means.
#[derive(Clone, Copy)]
pub enum Click {
    /// The same as pressing the key of this name.
    Key(&'static str),
    /// Puts the cursor on a node.
    Node(usize),
    /// A numbered part of the overlay, or else of the view.
    Item(usize),
    /// Closes the overlay.
    Close,
}

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub theme: Theme,
    pub ascii: bool,
    /// The time since the picture changed.
    pub seconds: f64,
    /// Later entries lie on top.
    pub clicks: Vec<(Rect, Click)>,
    /// What a lesson points at, and the rows on which that was drawn.
    pub pointed: Option<Spot>,
    pub pointed_rows: Vec<Rect>,
    /// Whether a lesson's step is on screen, which leaves out hints and what it has not introduced.
    pub is_calm: bool,
}

/// One row of `area`, which is empty if `area` has no such row.
pub fn row(area: Rect, row: u16) -> Rect {
    Rect { y: area.y.saturating_add(row), height: u16::from(row < area.height), ..area }
}

/// `area` without its first `rows` rows.
pub fn below(area: Rect, rows: u16) -> Rect {
    Rect { y: area.y + rows.min(area.height), height: area.height.saturating_sub(rows), ..area }
}

/// At most the first `rows` rows of `area`.
pub fn top(area: Rect, rows: u16) -> Rect {
    Rect { height: area.height.min(rows), ..area }
}

/// `area` without its last `rows` rows.
pub fn above(area: Rect, rows: u16) -> Rect {
    top(area, area.height.saturating_sub(rows))
}

/// At most the first `columns` columns of `area`.
pub fn left(area: Rect, columns: u16) -> Rect {
    Rect { width: area.width.min(columns), ..area }
}

/// `area` without its first `columns` columns.
pub fn after(area: Rect, columns: u16) -> Rect {
    Rect { x: area.x + columns.min(area.width), width: area.width.saturating_sub(columns), ..area }
}

/// Breaks lines at spaces only, so that names and commands stay whole.
pub fn wrap(text: &str, width: u16) -> Vec<std::borrow::Cow<'_, str>> {
    let options = textwrap::Options::new(width.max(1).into()).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options)
}

impl<'a> Canvas<'a> {
    pub fn new(buffer: &'a mut Buffer, theme: Theme, ascii: bool) -> Self {
        let (clicks, pointed_rows) = (Vec::new(), Vec::new());
        Self { buffer, theme, ascii, seconds: f64::INFINITY, clicks, pointed: None, pointed_rows, is_calm: false }
    }

    /// Whether to draw a part beside the main picture. A step that points at one part shows no other.
    pub fn shows(&self, spot: Spot) -> bool {
        self.pointed.is_none_or(|pointed| pointed == spot)
    }

    pub fn put(&mut self, x: u16, y: u16, glyph: char, style: Style) {
        if let Some(cell) = self.buffer.cell_mut((x, y)) {
            cell.reset();
            cell.set_char(glyph).set_style(style);
        }
    }

    /// Writes on the first row of `area`, and returns the part of that row that is left.
    pub fn text<'t>(&mut self, area: Rect, line: impl Into<Line<'t>>) -> Rect {
        let line = line.into();
        (&line).render(row(area, 0), self.buffer);
        after(row(area, 0), line.width().min(u16::MAX.into()) as u16)
    }

    pub fn styled<'t>(&mut self, area: Rect, text: impl Into<std::borrow::Cow<'t, str>>, style: Style) -> Rect {
        self.text(area, Span::styled(text, style))
    }

    /// Writes a line a row.
    pub fn lines<'t>(&mut self, area: Rect, lines: impl IntoIterator<Item = impl Into<Line<'t>>>) {
        (0..area.height).zip(lines).for_each(|(at, line)| _ = self.text(row(area, at), line));
    }

    /// Writes at the right end of `area` if it fits, and says whether it did.
    pub fn text_right<'t>(&mut self, area: Rect, line: impl Into<Line<'t>>) -> bool {
        let line = line.into();
        let fits = line.width() <= area.width.into();
        if fits {
            self.text(area, line.right_aligned());
        }
        fits
    }

    /// [`Self::text`] that can be clicked.
    pub fn button<'t>(&mut self, area: Rect, line: impl Into<Line<'t>>, command: Click) -> Rect {
        let rest = self.text(area, line);
        self.clicks.push((Rect { width: area.width - rest.width, ..row(area, 0) }, command));
        rest
    }

    /// A button for a key, with its word. It leaves a gap after it.
    pub fn hint(&mut self, area: Rect, key: &'static str, word: &str) -> Rect {
        after(self.button(area, vec![self.key(key), self.muted(format!(" {word}"))], Click::Key(key)), 2)
    }

    /// A panel's title on a rule, with the first of `notes` that fits. Returns the area under it.
    pub fn heading(&mut self, area: Rect, title: &str, notes: &[String]) -> Rect {
        let rest = self.text(area, vec![Span::styled(title, Style::new().bold()), " ".into()]);
        let notes = notes.iter().filter(|note| !note.is_empty()).map(|note| Span::raw(format!(" {note}")));
        let note = notes.into_iter().find(|note| note.width() <= rest.width.into()).unwrap_or_default();
        let rule = Span::styled("─".repeat(usize::from(rest.width) - note.width()), self.theme.rule());
        self.text(rest, vec![rule, note]);
        below(area, 1)
    }

    /// Says that the first row of `area` heads a part that lessons can point at.
    pub fn spot(&mut self, spot: Spot, area: Rect) {
        self.pointed_rows.extend((self.pointed == Some(spot) && spot != Spot::Chart).then(|| row(area, 0)));
    }

    /// [`Self::heading`] for such a part.
    pub fn heading_of(&mut self, spot: Spot, area: Rect, title: &str, notes: &[String]) -> Rect {
        self.spot(spot, area);
        self.heading(area, title, notes)
    }

    /// Lights up what is pointed at, once everything is drawn.
    pub fn point(&mut self) {
        for at in self.pointed_rows.iter().flat_map(|line| line.positions()) {
            let Some(cell) = self.buffer.cell_mut(at) else { continue };
            if cell.symbol() == "─" {
                cell.set_char(if at.x % 3 == 0 { '▼' } else { ' ' });
            }
            cell.modifier = Modifier::empty();
            cell.set_style(self.theme.pointer());
        }
    }

    pub fn key(&self, key: impl Into<String>) -> Span<'static> {
        Span::styled(key.into(), self.theme.accent())
    }

    pub fn muted(&self, text: impl Into<String>) -> Span<'static> {
        Span::styled(text.into(), self.theme.muted())
    }

    /// Wraps `text` into `area`.
    pub fn paragraph(&mut self, area: Rect, text: &str, style: Style) {
        self.lines(area, wrap(text, area.width).into_iter().map(|line| Span::styled(line, style)));
    }
}
