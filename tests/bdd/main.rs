//! Runs the project's own features/. Each hands a small feature to both engines.

mod subject;

use cwt::{DocString, Table, crosscheck_eval, crosscheck_expect_error, given, then};

use crate::subject::Trail;

#[derive(Default)]
struct Example(String);

#[given("this feature:")]
fn feature(example: &mut Example, text: &DocString) {
    example.0 = text.to_string();
}

#[then("it passes, and its last scenario sees:")]
fn passes(example: &Example, expected: &Table) {
    let seen = crosscheck_eval!(in subject, example.0).read(|trail: &Trail| trail.0.clone());
    expected.assert_raw(seen.iter().map(|text| [text]));
}

#[then("it ends as {word}, saying {string}")]
fn fails(example: &Example, status: &str, message: &str) {
    let failure = crosscheck_expect_error!(in subject, example.0);
    assert_eq!(failure.status().as_str(), status, "{failure}");
    assert!(failure.to_string().contains(message), "{failure}");
}

cwt::main!();
