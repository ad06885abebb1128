//! A progress bar on stderr, for runs long enough to need one.

use crate::{Stop, Stopped};
use indicatif::{ProgressBar, ProgressStyle};
use std::time::Duration;

const QUIET_FOR: Duration = Duration::from_millis(300);
const TICKS: u64 = 1_000_000;

/// Runs `work`, which reports the fraction that it has done. The bar is drawn only on a terminal.
pub fn with_progress<T>(
    doing: &'static str,
    work: impl FnOnce(Stop, &(dyn Fn(f64) + Sync)) -> Result<T, Stopped>,
) -> T {
    let style =
        ProgressStyle::with_template("{bar:40} {percent:>3}%  {eta} left  {msg}").expect("the template is valid");
    let bar = ProgressBar::new(TICKS).with_style(style.progress_chars("━╸ "));
    let show = |fraction: f64| {
        if bar.elapsed() > QUIET_FOR {
            if bar.message().is_empty() {
                bar.set_message(doing);
            }
            bar.set_position((fraction * TICKS as f64) as u64);
        }
    };
    let result = Stop::never(|stop| work(stop, &show));
    bar.finish_and_clear();
    result
}
