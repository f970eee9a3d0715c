//! Ctrl-C, and processes that must not be left behind.

use std::process::{Child, Command};

use crate::project::{MODES, Project, Ran, eventually};

pub fn kill(signal: &str, process: impl ToString) {
    assert!(
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", process.to_string())]).status().unwrap().success()
    );
}

fn wait_until_gone(process: &str) {
    let state = || Command::new("ps").args(["-o", "stat=", "-p", process]).output().unwrap().stdout;
    eventually(|| matches!(state().trim_ascii(), [] | [b'Z', ..]).then_some(()));
}

fn finish(child: Child) -> Ran {
    child.wait_with_output().unwrap().into()
}

#[test]
fn ctrl_c_cleans_up_completes_the_reports_and_fails() {
    let project =
        Project::of(&["@hooked @global A: a server; a resource; an async step that never ends", "B: I note never"]);
    for mode in MODES {
        let child = project.spawn(&[mode, "--test-threads=1", "--retry=1", "--report", "json:report.json"]);
        project.wait_for("waiting");
        kill("INT", child.id());
        finish(child).exits(130).says("the run was interrupted").says("2 Scenarios (1 failed, 1 not run)");
        assert_eq!(
            project.journal(),
            "before all, before, server up, waiting, after failed, dropped, after all, server down"
        );
        serde_json::from_str::<serde_json::Value>(&project.read("report.json")).unwrap();
    }
}

#[test]
fn a_second_ctrl_c_ends_at_once_and_leaves_no_worker() {
    use std::io::BufRead;
    let project = Project::of(&["A: a step that blocks"]);
    for mode in MODES {
        let mut child = project.spawn(&[mode]);
        let process = project.wait_for("blocked ");
        kill("INT", child.id());
        assert!(
            std::io::BufReader::new(child.stderr.take().unwrap())
                .lines()
                .any(|line| line.unwrap().contains("Ctrl-C again"))
        );
        kill("INT", child.id());
        finish(child).exits(130);
        wait_until_gone(&process);
        project.journal();
    }
}

#[test]
fn a_worker_that_is_out_of_time_is_killed_with_all_that_it_started() {
    let project =
        Project::of(&["@timeout(1) A: I start a program that never ends; a step that blocks", "B: a step that passes"]);
    let ran = project.run(&["--isolate", "--test-threads=1"]).exits(1).says("2 Scenarios (1 failed, 1 passed)");
    ran.says("[   FAILED    ] * a step that blocks  features/a.feature:5\n                timed out");
    wait_until_gone(&project.wait_for("blocked "));
    wait_until_gone(&project.wait_for("started "));
}

#[test]
fn a_worker_that_is_killed_fails_its_scenario() {
    let project = Project::of(&["A: a step that blocks", "B: a step that passes"]);
    let child = project.spawn(&["--isolate", "--test-threads=1"]);
    kill("KILL", project.wait_for("blocked "));
    finish(child).exits(1).says("SIGKILL").says("2 Scenarios (1 failed, 1 passed)");
}

#[test]
fn sigterm_and_sighup_end_a_blocked_step_with_whole_reports_and_nothing_left() {
    for (signal, mode) in [("TERM", "--test"), ("TERM", "--isolate"), ("HUP", "--test"), ("HUP", "--isolate")] {
        let project = Project::of(&[
            "@global A: a server",
            "B: the feature's schema; I start a program that never ends; a step that blocks",
            "C: I note never",
        ]);
        let child = project.spawn(&[mode, "--test-threads=1", "--report=junit:out.xml"]);
        let blocked = project.wait_for("blocked ");
        // `timeout` sends its signal twice.
        kill(signal, format!("{0} {0}", child.id()));
        let ran = finish(child).exits(130).says("3 Scenarios (1 failed, 1 passed, 1 not run)");
        ran.warns("the fixture `schema` was not dropped: a blocked step").never_says("`server`");
        assert!(
            project.read("out.xml").contains(r#"failures="1" errors="1""#)
                && project.read("out.xml").ends_with("</testsuites>\n")
        );
        wait_until_gone(&blocked);
        wait_until_gone(&project.wait_for("started "));
        assert!(project.journal().ends_with("after all, server down"));
    }
}

#[test]
fn ctrl_c_that_comes_twice_at_once_is_one() {
    let project = Project::of(&["@hooked A: I wait for the file go"]);
    let mut child = project.spawn(&[]);
    project.wait_for("waiting");
    kill("INT", format!("{0} {0}", child.id()));
    let mut notice = String::new();
    std::io::BufRead::read_line(&mut std::io::BufReader::new(child.stderr.as_mut().unwrap()), &mut notice).unwrap();
    project.write("go", "");
    finish(child).exits(130);
    assert_eq!(project.journal(), "before, waiting, after failed");
}

#[test]
fn sigterm_ends_a_run_hook_that_blocks() {
    for mode in MODES {
        let project = Project::of(&["@global A: I note never"]);
        let child = project.command(&[mode]).env("BEFORE_ALL", "waits").spawn().unwrap();
        project.wait_for("waiting");
        kill("TERM", child.id());
        finish(child).exits(130).says("1 Scenario (1 not run)").says("test result: FAILED. 0 passed;");
        assert_eq!(project.journal(), "before all, waiting, after all");
    }
}

#[test]
fn a_signal_after_the_last_scenario_turns_the_files_red_though_the_reader_has_stalled() {
    let project = Project::of(&["A: I log 300 kB", "B: a step that passes"]);
    let mut child = project.spawn(&["--test-threads=2", "--report=message:out.ndjson"]);
    eventually(|| (project.read("out.ndjson").matches("testCaseFinished").count() == 2).then_some(()));
    kill("TERM", child.id());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let stream = project.read("out.ndjson");
    assert!(
        stream.lines().last().unwrap().contains(r#""success":false"#) && stream.matches("testRunFinished").count() == 1
    );
}

#[test]
fn sighup_is_left_alone_under_nohup() {
    let project = Project::of(&["A: I wait for the file go"]);
    let child = project.command_for("nohup".as_ref()).arg(env!("CARGO_BIN_EXE_probe")).spawn().unwrap();
    project.wait_for("waiting");
    kill("HUP", child.id());
    project.write("go", "");
    finish(child).exits(0);
}

#[test]
fn what_an_abandoned_step_has_started_does_not_outlive_the_run() {
    let project = Project::of(&["@timeout(1) A: I start a program that never ends; a step that blocks"]);
    project.run(&[]).exits(1).says("abandoned");
    wait_until_gone(&project.wait_for("started "));
}

#[test]
fn a_child_that_was_there_before_the_run_outlives_it() {
    let project = Project::of(&["@timeout(1) A: I start a program that never ends; a step that blocks"]);
    let earlier = "for try in $(seq 600); do [ -e go ] && break; sleep 0.1; done; echo alive >>journal";
    let script = format!("({earlier}) >/dev/null 2>&1 & exec \"$0\"");
    finish(project.command_for("sh".as_ref()).args(["-c", &script, crate::PROBE]).spawn().unwrap()).exits(1);
    wait_until_gone(&project.wait_for("started "));
    project.write("go", "");
    project.wait_for("alive");
}
