//! The threads on which reports are written.
//!
//! Files have a thread apart from the streams, so that a reader who has stalled cannot keep them from being whole.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use cwt_core::lock;
use cwt_os::background::{Background, recv_soon};
use cwt_plan::Plan;
use cwt_results::record::Attempt;

use crate::destination::Destination;
use crate::event::RunEvent;
use crate::opening::{Opened, TakenStdout};
use crate::spool::{Held, Spool};

/// How often the progress bar moves while nothing happens.
const IDLE: Duration = Duration::from_millis(100);

/// All scenarios may have waited for one, and must not all come back into memory at once.
const MOST_RELEASED_BYTES: usize = 1 << 20;

/// What the reports say back.
pub enum Feedback {
    /// Every report has dealt with one more batch.
    Reported,
    /// The reader of standard output has gone away, as `head` does.
    OutputClosed,
}

/// A run's reports, while they are being written.
pub struct Reports {
    /// `None` if it has no report file.
    pub files: Option<WriterThread>,
    /// The console, pipes and devices.
    pub streams: WriterThread,
    /// Dropping it gives stdout back to the steps.
    pub stdout: Option<TakenStdout>,
}

/// Hands batches of events to every writer thread.
pub struct Feed(Vec<Sender<Batch>>);

type Batch = Arc<Vec<RunEvent>>;

/// One thread, with the reports that it writes.
pub struct WriterThread {
    sender: Sender<Batch>,
    written: Receiver<Vec<Destination>>,
    /// It takes other work once it is closed. New threads for that would be a good part of a short run.
    pub thread: Background,
}

/// How many batches each writer has dealt with.
struct Progress {
    batches: Mutex<Vec<usize>>,
    listener: Box<dyn Fn(Feedback) + Send + Sync>,
}

impl Reports {
    /// Starts the threads. They call `listener`.
    pub fn start(opened: Opened, plan: &Arc<Plan>, listener: impl Fn(Feedback) + Send + Sync + 'static) -> Self {
        let (files, streams): (Vec<_>, Vec<_>) = opened.destinations.into_iter().partition(Destination::is_file);
        let batches = Mutex::new(vec![0; if files.is_empty() { 1 } else { 2 }]);
        let progress = Arc::new(Progress { batches, listener: Box::new(listener) });
        let start = |number, destinations| {
            let (sender, batches) = channel();
            let writer = Writer {
                number,
                plan: Arc::clone(plan),
                progress: Arc::clone(&progress),
                destinations,
                next: 0,
                early: VecDeque::new(),
                spool: Spool::default(),
            };
            let thread = Background::start();
            WriterThread { sender, written: thread.run(move || writer.write(&batches)), thread }
        };
        Self { streams: start(0, streams), files: (!files.is_empty()).then(|| start(1, files)), stdout: opened.stdout }
    }

    /// The way to send them events.
    pub fn feed(&self) -> Feed {
        Feed(self.files.iter().chain([&self.streams]).map(|writer| writer.sender.clone()).collect())
    }
}

impl Feed {
    /// Has the batches sent to one more reader, whom the run never waits for.
    pub fn listen(&mut self) -> Receiver<Arc<Vec<RunEvent>>> {
        let (sender, batches) = channel();
        self.0.push(sender);
        batches
    }

    /// It does not wait for the reports.
    pub fn send(&self, events: Vec<RunEvent>) {
        let batch = Arc::new(events);
        self.0.iter().for_each(|writer| _ = writer.send(Arc::clone(&batch)));
    }
}

impl WriterThread {
    /// The destinations arrive once all events are written. The [`Feed`] must be gone by now.
    pub fn close(self) -> Receiver<Vec<Destination>> {
        self.written
    }
}

struct Writer {
    number: usize,
    plan: Arc<Plan>,
    progress: Arc<Progress>,
    destinations: Vec<Destination>,
    /// The position of the first scenario that has not been reported in order.
    next: usize,
    /// For each scenario after that one, its tries if it has ended already.
    early: VecDeque<Option<Held<Arc<Vec<Attempt>>>>>,
    spool: Spool,
}

impl Writer {
    fn write(mut self, batches: &Receiver<Batch>) -> Vec<Destination> {
        loop {
            // In lockstep there is a batch for each step.
            let batch = match recv_soon(batches).map_or_else(|| batches.recv_timeout(IDLE), Ok) {
                Err(RecvTimeoutError::Disconnected) => return self.destinations,
                batch => batch.ok(),
            };
            if let Some(batch) = &batch
                && let Err(error) = self.take(batch)
            {
                let error = || io::Error::other(format!("a temporary file cannot be read: {error}"));
                self.destinations.iter_mut().for_each(|destination| destination.fail(error()));
            }
            self.destinations.iter_mut().for_each(Destination::pause);
            if self.destinations.iter().any(Destination::is_closed_pipe) {
                (self.progress.listener)(Feedback::OutputClosed);
            }
            if batch.is_some() {
                self.count_batch();
            }
        }
    }

    fn count_batch(&self) {
        let mut batches = lock(&self.progress.batches);
        batches[self.number] += 1;
        let is_last = batches.iter().all(|count| *count >= batches[self.number]);
        drop(batches);
        if is_last {
            (self.progress.listener)(Feedback::Reported);
        }
    }

    fn take(&mut self, batch: &[RunEvent]) -> io::Result<()> {
        self.hand_out(batch, |destination| !destination.is_in_plan_order());
        let mut in_order = Vec::new();
        let mut released_bytes = 0;
        for event in batch {
            let RunEvent::Finished { position, attempts } = event else {
                in_order.push(event.clone());
                continue;
            };
            if *position != self.next {
                while self.early.len() < position - self.next {
                    self.early.push_back(None);
                }
                self.early[position - self.next - 1] = Some(self.spool.hold(Arc::clone(attempts), event.weight()));
                continue;
            }
            self.next += 1;
            in_order.push(event.clone());
            while let Some(Some(held)) = self.early.pop_front() {
                let late = RunEvent::Finished { position: self.next, attempts: self.spool.release(held)? };
                self.next += 1;
                released_bytes += late.weight();
                in_order.push(late);
                if released_bytes > MOST_RELEASED_BYTES {
                    self.hand_out(&std::mem::take(&mut in_order), Destination::is_in_plan_order);
                    released_bytes = 0;
                }
            }
        }
        self.hand_out(&in_order, Destination::is_in_plan_order);
        Ok(())
    }

    fn hand_out(&mut self, events: &[RunEvent], wants: fn(&Destination) -> bool) {
        for destination in self.destinations.as_mut_slice() {
            if wants(destination) {
                destination.handle(&self.plan, events);
            }
        }
    }
}
