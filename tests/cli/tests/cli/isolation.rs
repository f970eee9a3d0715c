//! `--isolate`

use crate::project::{Project, Ran};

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

/// Plain passes go to the parent through a file, and all else through a pipe.
#[test]
fn every_step_before_a_crash_keeps_its_own_result() {
    let passes = ["a step that passes"; 300].join("; ");
    let attaches = "I attach 100 kB";
    let steps = format!("{passes}; {attaches}; {passes}; {attaches}; a step that passes");
    let project =
        Project::of(&[&format!("A: {steps}"), &format!("B: {steps}; the process aborts; a step that passes")]);
    let temporary = project.path("temporary");
    std::fs::create_dir(&temporary).unwrap();
    let arguments = ["--isolate", "--test-threads=1", "--report=json:report.json"];
    project.run_with(("TMPDIR", temporary.to_str().unwrap()), &arguments).exits(1);
    assert_eq!(temporary.read_dir().unwrap().count(), 0);

    let report: serde_json::Value = serde_json::from_str(&project.read("report.json")).unwrap();
    let results: Vec<_> = (0..2).flat_map(|at| report[0]["elements"][at]["steps"].as_array().unwrap()).collect();
    assert_eq!(results.len(), 2 * 603 + 2);
    for (position, step) in results.iter().enumerate() {
        let name = step["name"].as_str().unwrap();
        let status = if name == "the process aborts" { "failed" } else { "passed" };
        assert_eq!(step["result"]["status"], if position == results.len() - 1 { "skipped" } else { status });
        assert_eq!(step["embeddings"].as_array().map_or(0, Vec::len), usize::from(name == attaches));
    }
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

/// The VM in a worker is handed the parent's matches, and the tree walker finds its own.
#[test]
fn a_worker_gets_each_kind_of_argument_as_the_parent_has_matched_it() {
    let project = Project::with(
        "Feature:\nBackground:\n* a resource\nScenario Outline:\n* I print 'é \\'<n>\\''\n* I nap for <n> ms\n\
         * unknown <n>\n* I nap for <n> ms\nExamples:\n| n |\n| 1 |\n| 10 |\n",
    );
    let ran = project.run(&["--isolate", "--engine=both", "--show-output"]).exits(1);
    ran.says("2 Scenarios (2 undefined)").says("out: é '1'").says("out: é '10'");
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

#[test]
fn captured_output_is_not_put_under_a_step_that_was_skipped() {
    let project = Project::of(&["A: I print \"first\"; a step that fails; a step that passes"]);
    project.run(&["--isolate", "--report=json:report.json"]).exits(1);
    let report: serde_json::Value = serde_json::from_str(&project.read("report.json")).unwrap();
    let steps = report[0]["elements"][0]["steps"].as_array().unwrap();
    let has_output = |step: &serde_json::Value| step["embeddings"][0]["name"] == "output";
    assert_eq!(steps.iter().map(has_output).collect::<Vec<_>>(), [false, true, false], "{report}");
}

#[test]
fn the_setting_gives_way_to_a_debugger_and_hides_no_trace() {
    let project = Project::of(&["A: the process exits with 0", "B: a step that passes"])
        .and("Cargo.toml", "[package]\nname = \"shop\"\n")
        .and(".config/cwt.toml", "[profile.default]\nisolate = true\n");
    const IN_A_WORKER: &str = "the worker process died";
    project.run(&["::A"]).exits(1).says(IN_A_WORKER).never_says("--isolate");
    // Windows leaves no time for the reports.
    let tells = if cfg!(windows) { Ran::warns } else { Ran::says };
    tells(project.run(&["::A", "--debugger"]), "`process::exit` was called").never_says(IN_A_WORKER);
    project.run(&["::A", "--debugger", "--isolate"]).exits(1).says(IN_A_WORKER);
    project.run(&["::B", "--trace"]).exits(0).says("---- output ----");

    project.write("typed", "* a step that passes\n");
    let repl = project.command(&["--repl"]).stdin(std::fs::File::open(project.path("typed")).unwrap()).output();
    crate::project::Ran::from(repl.unwrap()).exits(0).says("PASSED");
}
