//! The dispatcher's commands, and how far the reports lag behind them.

use std::collections::VecDeque;

use cwt_reports::RunEvent;

use crate::run::protocol::{HostId, Request};

/// Waking the reports for each scenario would take longer than running it.
const BATCH_BYTES: usize = 256 << 10;

/// No scenario starts while the reports lag by more than this, so a slow reader cannot make memory grow.
const BACKLOG_BYTES: usize = 1 << 20;

/// What the dispatcher wants done. None of it may block.
#[derive(Debug)]
pub enum Command {
    Spawn {
        host: HostId,
        suite: usize,
    },
    Send(HostId, Request),
    Kill(HostId),
    /// Hand these to the reports, which answer with [`Message::Reported`](super::Message::Reported).
    Report(Vec<RunEvent>),
}

#[derive(Default)]
pub struct Outbox {
    pub commands: Vec<Command>,
    batch: Vec<RunEvent>,
    batch_bytes: usize,
    /// The size of each batch that the reports have yet to deal with.
    unanswered: VecDeque<usize>,
    backlog_bytes: usize,
}

impl Outbox {
    pub fn send(&mut self, host: HostId, request: Request) {
        self.commands.push(Command::Send(host, request));
    }

    pub fn report(&mut self, event: RunEvent) {
        self.batch_bytes += event.weight();
        self.batch.push(event);
        if self.batch_bytes > BATCH_BYTES {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        if !self.batch.is_empty() {
            self.backlog_bytes += self.batch_bytes;
            self.unanswered.push_back(std::mem::take(&mut self.batch_bytes));
            self.commands.push(Command::Report(std::mem::take(&mut self.batch)));
        }
    }

    /// The reports have dealt with the oldest batch.
    pub fn answer(&mut self) {
        self.backlog_bytes -= self.unanswered.pop_front().unwrap_or_default();
    }

    pub fn is_full(&self) -> bool {
        self.backlog_bytes > BACKLOG_BYTES
    }

    /// Sends what is held back, and says whether the reports have dealt with everything.
    pub fn catch_up(&mut self) -> bool {
        self.flush();
        self.unanswered.is_empty()
    }
}
