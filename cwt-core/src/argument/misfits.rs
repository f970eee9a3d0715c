//! Recognizes a failure that comes from an argument which could not be read.
//!
//! Such an error passes through the user's code, which may wrap it, unwrap it or send it to another thread. Only its
//! text comes back, so cwt remembers the texts that it has handed out, and looks for them in a failure.

use std::collections::VecDeque;
use std::sync::Mutex;

use crate::lock;
use crate::outcome::{Cause, Detail};

/// A step fails soon after its error is made, so older ones need not be kept.
const MAX_REMEMBERED: usize = 1000;

static RECENT: Mutex<VecDeque<String>> = Mutex::new(VecDeque::new());

/// Notes the text of an error that is about to reach the user's code.
pub(super) fn remember(error: &str) {
    // Wrappers such as anyhow indent the later lines.
    let first_line = error.lines().next().unwrap_or(error);
    let mut recent = lock(&RECENT);
    recent.retain(|earlier| earlier != first_line);
    recent.truncate(MAX_REMEMBERED - 1);
    recent.push_front(first_line.to_owned());
}

/// Fails the step for a fault in how its argument is written.
#[track_caller]
pub(super) fn raise(error: &str) -> ! {
    remember(error);
    panic!("{error}")
}

/// Gives a panic or an error that quotes such a text the cause [`Cause::Argument`].
pub(crate) fn classify(failure: &mut Detail) {
    // Unwrapping an error that has been turned into a `String` escapes its quotes.
    let is_quoted = |error: &String| {
        failure.message.contains(error) || failure.message.contains(format!("{error:?}").trim_matches('"'))
    };
    if matches!(failure.cause, Cause::Panic | Cause::Error) && lock(&RECENT).iter().any(is_quoted) {
        failure.cause = Cause::Argument;
    }
}
