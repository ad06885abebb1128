//! The dashboard: event, command, state, draw.

mod app;
mod canvas;
mod commands;
mod events;
mod headless;
mod key_names;
mod keymap;
mod lesson_player;
mod motion;
mod overlays;
mod pace;
mod panels;
mod prelude;
mod screen;
mod session;
mod start;
mod svg;
mod terminal;
mod theme;
pub(crate) mod view_settings;
mod views;
mod widgets;
mod worker;

pub use headless::Headless;
pub use keymap::{bound_keys, key_manual};
pub use start::{Opening, Start};
pub use svg::{to_animated_svg, to_svg};
pub use terminal::Terminal;
pub use theme::Theme;
pub use view_settings::{Order, Spot, ViewSettings};
pub use views::View;

use app::{App, TerminalTask};
use events::Event;
use std::io;
use std::sync::mpsc::RecvTimeoutError;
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
        let (seconds, drawn) = (app.session.clock.seconds(), Instant::now());
        terminal.draw(|buffer| app.draw(buffer, seconds))?;
        let mut changed = false;
        while !changed {
            // Only a picture that moves needs the clock, so an idle screen sleeps.
            let next_frame = Duration::from_secs_f64(1.0 / motion::FRAMES_A_SECOND).saturating_sub(drawn.elapsed());
            let patience = if seconds < app.motion_seconds() { next_frame } else { Duration::MAX };
            let first = match events.recv_timeout(patience) {
                Ok(event) => event,
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            };
            let began = Instant::now();
            for event in [first].into_iter().chain(events.try_iter()) {
                changed |= match event {
                    Event::Input(input) => app.handle(input),
                    Event::Results => app.receive(),
                    Event::Suspend => terminal.suspend().map(|()| true)?,
                    Event::End => return Ok(()),
                };
                match app.task.take() {
                    Some(TerminalTask::Quit) => return Ok(()),
                    Some(TerminalTask::Suspend) => terminal.suspend()?,
                    Some(TerminalTask::SavePicture) => {
                        let mut screen = terminal.blank_screen();
                        app.draw(&mut screen, f64::INFINITY);
                        commands::save_picture(&mut app, screen);
                    }
                    None if began.elapsed() > FRAME => break,
                    None => {}
                }
            }
        }
    }
}
