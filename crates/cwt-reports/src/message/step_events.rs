//! `testStepStarted` and `testStepFinished`, which are a third of a stream's bytes.
//!
//! Unoptimized, serde takes ten times as long as `format!`. These two hold only numbers and cwt's own ids, which need no
//! escapes. A result that has more to say than that it has passed goes through serde.

use std::io;

use super::wire::{StepResult, StepStatus, Time};

pub struct StepEvent<'a> {
    /// The id of the try.
    pub case_started: &'a str,
    /// The id of the test step.
    pub step: &'a str,
    pub timestamp: Time,
}

fn time(Time { seconds, nanos }: &Time) -> String {
    format!(r#"{{"seconds":{seconds},"nanos":{nanos}}}"#)
}

impl StepEvent<'_> {
    fn fields(&self) -> String {
        let Self { case_started, step, timestamp } = self;
        format!(r#""testCaseStartedId":"{case_started}","testStepId":"{step}","timestamp":{}"#, time(timestamp))
    }

    pub fn write_started(&self, out: &mut String) {
        out.push_str(&format!("{{\"testStepStarted\":{{{}}}}}\n", self.fields()));
    }

    pub fn write_finished(&self, result: &StepResult, out: &mut String) -> io::Result<()> {
        let result = match result {
            StepResult { status: StepStatus::Passed, duration, message: None, exception: None } => {
                format!(r#"{{"status":"PASSED","duration":{}}}"#, time(duration))
            }
            _ => serde_json::to_string(result)?,
        };
        out.push_str(&format!("{{\"testStepFinished\":{{{},\"testStepResult\":{result}}}}}\n", self.fields()));
        Ok(())
    }
}
