//! `within`, feature fixtures and `@expect-fail`.

use cwt::{
    Feature, Status, assert_crosscheck_eq, assert_crosscheck_return, check, crosscheck_eval, crosscheck_expect_error,
    fixture, step,
};

use crate::assert_says;

#[derive(Default)]
struct Calls(u32);

#[step(regex = "^it (panics|errs|checks) until call (\\d+)$", within = 60)]
async fn settles(calls: &mut Calls, way: &str, wanted: u32) -> Result<(), &'static str> {
    calls.0 += 1;
    let is_ready = calls.0 >= wanted;
    match way {
        "panics" => assert!(is_ready),
        "checks" => check!(is_ready),
        _ => is_ready.then_some(()).ok_or("not yet")?,
    }
    Ok(())
}

#[step("it skips", within = 60)]
fn skips(calls: &mut Calls) {
    calls.0 += 1;
    cwt::skip!();
}

struct Broken;

#[fixture]
fn broken() -> Result<Broken, &'static str> {
    Err("it cannot be built")
}

#[step("it needs what is broken", within = 60)]
fn needs_broken(_: &Broken) {}

struct Title(String);

#[fixture(scope = feature)]
fn title(feature: &Feature) -> Title {
    Title(format!("{} {}", feature.name(), feature.has_tag("slow")))
}

#[step("the title is {string}")]
fn title_is(title: &Title, expected: &str) {
    assert_eq!(title.0, expected);
}

#[step("the sizes are:")]
fn sizes(table: &cwt::Table) -> Result<(), cwt::TableError> {
    table.column::<u32>("size")?;
    table.assert_rows([[1]]);
    Ok(())
}

#[test]
fn a_table_that_differs_is_an_expected_failure_and_one_that_cannot_be_read_is_not() {
    let source = |rows| format!("@expect-fail\nScenario:\n* the sizes are:\n{rows}");
    assert_crosscheck_return!(in self, source("| size |\n| 2 |"), Status::FailedAsExpected);
    assert_crosscheck_return!(in self, source("| sise |\n| 2 |"), Status::Failed);
}

#[step("another thread unwraps the sizes:")]
fn sizes_elsewhere(table: cwt::Table) {
    let read = move || table.column::<u32>("size").map_err(|error| error.to_string()).unwrap();
    std::thread::spawn(read).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
}

#[step("a failure names its own file:")]
fn names_its_file(scenario: &cwt::Scenario, table: &cwt::Table) {
    assert!(table.column::<u32>("optional").is_err());
    panic!("{}:1: the product is wrong", scenario.path());
}

#[test]
fn only_cwt_s_own_error_makes_a_failure_one_of_an_argument() {
    let source = |step| format!("@expect-fail\nScenario:\n* {step}\n| size |\n| big |");
    assert_crosscheck_return!(in self, source("another thread unwraps the sizes:"), Status::Failed);
    assert_crosscheck_return!(in self, source("a failure names its own file:"), Status::FailedAsExpected);
}

#[test]
fn within_calls_again_after_each_kind_of_failure() {
    for way in ["panics", "errs", "checks"] {
        let session = crosscheck_eval!(in self, format!("* it {way} until call 4"));
        assert_crosscheck_eq!(session, |calls: &Calls| calls.0, 4);
    }
}

/// If these were tried again, they would say so after a minute.
#[test]
fn within_does_not_wait_for_what_cannot_change() {
    assert_crosscheck_return!(in self, "* it skips", Status::Skipped);
    for source in ["* it needs what is broken", "* it errs until call 99999999999"] {
        assert!(!crosscheck_expect_error!(in self, source).to_string().contains("tried again"));
    }
}

#[test]
fn a_feature_fixture_sees_its_feature() {
    crosscheck_eval!(in self, "@slow\nFeature: Tides\nScenario:\n* the title is \"Tides true\"");
}

#[test]
fn an_expected_failure_has_a_status_of_its_own() {
    assert_crosscheck_return!(in self, "@expect-fail\nScenario:\n* the title is \"x\"", Status::FailedAsExpected);
    assert_says!(
        crosscheck_expect_error!(in self, "@expect-fail\nScenario:\n* it errs until call 1"),
        "expected to fail"
    );
}
