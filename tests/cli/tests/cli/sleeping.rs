//! A scenario that waits in an async step holds no core.

use crate::project::{MODES, Project, Ran};

fn cores() -> usize {
    std::thread::available_parallelism().unwrap().get()
}

fn copies(count: usize, scenario: &str) -> Project {
    Project::of(&vec![scenario; count])
}

/// The limit only keeps a broken build from hanging.
fn run(project: &Project, arguments: &[&str]) -> Ran {
    project.run_with(("PROBE", "sleeping"), &[arguments, &["--timeout=120"]].concat())
}

/// The most scenarios that were in flight at once, among those whose name starts so.
fn peak(journal: &str, name: &str) -> usize {
    let lines = journal.split(", ").filter(|line| line[1..].starts_with(name));
    let counts = lines.scan(0, |count, line| {
        *count = if line.starts_with('+') { *count + 1 } else { *count - 1 };
        Some(*count)
    });
    counts.max().unwrap()
}

#[test]
fn sixty_four_sleep_at_once_and_no_more() {
    let most = cores().max(64);
    for mode in MODES {
        let project = copies(most + 10, &format!("A: I sleep until {most} have started; I sleep 50 ms"));
        run(&project, &[mode]).exits(0);
        assert_eq!(peak(&project.journal(), ""), most);
    }
}

#[test]
fn blocking_code_in_waiting_is_a_sleep() {
    let count = cores().min(62) + 2;
    for mode in MODES {
        run(&copies(count, &format!("A: I am waiting until {count} have started")), &[mode]).exits(0);
    }
}

#[test]
fn a_pause_between_the_tries_of_a_step_is_a_sleep() {
    let count = cores().min(62) + 2;
    for mode in MODES {
        run(&copies(count, &format!("A: {count} have started in time")), &[mode]).exits(0);
    }
}

#[test]
fn scenarios_that_block_or_only_yield_keep_their_cores() {
    let project = copies(cores() + 6, "A: I block and yield; I block 5 ms");
    for mode in MODES {
        run(&project, &[mode]).exits(0);
        assert!(peak(&project.journal(), "") <= cores());
    }
}

#[test]
fn a_number_of_threads_is_a_hard_limit_wherever_it_is_given() {
    let project = copies(8, "A: I sleep until 3 have started; I sleep 20 ms");
    for mode in MODES {
        run(&project, &[mode, "--test-threads=3"]).exits(0);
        assert_eq!(peak(&project.journal(), ""), 3);
    }
    let by_variable = project.command(&[]).env("PROBE", "sleeping").env("RUST_TEST_THREADS", "3").output().unwrap();
    Ran::from(by_variable).exits(0);
    assert_eq!(peak(&project.journal(), ""), 3);
    project.write(".config/cwt.toml", "[profile.default]\ntest-threads = 3");
    run(&project, &[]).exits(0);
    assert_eq!(peak(&project.journal(), ""), 3);
}

#[test]
fn a_sleeping_scenario_keeps_its_locks() {
    let project = Project::of(&["@lock(a) L: I sleep 10 ms", "A: I sleep 10 ms", "@serial S: I sleep 10 ms"].repeat(3));
    project.write("features/b.feature", crate::project::feature(&["@lock(a) L: I sleep 10 ms"; 3]));
    for mode in MODES {
        run(&project, &[mode]).exits(0);
        let journal = project.journal();
        assert_eq!((peak(&journal, "L"), journal.matches("+S, -S").count()), (1, 3), "{journal}");
    }
}

#[test]
fn the_time_limit_runs_while_a_scenario_sleeps_and_each_try_has_its_own() {
    let project = copies(cores(), "@timeout(0.1) A: I sleep for ever");
    for mode in MODES {
        run(&project, &[mode, "--retry=1"]).exits(1).says("timed out").never_says("abandoned");
        assert_eq!(project.journal().matches("-A").count(), 2 * cores());
    }
}

#[test]
fn no_worker_process_is_added_if_it_would_run_a_run_hook() {
    let project = copies(cores() + 4, "@global A: I sleep 100 ms");
    run(&project, &["--isolate"]).exits(0);
    assert!(peak(&project.journal(), "") <= cores());
}

#[test]
fn no_worker_process_is_added_if_it_would_build_a_run_fixture() {
    let project = copies(cores() + 4, "@timeout(1) A: a server; an async step that never ends");
    project.run(&["--isolate"]).exits(1);
    assert!(project.journal().matches("server up").count() <= cores());
}

