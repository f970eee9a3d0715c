//! Puts the tries of many runs on one timeline.

use std::time::Duration;

use cwt_results::record::Attempt;

use super::stream::SavedRun;

/// For each worker of the merged run, when it is free again.
#[derive(Default)]
pub struct Timeline(Vec<Duration>);

/// Where one run's times and workers are in the merged run.
pub struct Placement {
    delay: Duration,
    /// Each of its workers, with the number that it gets.
    workers: Vec<(usize, usize)>,
}

impl Timeline {
    /// Runs that overlap in time get different workers. They must come in the order of their starts.
    pub fn place(&mut self, run: &SavedRun, delay: Duration) -> Placement {
        let attempts = run.attempts.iter().flatten();
        let ended = delay.saturating_add(attempts.clone().map(|attempt| attempt.ended).max().unwrap_or_default());
        let mut own: Vec<_> = attempts.map(|attempt| attempt.worker).filter(|worker| *worker > 0).collect();
        own.sort();
        own.dedup();
        // The first run keeps its numbers, also if one of its workers has had nothing to do.
        let gaps = if self.0.is_empty() { MAX_IDLE_WORKERS } else { 0 };
        let mut next = 0;
        let mut take_worker = |worker: usize| {
            next = next.max((worker - 1).min(gaps));
            while self.0.get(next).is_some_and(|free| *free > delay) {
                next += 1;
            }
            self.0.resize(self.0.len().max(next + 1), Duration::ZERO);
            self.0[next] = ended;
            next += 1;
            (worker, next)
        };
        Placement { delay, workers: own.into_iter().map(&mut take_worker).collect() }
    }
}

const MAX_IDLE_WORKERS: usize = 1024;

impl Placement {
    pub fn apply(&self, attempt: &Attempt) -> Attempt {
        let mut moved = attempt.clone();
        moved.worker = self.workers.iter().find(|(own, _)| *own == attempt.worker).map_or(0, |(_, given)| *given);
        let actions = moved.actions.iter_mut().flat_map(|result| [&mut result.started, &mut result.ended]);
        for time in actions.chain([&mut moved.started, &mut moved.ended]) {
            *time = time.saturating_add(self.delay);
        }
        moved
    }
}
