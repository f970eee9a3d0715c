//! The crosscheck macros must be able to fail.

use std::sync::atomic::{AtomicU32, Ordering};

use cwt::{Status, assert_crosscheck_eq, assert_crosscheck_return, crosscheck_eval, crosscheck_expect_error, step};

use crate::assert_says;

#[derive(Default)]
struct Ticket(u32);

#[step("I take a ticket")]
fn take(ticket: &mut Ticket) {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    ticket.0 = NEXT.fetch_add(1, Ordering::SeqCst);
}

#[step("I have no ticket")]
fn none(ticket: &Ticket) {
    assert_eq!(ticket.0, 0);
}

#[test]
#[should_panic(expected = "the engines differ at event 7")]
fn events_that_differ_fail_even_when_an_error_is_expected() {
    crosscheck_expect_error!(in self, "* I take a ticket\n* I have no ticket");
}

#[test]
#[should_panic(expected = "the engines' states differ")]
fn states_that_differ_fail() {
    assert_crosscheck_eq!(crosscheck_eval!(in self, "* I take a ticket"), |ticket: &Ticket| ticket.0, 1);
}

#[test]
#[should_panic(expected = "both engines agree on the left value")]
fn a_value_that_is_not_the_expected_one_fails() {
    assert_crosscheck_eq!(crosscheck_eval!(in self, "* I have no ticket"), |ticket: &Ticket| ticket.0, 1);
}

#[test]
#[should_panic(expected = "both engines end as passed, and not as failed")]
fn a_status_that_is_not_the_expected_one_fails() {
    assert_crosscheck_return!(in self, "* I have no ticket", Status::Failed);
}

#[test]
#[should_panic(expected = "with no error")]
fn a_pass_where_an_error_is_expected_fails() {
    crosscheck_expect_error!(in crate::crosscheck, "* I have no ticket");
}

#[test]
#[should_panic(expected = "both engines end as undefined")]
fn another_module_s_steps_are_out_of_play() {
    crosscheck_eval!(in self, "Given a lamp");
}

#[test]
fn a_source_that_would_run_nothing_is_an_error() {
    assert_says!(
        crosscheck_expect_error!(in self, "Gven I have no ticket"),
        "crosscheck.feature:1:1: expected `Feature:`"
    );
    assert_says!(crosscheck_expect_error!(in self, "Scenario:\nGven I have no ticket"), "looks like a step");
    assert_says!(crosscheck_expect_error!(in self, ""), "no scenario");
}

/// A step shows the place of its panic, which a test cannot otherwise see.
#[step("a crosscheck of my own")]
fn nested() {
    assert_crosscheck_return!(in self, "* I have no ticket", Status::Failed);
}
const NESTED_LINE: u32 = line!() - 2;

#[test]
fn a_failure_is_reported_at_the_caller_s_line() {
    assert_says!(
        crosscheck_expect_error!(in self, "* a crosscheck of my own"),
        &format!("at {}:{NESTED_LINE}:", file!())
    );
}
