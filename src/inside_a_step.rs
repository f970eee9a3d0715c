//! What code can say to the step or hook that is running, with no `&Scenario` at hand.

use cwt_core::attachment::{Attachment, LOG};
use cwt_core::exec::Notes;

/// Attaches something to the step or hook that is running on this thread.
///
/// # Panics
/// If there is none. From another thread, use [`Scenario::attach`](crate::Scenario::attach).
#[track_caller]
pub fn attach(attachment: Attachment) {
    Notes::current().expect("no step or hook is running on this thread").attach(attachment);
}

/// Adds a line of text under the step or hook that is running on this thread.
///
/// # Panics
/// As [`attach`].
#[track_caller]
pub fn log(text: impl Into<String>) {
    attach(Attachment::text(text, LOG));
}
