//! Feeds keys to counters on every core.

use crate::keys::{BATCH, Points};
use crate::{Scenario, Stop, Stopped};
use fearless_simd::Level;
use rayon::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// One thread's share of the counting.
pub(super) trait Sink: Send {
    /// `popularity` is empty when all keys are alike. The sink may overwrite the points.
    fn take(&mut self, level: Level, points: &mut Points, popularity: &[u64]);
}

/// Sinks that between them have seen exactly the first `counted` keys.
#[derive(Clone)]
pub(super) struct Stream<S> {
    pub counted: u64,
    pub sinks: Vec<S>,
    batch: u64,
}

/// How many threads to use when each needs this much memory of its own.
pub(super) fn threads_within_memory(bytes_each: usize) -> usize {
    let at_least = if bytes_each > 400 << 20 { 1 } else { 2 };
    ((96 << 20) / bytes_each.max(1)).max(at_least).min(rayon::current_num_threads())
}

/// `cost` is the work for a key in units of one hash. Costly keys come in smaller batches, so that
/// a request to stop is still seen within a millisecond or so.
pub(super) fn batch_for(cost: u64) -> u64 {
    (64 * BATCH / cost).clamp(64, BATCH)
}

impl<S: Sink> Stream<S> {
    pub fn new(threads: usize, cost: u64, sink: impl Fn() -> S) -> Self {
        Self { counted: 0, sinks: (0..threads).map(|_| sink()).collect(), batch: batch_for(cost) }
    }

    /// Counts on to `target`. A batch that is begun is finished, so nothing is lost by stopping.
    pub fn advance(&mut self, scenario: &Scenario, level: Level, target: u64, stop: Stop) -> Result<(), Stopped> {
        let (start, batch) = (self.counted, self.batch);
        if start >= target {
            return Ok(());
        }
        let next_batch = AtomicU64::new(start / batch);
        self.sinks.par_iter_mut().for_each(|sink| {
            let (mut points, mut popularity) = (Points::default(), Vec::new());
            while stop.check().is_ok() {
                let first = next_batch.fetch_add(1, Relaxed) * batch;
                if first >= target {
                    break;
                }
                let positions = first.max(start)..(first + batch).min(target);
                scenario.keys.points(&scenario.space, level, positions.clone(), &mut points);
                let counted = scenario.keys.requests().get(positions.start as usize..positions.end as usize);
                scenario.zipf.inspect(|zipf| zipf.popularity(positions, &mut popularity));
                sink.take(level, &mut points, counted.unwrap_or(&popularity));
            }
        });
        self.counted = (next_batch.into_inner() * batch).clamp(start, target);
        if self.counted == target { Ok(()) } else { Err(Stopped) }
    }
}
