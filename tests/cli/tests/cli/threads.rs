//! Parallel runs, locks and time limits.

use crate::project::{MODES, Project};

#[test]
fn scenarios_run_at_once_and_are_shown_in_file_order() {
    let project = Project::of(&[
        "A: 3 scenarios meet at noon; I work as a",
        "B: 3 scenarios meet at noon",
        "C: 3 scenarios meet at noon",
    ]);
    assert_eq!(project.run(&["--test-threads", "3"]).exits(0).scenarios(), "A B C");
    project.journal();
    project.run_with(("RUST_TEST_THREADS", "3"), &[]).exits(0);
}

#[test]
fn output_streams_while_the_run_goes_on() {
    use std::io::BufRead;
    let project = Project::of(&["A: a step that passes", "B: I wait for the file go"]);
    let mut child = project.spawn(&["--test-threads", "2"]);
    let mut lines = std::io::BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("PASSED")));
    project.write("go", "");
    assert!(lines.last().unwrap().unwrap().starts_with("test result: ok. 2 passed;"));
    assert!(child.wait().unwrap().success());
}

/// Each time a scenario starts work: its name, and the names of those that are at work already.
fn overlaps(journal: &str) -> Vec<(String, Vec<String>)> {
    let mut working = Vec::<String>::new();
    let mut starts = Vec::new();
    for line in journal.split(", ") {
        match line.split_at(1) {
            ("+", name) => {
                starts.push((name.to_owned(), working.clone()));
                working.push(name.to_owned());
            }
            (_, name) => _ = working.remove(working.iter().position(|other| other == name).unwrap()),
        }
    }
    starts
}

