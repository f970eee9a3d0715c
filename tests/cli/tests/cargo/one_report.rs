//! A report that several processes write.

use std::process::Command;

use crate::project::{Project, feature};
use crate::workspace::{STEPS, command, who_ran, workspace};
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
fn a_report_holds_the_latest_results_of_each_target() {
    let (_turn, project) = (one_at_a_time(), workspace());
    project.write("b/features/x.feature", feature(&["Same: I am b4"]));
    run(reporting(&project, "test --no-fail-fast").env("FAILING", "a1")).exits(101);
    assert_eq!(totals(&project), [7, 1, 0]);
    run(&mut reporting(&project, "test -p b")).exits(0);
    assert_eq!(totals(&project), [7, 1, 0]);
    run(&mut reporting(&project, "test -p a")).exits(0);
    assert_eq!(totals(&project), [7, 0, 0]);
    for crashing in ["a1", "b4"] {
        run(reporting(&project, "test --no-fail-fast").env("CRASHING", crashing)).exits(101);
        assert!(project.read("junit").contains(&format!("{}::my_bdd has not finished", &crashing[..1])));
        assert_eq!(totals(&project)[2], 1);
    }
    project.write("b/tests/my-bdd.rs", format!("{STEPS}\nconst _CHANGED: () = ();"));
    run(&mut reporting(&project, "test --no-run")).exits(0);
    run(&mut reporting(&project, "test -p a")).exits(0);
    assert_eq!(totals(&project), [4, 0, 0]);
    assert!(project.read("junit").contains("dropped the FAILED results of b::my_bdd"));
}

/// Nix installs cargo under another name.
#[cfg(unix)]
#[test]
fn no_target_erases_a_failure_whatever_cargo_is_called() {
    let (_turn, project) = (one_at_a_time(), workspace());
    std::fs::copy(env!("CARGO"), project.path("wrapped")).unwrap();
    let cargo = reporting(&project, "test --no-fail-fast");
    let mut wrapped = project.command_for(&project.path("wrapped"));
    wrapped.args(cargo.get_args()).envs(cargo.get_envs().filter_map(|(name, value)| Some((name, value?))));
    run(wrapped.env("FAILING", "a1")).exits(101);
    assert_eq!(totals(&project), [6, 1, 0]);
}

#[test]
fn runners_inside_plain_tests_keep_their_results_apart() {
    let (_turn, project) = (one_at_a_time(), workspace());
    let test = |name: &str, line: u32| {
        format!("#[test]\nfn {name}() {{ drop(cwt::Runner::new().args([\"features/x.feature:{line}\"]).run()); }}\n")
    };
    project.write("a/tests/unit.rs", STEPS.replace("cwt::main!();", &(test("first", 3) + &test("second", 6))));
    for (arguments, expected) in [
        ("test -p a --test unit", [2, 1, 0]),
        ("test -p a --test unit second", [2, 1, 0]),
        ("nextest run -p a --no-fail-fast -j 1", [5, 2, 0]),
        ("test -p a --test unit second", [1, 0, 0]),
    ] {
        run(reporting(&project, arguments).env("FAILING", "a1"));
        assert_eq!(totals(&project), expected, "{arguments}");
    }
    // Both run one scenario here, and the pass of the second is no retry of the first.
    let failing_first = r#"assert_ne!(std::env::var("NEXTEST_TEST_NAME").unwrap(), "first"); let is_named"#;
    let steps = STEPS.replace("let is_named", failing_first);
    project.write("a/tests/unit.rs", steps.replace("cwt::main!();", &(test("first", 3) + &test("second", 3))));
    run(&mut reporting(&project, "nextest run -p a --test unit --no-fail-fast -j 1")).exits(100);
    assert_eq!(totals(&project), [2, 1, 0]);
    run(project.command_for(&TOOL).args(["cwt", "report", "message"]))
        .exits(1)
        .says("2 Scenarios (1 failed, 1 passed)");
}

#[test]
fn runners_inside_plain_tests_keep_their_failures_apart() {
    let (_turn, project) = (one_at_a_time(), workspace());
    let test = |name: &str| {
        let run = format!("cwt::Runner::new().features(\"{name}\").args([\"--allow-empty\"]).run()");
        project.write(&format!("a/{name}/x.feature"), feature(&[&format!("One: I am {name}")]));
        format!("#[test]\nfn {name}() {{ assert!({run}.is_success()); }}\n")
    };
    project.write("a/tests/unit.rs", STEPS.replace("cwt::main!();", &(test("first") + &test("second"))));
    // Each is the first runner of its process here.
    run(command(&project, "nextest run -p a --test unit --no-fail-fast -j 1").env("FAILING", "first")).exits(100);
    assert_eq!(who_ran(&project), "first second");
    run(command(&project, "test -p a --test unit").env("CWT_FAILED", "1")).exits(0);
    assert_eq!(who_ran(&project), "first");
}

#[test]
fn a_stress_iteration_is_no_retry() {
    let (_turn, project) = (one_at_a_time(), workspace());
    let failing_first = r#"assert!(name != "a1" || std::env::var("NEXTEST_STRESS_CURRENT").unwrap() != "0");"#;
    project.write("a/tests/my-bdd.rs", STEPS.replace("let is_named", &format!("{failing_first} let is_named")));
    // nextest's own exit status may be that of its last iteration.
    run(&mut reporting(&project, "nextest run -p a --no-fail-fast --stress-count 3")).warns("2 passed, 1 failed");
    assert_eq!(totals(&project), [9, 1, 0]);
    run(project.command_for(&TOOL).args(["cwt", "report", "message"])).exits(1).never_says("flaky");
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
    run(&mut reporting(&project, "nextest run")).exits(104);
    assert!(project.read("junit").contains("z.feature") && totals(&project)[2] > 0);
}

#[test]
fn a_nextest_run_that_starts_no_scenario_leaves_no_pass() {
    let (_turn, project) = (one_at_a_time(), workspace());
    project.write("a/src/lib.rs", r#"#[test] fn unit() { assert!(std::env::var("FAILING").is_err()); }"#);
    let merge = |arguments: &[&str]| run(project.command_for(&TOOL).args(["cwt", "report"]).args(arguments));
    for (arguments, status) in [("run -j 1", 100), ("run -E test(nothing)", 4), ("list", 0)] {
        run(&mut reporting(&project, "nextest run")).exits(0);
        assert_eq!(totals(&project), [5, 0, 0]);
        std::fs::copy(project.path("message"), project.path("whole")).unwrap();
        run(reporting(&project, &format!("nextest {arguments}")).env("FAILING", "unit")).exits(status);
        assert_eq!(totals(&project), [2, 0, 2], "{arguments}");
        merge(&["message"]).exits(1).says("3 of the 3 selected scenarios of a::my_bdd have no result");
        // So it is with a partition that has no scenario.
        merge(&["message", "whole"]).exits(0).says("5 Scenarios (5 passed)");
    }
    let rerun = || reporting(&project, "nextest run -p a -p b --test my-bdd --no-tests=pass");
    run(rerun().env("CWT_FAILED", "1")).exits(104).warns("set CWT_ALLOW_EMPTY=1");
    run(rerun().env("CWT_FAILED", "1").env("CWT_ALLOW_EMPTY", "1")).exits(0);
    assert_eq!(totals(&project), [0, 0, 0]);
    merge(&["message"]).exits(1);
    merge(&["whole", "message"]).exits(0);
}
