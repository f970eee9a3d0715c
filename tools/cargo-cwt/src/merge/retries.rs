//! What a later run of a scenario means for an earlier one.

use cwt_core::outcome::Status;
use cwt_results::record::Attempt;

/// Whether the later tries say anything that the earlier do not.
pub fn is_news(earlier: &[Attempt], later: &[Attempt]) -> bool {
    let (Some(before), Some(after)) = (earlier.last(), later.last()) else { return earlier.is_empty() };
    // A merged stream may be merged again with one that it was made from.
    let is_known = earlier.iter().any(|known| (known.started, known.ended) == (after.started, after.ended));
    let is_skip = matches!(after.status, Status::Skipped | Status::Ignored);
    !is_known && (!is_skip || before.status.is_failure())
}
