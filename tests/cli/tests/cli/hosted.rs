//! Hosted fixtures, on threads and in worker processes.

use crate::project::{MODES, Project, Ran};

fn command(project: &Project, behaviour: &str, arguments: &[&str]) -> std::process::Command {
    let mut command = project.command(arguments);
    command.env("PROBE", "hosted").env("HOSTED", behaviour);
    command
}

fn run(project: &Project, behaviour: &str, arguments: &[&str]) -> Ran {
    command(project, behaviour, arguments).output().unwrap().into()
}

#[test]
fn it_starts_once_for_all_workers_and_only_if_asked() {
    let project =
        Project::of(&["A: I use the server", "B: I use the server", "C: I use the server", "D: I need nothing"]);
    for mode in MODES {
        run(&project, "", &[mode, "--test-threads=3", "--report", "json:report.json"]).exits(0).never_warns();
        assert_eq!(project.journal(), "up, used, used, used, down");
        assert!(project.read("report.json").contains("text/x.cucumber.log+plain"));
        run(&project, "", &[mode, "--name", "D"]).exits(0);
        assert_eq!(project.journal(), "");
    }
}

#[test]
fn run_hooks_and_run_fixtures_take_it_and_it_outlives_them() {
    let project = Project::of(&["@global A: I need nothing", "@global B: I need nothing"]);
    run(&project, "", &["--test-threads=2"]).exits(0);
    assert_eq!(project.journal(), "up, before all, after all, down");
    run(&project, "", &["--test-threads=2", "--isolate"]).exits(0);
    assert_eq!(project.journal(), "up, before all, before all, after all, after all, down");
}

#[test]
fn one_that_takes_another_stops_before_it() {
    let project = Project::of(&["A: I use the gateway", "B: I use the server"]);
    for mode in MODES {
        run(&project, "", &[mode, "--test-threads=1"]).exits(0);
        assert_eq!(project.journal(), "up, gateway up, used, used, gateway down, down");
    }
}

#[test]
fn named_suites_share_it() {
    let project = Project::of(&["@global A: I use the server"]);
    for mode in MODES {
        let mut command = command(&project, "", &[mode]);
        Ran::from(command.env("PROBE", "suites").env("PROBE_SUITES", "a,hosted;b,hosted").output().unwrap()).exits(0);
        assert_eq!(project.journal(), "up, before all, used, after all, before all, used, after all, down");
    }
}

#[test]
fn it_outlives_a_crashed_worker() {
    let project = Project::of(&["A: I use the server; I crash", "B: I use the server"]);
    run(&project, "", &["--isolate", "--test-threads=1"]).exits(1).says("1 failed, 1 passed").never_says("not dropped");
    assert_eq!(project.journal(), "up, used, used, down");
}

#[test]
fn it_is_dropped_though_a_blocked_step_holds_the_handle() {
    let project = Project::of(&["A: I use the server", "@timeout(1) B: I hold the server for ever"]);
    for mode in MODES {
        run(&project, "", &[mode, "--test-threads=1"])
            .exits(1)
            .says("timed out")
            .never_says("`server` was not dropped");
        assert_eq!(project.journal(), "up, used, holding, down");
    }
}

#[test]
fn a_start_goes_on_when_the_scenario_that_asked_is_out_of_time() {
    for mode in MODES {
        let project =
            Project::of(&["@timeout(0.3) A: I use the server", "B: I let the server start; I use the server"]);
        let ran = run(&project, "slow", &[mode, "--test-threads=1"]).exits(1).says("1 failed, 1 passed");
        ran.says("while building `Server`: timed out").never_says("abandoned");
        assert_eq!(project.journal(), "up, used, down");
    }
}

#[test]
fn the_end_of_the_run_waits_for_a_start_but_not_for_ever() {
    use std::io::BufRead;
    for mode in MODES {
        let project = Project::of(&["@timeout(0.3) A: I use the server"]);
        run(&project, "slow", &[mode, "--slow=0.1"]).exits(1).warns("`server` was not dropped: it was still starting");
        assert_eq!(project.journal(), "up");

        let mut child = command(&project, "slow", &[mode]).spawn().unwrap();
        let mut stderr = std::io::BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(stderr.any(|line| line.unwrap().contains("`server` is still starting")));
        project.write("go", "");
        Ran::from(child.wait_with_output().unwrap()).exits(1);
        assert_eq!(project.journal(), "up, down");
    }
}

#[test]
fn a_failed_start_fails_each_scenario_that_asks_and_is_not_repeated() {
    let project = Project::of(&["A: I use the server", "B: I use the gateway", "C: I need nothing"]);
    let failures = [
        ("error", "no such image", "up"),
        ("panic", "the port is taken", "up"),
        ("check", "the schema is old", "up, down"),
    ];
    for mode in MODES {
        for (behaviour, cause, journal) in failures {
            run(&project, behaviour, &[mode, "--test-threads=2", "--retry=1"])
                .exits(1)
                .says("2 failed, 1 passed")
                .says("the server greets")
                .says("while building `Gateway`: while building `Server`: ")
                .says(cause);
            assert_eq!(project.journal(), journal);
        }
        run(&project, "skip", &[mode]).exits(0).says("2 skipped, 1 passed").says("no docker here");
        assert_eq!(project.journal(), "up");
    }
}

#[test]
fn a_failed_drop_or_a_panic_on_its_thread_fails_the_run() {
    let project = Project::of(&["A: I use the server"]);
    let message = "in the drop of `server`: the server will not stop";
    for mode in MODES {
        run(&project, "bad drop", &[mode, "--report", "junit:report.xml"]).exits(1).says(message);
        assert!(project.read("report.xml").contains(message));
        run(&project, "stray", &[mode]).exits(1).says("the server's thread fails");
    }
}

#[test]
fn the_repl_keeps_it_until_the_end() {
    let project = Project::empty().and("input", "* I use the server\n:reset\n* I use the gateway\n");
    let input = std::fs::File::open(project.path("input")).unwrap();
    Ran::from(command(&project, "", &["--repl"]).stdin(input).output().unwrap()).exits(0);
    assert_eq!(project.journal(), "up, used, gateway up, used, gateway down, down");
}

/// In a session of its own it looks like an orphan, whose parent is not the process that has started it.
#[cfg(target_os = "linux")]
#[test]
fn a_test_that_cannot_see_nextest_hosts_it_itself() {
    let project = Project::of(&["A: I use the server"]);
    let usual = command(&project, "", &["--exact", "features/a.feature::A"]);
    let mut command = project.command_for("setsid".as_ref());
    command.arg(usual.get_program()).args(usual.get_args());
    command.envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Ran::from(command.env("NEXTEST_RUN_ID", "1").output().unwrap()).exits(0).warns("start for each test");
    assert_eq!(project.journal(), "up, used, down");
}

#[cfg(unix)]
#[test]
fn it_is_dropped_after_a_signal() {
    for (signal, step) in [("INT", "I wait with the server"), ("TERM", "I hold the server for ever")] {
        for mode in MODES {
            let project = Project::of(&[&format!("A: {step}")]);
            let child = command(&project, "", &[mode]).spawn().unwrap();
            project.wait_for("holding");
            crate::signals::kill(signal, child.id());
            Ran::from(child.wait_with_output().unwrap()).exits(130).never_says("`server` was not dropped");
            assert_eq!(project.journal(), "up, holding, down");
        }
    }
}
