//! Time for the pictures that move. A frame is a pure function of the state and the seconds since it changed.

use std::time::Instant;

/// How long one movement takes.
pub const SECONDS: f64 = 0.9;
pub const FRAMES_A_SECOND: f64 = 30.0;

/// The time since the picture last changed.
#[derive(Clone, Copy, Default)]
pub struct Clock {
    began: Option<Instant>,
    /// Where it stood when a key cut it short, until the next key.
    pub cut_at: Option<f64>,
}

impl Clock {
    pub fn start(&mut self) {
        self.began = Some(Instant::now());
    }

    pub fn start_at(&mut self, seconds: f64) {
        self.began = Instant::now().checked_sub(std::time::Duration::from_secs_f64(seconds));
    }

    pub fn cut_short(&mut self) {
        self.cut_at = self.began.take().map(|began| began.elapsed().as_secs_f64());
    }

    pub fn is_running(self) -> bool {
        self.began.is_some()
    }

    /// It is infinite once a key has cut the motion short.
    pub fn seconds(self) -> f64 {
        self.began.map_or(f64::INFINITY, |began| began.elapsed().as_secs_f64())
    }
}

/// From 0 to 1 while `progress` goes from `from` to `to`, gently at both ends.
pub fn eased(progress: f64, from: f64, to: f64) -> f64 {
    let part = ((progress - from) / (to - from)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}
