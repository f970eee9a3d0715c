//! Which step, hook or fixture each thread is working for.

use std::cell::RefCell;

use tracing::Span;
use tracing::span::EnteredSpan;

use crate::swap::Swap;

/// The target of cwt's spans. Their level is `ERROR`, so that a filter by level alone never hides them.
pub const TARGET: &str = "cwt::scenario";

/// Whose work a thread is doing.
pub enum Work {
    /// A run hook's, or no scenario's at all.
    Other,
    /// That of the step, hook or teardown with this span.
    Action(Span),
    /// That of a shared fixture. What it spawns serves all scenarios, not just the one that happens to build it.
    Shared,
}

thread_local! {
    pub static WORK: RefCell<Work> = const { RefCell::new(Work::Other) };
}

/// Enters the span of the action that this thread is running.
pub fn enter_action() -> Option<EnteredSpan> {
    WORK.with_borrow(|work| if let Work::Action(span) = work { Some(span.clone()) } else { None }).map(Span::entered)
}

/// While the result lives, no span of this thread belongs to a scenario.
pub fn leave_scenario() -> Swap<Work> {
    Swap::new(&WORK, Work::Shared)
}

pub fn is_shared_work() -> bool {
    WORK.try_with(|work| matches!(*work.borrow(), Work::Shared)).unwrap_or_default()
}
