//! `within`, `@expect-fail`, feature fixtures, `Scenario::failure` and the current folder, in whole runs.

use crate::project::{MODES, Project, Ran, feature};

#[test]
fn within_calls_a_step_until_it_passes_and_shows_only_the_last_try() {
    for mode in MODES {
        let project = Project::of(&["A: the file late appears"]);
        let child = project.spawn(&[mode]);
        crate::project::eventually(|| (project.read("journal").lines().count() > 2).then_some(()));
        project.write("late", "");
        let ran = Ran::from(child.wait_with_output().unwrap()).exits(0).never_says("not there");
        assert_eq!(ran.stdout.matches("looking for late").count(), 1);
    }
}

#[test]
fn within_ends_with_the_last_failure_or_with_the_scenario_s_time() {
    let project = Project::of(&["A: the file x appears at once", "@timeout(1) B: the file x appears"]);
    for more in ["--isolate", "--engine=both"] {
        (project.run(&[more]).exits(1).says("2 Scenarios (2 failed)").never_says("abandoned").never_says("differ"))
            .says("it is not there")
            .says("the step was tried again for 0.05 s")
            .says("timed out");
    }
}

#[test]
fn within_says_what_has_poisoned_a_lock() {
    let ran = Project::of(&["A: an assertion holds a lock as it fails"]).run(&[]).exits(1);
    ran.says("no mail has come").says("has poisoned a lock").never_says("PoisonError");
}

