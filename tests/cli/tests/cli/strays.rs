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

const PRODUCT_PANIC: &str = "the product panicked on another thread or task at tests/cli/product/src/lib.rs:";

#[test]
fn the_product_s_panic_is_shown_under_the_scenario_that_was_running_in_every_report() {
    let project =
        Project::of(&["A: the product panics on a thread of its own; a step that fails", "B: a step that fails"]);
    let reports = ["junit", "json", "message", "html"];
    let flags = reports.map(|format| format!("--report={format}:{format}.out"));
    let flags: Vec<_> = flags.iter().map(String::as_str).collect();
    for mode in ["--test", "--isolate", "--quiet", "--format=json"] {
        let ran = project.run(&[&[mode, "--test-threads=1"], &flags[..]].concat()).exits(1);
        let shown = format!("while this ran, {PRODUCT_PANIC}");
        assert_eq!(ran.stdout.matches(&shown).count(), 1, "{ran:?}");
        assert!(!ran.stdout.split_once(&shown).unwrap().0.contains("Scenario: B"), "{ran:?}");
        for format in ["junit", "message", "html"] {
            assert!(
                project.read(&format!("{format}.out")).contains("while this ran, the product panicked"),
                "{format}"
            );
        }
        // Cucumber's JSON has attachments in Base64.
        assert_eq!(project.read("json.out").matches(r#""output""#).count(), 1);
    }
}

#[test]
fn the_product_s_panic_is_a_warning_where_nothing_fails() {
    let crash = "the product panics on a thread of its own";
    let project = Project::of(&[&format!("A: {crash}; {crash}"), "@crashing B: a step that passes"]);
    for mode in MODES {
        let ran = project.run(&[mode, "::A", "--deny-warnings", "--report=junit:j.xml", "--report=html:h.html"]);
        ran.exits(0)
            .warns(&format!("warning: {PRODUCT_PANIC}"))
            .warns("it happened 2 times during features/a.feature:3");
        assert!(project.read("h.html").contains("it happened 2 times"));
        // JUnit has no warnings, but it has the output of a scenario that has passed.
        assert_eq!(project.read("j.xml").matches(PRODUCT_PANIC).count(), 1);
        project.run(&[mode, "::B"]).exits(0).warns("it happened while no scenario ran");
    }
}

#[test]
fn the_product_s_panic_that_a_step_passes_on_is_only_that_step_s() {
    for mode in MODES {
        let ran = Project::of(&["A: the product's panic reaches the step"]).run(&[mode]).exits(1);
        let ran = ran.says("caused by a panic on another thread at tests/cli/product").never_says(PRODUCT_PANIC);
        assert!(!ran.stderr.contains(PRODUCT_PANIC), "{ran:?}");
    }
}

#[test]
fn a_retry_does_not_hide_another_scenario_s_panic_from_the_same_line() {
    let project = Project::of(&[
        "A: a thread that is left behind panics in the helper",
        "B: a joined thread panics in the helper, the first time",
    ]);
    for mode in [&["--test-threads=2"][..], &["--test-threads=1"], &["--test-threads=1", "--isolate"]] {
        let ran = project.run(&[mode, &["--retry=1", "--order=defined"]].concat()).exits(1).says("2 passed, 1 flaky");
        ran.says("test code panicked on another thread").says("the joined is unwell").says("the other is unwell");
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
