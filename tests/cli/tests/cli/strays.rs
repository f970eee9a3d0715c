//! Failures that no step returns: on other threads, in shared fixtures, or caught on the way.

use crate::project::{MODES, Project, feature};

#[test]
fn a_panic_of_test_code_on_another_thread_fails_the_run_and_the_product_s_does_not() {
    let project = Project::of(&[
        "A: a thread says \"wrong request\" as it panics",
        "B: the product panics on a thread of its own",
        "C: the panic hook is replaced; a thread says \"unheard\" as it panics",
    ]);
    for mode in MODES {
        (project.run(&[mode, "::A", "--retry=1"]).exits(1).says("1 Scenario (1 passed)"))
            .says("test code panicked on another thread or task: wrong request\n    at tests/cli/src/steps/threads.rs:")
            .says("cwt::allow_panic");
        project.run(&[mode, "::B"]).exits(0);
        project.run(&[mode, "::C"]).exits(1).says("unheard");
    }
}

#[test]
fn allow_panic_excuses_only_the_code_that_it_wraps() {
    let project = Project::of(&["A: a thread panics on purpose", "B: a thread panics on purpose, and then by mistake"]);
    for mode in MODES {
        project.run(&[mode, "::A"]).exits(0);
        project.run(&[mode]).exits(1).says("task: this is not meant").never_says("task: it is meant so");
    }
}

#[test]
fn a_step_that_is_tried_again_answers_for_its_own_threads_and_no_others() {
    let patient = "a joined thread passes on its third try";
    let project =
        Project::of(&[&format!("A: {patient}"), &format!("B: a thread says \"unrelated\" as it panics; {patient}")]);
    project.run(&["::A"]).exits(0);
    project.run(&["::B"]).exits(1).says("1 Scenario (1 passed)").says("task: unrelated");
}

#[test]
fn a_panic_that_reaches_a_failing_step_is_only_that_step_s() {
    for way in ["unwrap", "resume", "scope", "error"] {
        for mode in MODES {
            let project = Project::of(&[&format!("A: a thread's panic reaches the step by {way}, the first time")]);
            let ran = project.run(&[mode, "--retry=1"]).exits(0).says("1 passed, 1 flaky").says("the worker is unwell");
            ran.says("tests/cli/src/steps/threads.rs:").never_says("Failures outside");
        }
    }
}

#[test]
fn a_step_that_merely_fails_at_the_same_time_does_not_take_the_panic_with_it() {
    Project::of(&["A: a step that fails the first time, after a thread has panicked for reasons of its own"])
        .run(&["--retry=1"])
        .exits(1)
        .says("1 passed, 1 flaky")
        .says("another thread or task: unrelated");
}

#[test]
fn a_stray_check_outlives_its_worker_and_a_nested_run() {
    let stray = "A: a check fails on a thread that nobody listens to";
    let project = Project::of(&[stray, "@retry(1) @timeout(1) B: a step that blocks the first time"]);
    project
        .run(&["--isolate", "--test-threads=1"])
        .exits(1)
        .says("2 Scenarios (2 passed, 1 flaky)")
        .says("check failed");

    let project = Project::of(&[&format!("{stray}; a run of inner.feature inside this step ends with 0")]);
    project.write("inner.feature", feature(&["Inner: a step that passes"]));
    for mode in MODES {
        project.run(&[mode]).exits(1).says("1 Scenario (1 passed)").says("check failed");
    }
}

#[test]
fn a_failed_check_in_a_run_fixture_fails_every_scenario_and_every_try() {
    let project = Project::of(&["A: a cache whose fixture fails a check", "B: a cache whose fixture fails a check"]);
    for mode in MODES {
        let ran = project.run(&[mode, "--retry=1"]).exits(1).says("2 Scenarios (2 failed)");
        let shown = ran.stdout.split_once("Failed scenarios:").unwrap().0;
        assert_eq!(shown.matches("while building `Cache`: check failed: the cache is cold").count(), 4);
    }
}

#[test]
fn a_skip_or_a_pending_that_is_caught_still_counts() {
    let project =
        Project::of(&["A: a step that catches its own skip; I note never", "B: a step that catches its own pending"]);
    project.run(&["--engine=both"]).exits(1).says("2 Scenarios (1 pending, 1 skipped)").says("not here");
    assert_eq!(project.journal(), "");
}

#[test]
fn a_double_panic_shows_both_messages() {
    let project = Project::of(&["A: a drop panics while the step does"]);
    project.run(&["--isolate"]).exits(1).says("what went wrong first").says("the mock was not called");
    let ran = project.run(&[]).warns("what went wrong first").warns("the mock was not called");
    assert_ne!(ran.code, Some(0));
}
