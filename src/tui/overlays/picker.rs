//! A list in the middle of the screen, from which one thing is picked.

use crate::Model;
use crate::lesson::Lesson;
use crate::tui::prelude::*;
use crate::tui::widgets::panel;

pub struct Picker {
    title: &'static str,
    /// Each a name and a few words about it.
    items: Vec<(&'static str, &'static str)>,
    /// The heading that each item stands under, if they have any.
    groups: Vec<&'static str>,
    chosen: usize,
    pick: fn(&mut App, usize),
}

impl Picker {
    pub fn of_lessons(chosen: usize) -> Self {
        let items = Lesson::built_in().iter().map(|lesson| (&*lesson.title, &*lesson.summary)).collect();
        let groups = crate::lesson::COURSE.iter().map(|entry| entry.group).collect();
        Self { title: "Lessons", items, groups, chosen, pick: |app, row| app.go_to(Lesson::built_in()[row].clone(), 0) }
    }

    pub fn of_models(scenario: &Scenario) -> Self {
        let own = ("its own", "The system that these nodes belong to");
        let items =
            scenario.placers().into_iter().map(|model| model.map_or(own, |model| (model.name(), model.summary())));
        let pick = |app: &mut App, row: usize| app.session.open_model(Model::ALL.get(row).copied());
        let chosen = scenario.in_force.model.map_or(Model::ALL.len(), |model| model as usize);
        Self { title: "Models", items: items.collect(), groups: Vec::new(), chosen, pick }
    }
}

impl super::Overlay for Picker {
    fn takes(self: Box<Self>, input: Input, app: &mut App) -> bool {
        let picked = match input {
            Input::Key(key @ (KeyCode::Up | KeyCode::Down | KeyCode::Left | KeyCode::Right)) => {
                let way = if matches!(key, KeyCode::Up | KeyCode::Left) { -1 } else { 1 };
                app.open(Self { chosen: stepped(self.chosen, way, 1, self.items.len()), ..*self });
                return true;
            }
            // A presentation clicker has no Enter.
            Input::Key(KeyCode::Enter | KeyCode::PageDown) => self.chosen,
            Input::Key(KeyCode::Char(digit @ '1'..='9')) => digit as usize - '1' as usize,
            Input::Click(row) => row,
            other => return matches!(other, Input::Key(KeyCode::Esc | KeyCode::PageUp)),
        };
        (picked < self.items.len()).then(|| (self.pick)(app, picked));
        true
    }

    fn draw(&self, canvas: &mut Canvas, screen: Rect, _: &App) {
        let Self { title, ref items, ref groups, chosen, .. } = *self;
        let opens_a_group = |at: usize| groups.get(at).filter(|&group| at == 0 || groups[at - 1] != *group);
        let headings = (0..items.len()).filter_map(opens_a_group).count() as u16;
        let pitch = if groups.is_empty() && 2 * items.len() as u16 + 4 <= screen.height { 2 } else { 1 };
        let gap = u16::from(items.len() as u16 + 2 * headings + 2 <= screen.height);
        let height = pitch * items.len() as u16 + pitch + 1 + headings * (1 + gap) - gap * headings.min(1);
        let area = screen.centered(Length(84), Length(height));
        canvas.clicks = vec![(screen, Click::Close)];
        let inside = panel::open(canvas, area, title, "↑↓ Enter picks  Esc");
        let width = items.iter().map(|(name, _)| name.chars().count() as u16 + 5).max().unwrap_or(0);
        let mut line = pitch - 1;
        for (number, (name, about)) in items.iter().enumerate() {
            if let Some(group) = opens_a_group(number) {
                line += gap * u16::from(number > 0) + 1;
                canvas.heading(row(inside, line - 1), group, &[]);
            }
            let label = format!("{:>1$} {name}", number + 1, items.len().ilog10() as usize + 1);
            let rest = panel::item(canvas, row(inside, line), Click::Item(number), number == chosen, &label, width);
            line += pitch;
            canvas.text(rest, canvas.muted(clipped(about, rest.width.into())));
        }
    }
}
