//! What a merge needs to know, and Cucumber's messages have no field for.
//!
//! The schema allows no extra fields, and the compatibility kit no extra messages. So a stream's first note is the text
//! of `meta.cpu.version`, which Cucumber's formatters do not show. The others are attachments of the run, and are
//! written only for what the kit's samples never do.

use std::io;
use std::time::Duration;

use cwt_core::outcome::Status;
use cwt_core::plan::Action;
use cwt_plan::Plan;
use cwt_results::record::{ActionResult, Attempt};
use cwt_results::saved::{Definitions, SavedEnding, SavedPlan, VERSION};
use serde::{Deserialize, Serialize};

use super::wire::{self, Encoding, Envelope};

/// That of an attachment which is a note.
pub const MEDIA_TYPE: &str = "application/x.cwt.note+json";

/// One note, which is written as `[VERSION, NOTE]`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Note {
    /// The messages that follow are of this run.
    Run {
        /// What it was going to do.
        plan: SavedPlan,
        /// Those of each suite. Empty if an earlier run in the stream has had the same suites with the same definitions.
        definitions: Vec<Definitions>,
    },
    /// The try that has just finished. Its attachments are in the stream, and `attached` counts those of each action.
    Attempt {
        /// All of it but the attachments.
        attempt: Attempt,
        /// How many attachments each action has.
        attached: Vec<usize>,
    },
    /// It takes the place of the run hooks that have just finished.
    RunHooks {
        /// The place of their suite in the plan.
        suite: usize,
        /// How they went.
        hooks: Attempt,
    },
    /// What has failed the runs outside their scenarios.
    Ending(SavedEnding),
}

impl Note {
    pub(super) fn run(plan: &Plan, started: Duration) -> Self {
        Self::run_with(plan, started, plan.suites.iter().map(|suite| Definitions::of(&suite.table)).collect())
    }

    pub(super) fn run_with(plan: &Plan, started: Duration, definitions: Vec<Definitions>) -> Self {
        Self::Run { plan: SavedPlan { started, ..SavedPlan::of(plan) }, definitions }
    }

    pub(super) fn attempt(attempt: &Attempt) -> Self {
        let mut attempt = Attempt { comparisons: Vec::new(), ..attempt.clone() };
        let attached: Vec<_> =
            attempt.actions.iter_mut().map(|result| std::mem::take(&mut result.attachments).len()).collect();
        Self::Attempt { attempt, attached }
    }

    /// `[VERSION, NOTE]` in JSON.
    pub(super) fn text(&self) -> io::Result<String> {
        Ok(serde_json::to_string(&(VERSION, self))?)
    }
}

/// Whether Cucumber's messages say all that there is to say about it.
pub fn is_plain(attempt: &Attempt) -> bool {
    let is_plain = |ActionResult { action, outcome, attachments, .. }: &ActionResult| match action {
        Action::Hook(_) | Action::Step(_) => outcome.details.len() <= 1 && outcome.status != Status::Ignored,
        _ => outcome.is_passed() && attachments.is_empty(),
    };
    attempt.output.is_empty() && attempt.actions.iter().all(is_plain)
}

/// The message that carries a note's text.
pub(super) fn attachment(text: &str, time: Duration) -> Envelope<'_> {
    Envelope::Attachment(wire::Attachment {
        body: text,
        content_encoding: Encoding::Identity,
        media_type: MEDIA_TYPE,
        timestamp: time.into(),
        file_name: None,
        test_case_started_id: None,
        test_step_id: None,
        test_run_hook_started_id: None,
    })
}
