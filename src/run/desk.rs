//! What a worker is doing, kept where the watchdog can see it and take it over.

use std::sync::Mutex;
use std::time::Duration;

use cwt_core::event::Event;
use cwt_core::exec::Interrupt;
use cwt_core::lock;
use cwt_core::outcome::Detail;

use super::Run;
use super::isolate::Remote;
use crate::record::Attempt;
use crate::report::RunEvent;

/// A test that a worker has taken.
pub struct Job {
    /// Its position in the suite.
    pub position: usize,
    /// The tries that have ended.
    pub attempts: Vec<Attempt>,
}

/// A try in progress.
pub struct Current {
    pub job: Job,
    pub attempt: Attempt,
    /// When it was told that its time is up, how many entries had ended by then, and the reason.
    pub overdue: Option<(Duration, usize, Detail)>,
    /// The entry that has been named as slow.
    pub named_slow: Option<usize>,
}

pub struct Desk {
    pub number: usize,
    /// Nothing between tries, and for ever once the worker is abandoned.
    pub current: Mutex<Option<Current>>,
    pub interrupt: Interrupt,
    /// The worker process, under `--isolate`.
    pub remote: Mutex<Option<Remote>>,
}

impl Desk {
    pub fn new(number: usize) -> Self {
        Self { number, current: Mutex::default(), interrupt: Interrupt::default(), remote: Mutex::default() }
    }

    pub fn begin(&self, job: Job, run: &Run) {
        let mut attempt = Attempt::new(job.attempts.len() as u32, self.number, run.clock.now());
        let case = run.suite.case(&run.suite.tests[job.position]);
        attempt.entries.reserve_exact(case.before.len() + case.steps.len() + case.after.len() + 1);
        self.interrupt.clear();
        *lock(&self.current) = Some(Current { job, attempt, overdue: None, named_slow: None });
    }

    pub fn record(&self, event: Event, run: &Run) {
        if event.restates_plan() {
            return;
        }
        let is_start = matches!(event, Event::Started(_));
        if let Some(Current { job, attempt, .. }) = &mut *lock(&self.current) {
            attempt.record(event, &run.clock);
            if is_start && run.is_live {
                run.report(&RunEvent::Progress {
                    test: &run.suite.tests[job.position],
                    earlier: &job.attempts,
                    attempt,
                });
            }
        }
    }

    /// Ends the try, and gives the job back unless the watchdog has taken it.
    pub fn end(&self, last_word: impl FnOnce(&mut Current)) -> Option<Job> {
        let mut current = lock(&self.current).take()?;
        last_word(&mut current);
        current.attempt.refuse_skip_on_retry();
        current.job.attempts.push(current.attempt);
        Some(current.job)
    }

    /// Takes the job away from a worker that cannot finish it.
    pub fn abandon(&self, run: &Run, reason: Detail) -> Option<Job> {
        self.end(|current| current.cut_short(run, reason))
    }

    /// Makes the running action fail, as soon as it gives way.
    pub fn cancel(&self, reason: Detail) {
        match &mut *lock(&self.remote) {
            Some(remote) => remote.cancel(reason),
            None => self.interrupt.raise(reason),
        }
    }
}

impl Current {
    pub fn cut_short(&mut self, run: &Run, reason: Detail) {
        let case = run.suite.case(&run.suite.tests[self.job.position]);
        self.attempt.cut_short(Some(case), reason, run.clock.now());
    }
}