#[test]
fn serial_runs_alone_and_a_lock_excludes_only_its_own_kind() {
    let kinds = [
        "@serial S: I work as S",
        "@lock(a) @lock(b) AB: I work as ab",
        "@lock(b,a) BA: I work as ba",
        "@lock(a) A: I work as a",
        "@lock(b) B: I work as b",
        "N: I work as _",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let scenarios: Vec<_> = (0..40).map(|_| kinds[rng.usize(..kinds.len())]).collect();
    let project = Project::of(&scenarios);
    project.run(&["--test-threads", "6"]).exits(0).says("40 Scenarios (40 passed)");
    for (name, others) in overlaps(&project.journal()) {
        let clashes = |other: &String| {
            name == "S" || other == "S" || other.chars().any(|lock| lock != '_' && name.contains(lock))
        };
        assert!(!others.iter().any(clashes), "{name} ran beside {others:?}");
    }
    // The third must overtake the second, which waits for the first, which waits for the third.
    let project = Project::of(&[
        "@lock(a) A: 2 scenarios meet at noon",
        "@lock(a) B: a step that passes",
        "@lock(b) C: 2 scenarios meet at noon",
    ]);
    project.run(&["--test-threads", "2"]).exits(0);
}

#[test]
fn a_run_fixture_is_built_once_under_a_race_and_dropped_after_a_failed_run() {
    let project = Project::of(&[
        "@global A: 2 scenarios meet at noon; a server",
        "B: 2 scenarios meet at noon; a server; a step that fails",
    ]);
    project.run(&["--test-threads", "2"]).exits(1);
    assert_eq!(project.journal(), "before all, noon, noon, server up, after all, server down");
}

#[test]
fn an_async_step_that_is_out_of_time_is_cancelled_and_cleaned_up_after() {
    let project = Project::of(&[
        "@hooked @timeout(1.5) A: a resource; an async step that never ends; I note never",
        "B: I note next",
    ]);
    for more in ["--continue-on-failure", "--isolate", "--engine=both"] {
        let ran = project.run(&["--test-threads", "1", more]).exits(1).says("2 Scenarios (1 failed, 1 passed)");
        ran.says("[   FAILED    ] * an async step that never ends  features/a.feature:5\n                timed out: the scenario's limit is 1.5 s");
        assert!(project.journal().starts_with("before, waiting, after failed, dropped, next"));
    }
}

#[test]
fn a_scenario_that_waits_for_another_s_fixture_keeps_its_limit_and_is_cleaned_up() {
    let project =
        Project::of(&["@timeout(60) A: the index", "@timeout(0.5) B: another scenario builds the index; the index"]);
    let ran = project.run(&["--test-threads=2"]).exits(1).says("2 Scenarios (1 failed, 1 passed)");
    ran.says("timed out").never_says("abandoned");
}

#[test]
fn under_a_debugger_neither_tags_nor_flags_give_a_time_limit_or_a_retry() {
    let project =
        Project::of(&["@timeout(0.01) A: I nap for 100 ms", "B: I nap for 100 ms", "@retry(1) C: a step that fails"]);
    let ran = project.run(&["--debugger", "--timeout=0.01", "--retry=1"]).exits(1);
    ran.says("3 Scenarios (1 failed, 2 passed)").never_says("try 2");
}

#[test]
fn a_blocked_thread_is_abandoned_and_the_rest_still_run() {
    let project =
        Project::of(&["@serial @retry(1) A: a step that blocks; unknown", "@timeout(60) B: a step that passes"]);
    let ran =
        project.run(&["--timeout", "0.2", "--test-threads", "1"]).exits(1).says("2 Scenarios (1 failed, 1 passed)");
    ran.says("[   FAILED    ] * a step that blocks")
        .says("it is abandoned")
        .says("[  UNDEFINED  ] * unknown")
        .says("A (try 2)");
}

#[test]
fn a_step_that_takes_long_is_named() {
    use std::io::BufRead;
    let project = Project::of(&["A: I wait for the file go"]);
    let mut child = project.spawn(&["--slow", "0.05"]);
    let notice = std::io::BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    project.write("go", "");
    assert_eq!(notice, "still running after 0.05 s: * I wait for the file go  features/a.feature:4");
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_tag_that_cannot_be_read_is_not_dropped() {
    for tag in ["@timeout(5s)", "@timeout(0)", "@retry(-1)", "@lock()", "@lock(db"] {
        Project::of(&[&format!("{tag} A: a step that passes")])
            .run(&[])
            .exits(2)
            .warns("features/a.feature:2:3")
            .warns(tag);
    }
}

#[cfg(unix)]
#[test]
fn a_blocked_step_that_holds_the_output_cannot_hold_up_the_run() {
    let project = Project::of(&["A: a step that blocks with the output locked"]);
    project.run(&["--timeout=0.2", "--slow=0.1"]).exits(1).says("1 Scenario (1 failed)").warns("still running");
    project.run(&["--timeout=0.2", "--report=junit:-"]).exits(1).says("</testsuites>");
}

#[test]
fn an_after_hook_in_which_the_time_runs_out_may_still_finish() {
    let project = Project::of(&["@hooked @leisurely @timeout(1) A: a resource"]);
    project.run(&[]).exits(1).says("timed out").never_says("abandoned");
    assert_eq!(project.journal(), "before, after passed, dropped");
}

#[test]
fn a_run_hook_that_takes_long_is_named() {
    use std::io::BufRead;
    for mode in MODES {
        let project = Project::of(&["@global A: a step that passes"]);
        let mut child = project.command(&["--slow=0.05", mode]).env("BEFORE_ALL", "waits").spawn().unwrap();
        let notice = std::io::BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        project.write("go", "");
        assert!(notice.starts_with("still running after 0.05 s: BeforeAll begin"), "{notice}");
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn an_abandoned_thread_that_wakes_calls_nothing_more() {
    let project = Project::of(&[
        "@hooked @timeout(1) A: a resource; I wait for the file go",
        "B: I create the file go; I nap for 300 ms",
    ]);
    project.run(&["--test-threads=1"]).exits(1).says("2 Scenarios (1 failed, 1 passed)");
    assert_eq!(project.journal(), "before, waiting, awake");
}
