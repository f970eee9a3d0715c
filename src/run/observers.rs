//! Calls the closures of `Runner::on_result`. They have a thread of their own, so a slow one holds up no scenario.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use cwt_core::diagnostic::Diagnostic;
use cwt_os::background::in_background;
use cwt_plan::Plan;
use cwt_reports::{Feed, RunEvent};

use super::termination::unless_signalled;
use crate::ScenarioResult;
use crate::callback::Callback;

/// How long they may keep a run waiting that has been told to end.
const PATIENCE: Duration = Duration::from_secs(1);

pub type Observer = Callback<ScenarioResult>;

pub struct Observing(Option<Receiver<Vec<Diagnostic>>>);

impl Observing {
    pub fn start(mut observers: Vec<Observer>, plan: &Arc<Plan>, feed: &mut Feed) -> Self {
        if observers.is_empty() {
            return Self(None);
        }
        let batches = feed.listen();
        let plan = Arc::clone(plan);
        Self(Some(in_background(move || {
            let mut warnings = Vec::new();
            let mut warn = |panicked| {
                let warning = Diagnostic::warning(format!("{panicked}, and was not called again"));
                warnings.push(warning.help("`on_result` cannot fail a scenario; an after-hook can"));
            };
            for batch in batches {
                for event in batch.iter() {
                    if let RunEvent::Finished { position, attempts } = event
                        && let Some(result) = ScenarioResult::of(&plan, &plan.tests[*position], attempts)
                    {
                        observers.retain(|observer| observer.call(&result).map_err(&mut warn).is_ok());
                    }
                }
            }
            warnings
        })))
    }

    /// Waits until they have seen every result, and gives a warning for each that has panicked. The feed must be gone.
    pub fn finish(self) -> Vec<Diagnostic> {
        self.0.and_then(|warnings| unless_signalled(PATIENCE, &warnings)).unwrap_or_default()
    }
}