#[test]
fn an_expected_failure_is_counted_apart_and_leaves_every_report_green() {
    let project =
        Project::of(&["@expect-fail(BUG-7) A: a step that fails; a step that passes", "B: a step that passes"]);
    for mode in MODES {
        let reports = ["junit", "json", "message", "html"].map(|kind| format!("--report={kind}:{kind}"));
        let arguments = [&[mode, "--retry=2", "--fail-fast"], &reports.each_ref().map(String::as_str)[..]].concat();
        (project.run(&arguments).exits(0).says("this failure is expected (BUG-7)").never_says("try 2"))
            .says("2 Scenarios (1 failed as expected, 1 passed)\n3 Steps (1 failed as expected, 1 skipped, 1 passed)");
        assert!(
            project.read("junit").contains(r#"failures="0" errors="0""#)
                && project.read("junit").contains(r#"type="failed as expected">failed"#)
        );
        assert!(!project.read("json").contains(r#""status":"failed""#) && project.read("json").contains("BUG-7"));
        assert!(!project.read("message").contains("FAILED") && project.read("message").contains("BUG-7"));
        assert!(project.read("html").contains(r#""status":"failed as expected""#));
    }
    assert_eq!(project.run(&["--format=json"]).exits(0).json_lines().last().unwrap()["passed"], 2);
    project.run(&["--failed"]).exits(2);
}

#[test]
fn expect_fail_excuses_a_step_s_own_function_and_no_fixture_or_step_hook() {
    let scenario = |tags: &str| format!("@expect-fail @timeout(1) @moody {tags} A: a known bug");
    let run = |scenarios: &[String], mode| {
        let scenarios: Vec<_> = scenarios.iter().map(String::as_str).collect();
        Project::of(&scenarios).run(&[mode, "--test-threads=20"])
    };
    let mut unexcused = vec![scenario("@fixture-checks @function-blocks"), scenario("@function-waits @after-checks")];
    for place in ["fixture", "before", "after"] {
        let ways = ["waits", "blocks", "dawdles", "checks", "ignores"];
        unexcused.extend(ways.map(|way| scenario(&format!("@{place}-{way}"))));
    }
    let excused = ["@function-waits", "@function-blocks", "@function-checks", "@function-panics"].map(scenario);
    for mode in ["--test", "--isolate", "--engine=treewalk"] {
        run(&unexcused, mode).exits(1).says("17 Scenarios (17 failed)").says("excuses only a step's own function");
        run(&excused, mode).exits(0).says("4 Scenarios (4 failed as expected)");
    }
}

#[test]
fn expect_fail_excuses_nothing_but_a_failure() {
    for (steps, said) in [
        ("a step that passes on try 1", "has passed, but is expected to fail"),
        ("unknown", "1 Scenario (1 undefined)"),
        ("a step that fails; unknown", "1 Scenario (1 failed)"),
        ("a step that is pending", "1 Scenario (1 pending)"),
        ("a step that passes on try 4294967297", "1 Scenario (1 failed)"),
    ] {
        Project::of(&[&format!("@expect-fail A: {steps}")])
            .run(&["--retry=1"])
            .exits(1)
            .says(said)
            .never_says("(try 2)");
    }
    for scenario in [
        "@hooked @messy A: a step that passes",
        "A: a resource that explodes",
        "A: a cache whose fixture fails a check",
        "A: the process exits with 0",
    ] {
        Project::of(&[&format!("@expect-fail {scenario}")]).run(&["--isolate"]).exits(1).says("1 Scenario (1 failed)");
    }
    Project::of(&["@expect-fail A: a step that skips"]).run(&[]).exits(0).says("1 Scenario (1 skipped)");
    Project::of(&["@expect_fail A: a step that fails"]).run(&[]).exits(2).warns("@expect-fail");
}

fn two_features() -> Project {
    let text = feature(&["One: the feature's schema", "@ignore Never: x", "Two: the feature's schema; a server"]);
    Project::with(&text).and("features/b.feature", text)
}

#[test]
fn a_feature_fixture_lives_from_its_file_s_first_scenario_to_its_last() {
    let project = two_features();
    for more in ["--test", "--isolate", "--engine=treewalk"] {
        project.run(&["--test-threads=1", more]).exits(0).never_warns();
        assert_eq!(
            project.journal(),
            "create a, use a, use a, server up, drop a, create b, use b, use b, drop b, server down"
        );
    }
    for mode in MODES {
        project.run(&["--test-threads=4", "--order=random:1", mode]).exits(0);
        let journal = project.journal();
        let count = |line: &str| journal.matches(line).count();
        assert!(count("create a") == count("drop a") && journal.rfind("use a") < journal.find("drop a"), "{journal}");
        assert!(count("create a") == 1 || mode == "--isolate", "{journal}");
    }
}

#[test]
fn a_feature_fixture_is_dropped_also_when_the_run_stops_and_its_drop_can_fail_the_run() {
    let project = Project::of(&["@global A: the feature's schema; a step that fails", "B: the feature's schema"]);
    project.run(&["--fail-fast", "--test-threads=1"]).exits(1);
    assert_eq!(project.journal(), "before all, create a, use a, drop a, after all");
    for mode in MODES {
        let project = two_features().and("sticky", "");
        let ran = project.run(&[mode, "--report=junit:out.xml"]).exits(1).says("6 Scenarios (2 ignored, 4 passed)");
        ran.says("in the drop of `schema` for features/b.feature: the schema is in use");
        assert!(project.read("out.xml").contains("<error message=\"failed: Teardown of a feature"));
    }
}

#[test]
fn an_after_hook_sees_the_first_failure_s_message() {
    let project = Project::of(&[
        "@curious A: a step that passes",
        "@curious B: the file x exists; a step that fails",
        "@curious C: unknown",
    ]);
    project.run(&["--test-threads=1", "--continue-on-failure"]).exits(1);
    assert_eq!(
        project.journal(),
        r#"None, Some("assertion failed: Path::new(name).exists()"), Some("a step is undefined")"#
    );
}

#[test]
fn a_scenario_that_runs_alone_or_isolated_has_the_current_folder_put_back() {
    let wanders = "the journal is in the current folder; I go into the folder features";
    let stays = "Next: the journal is in the current folder";
    for flags in [&["--test-threads=1"][..], &["--isolate", "--test-threads=2"], &["--test-threads=1", "--engine=both"]]
    {
        Project::of(&[&format!("A: {wanders}"), &format!("B: {wanders}"), stays]).run(flags).exits(0);
    }
    Project::of(&[&format!("@serial A: {wanders}"), stays, stays]).run(&["--test-threads=2"]).exits(0);
    let project = Project::of(&[&format!("@serial @timeout(1) A: {wanders}; a step that blocks"), stays]);
    project.run(&[]).exits(1).says("2 Scenarios (1 failed, 1 passed)");
}
