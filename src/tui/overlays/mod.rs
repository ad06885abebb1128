//! What can lie open on top of a view, and has the keys first.

pub mod command_line;
pub mod help;
pub mod picker;
pub mod settings;

use crate::tui::prelude::*;

pub(super) trait Overlay {
    /// `area` is the whole screen, or the side that it has asked for.
    fn draw(&self, canvas: &mut Canvas, area: Rect, app: &App);

    /// The columns that it takes from the view, if it stands beside it.
    fn side_width(&self) -> Option<u16> {
        None
    }

    /// Says whether it wanted the input. It has been closed, and opens itself again if it is to stay.
    fn takes(self: Box<Self>, input: Input, _app: &mut App) -> bool {
        matches!(input, Input::Key(KeyCode::Esc | KeyCode::Enter | KeyCode::Char('?' | ' ' | 'C')))
    }
}
