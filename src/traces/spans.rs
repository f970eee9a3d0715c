//! Gives each step, hook and teardown of a scenario a span.

use std::cell::RefCell;
use std::sync::Arc;

use cwt_core::attachment::{Attachment, LOG};
use cwt_core::event::Event;
use cwt_core::plan::Action;
use cwt_core::step_table::StepTable;
use tracing::span::EnteredSpan;
use tracing::{Span, error_span};

use super::subscriber;
use crate::swap::Swap;

/// The target of these spans. Their level is `ERROR`, so that a filter by level alone never hides them.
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
    static WORK: RefCell<Work> = const { RefCell::new(Work::Other) };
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

/// A sink that follows a scenario's events on their way to `sink`, and keeps a span open for each action.
pub fn with_spans(table: &StepTable, sink: &mut dyn FnMut(Event)) -> impl FnMut(Event) {
    subscriber::install();
    let (mut path, mut line, mut running) = (Arc::<str>::default(), 0, None);
    move |event| {
        match &event {
            Event::Entered(header) => path = Arc::clone(&header.path),
            Event::Reached(planned) => line = planned.step.line(),
            Event::Started(action) => {
                let span = match *action {
                    Action::Step(_) => error_span!(target: TARGET, "step", at = %format_args!("{path}:{line}")),
                    Action::Hook(id) => error_span!(target: TARGET, "hook", name = %table.hook(id).label()),
                    _ => error_span!(target: TARGET, "teardown"),
                };
                running = Some((*action, Swap::new(&WORK, Work::Action(span))));
            }
            Event::Finished(outcome) => {
                let was_refused = subscriber::take_refusal();
                // A step may well use a subscriber of its own for a moment, so only hooks are told.
                if let Some((Action::Hook(_), _)) = running.take()
                    && was_refused
                    && let Some(advice) = subscriber::advice_once(outcome)
                {
                    sink(Event::AttachedOnce(Attachment::text(advice, LOG).into()));
                }
            }
            _ => {}
        }
        sink(event);
    }
}
