use cwt::{after_all, before_all, when};

#[before_all]
fn first_before() {}

#[before_all]
fn failing_before() {
    panic!("BeforeAll hook went wrong");
}

#[before_all]
fn third_before() {}

#[when("a step passes")]
fn passes() {}

#[after_all]
fn first_after() {}

#[after_all]
fn second_after() {}
