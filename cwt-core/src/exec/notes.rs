//! What a function leaves behind besides its result: attachments, failed checks and traces.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crate::attachment::Attachment;
use crate::event::Event;
use crate::lock;
use crate::outcome::Detail;

thread_local! {
    static CURRENT: RefCell<Option<Arc<Notes>>> = const { RefCell::new(None) };
}

static STRAY_CHECKS: Mutex<Vec<Detail>> = Mutex::new(Vec::new());

/// The inbox of one scenario, emptied after each call.
#[derive(Debug, Default)]
pub struct Notes {
    has_news: AtomicBool,
    news: Mutex<News>,
}

#[derive(Debug, Default)]
pub(super) struct News {
    pub events: Vec<Event>,
    pub failed_checks: Vec<Detail>,
}

impl Notes {
    /// The inbox of the scenario or run hook on this thread.
    pub fn current() -> Option<Arc<Self>> {
        CURRENT.try_with(|current| current.borrow().clone()).ok().flatten()
    }

    pub(super) fn replace_current(notes: Option<Arc<Self>>) -> Option<Arc<Self>> {
        CURRENT.replace(notes)
    }

    /// Adds an attachment.
    pub fn attach(&self, attachment: Attachment) {
        self.add(|news| news.events.push(Event::Attached(attachment)));
    }

    /// Adds the text of a `tracing` event.
    pub fn trace(&self, text: String) {
        self.add(|news| news.events.push(Event::Traced(text)));
    }

    /// Fails the running function without stopping it.
    pub fn fail(&self, check: Detail) {
        self.add(|news| news.failed_checks.push(check));
    }

    pub(super) fn event_count(&self) -> usize {
        lock(&self.news).events.len()
    }

    pub(super) fn mark_once_after(&self, count: usize) {
        for event in &mut lock(&self.news).events[count..] {
            if let Event::Attached(attachment) = event {
                *event = Event::AttachedOnce(attachment.clone());
            }
        }
    }

    /// Keeps a check that has failed on a thread with no scenario, whose panic nobody may see.
    pub fn fail_stray(check: Detail) {
        lock(&STRAY_CHECKS).push(check);
    }

    /// The checks that have failed so since the last call.
    pub fn take_stray_checks() -> Vec<Detail> {
        std::mem::take(&mut lock(&STRAY_CHECKS))
    }

    fn add(&self, change: impl FnOnce(&mut News)) {
        change(&mut lock(&self.news));
        self.has_news.store(true, Ordering::SeqCst);
    }

    pub(super) fn take(&self) -> Option<News> {
        if self.has_news.swap(false, Ordering::SeqCst) { Some(std::mem::take(&mut lock(&self.news))) } else { None }
    }
}
