//! An engine's events, timed and gathered into what the reports read.

use std::time::{Duration, Instant};

use cwt_core::argument::Comparison;
use cwt_core::attachment::{Attached, Content};
use cwt_core::event::Event;
use cwt_core::outcome::{Cause, Detail, Outcome, Status};
use cwt_core::plan::{Action, Case};
use cwt_plan::Baselined;
use serde::{Deserialize, Serialize};

/// All times of a run count from its start.
#[derive(Debug, Clone, Copy)]
pub struct Clock {
    /// When it was set.
    pub set_at: Instant,
    set_to: Duration,
}

impl Clock {
    /// A clock that shows this time now.
    pub fn set(set_to: Duration) -> Self {
        Self { set_at: Instant::now(), set_to }
    }

    /// The time since the run's start.
    pub fn now(&self) -> Duration {
        self.set_to + self.set_at.elapsed()
    }
}

/// One hook, step or teardown, as it went.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ActionResult {
    /// Which it is.
    pub action: Action,
    /// As time since the run's start.
    pub started: Duration,
    /// As time since the run's start.
    pub ended: Duration,
    /// Its status, and the reasons for it.
    pub outcome: Outcome,
    /// What it has attached or logged.
    pub attachments: Vec<Attached>,
}

impl ActionResult {
    /// An action that takes no time.
    pub fn new(action: Action, status: Status, now: Duration) -> Self {
        Self { action, started: now, ended: now, outcome: Outcome::of(status), attachments: Vec::new() }
    }

    /// How long it took.
    pub fn duration(&self) -> Duration {
        self.ended.saturating_sub(self.started)
    }
}

/// One try at a scenario, or one process's run hooks of a kind.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attempt {
    /// How many tries came before.
    pub number: u32,
    /// The number of its worker, from 1, or 0 if it had none.
    pub worker: usize,
    /// As time since the run's start.
    pub started: Duration,
    /// When its latest action ended.
    pub ended: Duration,
    /// The actions that have ended.
    pub actions: Vec<ActionResult>,
    /// The action that has started and not ended.
    pub running: Option<ActionResult>,
    /// The worst status of its actions, unless it has been [judged](Self::judge).
    pub status: Status,
    /// What was printed under `--isolate`, and `tracing` events.
    pub output: String,
    /// Under `--update`, what each step has compared its arguments with.
    pub comparisons: Vec<(Action, Comparison)>,
}

impl Attempt {
    /// A first try in which nothing has happened yet.
    pub fn new(now: Duration) -> Self {
        Self {
            number: 0,
            worker: 0,
            started: now,
            ended: now,
            actions: Vec::new(),
            running: None,
            status: Status::Passed,
            output: String::new(),
            comparisons: Vec::new(),
        }
    }

    /// Records what `work` does on this thread.
    pub fn of(work: impl FnOnce(&mut dyn FnMut(Event))) -> Self {
        let clock = Clock::set(Duration::ZERO);
        let mut attempt = Self::new(Duration::ZERO);
        work(&mut |event| attempt.record(event, &clock));
        attempt
    }

    /// Enters one of an engine's events.
    pub fn record(&mut self, event: Event, clock: &Clock) {
        match event {
            // Next to nothing happens between two actions, and the clock is slow to read.
            Event::Started(action) => self.running = Some(ActionResult::new(action, Status::Passed, self.ended)),
            Event::Finished(outcome) => self.end_action(outcome, clock.now()),
            Event::Attached(attachment) | Event::AttachedOnce(attachment) => {
                if let Some(running) = &mut self.running {
                    running.attachments.push(attachment);
                }
            }
            Event::Compared(comparison) => {
                self.comparisons.extend(self.running.as_ref().map(|it| (it.action, comparison)))
            }
            Event::Traced(text) => self.output.push_str(&text),
            Event::Entered(_) | Event::Reached(_) | Event::StepHook(_) | Event::InStepFunction(_) => {}
        }
    }

