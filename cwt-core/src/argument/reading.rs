//! Tells whether a function has read the table or the doc string that it was given.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// What one call's copy of an argument notes its reading in. The default notes nothing.
#[derive(Debug, Clone, Default)]
pub(crate) struct Reading(Option<Arc<AtomicBool>>);

impl Reading {
    pub fn watched() -> Self {
        Self(Some(Arc::default()))
    }

    pub(super) fn note(&self) {
        if let Some(is_read) = &self.0 {
            is_read.store(true, Ordering::Relaxed);
        }
    }

    /// Whether the argument is gone, and was never read. One that the function has kept may yet be read by a later step.
    pub fn is_wasted(&self) -> bool {
        self.0.as_ref().is_some_and(|is_read| Arc::strong_count(is_read) == 1 && !is_read.load(Ordering::Relaxed))
    }
}
