use cwt::{after, before, when};

#[before(tags = "@passing-hook")]
fn passing_before() {}

#[before(tags = "@fail-before")]
fn failing_before() {
    panic!("Exception in conditional hook");
}

#[when("a step passes")]
fn passes() {}

#[after(tags = "@fail-after")]
fn failing_after() {
    panic!("Exception in conditional hook");
}

#[after(tags = "@passing-hook")]
fn passing_after() {}
