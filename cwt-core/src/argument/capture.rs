//! A value in a step's text that is compared with what really happened.

use std::sync::Arc;

use super::comparison::Wanted;
use super::failed::VALUE_DIFFERS;
use super::updating::Recorder;
use crate::diff::{self, EXPECTED_ACTUAL};
use crate::edit::{Refusal, Value};

/// Where a capture is written.
#[derive(Debug, Clone)]
pub struct CapturePlace {
    pub(crate) path: Arc<str>,
    pub(crate) line: u32,
    /// Its position among the step's captures.
    pub(crate) position: usize,
}

/// Tells the step that a capture is the actual value. `None` means a value that was made in code.
pub fn capture_matched(place: Option<&CapturePlace>) {
    place.and_then(Recorder::of_capture).into_iter().for_each(Recorder::matched);
}

/// Fails the step. It returns only under `--update`. `reads_back` says whether `actual` would convert to the actual value.
#[track_caller]
pub fn capture_differed(place: Option<&CapturePlace>, written: &str, actual: String, reads_back: bool) {
    let start = place.map(|place| format!("{}:{}: ", place.path, place.line)).unwrap_or_default();
    let mut message = format!("{start}{VALUE_DIFFERS} {EXPECTED_ACTUAL}\n{}", diff::of_texts(written, &actual));
    if written == actual {
        message += "\nthey print the same, but are not equal";
    }
    let Some(recorder) = place.and_then(Recorder::of_capture) else { panic!("{message}") };
    let wanted = if reads_back { Wanted::Value(Value::Text(actual)) } else { Wanted::Refused(Refusal::WouldBeMisread) };
    recorder.differed(wanted, message);
}
