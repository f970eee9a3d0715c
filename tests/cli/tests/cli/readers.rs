//! Readers of the output that are slow, and reports that must agree with the exit status.

use std::io::BufRead;

use crate::project::{MODES, Project, Ran};

/// Reads nothing until `ready` has returned.
fn read_after(project: &Project, arguments: &[&str], ready: impl FnOnce()) -> Ran {
    let child = project.spawn(arguments);
    ready();
    child.wait_with_output().unwrap().into()
}

#[test]
fn a_stalled_reader_hides_no_time_out() {
    let project = Project::of(&["A: I log 300 kB", "@timeout(0.2) B: I nap for 1500 ms"]);
    let ran = read_after(&project, &["--test-threads=2"], || _ = project.wait_for("awake"));
    ran.exits(1).says("2 Scenarios (1 failed, 1 passed)").says("timed out");
}

#[test]
fn a_stalled_reader_causes_no_time_out() {
    let project = Project::of(&["@timeout(2) A: I note begun; I log 300 kB; a step that passes"]);
    let stall = || {
        project.wait_for("begun");
        std::thread::sleep(std::time::Duration::from_secs(3));
    };
    read_after(&project, &[], stall).exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_written_shows_in_the_others() {
    let project = Project::of(&["A: a step that passes"]);
    let ran = project.run(&["--report=message:-", "--report=junit:out.xml", "--report=json:/dev/full"]).exits(2);
    assert_eq!(ran.json_lines().last().unwrap()["testRunFinished"]["success"], false);
    assert!(project.read("out.xml").contains("cannot write to /dev/full"));
}

#[test]
fn a_report_s_folder_is_made() {
    let project = Project::of(&["A: a step that passes"]);
    project.run(&["--report=junit:out/of/this/run.xml"]).exits(0);
    assert!(project.read("out/of/this/run.xml").contains("</testsuites>"));
}

#[test]
fn libtest_s_json_has_a_failed_test_for_each_fault() {
    let project = Project::of(&["@global A: a check fails on a thread that nobody listens to"]).and("untidy", "");
    for mode in MODES {
        let events = project.run(&[mode, "--format=json"]).exits(1).json_lines();
        let failed: Vec<_> =
            events.iter().filter(|event| event["type"] == "test" && event["event"] == "failed").collect();
        assert!(failed[0]["stdout"].as_str().unwrap().contains("the run has left a mess"));
        assert!(failed[1]["stdout"].as_str().unwrap().contains("check failed"));
        assert_eq!(events.last().unwrap()["failed"], 2);
    }
}

#[test]
fn libtest_s_json_says_that_a_scenario_has_started_while_it_runs() {
    let project = Project::of(&["A: I wait for the file go", "B: a step that passes"]);
    let mut child = project.spawn(&["--format=json", "--test-threads=2"]);
    let mut lines = std::io::BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains(r#""event":"started","name":"features/a.feature::A""#)));
    assert!(lines.any(|line| line.contains(r#""event":"ok","name":"features/a.feature::B""#)));
    project.write("go", "");
    assert!(lines.last().unwrap().contains(r#""passed":2"#) && child.wait().unwrap().success());
}