#[test]
fn a_run_fixture_keeps_worker_processes_from_being_added_only_if_a_selected_scenario_needs_it() {
    let count = cores().min(62) + 2;
    let project = copies(count, &format!("A: I sleep until {count} have started"));
    project.write("features/b.feature", crate::project::feature(&vec!["B: a client; I sleep 100 ms"; count]));
    run(&project, &["--isolate", "features/a.feature"]).exits(0);
    assert_eq!(peak(&project.journal(), "A"), count);
    run(&project, &["--isolate", "features/b.feature"]).exits(0);
    assert!(peak(&project.journal(), "B") <= cores());
}

/// The scenarios all start, and each then waits. Only a rerun can make more than `count` have started.
fn crowd(count: usize, tags: &str, wait: &str) -> Project {
    copies(count, &format!("{tags} A: I sleep until {count} have started; {wait}"))
}

#[test]
fn a_scenario_that_runs_out_of_time_in_a_crowd_is_run_again_without_it() {
    let count = cores().min(62) + 2;
    for mode in MODES {
        for (tags, wait) in [
            ("", format!("more than {count} soon have started")),
            ("@timeout(5)", format!("I sleep until {} have started", count + 1)),
        ] {
            let project = crowd(count, tags, &wait);
            run(&project, &[mode, "--report=junit:out"])
                .exits(0)
                .says("flaky")
                .warns("passed when run again with fewer");
            assert!(project.read("out").contains("<flakyFailure"));
        }
    }
}

#[test]
fn a_scenario_that_runs_out_of_time_without_the_crowd_too_fails_and_keeps_its_retries() {
    let count = cores().min(62) + 2;
    let project = crowd(count, "", "more than 9999 soon have started");
    for (retries, tries) in [("--retry=0", 2), ("--retry=1", 3)] {
        run(&project, &[retries]).exits(1).says(&format!("({count} failed)")).never_says("passed when run again");
        assert_eq!(project.journal().matches("+A").count(), tries * count);
    }
}

#[test]
fn a_crowd_neither_excuses_an_expected_failure_nor_gives_another_failure_a_second_try() {
    let count = cores().min(62) + 2;
    let project = crowd(count, "@expect-fail", &format!("more than {count} soon have started"));
    run(&project, &[]).exits(1).says("remove its `@expect-fail` tag");
    let project = crowd(count, "", "a step that fails");
    run(&project, &[]).exits(1);
    assert_eq!(project.journal().matches("+A").count(), count);
}

#[test]
#[cfg(unix)]
fn a_low_limit_on_open_files_is_raised_or_else_lowers_the_overlap() {
    let project = copies(64, "A: I hold 5 files for 300 ms");
    for limit in ["-Sn", "-n"] {
        let script = format!("ulimit {limit} {} && exec \"$0\" \"$@\"", 128.max(16 * cores()));
        for mode in MODES {
            let mut shell = project.command_for("sh".as_ref());
            shell.args(["-c", &script, crate::PROBE, mode]).env("PROBE", "sleeping");
            Ran::from(shell.output().unwrap()).exits(0).says("64 Scenarios (64 passed)");
        }
    }
}

#[test]
#[cfg(unix)]
fn the_limit_on_open_files_is_raised_for_a_given_number_of_threads_too() {
    let project = copies(32, "A: I sleep until 32 have started; I hold 8 files for 300 ms");
    let mut shell = project.command_for("sh".as_ref());
    shell.args(["-c", r#"ulimit -Sn 128 && exec "$0" "$@""#, crate::PROBE, "--test-threads=32"]);
    Ran::from(shell.env("PROBE", "sleeping").output().unwrap()).exits(0);
}

#[test]
#[cfg_attr(windows, ignore = "there, the other tests' work counts as the run's")]
fn a_run_that_blocks_with_idle_cores_is_told_of_more_threads() {
    // With that many cores there are no more threads to suggest.
    if cores() >= 64 {
        return;
    }
    let project = copies(cores() * 10, "A: I block 250 ms");
    run(&project, &[]).exits(0).warns(&format!("try --test-threads {}", (cores() * 10).min(64)));
    run(&project, &[&format!("--test-threads={}", cores())]).exits(0).never_warns();
}
