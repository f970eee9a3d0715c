//! `@timeout(…)` over an async step.

use cwt::{Scenario, after, given};

use crate::run_failing;

#[derive(Default)]
struct Waiting {
    was_dropped: bool,
}

struct SetOnDrop<'a>(&'a mut bool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        *self.0 = true;
    }
}

#[given("a step that never ends")]
async fn never_end(waiting: &mut Waiting) {
    let _guard = SetOnDrop(&mut waiting.was_dropped);
    std::future::pending::<()>().await;
}

#[given("a step that ends")]
fn end() {}

/// The await shows that the time-out does not cancel the clean-up too.
#[after(tags = "@watched")]
async fn report(scenario: &Scenario, waiting: &Waiting) {
    tokio::task::yield_now().await;
    scenario.log(format!("the hook sees {:?}; future dropped: {}", scenario.status(), waiting.was_dropped));
}

#[test]
fn an_async_step_past_its_timeout_is_cancelled_and_the_after_hook_runs() {
    let printed = run_failing(
        "Feature: Time-outs
           @watched @timeout(1)
           Scenario: Stuck
             Given a step that never ends
             And a step that ends
           Scenario: Unharmed
             Given a step that ends",
    );
    assert!(printed.contains("the hook sees Failed; future dropped: true"), "{printed}");
    assert!(printed.contains("2 Scenarios (1 failed, 1 passed)"), "{printed}");
    assert!(printed.contains("3 Steps (1 failed, 1 skipped, 1 passed)"), "{printed}");
}
