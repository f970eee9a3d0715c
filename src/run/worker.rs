//! A thread that runs scenarios one after another, itself or through a worker process.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Sender;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::outcome::Status;
use cwt_vm::Hooks;

use super::desk::{Desk, Job};
use super::isolate::Process;
use super::{Run, Script, guards};
use crate::suite::Test;

/// What the main thread has, so that steps do not overflow where a plain program would not.
pub const STACK_BYTES: usize = 8 << 20;

pub struct Worker {
    pub run: Arc<Run>,
    pub desk: Arc<Desk>,
    pub process: Option<Process>,
    /// Takes the worker's desk when the thread ends, however it does.
    pub leaving: Sender<Arc<Desk>>,
}

impl Worker {
    /// `inherited` is the job of an abandoned worker that this one replaces.
    pub fn spawn(mut self, inherited: Option<Job>) {
        let run = Arc::clone(&self.run);
        let stack = std::env::var("RUST_MIN_STACK").ok().and_then(|bytes| bytes.parse().ok()).unwrap_or(STACK_BYTES);
        let builder = std::thread::Builder::new().name(format!("cwt-{}", self.desk.number)).stack_size(stack);
        if let Err(error) = builder.spawn(move || self.work(inherited)) {
            run.fail(Diagnostic::error(format!("cannot start a thread: {error}")).help("lower --test-threads"));
        }
    }

    /// Gives nothing if the worker was abandoned.
    fn work(&mut self, mut inherited: Option<Job>) -> Option<()> {
        let run = &Arc::clone(&self.run);
        let take = || {
            if guards::is_signalled() {
                run.queue.stop();
            }
            run.queue.take(&run.suite.tests).map(|position| Job { position, attempts: Vec::new() })
        };
        while let Some(mut job) = inherited.take().or_else(take) {
            let test = &run.suite.tests[job.position];
            while self.wants_try(test, &job) && self.is_ready() {
                job = self.try_once(test, job)?;
            }
            if run.options.fail_fast && job.attempts.last().is_some_and(|attempt| attempt.status.is_failure()) {
                run.queue.stop();
            }
            run.queue.release(test);
            run.deliver(job);
        }
        if let Some(process) = self.process.take() {
            process.finish(run, &self.desk);
        }
        Some(())
    }

    fn wants_try(&self, test: &Test, job: &Job) -> bool {
        match job.attempts.last() {
            None => !test.is_ignored,
            Some(last) => last.status == Status::Failed && last.number < test.policy.retries && !guards::is_signalled(),
        }
    }

    /// Replaces a worker process that has died, if one is needed.
    fn is_ready(&mut self) -> bool {
        if !self.run.options.isolate || self.run.options.dry_run || self.process.is_some() {
            return true;
        }
        self.process = Process::start(&self.run, &self.desk);
        self.process.is_some() && !self.run.queue.is_stopped()
    }

    fn try_once(&mut self, test: &Test, job: Job) -> Option<Job> {
        let (run, desk) = (&*self.run, &*self.desk);
        let case = run.suite.case(test);
        desk.begin(job, run);
        if run.options.dry_run || run.is_skipped.load(Ordering::Relaxed) {
            return desk.end(|current| current.attempt.skip_rest(case, run.clock.now()));
        }
        let (document, line) = (&run.suite.files[test.file].document, case.header.location.line);
        let Some(process) = &mut self.process else {
            let script = Script { document, program: &run.suite.programs[test.file], line, hooks: Hooks::ALL };
            run.stage.attempt(script, &desk.interrupt, &mut |event| desk.record(event, run));
            return desk.end(|_| ());
        };
        let result = process.attempt(desk, test.file, &document.source, line, &mut |event| desk.record(event, run));
        let output = process.take_output();
        if result.is_err() {
            self.process = None;
        }
        desk.end(|current| {
            current.attempt.output.insert_str(0, &output);
            if let Err(death) = result {
                let reason = current.overdue.take().map_or(death, |(.., timeout)| timeout);
                current.cut_short(run, reason);
            }
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.run.fail(Diagnostic::error("a worker thread of cwt has panicked"));
        }
        let _ = self.leaving.send(Arc::clone(&self.desk));
    }
}
