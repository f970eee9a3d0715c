//! `--isolate`

use crate::project::Project;

#[test]
fn output_is_captured_for_each_scenario_and_shown_for_failures() {
    let project = Project::of(&[
        "A: 2 scenarios meet at noon; I print \"good\"",
        "B: 2 scenarios meet at noon; I print \"bad\"; a step that fails",
    ]);
    let ran = project.run(&["--isolate", "--test-threads=2", "--report", "junit:report.xml"]).exits(1).never_warns();
    ran.says("---- output ----\nout: bad\nerr: bad\n\n").never_says("out: good");
    assert!(project.read("report.xml").contains("out: good"));
    project.run(&["--isolate", "--test-threads=2", "--show-output"]).says("out: good\nerr: good\n");
}

#[test]
fn a_worker_lives_on_from_one_scenario_to_the_next() {
    let project = Project::of(&["@global A: a server; I give the process id", "B: a server; I give the process id"]);
    project.run(&["--isolate", "--test-threads=1"]).exits(0);
    let process = project.wait_for("process ");
    assert_eq!(
        project.journal(),
        format!("before all, server up, process {process}, process {process}, after all, server down")
    );
}

#[test]
fn a_crash_fails_one_scenario_and_its_worker_is_replaced() {
    let project = Project::of(&[
        "A: I print \"last words\"; the process aborts; a step that passes",
        "B: the stack overflows",
        "C: the process exits with 0",
        "D: a step that passes",
    ]);
    (project.run(&["--isolate", "--test-threads=1"]).exits(1).says("4 Scenarios (3 failed, 1 passed)"))
        .says("[   FAILED    ] * the process aborts  features/a.feature:5\n                the worker process died (")
        .says("out: last words")
        // Under Wine the thread sometimes dies before it has printed why.
        .says(if cfg!(unix) { "has overflowed its stack" } else { "[   FAILED    ] * the stack overflows" })
        .says("[   FAILED    ] * the process exits with 0");
}

#[test]
fn a_worker_that_dies_before_any_scenario_fails_the_run() {
    Project::of(&["@global A: a step that passes"])
        .run_with(("BEFORE_ALL", "exits"), &["--isolate"])
        .exits(1)
        .says("the worker process died");
}

#[test]
fn attachments_and_both_engines_work_through_a_worker() {
    Project::of(&["A: I attach things"])
        .run(&["--isolate", "--engine", "both"])
        .exits(0)
        .says("attached shot.png (image/png, 3 bytes)");
}

#[cfg(unix)]
#[test]
fn a_worker_that_fails_as_it_exits_fails_the_run() {
    (Project::of(&["A: a leak checker that fails the process as it exits"]).run(&["--isolate"]).exits(1))
        .says("a worker process failed as it exited (exit status: 23)\n    8 bytes are lost");
}

#[test]
fn what_c_prints_is_captured_for_its_scenario() {
    let project = Project::of(&["A: C prints; a step that fails", "B: a step that passes"]);
    project
        .run(&["--isolate", "--test-threads=1"])
        .exits(1)
        .says("---- output ----\nhello from C\n")
        .says("1 failed, 1 passed");
    project.run(&["--format=json"]).warns("hello from C").json_lines();
}

#[test]
fn what_a_dead_worker_has_started_neither_holds_up_the_run_nor_outlives_it() {
    let project =
        Project::of(&["A: I start a helper that never ends; a server; the process aborts", "B: a step that passes"]);
    let ran = project.run(&["--isolate", "--test-threads=1"]).exits(1).says("2 Scenarios (1 failed, 1 passed)");
    ran.warns("the fixture `server` was not dropped: its worker process has died");
    let lock = std::fs::File::open(project.path("helper.lock")).unwrap();
    crate::project::eventually(|| lock.try_lock().ok());
}

#[test]
fn rust_min_stack_holds_on_threads_and_in_workers() {
    let project = Project::of(&["A: I use 20 MB of stack"]);
    project.run(&["--isolate"]).exits(1);
    for mode in crate::project::MODES {
        project.run_with(("RUST_MIN_STACK", "100000000"), &[mode]).exits(0);
    }
}
