//! What the flags and the suite decide about a run's schedule.

use std::time::Duration;

#[derive(Debug, Clone)]
pub struct Settings {
    /// No scenario starts while this many are awake. One that waits in an async function is asleep, and needs no core.
    pub most_awake: usize,
    /// How many scenarios may run at a time, awake or asleep. Workers are started only as they are needed.
    pub most_in_flight: usize,
    /// Whether each worker has a process of its own.
    pub is_isolated: bool,
    /// Whether each step is shown before the next starts, so that what steps print falls in place.
    pub is_in_lockstep: bool,
    pub has_feature_fixtures: bool,
    pub is_dry_run: bool,
    pub fail_fast: bool,
    pub tries: Tries,
    /// How long an action may take before it is named.
    pub slow: Duration,
}

/// What the flags say about running a scenario more than once.
#[derive(Debug, Clone, Default)]
pub struct Tries {
    /// `--repeat`
    pub repetitions: Option<usize>,
    /// `--retry-delay`
    pub retry_delay: Option<Duration>,
    /// `--deny-flaky`
    pub deny_flaky: bool,
    /// Whether nextest has started this process because an earlier one has failed.
    pub is_retry_of_nextest: bool,
}
