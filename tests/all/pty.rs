//! A program on a real pseudo-terminal, with an emulator that reads its screen.

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

/// Only a hang takes this long.
const HANG: Duration = Duration::from_secs(60);

pub struct Pty {
    child: Box<dyn Child + Send + Sync>,
    pub master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    screen: Arc<(Mutex<vt100::Parser>, Condvar)>,
}

pub fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { cols, rows, ..PtySize::default() }
}

/// `script` for `sh`, with `$RINGLAB` naming the program.
pub fn shell(script: &str) -> CommandBuilder {
    let mut command = CommandBuilder::from_argv(["sh", "-c", script].map(Into::into).into());
    command.env("RINGLAB", env!("CARGO_BIN_EXE_ringlab"));
    command.env_remove("NO_COLOR");
    command.cwd(env!("CARGO_MANIFEST_DIR"));
    command
}

impl Pty {
    pub fn ringlab(options: &str) -> Self {
        Self::spawn(shell(&format!("exec \"$RINGLAB\" {options}")))
    }

    pub fn spawn(command: CommandBuilder) -> Self {
        let pair = native_pty_system().openpty(size(80, 24)).unwrap();
        let child = pair.slave.spawn_command(command).unwrap();
        let screen = Arc::new((
            Mutex::new(vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0)),
            Condvar::new(),
        ));
        let (mut output, shared) = (pair.master.try_clone_reader().unwrap(), screen.clone());
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 14];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                shared.0.lock().unwrap().process(&bytes[..count]);
                shared.1.notify_all();
            }
        });
        Self { child, keyboard: pair.master.take_writer().unwrap(), master: pair.master, screen }
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn type_keys(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    pub fn wait_until(&mut self, holds: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        let (parser, _) = self
            .screen
            .1
            .wait_timeout_while(self.screen.0.lock().unwrap(), HANG, |parser| !holds(parser.screen()))
            .unwrap();
        let (held, contents) = (holds(parser.screen()), parser.screen().contents());
        drop(parser);
        assert!(held, "the screen stayed at:\n{contents}");
        self
    }

    /// Until every key is counted.
    #[track_caller]
    pub fn wait_for_the_end(&mut self) -> &mut Self {
        self.wait_until(|screen| {
            screen.contents().contains("Even?")
                && !["Counting", "Paused"].iter().any(|word| screen.contents().contains(word))
        })
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(|screen| screen.contents().contains(text))
    }

    #[track_caller]
    pub fn exit_code(&mut self) -> u32 {
        eventually(|| self.child.try_wait().unwrap()).exit_code()
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            self.child.kill().ok();
        }
    }
}

#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < HANG, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}
