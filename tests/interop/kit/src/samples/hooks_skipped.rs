use cwt::{after, before, given};

#[before]
fn first_before() {}

#[before(tags = "@skip-before")]
fn skipping_before() {
    cwt::skip!();
}

#[before]
fn third_before() {}

#[given("a normal step")]
fn passes() {}

#[given("a step that skips")]
fn skips() {
    cwt::skip!();
}

#[after]
fn first_after() {}

#[after(tags = "@skip-after")]
fn skipping_after() {
    cwt::skip!();
}

#[after]
fn third_after() {}
