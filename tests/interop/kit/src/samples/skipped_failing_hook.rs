use cwt::{after, given};

#[given("a step that skips")]
fn skips() {
    cwt::skip!();
}

#[after]
fn failing_after() {
    panic!("whoops");
}
