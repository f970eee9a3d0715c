use std::sync::atomic::{AtomicU32, Ordering};

use cwt::given;

fn fail_at_first(calls: &AtomicU32, failures: u32) {
    assert!(calls.fetch_add(1, Ordering::Relaxed) >= failures, "Exception in step");
}

#[given("a step that always passes")]
fn passes() {}

#[given("a step that passes the second time")]
fn fails_once() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    fail_at_first(&CALLS, 1);
}

#[given("a step that passes the third time")]
fn fails_twice() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    fail_at_first(&CALLS, 2);
}

#[given("a step that always fails")]
fn fails() {
    panic!("Exception in step");
}
