//! Lines that the grammar drops, and what is legal but runs less than it seems.

mod doc_strings;
mod lost;
mod markdown;
mod outlines;
mod policy_tags;
mod warnings;

/// A sound scenario, which shows that the rest of a file still runs.
const REST: &str = "\n  Scenario: Other\n    Given an open door\n";
