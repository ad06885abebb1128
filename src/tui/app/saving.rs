//! Commands that write files.

use super::App;
use crate::files;
use crate::tui::svg::to_svg;
use ratatui::buffer::Buffer;

impl App {
    fn save(&mut self, extension: &str, contents: &str, advice: impl Fn(&str) -> String) {
        match files::save_new(extension, contents) {
            Ok(name) => self.say(format!("Saved {name}. {}", advice(&name))),
            Err(cause) => self.refuse(format!("Not saved: cannot write in this folder. {cause}.")),
        }
    }

    pub fn save_picture(&mut self, screen: Buffer) {
        self.save("svg", &to_svg(&[screen], self.theme), |_| "It is this screen, ready for a slide.".into());
    }

    pub(super) fn save_scenario(&mut self) {
        let piped = self.scenario.in_force.keys_file.as_ref().is_some_and(|path| path == files::STDIN);
        let how = if piped { "Pipe the same keys into" } else { "Open it with" };
        self.save("toml", &self.scenario.to_toml(), |name| format!("{how} ringlab --scenario {name}"));
    }
}
