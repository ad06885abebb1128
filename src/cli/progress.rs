//! A progress bar on stderr, for runs long enough to need one.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::time::Duration;

const QUIET_FOR: Duration = Duration::from_millis(300);
const TICKS: u64 = 1_000_000;

/// It draws only on a terminal, and leaves nothing behind.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:40} {percent:>3}%  {eta} left").expect("the template is valid");
        Self(ProgressBar::new(TICKS).with_style(style.progress_chars("━╸ ")).with_finish(ProgressFinish::AndClear))
    }

    pub fn show(&self, fraction: f64) {
        if self.0.elapsed() > QUIET_FOR {
            self.0.set_position((fraction * TICKS as f64) as u64);
        }
    }
}
