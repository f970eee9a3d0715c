//! Ctrl-C, and processes that must not be left behind.

use std::process::{Child, Command};

use crate::project::{Project, Ran, eventually};

fn kill(signal: &str, process: impl ToString) {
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
    for mode in ["--test", "--isolate"] {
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
    for mode in ["--test", "--isolate"] {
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
