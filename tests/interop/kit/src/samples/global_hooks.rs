use cwt::{after_all, before_all, when};

#[before_all]
fn first_before() {}

#[before_all]
fn second_before() {}

#[when("a step passes")]
fn passes() {}

#[when("a step fails")]
fn fails() {
    panic!("Exception in step");
}

#[after_all]
fn first_after() {}

#[after_all]
fn second_after() {}
