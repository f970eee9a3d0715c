use cwt::{after_all, before_all, when};

#[before_all]
fn first_before() {}

#[before_all]
fn second_before() {}

#[when("a step passes")]
fn passes() {}

#[after_all]
fn first_after() {}

#[after_all]
fn failing_after() {
    panic!("AfterAll hook went wrong");
}

#[after_all]
fn third_after() {}
