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
    // A worker process needs a dozen open files, and macOS allows only 256.
    let most_processes = cwt_os::platform::most_open_files() / 12;
    for (mode, limit) in [("--test", 64), ("--isolate", most_processes.min(64))] {
        let most = cores().max(limit);
        let project = copies(most + 10, &format!("A: I sleep until {most} have started; I sleep 50 ms"));
        run(&project, &[mode]).exits(0);
        assert_eq!(peak(&project.journal(), ""), most);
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
    let project = copies(cores() + 2, "@timeout(0.1) A: I sleep for ever");
    for mode in MODES {
        run(&project, &[mode, "--retry=1"]).exits(1).says("timed out").never_says("abandoned");
        assert_eq!(project.journal().matches("-A").count(), 2 * (cores() + 2));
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
fn a_time_out_says_so_if_the_scenarios_had_too_few_cores() {
    let count = cores().min(62) + 2;
    let crowd = copies(count, &format!("@timeout(3) A: I sleep until {count} have started; I block 600000 ms"));
    run(&crowd, &[]).exits(1).says("More scenarios were at work than there are cores");
    run(&copies(count, "@timeout(0.1) A: I sleep for ever"), &[]).exits(1).never_says("More scenarios");
}

#[test]
#[cfg(unix)]
fn no_more_worker_processes_are_added_than_the_limit_on_open_files_allows() {
    let project = copies(64, "A: I sleep 500 ms");
    let script = format!("ulimit -n {} && exec \"$0\" --isolate", 128.max(12 * cores()));
    let mut shell = project.command_for("sh".as_ref());
    let ran: Ran = shell.args(["-c", &script, crate::PROBE]).env("PROBE", "sleeping").output().unwrap().into();
    ran.exits(0).says("64 Scenarios (64 passed)");
}
