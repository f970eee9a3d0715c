//! What an engine says as it runs a scenario. These values belong to neither engine.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::plan::{Header, PlannedStep};
use crate::step_table::HookId;

/// How a step, hook or scenario ended. A scenario has the greatest status of its parts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Status {
    /// It ran to its end.
    Passed,
    /// It called `skip!()`, or did not run because of what went before.
    Skipped,
    /// It is tagged `@ignore`, or a before-hook called `ignore!()`.
    Ignored,
    /// It called `pending!()`.
    Pending,
    /// No definition matches.
    Undefined,
    /// Several definitions match.
    Ambiguous,
    /// It panicked, returned an error or failed a check.
    Failed,
}

impl Status {
    /// Whether this fails the run.
    #[must_use]
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Pending | Self::Undefined | Self::Ambiguous | Self::Failed)
    }

    /// The name in lower case.
    #[must_use]
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Skipped => "skipped",
            Self::Ignored => "ignored",
            Self::Pending => "pending",
            Self::Undefined => "undefined",
            Self::Ambiguous => "ambiguous",
            Self::Failed => "failed",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// What a [`Detail`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// A panic.
    Panic,
    /// A returned `Err`.
    Error,
    /// `check!` or `check_eq!`
    Check,
    /// A capture, table or doc string that does not fit the function.
    Argument,
    /// The message of `skip!`, `pending!` or `ignore!`.
    Note,
    /// The time limit.
    Timeout,
    /// Ctrl-C.
    Interrupted,
    /// The death of a worker process.
    Crash,
    /// The two engines differ.
    Mismatch,
}

/// One reason for a status.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Detail {
    /// What it is about.
    pub cause: Cause,
    /// The text.
    pub message: String,
    /// `file:line:column` in the Rust source.
    pub place: Option<String>,
    /// The frames of the user's code, if `RUST_BACKTRACE` asks for them.
    pub backtrace: Option<String>,
}

impl Detail {
    /// A detail with no place.
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), place: None, backtrace: None }
    }
}

/// Backtraces show which engine made the call, so they take no part.
impl PartialEq for Detail {
    fn eq(&self, other: &Self) -> bool {
        (self.cause, &self.message, &self.place) == (other.cause, &other.message, &other.place)
    }
}

/// A status and its reasons.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The status.
    pub status: Status,
    /// The reasons, in the order in which they arose.
    pub details: Vec<Detail>,
}

impl Outcome {
    /// A status that needs no reason.
    pub const fn of(status: Status) -> Self {
        Self { status, details: Vec::new() }
    }

    /// A failure.
    pub fn failed(detail: Detail) -> Self {
        Self { status: Status::Failed, details: vec![detail] }
    }

    /// Whether it passed.
    pub fn is_passed(&self) -> bool {
        matches!(self.status, Status::Passed)
    }

    /// Whether a time-out or Ctrl-C ended it.
    pub fn was_cut_short(&self) -> bool {
        self.details.iter().any(|detail| matches!(detail.cause, Cause::Timeout | Cause::Interrupted))
    }

    /// Adds what a later part of the same action did.
    pub fn merge(&mut self, later: Self) {
        if !later.is_passed() {
            self.status = self.status.max(later.status);
            self.details.extend(later.details);
        }
    }
}

/// Text or bytes to attach.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Content {
    /// Text.
    Text(String),
    /// Bytes.
    Bytes(Vec<u8>),
}

/// Something that a step or hook hands to the reports.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    #[doc(hidden)]
    pub content: Content,
    #[doc(hidden)]
    pub media_type: String,
    #[doc(hidden)]
    pub file_name: Option<String>,
}

impl Attachment {
    #[doc(hidden)]
    pub const LOG: &str = "text/x.cucumber.log+plain";
    #[doc(hidden)]
    pub const LINK: &str = "text/uri-list";

    /// Text, with a media type such as `application/json`.
    pub fn text(text: impl Into<String>, media_type: impl Into<String>) -> Self {
        Self { content: Content::Text(text.into()), media_type: media_type.into(), file_name: None }
    }

    /// Bytes, with a media type such as `image/png`.
    pub fn bytes(bytes: impl Into<Vec<u8>>, media_type: impl Into<String>) -> Self {
        Self { content: Content::Bytes(bytes.into()), media_type: media_type.into(), file_name: None }
    }

    /// A link.
    pub fn link(url: impl Into<String>) -> Self {
        Self::text(url, Self::LINK)
    }

    /// Gives the name under which reports offer it for download.
    #[must_use]
    pub fn named(self, file_name: impl Into<String>) -> Self {
        Self { file_name: Some(file_name.into()), ..self }
    }
}

/// A part of a scenario that has an outcome of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    /// A hook other than a step hook, whose outcome is part of its step's.
    Hook(HookId),
    /// The step at this position, counted from 0.
    Step(u32),
    /// Dropping the state.
    Teardown,
    /// Running the scenario again on the other engine.
    Crosscheck,
    /// The checks that have failed on threads with no scenario.
    StrayChecks,
}

/// One effect of running a scenario. Those that only restate the plan are not serializable.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// The scenario begins.
    #[serde(skip)]
    Entered(Arc<Header>),
    /// The engine has come to a step, and this is what it makes of it.
    #[serde(skip)]
    Reached(Arc<PlannedStep>),
    /// An action begins.
    Started(Action),
    /// A step hook is called.
    #[serde(skip)]
    StepHook(HookId),
    /// The current action attached something.
    Attached(Attachment),
    /// A run fixture attached something. Which scenario builds one is chance.
    AttachedOnce(Attachment),
    /// The current action caused these `tracing` events.
    Traced(String),
    /// The current action ends.
    Finished(Outcome),
}

impl Event {
    /// Whether it says only what the plan already does. Just a crosscheck has use for these.
    pub fn restates_plan(&self) -> bool {
        matches!(self, Self::Entered(_) | Self::Reached(_) | Self::StepHook(_))
    }
}
