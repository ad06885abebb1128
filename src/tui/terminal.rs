//! Taking over the terminal, and always giving it back.

use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Buffer;
use std::io::{self, BufWriter, Stdout};
use std::mem::ManuallyDrop;

/// The terminal in raw mode. It is restored on drop and on a panic in any thread, which also ends the process.
pub struct Terminal(
    // ratatui's own drop prints to stderr if the terminal is gone, and that print would panic.
    ManuallyDrop<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
);

impl Terminal {
    /// Takes over the terminal.
    pub fn enter() -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            // Holding the lock keeps the drawing thread off the restored screen.
            let _stdout = io::stdout().lock();
            restore();
            report(panic);
            std::process::exit(101);
        }));
        // The theme decides about colour. crossterm's way with NO_COLOR would wipe bold and reverse too.
        crossterm::style::force_color_output(true);
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        let terminal = Self(ManuallyDrop::new(ratatui::Terminal::new(backend)?));
        take_over().map(|()| terminal)
    }

    pub(super) fn draw(&mut self, draw: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        self.0.draw(|frame| draw(frame.buffer_mut())).map(drop)
    }

    pub(super) fn blank_screen(&mut self) -> Buffer {
        Buffer::empty(self.0.get_frame().area())
    }

    /// Gives the terminal back until the shell continues the process.
    pub(super) fn suspend(&mut self) -> io::Result<()> {
        restore();
        #[cfg(unix)]
        signal_hook::low_level::raise(signal_hook::consts::SIGSTOP)?;
        take_over()?;
        // The screen is blank now, so the next frame must be compared with a blank one.
        self.0.swap_buffers();
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

fn take_over() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, Clear(ClearType::All), EnableMouseCapture)?;
    // crossterm reads marked pastes only on Unix, and some Windows consoles refuse the request.
    if cfg!(unix) { execute!(io::stdout(), EnableBracketedPaste) } else { Ok(()) }
}

/// Errors are dropped: they mean that there is no terminal left to restore.
fn restore() {
    cfg!(unix).then(|| execute!(io::stdout(), DisableBracketedPaste));
    execute!(io::stdout(), DisableMouseCapture).ok();
    execute!(io::stdout(), LeaveAlternateScreen, cursor::Show).ok();
    terminal::disable_raw_mode().ok();
}
