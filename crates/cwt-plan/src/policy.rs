//! How a scenario is run, as its tags and the flags decide.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use cwt_core::gherkin::policy_tag::PolicyTag;
use cwt_project::options::Options;
use serde::{Deserialize, Serialize};

/// What a scenario's tags and the run's flags ask for.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    /// Whether it has `@ignore`. The flags may still have it run.
    pub has_ignore_tag: bool,
    /// The reason in its `@expect-fail` tag, which may be empty.
    pub expected_failure: Option<String>,
    /// Whether it must run alone.
    pub is_serial: bool,
    /// The names in its `@lock` tags.
    pub locks: BTreeSet<String>,
    /// `None` means that it has no time limit.
    pub timeout: Option<Duration>,
    /// How many more tries it gets after a failure.
    pub retries: u32,
    /// Whether it has `@no-mutate`.
    pub is_never_mutated: bool,
    /// `None` in a run without a baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Baselined>,
}

/// What a baseline expects of a scenario.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Baselined {
    /// It must not fail.
    Unlisted,
    /// It must not pass.
    Listed,
    /// Either will do, since the baseline is being written.
    Updating,
}

impl Policy {
    /// Tags come outermost first, so the nearest to the scenario wins, and any wins over a flag.
    pub fn of(tags: &[Arc<str>], options: &Options) -> Self {
        let mut policy = Self { timeout: options.timeout, retries: options.retries, ..Self::default() };
        for tag in tags {
            match PolicyTag::read(tag) {
                Some(Ok(PolicyTag::Ignore)) => policy.has_ignore_tag = true,
                Some(Ok(PolicyTag::ExpectFail(reason))) => policy.expected_failure = Some(reason.to_owned()),
                Some(Ok(PolicyTag::NoMutate)) => policy.is_never_mutated = true,
                Some(Ok(PolicyTag::Serial)) => policy.is_serial = true,
                Some(Ok(PolicyTag::Lock(names))) => policy.locks.extend(names.split(',').map(String::from)),
                Some(Ok(PolicyTag::Timeout(limit))) => policy.timeout = Some(limit),
                Some(Ok(PolicyTag::Retry(count))) => policy.retries = count,
                Some(Ok(PolicyTag::Examples(_))) => {}
                // A file with a tag that cannot be read is refused when it is loaded.
                Some(Err(_)) | None => {}
            }
        }
        if policy.expected_failure.is_some() {
            // A second try could only hide that the first has passed.
            policy.retries = 0;
        }
        if options.is_in_debugger {
            (policy.timeout, policy.retries) = (None, 0);
        }
        policy
    }
}
