use cwt::{Scenario, Step, after, after_step, before, before_step, step};
use cwt::{Status, assert_crosscheck_eq, assert_crosscheck_return, crosscheck_eval, crosscheck_expect_error};

use crate::assert_says;

#[derive(Default)]
struct Trail(Vec<String>);

impl Trail {
    fn mark(&mut self, mark: impl ToString) {
        self.0.push(mark.to_string());
    }
}

#[derive(Default)]
struct Browser;

#[before]
fn second(trail: &mut Trail, scenario: &Scenario) {
    trail.mark("second");
    match () {
        () if scenario.has_tag("@skipped") => cwt::skip!(),
        () if scenario.has_tag("ignored") => cwt::ignore!("not here"),
        () if scenario.has_tag("pending") => cwt::pending!(),
        () => {}
    }
}

#[before(order = -1)]
async fn first(trail: &mut Trail) {
    trail.mark("first");
}

#[before(tags = "@web and not @fast")]
fn third(trail: &mut Trail, _: &mut Browser) {
    trail.mark("third");
}

#[before_step(tags = "@watched")]
fn before_each(trail: &mut Trail, step: &Step) -> Result<(), String> {
    trail.mark('(');
    if step.text() == "a forbidden step" { Err("it is forbidden".into()) } else { Ok(()) }
}

#[after_step(tags = "@watched")]
fn after_each(trail: &mut Trail, scenario: &Scenario) {
    trail.mark(format!("{})", scenario.status()));
}

/// Defined first, so it runs last.
#[after(name = "show the trail")]
fn outer(trail: &mut Trail, scenario: &Scenario) {
    trail.mark(format!("outer:{}", scenario.status()));
    cwt::log(trail.0.join(" "));
    assert!(!scenario.has_tag("messy"), "left a mess");
}

#[after]
fn inner(trail: &mut Trail, browser: Option<&mut Browser>) {
    trail.mark(format!("inner:{}", browser.is_some()));
}

#[step("a step")]
#[step("a forbidden step")]
fn a_step(trail: &mut Trail) {
    trail.mark("step");
}

#[step("a failure")]
fn a_failure() {
    panic!("it failed");
}

#[step("an ignoring step")]
fn ignoring() {
    cwt::ignore!();
}

#[test]
fn hooks_run_by_order_and_line_and_clean_up_in_reverse() {
    let session = crosscheck_eval!(in self, "@web\nScenario:\n* a step");
    assert_crosscheck_eq!(
        session,
        |trail: &Trail| trail.0.join(" "),
        "first second third step inner:true outer:passed"
    );
}

#[test]
fn a_hook_whose_tags_do_not_fit_builds_nothing() {
    let session = crosscheck_eval!(in self, "@web @fast\nScenario:\n* a step");
    assert_crosscheck_eq!(session, |trail: &Trail| trail.0.join(" "), "first second step inner:false outer:passed");
}

#[test]
fn after_a_failure_only_the_after_hooks_run_and_they_see_it() {
    let error = crosscheck_expect_error!(in self, "@watched\nScenario:\n* a step\n* a failure\n* a step");
    assert_says!(error, "first second ( step passed) ( failed) inner:false outer:failed\n");
}

#[test]
fn a_before_step_hook_can_fail_its_step() {
    let error = crosscheck_expect_error!(in self, "@watched\nScenario:\n* a forbidden step");
    assert_says!(error, "[   FAILED    ] * a forbidden step", "it is forbidden", "second ( failed) inner");
}

#[test]
fn an_after_hook_can_fail_a_scenario_that_passed() {
    assert_says!(
        crosscheck_expect_error!(in self, "@messy\nScenario:\n* a step"),
        "[   FAILED    ] After show the trail",
        "left a mess"
    );
}

#[test]
fn a_before_hook_that_stops_skips_the_later_ones_and_the_steps() {
    assert_says!(
        crosscheck_expect_error!(in self, "@pending @web\nScenario:\n* a step"),
        "first second inner:false outer:pending"
    );
    assert_crosscheck_return!(in self, "@skipped\nScenario:\n* a failure", Status::Skipped);
    assert_crosscheck_return!(in self, "@ignored\nScenario:\n* a failure\n* unknown", Status::Ignored);
}

#[test]
fn only_a_before_hook_may_ignore() {
    assert_says!(
        crosscheck_expect_error!(in self, "* an ignoring step"),
        "`ignore!()` works only in a `#[before]` hook"
    );
}
