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

/// Says that a panic on another thread or task is intended, if its message contains `text`.
///
/// Such a panic in test code otherwise fails the run. This lasts until the scenario has ended; from
/// a run hook or a run fixture, until the run has.
///
/// ```
/// #[cwt::when("a job crashes")]
/// fn crash() {
///     cwt::allow_panic("out of cheese");
///     assert!(std::thread::spawn(|| panic!("out of cheese")).join().is_err());
/// }
/// # cwt::crosscheck_eval!("When a job crashes");
/// ```
///
/// # Panics
/// If no step or hook is running on this thread.
#[track_caller]
pub fn allow_panic(text: &str) {
    Notes::current().expect("no step or hook is running on this thread").allow_panic(text);
}
