//! How a step, a hook or a scenario ended, and why.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a step, hook or scenario ended. A scenario has the greatest status of its parts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Status {
    /// It ran to its end.
    Passed,
    /// It called `skip!()`, or did not run because of what went before.
    Skipped,
    /// It is tagged `@ignore`, or a before-hook called `ignore!()`.
    Ignored,
    /// It is a scenario that has failed, as `@expect-fail` or the baseline says it must. No step or hook has this status.
    FailedAsExpected,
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
            Self::FailedAsExpected => "failed as expected",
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
    /// Under `--update`, a table or doc string that differs from the actual value.
    Comparison,
    /// A capture, table or doc string that does not fit the function.
    Argument,
    /// A fixture or a step hook, whose failure is shown as its step's.
    SetUp,
    /// The message of `skip!`, `pending!` or `ignore!`.
    Note,
    /// The time limit.
    Timeout,
    /// A signal, such as Ctrl-C.
    Interrupted,
    /// The death of a worker process.
    Crash,
    /// The two engines differ.
    Mismatch,
}

impl Cause {
    /// The name under which reports show it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Panic => "Panic",
            Self::Error => "Error",
            Self::Check => "Check",
            Self::Comparison => "Comparison",
            Self::Argument => "Argument",
            Self::SetUp => "SetUp",
            Self::Note => "Note",
            Self::Timeout => "Timeout",
            Self::Interrupted => "Interrupted",
            Self::Crash => "Crash",
            Self::Mismatch => "Mismatch",
        }
    }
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

    /// Whether nothing is wrong but tables and doc strings that `--update` may mend.
    pub fn has_only_failed_comparisons(&self) -> bool {
        !self.details.is_empty() && self.details.iter().all(|detail| detail.cause == Cause::Comparison)
    }

    /// Marks its failures as those of a fixture or a step hook, and not of the step itself.
    pub(crate) fn of_set_up(mut self) -> Self {
        for detail in self.details.as_mut_slice() {
            if matches!(detail.cause, Cause::Panic | Cause::Error | Cause::Check) {
                detail.cause = Cause::SetUp;
            }
        }
        self
    }

    /// Keeps `@expect-fail` from excusing it, if it is a failure.
    #[must_use]
    pub fn unexcused(mut self) -> Self {
        if self.status == Status::Failed {
            let message = "`@expect-fail` excuses only a step's own function, and no hook or fixture";
            self.details.push(Detail::new(Cause::SetUp, message));
        }
        self
    }

    /// Adds what a later part of the same action did.
    pub fn merge(&mut self, later: Self) {
        if !later.is_passed() {
            // A bare `skip!()` has no detail, and must still keep the scenario from going on.
            if later.details.is_empty() && self.has_only_failed_comparisons() {
                self.details.push(Detail::new(Cause::Note, format!("the rest of the step is {}", later.status)));
            }
            self.status = self.status.max(later.status);
            self.details.extend(later.details);
        }
    }
}
