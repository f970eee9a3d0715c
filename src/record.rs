//! An engine's events, timed and gathered into what the reports read.

use std::time::{Duration, Instant, SystemTime};

use cwt_core::attachment::Attachment;
use cwt_core::event::Event;
use cwt_core::outcome::{Cause, Detail, Outcome, Status};
use cwt_core::plan::{Action, Case};

/// All times of a run count from its start.
#[derive(Debug, Clone, Copy)]
pub struct Clock {
    start: Instant,
    /// The start, as time since the Unix epoch.
    pub epoch: Duration,
}

impl Clock {
    pub fn start() -> Self {
        Self { start: Instant::now(), epoch: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() }
    }

    pub fn now(&self) -> Duration {
        self.start.elapsed()
    }
}

/// One hook or step, as it went.
#[derive(Debug, Clone)]
pub struct Entry {
    pub action: Action,
    pub started: Duration,
    pub ended: Duration,
    pub outcome: Outcome,
    pub attachments: Vec<Attachment>,
}

impl Entry {
    pub fn duration(&self) -> Duration {
        self.ended.saturating_sub(self.started)
    }
}

/// One try at a scenario, or one process's run hooks of a kind.
#[derive(Debug, Clone)]
pub struct Attempt {
    /// How many tries came before.
    pub number: u32,
    pub worker: usize,
    pub started: Duration,
    pub ended: Duration,
    pub entries: Vec<Entry>,
    /// Whether the last entry is still running.
    pub is_open: bool,
    pub status: Status,
    /// What was printed under `--isolate`, and `tracing` events.
    pub output: String,
}

impl Attempt {
    pub fn new(number: u32, worker: usize, now: Duration) -> Self {
        Self {
            number,
            worker,
            started: now,
            ended: now,
            entries: Vec::new(),
            is_open: false,
            status: Status::Passed,
            output: String::new(),
        }
    }

    pub fn record(&mut self, event: Event, clock: &Clock) {
        match event {
            // Next to nothing happens between two actions, and the clock is slow to read.
            Event::Started(action) => self.open(action, self.ended),
            Event::Finished(outcome) => self.close(outcome, clock.now()),
            Event::Attached(attachment) | Event::AttachedOnce(attachment) => {
                if let Some(entry) = self.entries.last_mut() {
                    entry.attachments.push(attachment);
                }
            }
            Event::Traced(text) => self.output.push_str(&text),
            Event::Entered(_) | Event::Reached(_) | Event::StepHook(_) => {}
        }
    }

    fn open(&mut self, action: Action, now: Duration) {
        self.entries.push(Entry {
            action,
            started: now,
            ended: now,
            outcome: Outcome::of(Status::Passed),
            attachments: Vec::new(),
        });
        self.is_open = true;
    }

    fn close(&mut self, outcome: Outcome, now: Duration) {
        let Some(entry) = self.entries.last_mut() else { return };
        if !outcome.is_passed() {
            self.status = self.status.max(outcome.status);
            entry.outcome.merge(outcome);
        }
        (entry.ended, self.ended, self.is_open) = (now, now, false);
    }

    pub fn duration(&self) -> Duration {
        self.ended.saturating_sub(self.started)
    }

    /// The entries that have ended.
    pub fn finished(&self) -> &[Entry] {
        &self.entries[..self.entries.len() - usize::from(self.is_open)]
    }

    /// Ends an attempt whose engine will say no more: the running action fails, or else the next.
    pub fn cut_short(&mut self, case: Option<&Case>, reason: Detail, now: Duration) {
        if !self.is_open {
            let next = case.and_then(|case| case.actions().nth(self.entries.len()));
            self.open(next.unwrap_or(Action::Teardown), now);
        }
        self.close(Outcome::failed(reason), now);
        if let Some(case) = case {
            self.skip_rest(case, now);
        }
    }

    /// Adds what has not run, as skipped, undefined or ambiguous. A dry run is nothing else.
    pub fn skip_rest(&mut self, case: &Case, now: Duration) {
        for action in case.actions().skip(self.entries.len()) {
            self.open(action, now);
            let status = match action {
                Action::Step(step) => case.steps[step as usize].resolution.status_unrun(),
                _ => Status::Skipped,
            };
            self.close(Outcome::of(status), now);
        }
    }

    /// A retry can make up for a failure only by passing, and not by skipping.
    pub fn refuse_skip_on_retry(&mut self) {
        if self.number > 0 && matches!(self.status, Status::Skipped | Status::Ignored) {
            let reason = Detail::new(Cause::Error, "an earlier try failed, and skipping this one does not undo that");
            if let Some(entry) = self.entries.iter_mut().find(|entry| entry.outcome.status == self.status) {
                entry.outcome.merge(Outcome::failed(reason));
            }
            self.status = Status::Failed;
        }
    }

    /// The first entry that has the attempt's status.
    pub fn culprit(&self) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.outcome.status == self.status)
    }
}
