//! What both of cwt's engines stand on: Gherkin, the step table, scenario state and events.
//!
//! Nothing here prints, reads flags or starts a thread. This crate is an inner part of
//! `cwt-bdd`; only what that crate re-exports is stable.

pub mod argument;
pub mod attachment;
pub mod definition;
pub mod diagnostic;
pub mod diff;
pub mod edit;
pub mod event;
pub mod exec;
pub mod feature;
pub mod gherkin;
pub mod limits;
pub mod lint;
pub mod number;
pub mod outcome;
pub mod overhead;
pub mod placeholder;
pub mod plan;
pub mod source;
pub mod step_table;
pub mod text;
pub mod type_key;

pub use cwt_patterns::tags::TagExpression;

/// Locks a mutex whose data stays sound when a step panics while it is held.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
