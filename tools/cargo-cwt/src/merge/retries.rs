//! What a later run of a scenario means for an earlier one.

use cwt_core::outcome::{Cause, Detail, Status};
use cwt_results::record::Attempt;

/// Whether the later tries say anything that the earlier do not.
pub fn is_news(earlier: &[Attempt], later: &[Attempt]) -> bool {
    let (Some(before), Some(after)) = (earlier.last(), later.last()) else { return earlier.is_empty() };
    // A merged stream may be merged again with one that it was made from.
    let is_known = earlier.iter().any(|known| (known.started, known.ended) == (after.started, after.ended));
    let is_skip = matches!(after.status, Status::Skipped | Status::Ignored);
    !is_known && (!is_skip || before.status.is_failure())
}

/// Makes the later tries retries. An earlier try that did not fail is left out, since two passes are not flaky.
pub fn follow(mut tries: Vec<Attempt>, mut later: Vec<Attempt>) -> Vec<Attempt> {
    if tries.last().is_some_and(|last| last.status.is_failure())
        && let Some(last) = later.last_mut().filter(|last| last.status != Status::Passed && !last.status.is_failure())
    {
        last.judge(Status::Failed, Detail::new(Cause::Error, "an earlier try failed, and only a pass undoes that"));
    }
    later.retain(|new| !tries.iter().any(|known| (known.started, known.ended) == (new.started, new.ended)));
    tries.retain(|attempt| attempt.status.is_failure());
    tries.append(&mut later);
    (0..).zip(&mut tries).for_each(|(number, attempt)| attempt.number = number);
    tries
}
