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

#[cfg(not(unix))]
pub fn watch_input(events: SyncSender<Event>) -> io::Result<()> {
    use crossterm::event::{poll, read};
    /// Fingers and key repeat are slower than this, and a console's paste is faster.
    const BURST: std::time::Duration = std::time::Duration::from_millis(4);

    thread::spawn(move || {
        while let Ok(first) = read() {
            let mut burst = vec![first];
            while matches!(burst.last(), Some(crossterm::event::Event::Key(_))) && poll(BURST).unwrap_or(false) {
                let Ok(next) = read() else { break };
                burst.push(next);
            }
            with_paste_joined(burst).into_iter().try_for_each(|input| events.send(Event::Input(input)))?;
        }
        events.send(Event::End)
    });
    Ok(())
}

/// A Windows console types a paste key by key. Several letters in one burst are taken for one, so that they do not
/// run as commands.
#[cfg(any(not(unix), test))]
fn with_paste_joined(burst: Vec<crossterm::event::Event>) -> Vec<crossterm::event::Event> {
    use crossterm::event::{Event, KeyCode};
    let letter = |event: &Event| match event.as_key_press_event()?.code {
        KeyCode::Enter => Some('\n'),
        code => code.as_char(),
    };
    let text: String = burst.iter().filter_map(letter).collect();
    if text.chars().count() < 2 {
        return burst;
    }
    [Event::Paste(text)].into_iter().chain(burst.into_iter().filter(|event| !event.is_key())).collect()
}

/// crossterm's reader waits for ever for the rest of a sequence, and spins on a closed terminal. So the bytes are
/// read here, and what is still unfinished after a moment is dropped.
#[cfg(unix)]
pub fn watch_input(events: SyncSender<Event>) -> io::Result<()> {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use std::io::{IsTerminal, Read};
    use std::os::fd::AsFd;

    const PASTE: [&[u8]; 2] = [b"\x1b[200~", b"\x1b[201~"];
    let mut terminal = match io::stdin().is_terminal() {
        true => std::fs::File::from(io::stdin().as_fd().try_clone_to_owned()?),
        false => std::fs::File::open("/dev/tty")?,
    };
    thread::spawn(move || {
        let (mut bytes, mut sequence) = ([0; 4096], Vec::new());
        loop {
            // A paste may come slowly, and its rest must not be taken for keys.
            let patience = Timespec { tv_sec: 2 * i64::from(sequence.starts_with(PASTE[0])), tv_nsec: 40_000_000 };
            if !sequence.is_empty() && poll(&mut [PollFd::new(&terminal, PollFlags::IN)], Some(&patience)) == Ok(0) {
                sequence.clear();
            }
            let length = match terminal.read(&mut bytes) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => return events.send(Event::End),
                Ok(length) => length,
            };
            for (at, &byte) in bytes[..length].iter().enumerate() {
                sequence.push(byte);
                let awaits_more = sequence.starts_with(PASTE[0]) && !sequence.ends_with(PASTE[1]);
                if awaits_more || (sequence == [0x1b] && (at + 1 < length || length == bytes.len())) {
                    continue;
                }
                let parsed = terminput::Event::parse_from(&sequence);
                if !matches!(parsed, Ok(None)) {
                    sequence.clear();
                }
                if let Some(Ok(input)) = parsed.ok().flatten().map(terminput_crossterm::to_crossterm) {
                    events.send(Event::Input(input))?;
                }
            }
        }
    });
    Ok(())
}

#[cfg(unix)]
pub fn watch_signals(events: SyncSender<Event>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH])?;
    let event = |signal| match signal {
        SIGTSTP => Event::Suspend,
        // Drawing asks the terminal for its size.
        SIGWINCH => Event::Input(crossterm::event::Event::Resize(0, 0)),
        _ => Event::End,
    };
    thread::spawn(move || signals.forever().all(|signal| events.send(event(signal)).is_ok()));
    Ok(())
}

#[cfg(not(unix))]
pub fn watch_signals(_events: SyncSender<Event>) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

    #[test]
    fn a_burst_of_letters_is_a_paste_and_one_letter_is_a_key() {
        let stroke = |letter| {
            [KeyEventKind::Press, KeyEventKind::Release]
                .map(|kind| Event::Key(KeyEvent::new_with_kind(KeyCode::Char(letter), KeyModifiers::NONE, kind)))
        };
        let typed = |text: &str| text.chars().flat_map(stroke).collect::<Vec<_>>();
        assert_eq!(super::with_paste_joined(typed("q")), typed("q"));
        assert_eq!(super::with_paste_joined(typed("Sq")), [Event::Paste("Sq".into())]);
    }
}
