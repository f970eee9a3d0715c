//! What a function leaves behind besides its result: attachments, failed checks and traces.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::interrupt::Interrupt;
use super::substep;
use crate::argument::Comparison;
use crate::attachment::Attachment;
use crate::event::Event;
use crate::lock;
use crate::outcome::{Detail, Outcome, Status};
use crate::step_table::StepTable;

thread_local! {
    static CURRENT: RefCell<Option<Arc<Notes>>> = const { RefCell::new(None) };
}

/// The inbox of one scenario, emptied after each call.
#[derive(Debug, Default)]
pub struct Notes {
    /// The definitions that the scenario runs with.
    pub table: Arc<StepTable>,
    /// What cuts the scenario short.
    pub interrupt: Interrupt,
    /// Whether the running function is an after-hook.
    pub(super) is_cleanup: AtomicBool,
    has_pending: AtomicBool,
    pending: Mutex<Pending>,
}

#[derive(Debug)]
pub(super) struct Pending {
    pub events: Vec<Event>,
    /// Failed checks, and calls of `skip!` and its kin. They count even if the function catches the unwinding.
    pub outcome: Outcome,
    /// The substep that has started last.
    pub last_substep: Option<String>,
}

impl Default for Pending {
    fn default() -> Self {
        Self { events: Vec::new(), outcome: Outcome::of(Status::Passed), last_substep: None }
    }
}

impl Notes {
    pub(super) fn new(table: &Arc<StepTable>, interrupt: &Interrupt) -> Self {
        Self {
            table: Arc::clone(table),
            interrupt: interrupt.clone(),
            is_cleanup: AtomicBool::new(false),
            has_pending: AtomicBool::new(false),
            pending: Mutex::default(),
        }
    }

    /// The inbox of the scenario or run hook on this thread.
    pub fn current() -> Option<Arc<Self>> {
        CURRENT.try_with(|current| current.borrow().clone()).ok().flatten()
    }

    pub(super) fn replace_current(notes: Option<Arc<Self>>) -> Option<Arc<Self>> {
        CURRENT.replace(notes)
    }

    /// Adds an attachment.
    pub fn attach(&self, attachment: Attachment) {
        self.add(|pending| pending.events.push(Event::Attached(attachment.into())));
    }

    /// Adds the text of a `tracing` event.
    pub fn trace(&self, text: String) {
        self.add(|pending| pending.events.push(Event::Traced(text)));
    }

    /// Fails the running function without stopping it.
    pub fn fail(&self, mut check: Detail) {
        check.message += &substep::whereabouts();
        self.add(|pending| pending.outcome.merge(Outcome::failed(check)));
    }

    pub(crate) fn compare(&self, comparison: Comparison) {
        self.add(|pending| pending.events.push(Event::Compared(comparison)));
    }

    pub(super) fn add(&self, change: impl FnOnce(&mut Pending)) {
        change(&mut lock(&self.pending));
        self.has_pending.store(true, Ordering::SeqCst);
    }

    pub(super) fn take(&self) -> Option<Pending> {
        if !self.has_pending.load(Ordering::SeqCst) {
            return None;
        }
        self.has_pending.store(false, Ordering::SeqCst);
        Some(std::mem::take(&mut lock(&self.pending)))
    }
}
