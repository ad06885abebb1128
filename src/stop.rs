//! Cooperative cancellation of long work.

/// Long work asks this between batches whether anyone still wants its result.
#[derive(Clone, Copy)]
pub struct Stop<'a>(pub &'a (dyn Fn() -> bool + Sync));

/// The work was abandoned at the caller's wish.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stopped;

impl Stop<'_> {
    /// Runs `work` to its end.
    pub fn never<T>(work: impl FnOnce(Stop) -> Result<T, Stopped>) -> T {
        work(Stop(&|| false)).expect("nothing asked the work to stop")
    }

    /// Fails once the caller has lost interest.
    pub fn check(self) -> Result<(), Stopped> {
        if (self.0)() { Err(Stopped) } else { Ok(()) }
    }

    /// [`Self::check`] for tight loops: it looks only every few thousand turns.
    #[inline]
    pub fn check_at(self, turn: usize) -> Result<(), Stopped> {
        if turn.is_multiple_of(1 << 13) { self.check() } else { Ok(()) }
    }
}

/// A [`Stop`], and someone who wants to know how far the work has come.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    /// Whether to go on.
    pub stop: Stop<'a>,
    /// Is told the fraction that is done.
    pub progress: &'a (dyn Fn(f64) + Sync),
}

impl<'a> From<Stop<'a>> for Watch<'a> {
    fn from(stop: Stop<'a>) -> Self {
        Self { stop, progress: &|_| () }
    }
}

impl Watch<'_> {
    /// For tight loops of about `turns` turns: it checks every few thousand, and reports every million.
    #[inline]
    pub fn report_at(self, turn: usize, turns: f64) -> Result<(), Stopped> {
        if (turn + 1).is_multiple_of(1 << 20) {
            (self.progress)((turn as f64 / turns).min(0.99));
        }
        self.stop.check_at(turn)
    }
}
