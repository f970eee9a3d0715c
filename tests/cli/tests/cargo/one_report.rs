//! A report that several processes of one command write.

use std::process::Command;

use crate::project::{Project, feature};
use crate::workspace::{command, workspace};
use crate::{TOOL, one_at_a_time, run};

fn reporting(project: &Project, arguments: &str) -> Command {
    let mut command = command(project, arguments);
    let reports = ["junit", "message"].map(|kind| format!("{kind}:{}", project.path(kind).display()));
    command.env("CWT_REPORT", reports.join(";"));
    command
}

/// How many tests, failures and errors the JUnit report has.
pub fn totals(project: &Project) -> [usize; 3] {
    ["<testcase ", "<failure", "<error"].map(|element| project.read("junit").matches(element).count())
}

#[test]
fn the_targets_of_one_cargo_test_share_a_report() {
    let (_turn, project) = (one_at_a_time(), workspace());
    project.write("b/features/x.feature", feature(&["Same: I am b4"]));
    run(reporting(&project, "test --no-fail-fast").env("FAILING", "a1")).exits(101);
    assert_eq!(totals(&project), [7, 1, 0]);
    run(reporting(&project, "test").env("FAILING", "a1")).exits(1);
    assert_eq!(totals(&project), [3, 1, 0]);
    run(&mut reporting(&project, "test -p b")).exits(0);
    assert_eq!(totals(&project), [4, 0, 0]);
    for crashing in ["a1", "b4"] {
        run(reporting(&project, "test --no-fail-fast").env("CRASHING", crashing)).exits(101);
        assert!(project.read("junit").contains(&format!("{}::my_bdd is cut off", &crashing[..1])));
    }
}

#[test]
fn two_runs_from_one_shell_are_two_commands() {
    let project = Project::of(&["A: a step that fails", "B: a step that passes"]);
    for scenario in ["::A", "::B"] {
        project.run_with(("CARGO_PKG_NAME", "probe"), &[scenario, "--report", "junit:junit"]);
    }
    assert_eq!(totals(&project), [1, 0, 0]);
}

#[test]
fn the_processes_of_one_nextest_run_share_a_report() {
    let (_turn, project) = (one_at_a_time(), workspace());
    let many: Vec<_> = (10..50).map(|number| format!("N{number}: I am n{number}")).collect();
    project.write("b/features/z.feature", feature(&many.iter().map(String::as_str).collect::<Vec<_>>()));
    let summary = || run(project.command_for(&TOOL).args(["cwt", "report", "message"]));
    for threads in [1, 4] {
        let nextest = || reporting(&project, &format!("nextest run --no-fail-fast --retries 1 -j {threads}"));
        run(nextest().env("FLAKY", "n30").env("FAILING", "a1")).exits(100);
        summary().exits(1).says("45 Scenarios (1 failed, 44 passed, 1 flaky)");
        assert_eq!(totals(&project), [45, 1, 0]);
        for crashing in ["n20", "n49"] {
            run(nextest().env("CRASHING", crashing)).exits(100);
            summary().exits(1);
            assert_ne!(totals(&project)[2], 0, "{crashing} on {threads}");
        }
    }
    run(&mut reporting(&project, "nextest run -p a")).exits(0);
    assert_eq!(totals(&project), [3, 0, 0]);
    run(reporting(&project, "nextest run -p a").env("CWT_SHARD", "1/2")).exits(0);
    summary().exits(1).says("shard 2/2 is missing");
}

#[test]
fn a_member_that_is_refused_fails_the_report() {
    let (_turn, project) = (one_at_a_time(), workspace());
    project.write(".config/cwt.toml", "[profile.default]\nreport = \"junit:junit\"\n");
    for member in ["a", "b"] {
        let settings = format!("{member}/.config/cwt.toml");
        project.write(&settings, "[profile.default]\nretrys = 1\n");
        for arguments in ["test", "test --no-fail-fast", "nextest run"] {
            project.write("junit", "earlier");
            assert_ne!(run(&mut command(&project, arguments)).code, Some(0));
            let junit = project.read("junit");
            assert!(junit.contains("retrys") && junit.contains(&format!("\"{member}::cwt\"")), "{arguments}: {junit}");
        }
        project.write(&settings, "");
    }
}

#[test]
fn a_listing_that_fails_replaces_the_report_of_a_nextest_run() {
    let (_turn, project) = (one_at_a_time(), workspace());
    project.write("b/features/z.feature", "no Gherkin\n");
    project.write("junit", "earlier");
    run(&mut reporting(&project, "nextest list")).exits(104);
    assert_eq!(project.read("junit"), "earlier");
    run(&mut reporting(&project, "nextest run")).exits(104);
    assert!(project.read("junit").contains("z.feature") && totals(&project)[2] > 0);
}
