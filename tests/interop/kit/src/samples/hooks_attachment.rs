use cwt::{after, before, when};

#[before]
fn attach_before() {
    cwt::attach(super::file("cucumber.svg", "image/svg+xml"));
}

#[when("a step passes")]
fn passes() {}

#[after]
fn attach_after() {
    cwt::attach(super::file("cucumber.svg", "image/svg+xml"));
}
