//! Gives each step, hook and teardown of a scenario a span.

use std::sync::Arc;

use cwt_core::attachment::{Attachment, LOG};
use cwt_core::event::Event;
use cwt_core::plan::Action;
use cwt_core::step_table::StepTable;
use tracing::error_span;

use super::subscriber;
use super::work::{TARGET, WORK, Work};
use crate::swap::Swap;

/// A sink that follows a scenario's events on their way to `sink`, and keeps a span open for each action.
pub fn with_spans(table: &StepTable, sink: &mut dyn FnMut(Event)) -> impl FnMut(Event) {
    subscriber::install();
    let mut path = Arc::<str>::default();
    let mut line = 0;
    let mut running = None;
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
