//! Local tasks and paused time.

use std::io::Write;
use std::process::Stdio;

use crate::MODES;
use crate::project::{Project, Ran};

const TICKING: &str = "A: a ticker; it ticks 2 times; it ticks 2 times";

/// A ticker fails its step if an earlier one is still alive on its thread.
#[test]
fn a_local_task_runs_while_steps_wait_and_ends_with_its_scenario() {
    for mode in MODES {
        Project::of(&[TICKING; 6]).run(mode).exits(0).says("6 Scenarios (6 passed)");
        let ran = Project::of(&["B: a ticker; it fails", TICKING]).run(mode).exits(1);
        ran.says("2 Scenarios (1 failed, 1 passed)").never_says("earlier ticker");
    }
}

#[test]
fn a_local_task_runs_between_the_tries_of_a_step() {
    for mode in MODES {
        Project::of(&["A: a ticker; it has ticked 3 times"]).run(mode).exits(0);
    }
}

#[test]
fn a_time_out_ends_a_scenario_s_local_tasks_however_busy() {
    let project =
        Project::of(&["@timeout(0.3) B: a ticker; a local task that never rests; it waits for ever", TICKING]);
    for mode in MODES {
        project.run(mode).exits(1).says("2 Scenarios (1 failed, 1 passed)").never_says("earlier ticker");
    }
}

#[test]
fn a_local_task_lives_from_one_typed_step_to_the_next() {
    let project = Project::empty();
    let mut repl = project.command(&["--repl"]).stdin(Stdio::piped()).spawn().unwrap();
    repl.stdin.take().unwrap().write_all(b"* a ticker\n* it ticks 2 times\n:reset\n* a ticker\n").unwrap();
    let ran = Ran::from(repl.wait_with_output().unwrap()).exits(0);
    assert_eq!(ran.stdout.matches("PASSED").count(), 3, "{ran:?}");
}

#[test]
fn a_failure_in_a_local_task_fails_the_run_though_nobody_listens() {
    for mode in MODES {
        let run = |step: &str| Project::of(&[&format!("A: a local task {step}")]).run(mode).exits(1);
        run("panics unheard").says("lost in a task").says("Failures outside any scenario");
        run("panics when it is cancelled").says("lost in a task");
        run("panics and is joined").says("1 Scenario (1 failed)");
        run("checks unheard").says("1 > 2");
        run("checks when it is cancelled").says("1 > 2");
        run("checks in a first try").says("1 > 2");
        run("skips unheard").says("outside any task");
    }
}

#[test]
fn what_outlives_a_scenario_cannot_have_a_local_task() {
    for mode in MODES {
        for scenario in
            ["A: a run fixture with a local task", "A: a feature fixture with a local task", "@local A: a ticker"]
        {
            Project::of(&[scenario]).run(mode).exits(1).says("use `tokio::spawn`");
        }
    }
}

#[test]
fn an_async_step_may_block_in_place() {
    Project::of(&["A: a ticker; an async step blocks in place; it ticks 1 times"]).run(&[]).exits(0);
}

#[test]
fn paused_time_is_refused_with_the_reason_and_the_advice_works() {
    let project = Project::of(&["B: time is paused", "C: a year passes on a runtime of the step's own", TICKING]);
    for mode in MODES {
        project.run(mode).exits(1).says("all scenarios share it").says("3 Scenarios (1 failed, 2 passed)");
    }
}

#[test]
fn a_task_s_panic_fails_the_run_or_else_the_step_that_it_reaches() {
    for mode in MODES {
        let unseen = Project::of(&["A: a task panics, and nobody looks"]).run(mode).exits(1);
        unseen.says("1 Scenario (1 passed)").says("another thread or task: the request is wrong");
        let seen = Project::of(&["A: a task panics, and the step looks"]).run(&[mode, &["--engine=vm"]].concat());
        seen.exits(1).says("1 Scenario (1 failed)").never_says("Failures outside");
    }
}

#[test]
fn a_run_works_inside_a_runtime() {
    let project = Project::of(&["@prepared A: a task panics, and the step looks"]);
    for mode in ["--test", "--isolate"] {
        let ran = project.run_with(("INSIDE_A_RUNTIME", "1"), &[mode]).exits(1).says("the request is wrong");
        ran.never_says("The run fails").never_says("within a runtime");
    }
}

#[test]
fn a_panic_in_a_task_of_the_product_is_shown_with_a_failure_and_is_otherwise_a_warning() {
    const PANIC: &str = "the product panicked on another thread or task";
    for mode in MODES {
        Project::of(&["A: a task of the product panics"]).run(mode).exits(0).warns(PANIC);
        let ran = Project::of(&["A: a task of the product panics; it fails"]).run(mode).exits(1);
        ran.says(&format!("while this ran, {PANIC}"));
    }
}