    /// Ends the running action, if there is one.
    pub fn end_action(&mut self, outcome: Outcome, now: Duration) {
        let Some(mut result) = self.running.take() else { return };
        if !outcome.is_passed() {
            self.status = self.status.max(outcome.status);
            result.outcome = outcome;
        }
        result.ended = now;
        self.ended = now;
        self.actions.push(result);
    }

    /// Takes what has been recorded since the last call, for [`extend`](Self::extend).
    pub fn take_progress(&mut self) -> Self {
        let attachments = self.running.as_mut().map(|running| std::mem::take(&mut running.attachments));
        let running = self.running.clone().zip(attachments);
        Self {
            actions: std::mem::take(&mut self.actions),
            running: running.map(|(running, attachments)| ActionResult { attachments, ..running }),
            output: std::mem::take(&mut self.output),
            comparisons: std::mem::take(&mut self.comparisons),
            ..*self
        }
    }

    /// Adds what [`take_progress`](Self::take_progress) has given.
    pub fn extend(&mut self, mut progress: Self) {
        if let Some(was_running) = self.running.take()
            && let Some(same) = progress.actions.first_mut().or(progress.running.as_mut())
        {
            same.attachments.splice(..0, was_running.attachments);
        }
        if self.actions.is_empty() {
            self.actions = progress.actions;
        } else {
            self.actions.append(&mut progress.actions);
        }
        if !progress.output.is_empty() {
            self.output.push_str(&progress.output);
        }
        self.comparisons.append(&mut progress.comparisons);
        self.running = progress.running;
        self.ended = progress.ended;
        self.status = self.status.max(progress.status);
    }

    /// How long it took.
    pub fn duration(&self) -> Duration {
        self.ended.saturating_sub(self.started)
    }

    /// About how many bytes of memory it takes.
    pub fn weight(&self) -> usize {
        let mut weight = size_of::<Self>() + self.output.len() + self.actions.len() * size_of::<ActionResult>();
        for result in self.actions.as_slice() {
            if !result.attachments.is_empty() || !result.outcome.details.is_empty() {
                let attached = result.attachments.iter().map(|attachment| match &attachment.content {
                    Content::Text(text) => text.len() + size_of::<Attached>(),
                    Content::Bytes(bytes) => bytes.len() + size_of::<Attached>(),
                });
                weight +=
                    attached.chain(result.outcome.details.iter().map(|detail| detail.message.len())).sum::<usize>();
            }
        }
        weight
    }

    /// Ends an attempt whose engine will say no more: the running action fails, or else the next.
    pub fn cut_short(&mut self, case: Option<&Case>, failure: Outcome, now: Duration) {
        let next = || case.and_then(|case| case.actions().nth(self.actions.len())).unwrap_or(Action::Teardown);
        self.running = self.running.take().or_else(|| Some(ActionResult::new(next(), Status::Passed, now)));
        self.end_action(failure, now);
        if let Some(case) = case {
            self.skip_rest(case, now);
        }
    }

    /// Adds what has not run, as skipped, undefined or ambiguous. A dry run is nothing else.
    pub fn skip_rest(&mut self, case: &Case, now: Duration) {
        for action in case.actions().skip(self.actions.len()) {
            let status = case.status_unrun(action);
            self.status = self.status.max(status);
            self.actions.push(ActionResult::new(action, status, now));
        }
    }

    /// Gives an attempt that has ended another status than its actions do. Those stay as they are,
    /// since the console may have shown them.
    pub fn judge(&mut self, status: Status, reason: Detail) {
        let outcome = Outcome { status, details: vec![reason] };
        self.actions.push(ActionResult { outcome, ..ActionResult::new(Action::Judgement, status, self.ended) });
        self.status = status;
    }

    /// Applies the rules that keep a try which proves nothing from counting as a pass.
    pub fn conclude(&mut self, case: &Case, expected_failure: Option<&str>) {
        if self.number > 0 && matches!(self.status, Status::Skipped | Status::Ignored) {
            let reason = Detail::new(Cause::Error, "an earlier try failed, and skipping this one does not undo that");
            self.judge(Status::Failed, reason);
        }
        if case.steps.is_empty() {
            self.status = self.status.max(Status::Skipped);
        }
        if let Some(reason) = expected_failure {
            self.expect_failure(if reason.is_empty() { String::new() } else { format!(" ({reason})") });
        }
    }

