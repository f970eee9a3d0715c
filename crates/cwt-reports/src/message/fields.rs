//! Reads the fields that every reader of cwt's Messages needs.

use std::time::Duration;

use serde_json::Value;

/// The text of the note in a `meta` message, if cwt has written it.
pub fn first_note(meta: &Value) -> Option<&str> {
    meta["cpu"]["version"].as_str().filter(|_| meta["implementation"]["name"] == "cwt")
}

/// The two numbers that cwt's ids of test cases and hooks end with.
pub fn numbers_in(id: &Value) -> Option<(usize, usize)> {
    let mut parts = id.as_str()?.rsplit('-').map(str::parse);
    let last = parts.next()?.ok()?;
    Some((parts.next()?.ok()?, last))
}

/// A `timestamp` or a `duration`. `None` if it is neither.
pub fn time(time: &Value) -> Option<Duration> {
    let seconds = time["seconds"].as_u64().or_else(|| time["seconds"].as_str()?.parse().ok())?;
    // No real time comes near this limit, and with it no sum of times can overflow.
    let seconds = Some(seconds).filter(|seconds| *seconds < 1 << 36)?;
    Some(Duration::new(seconds, u32::try_from(time["nanos"].as_u64()?).ok()?))
}
