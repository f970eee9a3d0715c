//! Which events and records are shown, and where.

use crate::MODES;
use crate::project::{Project, Ran};

/// The messages under each try of a scenario that start with `from`.
fn origins<'r>(ran: &'r Ran, scenario: &str) -> Vec<Vec<&'r str>> {
    let tries = ran.stdout.split("\nScenario: ").filter(|block| block.starts_with(scenario));
    tries.map(|block| block.lines().filter_map(|line| Some(line.split_once(": from ")?.1)).collect()).collect()
}

fn all_of(who: &str) -> [String; 5] {
    ["a step", "a task", "an inner task", "a local task", "a thread"].map(|origin| format!("{origin} who={who:?}"))
}

#[test]
fn events_are_shown_under_their_own_try_and_only_if_it_fails() {
    let project = Project::of(&[
        "Ann: Ann traces everywhere; it fails",
        "Bob: Bob traces everywhere",
        "Cy: Cy traces everywhere; it fails",
    ]);
    for mode in MODES {
        let ran = project.run(mode).exits(1);
        let tries = if mode == ["--retry=1"] { 2 } else { 1 };
        assert_eq!(origins(&ran, "Ann"), vec![all_of("Ann"); tries], "{ran:?}");
        assert_eq!(origins(&ran, "Cy"), vec![all_of("Cy"); tries], "{ran:?}");
        ran.never_says("who=\"Bob\"").never_says("the engines differ");
    }
}

#[test]
fn a_scenario_that_runs_out_of_time_shows_its_events() {
    let project = Project::of(&["@timeout(2) Ann: Ann traces everywhere; it waits for ever"]);
    for mode in [&[][..], &["--isolate"], &["--engine=both"]] {
        assert_eq!(origins(&project.run(mode).exits(1), "Ann"), [all_of("Ann")]);
    }
}

#[test]
fn a_line_has_its_spans_with_their_fields_and_a_record_its_own_target() {
    let spans = r#"step{at=features/a.feature:4}:request{id=7 user="ann"}:"#;
    for mode in MODES {
        (Project::of(&["@traced A: a request is served; it fails"]).run(mode).exits(1))
            .says("\n INFO hook{name=prepare}: async_probe::logs: preparing\n")
            .says(&format!("\nDEBUG {spans} async_probe::logs: served rows=2\n"))
            .says(&format!("\n WARN {spans} old_library: a record "))
            .never_says("log.target")
            .never_says("\x1b")
            .never_says("TRACE");
    }
}

#[test]
fn rust_log_is_read_as_env_filter_reads_it() {
    let project = Project::of(&["A: a request is served; Ann traces everywhere; it fails"]);
    for mode in [&[][..], &["--isolate"]] {
        let run = |directives| project.run_with(("RUST_LOG", directives), mode).exits(1);
        run("[request{id=7}]=trace").says("in detail").never_says("from a step");
        run("[request{id=8}]=trace").never_says("in detail");
        run("old_library=trace").says("a small record").never_says("served rows");
        run("").says("served rows");
        run("off").never_says("---- output ----");
        // The step's span is kept although no directive names it, and a bad directive spoils no other.
        run("async_probe=info,x=loud").says("from a task").never_says("served rows");
    }
}

#[test]
fn a_run_fixture_s_task_belongs_to_no_scenario() {
    let project = Project::of(&["A: the shared server is asked; it fails"]);
    project.run(&[]).exits(1).says("answered").never_says("somebody's request");
}

#[test]
fn in_a_worker_process_every_thread_and_task_logs_for_the_running_scenario() {
    let project = Project::of(&[
        "Ann: Ann traces with no span; it fails",
        "Bob: Bob traces with no span",
        "Cy: Cy traces with no span; the shared server is asked; it fails",
    ]);
    for mode in ["--test-threads=1", "--test-threads=3", "--engine=both"] {
        let ran = project.run(&["--isolate", mode]).exits(1).says("somebody's request").never_says("who=\"Bob\"");
        for who in ["Ann", "Cy"] {
            assert_eq!(
                origins(&ran, who),
                [["task", "thread"].map(|it| format!("a bare {it} who={who:?}"))],
                "{ran:?}"
            );
        }
    }
    project.run(&[]).exits(1).never_says("from a bare");
}

#[test]
fn a_run_hook_that_fails_shows_its_events() {
    for mode in MODES {
        Project::of(&["@broken A: a request is served"]).run(mode).exits(1).says("async_probe::logs: connecting");
    }
}

#[test]
fn a_subscriber_that_is_installed_before_all_gets_everything_and_can_keep_the_layer() {
    for mode in MODES {
        let project = Project::of(&["@early Ann: Ann traces everywhere; it fails"]);
        let ran = project.run(mode).exits(1).never_says("tracing_layer");
        assert_eq!(origins(&ran, "Ann")[0], all_of("Ann"));
        let log = project.read("own.log");
        assert!(["installed", "from a task", "from a thread"].iter().all(|text| log.contains(text)), "{log}");
    }
}

#[test]
fn a_subscriber_that_comes_too_late_gets_advice_also_if_its_error_is_thrown_away() {
    for mode in MODES {
        Project::of(&["@late A: a request is served"]).run(mode).exits(1).says("add `cwt::tracing_layer()`");
        let ran = Project::of(&["@late-and-quiet A: a request is served"]).run(mode).exits(0);
        assert_eq!(ran.stdout.matches("add `cwt::tracing_layer()`").count(), 1, "{ran:?}");
        Project::of(&["@traced A: a request is served"]).run(mode).exits(0).never_says("tracing_layer");
    }
}

#[test]
fn a_logger_of_the_program_s_own_works_before_all_and_gets_advice_later() {
    let project = Project::of(&["@early-logger A: a request is served; it fails"]);
    project.run(&[]).exits(1).says("served rows=2").never_says("a record");
    assert_eq!(project.read("own.log"), "a small record");
    Project::of(&["@late-logger A: a request is served"]).run(&[]).exits(1).says("Remove your logger");
}