    fn expect_failure(&mut self, reason: String) {
        // The tag speaks of the product, so only a step's own verdict on it is excused, and no fault of the tests.
        let is_verdict = |detail: &Detail| {
            matches!(detail.cause, Cause::Panic | Cause::Error | Cause::Check | Cause::Timeout | Cause::Note)
        };
        let is_excused = |ActionResult { action, outcome, .. }: &ActionResult| {
            !outcome.status.is_failure()
                || (outcome.status == Status::Failed
                    && matches!(action, Action::Step(_))
                    && outcome.details.iter().all(is_verdict))
        };
        match self.status {
            Status::Passed => {
                let message =
                    format!("the scenario has passed, but is expected to fail{reason}: remove its `@expect-fail` tag");
                self.judge(Status::Failed, Detail::new(Cause::Error, message));
            }
            Status::Failed if self.actions.iter().all(is_excused) => {
                self.judge(
                    Status::FailedAsExpected,
                    Detail::new(Cause::Note, format!("this failure is expected{reason}")),
                );
            }
            _ => {}
        }
    }

    /// Judges a scenario's last try by what the baseline expects.
    pub fn compare_with_baseline(&mut self, expected: Baselined) {
        let details = || self.actions.iter().flat_map(|result| &result.outcome.details);
        // A signal says nothing about the scenario, and a difference between the engines is a fault of cwt's.
        let is_own_failure =
            self.status.is_failure() && !details().any(|it| matches!(it.cause, Cause::Interrupted | Cause::Mismatch));
        match expected {
            Baselined::Listed if self.status == Status::Passed => {
                let message = "the scenario has passed, but the baseline lists it: run with --update-baseline";
                self.judge(Status::Failed, Detail::new(Cause::Error, message));
            }
            Baselined::Listed | Baselined::Updating if is_own_failure => {
                // The product is known to be wrong here, so `--update` must take no values from it.
                self.comparisons.clear();
                self.judge(Status::FailedAsExpected, Detail::new(Cause::Note, "the baseline lists this scenario"));
            }
            _ => {}
        }
    }

    /// The status of one of its actions, for counts and formats in which a failure would make the run look failed.
    pub fn shown_status(&self, result: &ActionResult) -> Status {
        match (self.status, result.outcome.status) {
            (Status::FailedAsExpected, status) if status.is_failure() => Status::FailedAsExpected,
            (_, status) => status,
        }
    }

    /// The first action that has the attempt's status.
    pub fn culprit(&self) -> Option<&ActionResult> {
        self.actions.iter().find(|result| self.shown_status(result) == self.status)
    }
}

/// A test's status after these tries, or `None` if it has not run.
pub fn status_after(test: &cwt_plan::Test, attempts: &[Attempt]) -> Option<Status> {
    match attempts {
        [.., last] => Some(last.status),
        [] => test.is_ignored.then_some(Status::Ignored),
    }
}

/// Makes the tries of a later run retries of those of an earlier one.
///
/// An earlier try that did not fail is left out, since two passes are not flaky.
pub fn as_retries(mut tries: Vec<Attempt>, mut later: Vec<Attempt>) -> Vec<Attempt> {
    if tries.last().is_some_and(|last| last.status.is_failure())
        && let Some(last) = later.last_mut().filter(|last| last.status != Status::Passed && !last.status.is_failure())
    {
        last.judge(Status::Failed, Detail::new(Cause::Error, "an earlier try failed, and only a pass undoes that"));
    }
    // A merged report may be merged again with one that it was made from.
    later.retain(|new| !tries.iter().any(|known| (known.started, known.ended) == (new.started, new.ended)));
    tries.retain(|attempt| attempt.status.is_failure());
    tries.append(&mut later);
    (0..).zip(&mut tries).for_each(|(number, attempt)| attempt.number = number);
    tries
}
