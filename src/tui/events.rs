//! One channel for input, results and termination. Nobody ever waits for the threads that feed it.

use std::io;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

pub enum Event {
    Input(crossterm::event::Event),
    /// The worker has something new.
    Results,
    #[cfg_attr(not(unix), expect(dead_code, reason = "only signals send it"))]
    Suspend,
    End,
}

/// It is bounded, so that a flood of input waits in the terminal rather than in memory.
pub fn channel() -> (SyncSender<Event>, Receiver<Event>) {
    sync_channel(256)
}

pub fn watch_input(events: SyncSender<Event>) {
    thread::spawn(move || {
        while crossterm::event::read().is_ok_and(|input| events.send(Event::Input(input)).is_ok()) {}
        events.send(Event::End)
    });
}

#[cfg(unix)]
pub fn watch_signals(events: SyncSender<Event>) -> io::Result<()> {
    use rustix::event::{PollFd, PollFlags, poll};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};

    // crossterm spins on a closed terminal, and SIGHUP does not come if the shell ignores it.
    let hung_up = events.clone();
    thread::spawn(move || {
        while poll(&mut [PollFd::new(&io::stdout(), PollFlags::empty())], None) == Err(rustix::io::Errno::INTR) {}
        if !io::IsTerminal::is_terminal(&io::stdout()) {
            hung_up.send(Event::End).ok();
        }
    });
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
    let event = |signal| if signal == SIGTSTP { Event::Suspend } else { Event::End };
    thread::spawn(move || signals.forever().all(|signal| events.send(event(signal)).is_ok()));
    Ok(())
}

#[cfg(not(unix))]
pub fn watch_signals(_events: SyncSender<Event>) -> io::Result<()> {
    Ok(())
}
