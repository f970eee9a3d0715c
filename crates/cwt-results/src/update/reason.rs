//! Why a failed comparison has not been written into its feature.

use std::fmt;

use cwt_core::edit::Refusal;
use serde::{Deserialize, Serialize};

/// It displays as the reason and what to do. A `String` is a scenario's name, unless it says otherwise.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Reason {
    /// The value cannot be written as Gherkin in that place.
    Refused(Refusal),
    /// The expected value is not in the feature.
    MadeInCode,
    /// It was not compared in its own step's function.
    OutsideItsStep,
    /// Its scenario has `@expect-fail`.
    ExpectedToFail,
    /// Its step or an earlier one has gone wrong in another way too.
    OtherFailure,
    /// An after-hook of its scenario has failed.
    HookFailed,
    /// Its scenario has timed out, was interrupted or has crashed.
    CutShort,
    /// Its scenario has failed the crosscheck.
    EnginesDiffer,
    /// The run has a fault, or was interrupted.
    RunFailed,
    /// An earlier runner of the program may want another value.
    ComparedByEarlierRunner,
    /// It has matched as it is, in this scenario.
    AlsoMatched(String),
    /// It has got two values in this scenario.
    TwoValues(String),
    /// It has got different values in these two.
    ScenariosDisagree(String, String),
    /// The same, where the two are in different suites.
    SuitesDisagree(String, String),
    /// This scenario has it too, and has not compared it.
    NotComparedBy(String),
    /// The second of these targets runs the file too, and does not want what the first does.
    TargetsDisagree(String, String),
    /// This target has not said which files it runs.
    TargetIsSilent(String),
    /// The file has changed since it was read.
    FileChanged,
    /// With the system's error.
    Unwritable(String),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(refusal) => refusal.fmt(f),
            Self::MadeInCode => {
                write!(f, "the expected value is not written in this feature; edit the code that makes it")
            }
            Self::OutsideItsStep => write!(
                f,
                "it was compared on another thread, in a hook or by a later step; compare it in its own step's function"
            ),
            Self::ExpectedToFail => write!(f, "its scenario is tagged @expect-fail; remove the tag to update it"),
            Self::OtherFailure => {
                write!(f, "its step or an earlier one went wrong in another way too; mend that first")
            }
            Self::HookFailed => write!(f, "an after-hook of its scenario has failed; mend that first"),
            Self::CutShort => write!(f, "its scenario was cut short or crashed; mend that first"),
            Self::EnginesDiffer => write!(f, "its scenario went differently on the two engines; mend that first"),
            Self::RunFailed => write!(f, "the run failed outside its scenarios, or was interrupted; mend that first"),
            Self::ComparedByEarlierRunner => {
                write!(f, "an earlier runner of this program has compared it too; make the two agree")
            }
            Self::AlsoMatched(name) => {
                write!(f, "it also matched as it is, in `{name}`; give each comparison an expected value of its own")
            }
            Self::TwoValues(name) => {
                write!(f, "it got two different values in `{name}`; compare it with one value that does not vary")
            }
            Self::ScenariosDisagree(one, other) => {
                write!(f, "it got different values in `{one}` and `{other}`; give each an expected value of its own")
            }
            Self::SuitesDisagree(one, other) => {
                write!(f, "it got different values in `{one}` and `{other}`; make the two suites agree")
            }
            Self::NotComparedBy(name) => write!(
                f,
                "`{name}` has it too, and did not run or did not compare it; update with that scenario, or edit it by hand"
            ),
            Self::TargetsDisagree(one, other) => {
                write!(f, "`{other}` runs it too, and did not get the value that `{one}` got; make the two agree")
            }
            Self::TargetIsSilent(name) => write!(f, "`{name}` may run it too, and has not finished; mend that first"),
            Self::FileChanged => write!(f, "the file has changed since it was read; run again"),
            Self::Unwritable(error) => write!(f, "the file cannot be written ({error}); mend that and run again"),
        }
    }
}
