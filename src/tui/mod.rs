//! The dashboard: event, command, state, draw.

mod app;
mod canvas;
mod command;
mod events;
mod headless;
mod key_names;
mod keymap;
mod pace;
mod start;
mod svg;
mod terminal;
mod theme;
mod views;
mod widgets;
mod worker;

pub use headless::Headless;
pub use keymap::key_manual;
pub use start::{Opening, Start};
pub use svg::to_svg;
pub use terminal::Terminal;
pub use theme::Theme;

use app::{App, Errand};
use events::Event;
use std::io;
use std::time::{Duration, Instant};

/// Input that keeps coming is handled for this long before the screen is drawn again.
const FRAME: Duration = Duration::from_millis(16);

/// Runs the dashboard on the terminal until the user quits or a signal ends it.
pub fn run(start: Start) -> io::Result<()> {
    let (sender, events) = events::channel();
    events::watch_signals(sender.clone())?;
    let mut terminal = Terminal::enter()?;
    events::watch_input(sender.clone())?;
    let mut app = App::new(start, move || drop(sender.send(Event::Results)));
    loop {
        terminal.draw(|buffer| app.draw(buffer))?;
        let mut changed = false;
        while !changed {
            let Ok(first) = events.recv() else { return Ok(()) };
            let began = Instant::now();
            for event in [first].into_iter().chain(events.try_iter()) {
                changed |= match event {
                    Event::Input(input) => app.handle(input),
                    Event::Results => app.receive(),
                    Event::Suspend => terminal.suspend().map(|()| true)?,
                    Event::End => return Ok(()),
                };
                match app.take_errand() {
                    Some(Errand::Quit) => return Ok(()),
                    Some(Errand::Suspend) => terminal.suspend()?,
                    Some(Errand::SavePicture) => {
                        let mut screen = terminal.blank_screen();
                        app.draw(&mut screen);
                        app.save_picture(screen);
                    }
                    None if began.elapsed() > FRAME => break,
                    None => {}
                }
            }
        }
    }
}
