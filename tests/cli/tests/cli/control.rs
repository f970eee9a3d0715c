//! Stopping, retrying, ordering and repeating.

use crate::project::{MODES, Project, feature};

#[test]
fn fail_fast_starts_nothing_after_a_failure() {
    let project = Project::of(&["@global A: a step that fails", "B: I note never"]);
    project.run(&["--fail-fast", "--test-threads=1"]).exits(1).says("2 Scenarios (1 failed, 1 not run)");
    assert_eq!(project.journal(), "before all, after all");
}

#[test]
fn continue_on_failure_runs_the_later_steps() {
    let project = Project::of(&["A: a step that fails; I note on; a step that is pending; I note never"]);
    project.run(&["--continue-on-failure"]).exits(1).says("4 Steps (1 failed, 1 pending, 1 skipped, 1 passed)");
    assert_eq!(project.journal(), "on");
}

#[test]
fn only_a_failure_is_retried_with_fresh_state_and_a_flaky_pass_is_named() {
    let project = Project::of(&[
        "A: a step that passes on try 2",
        "@retry(2) B: a step that passes on try 3",
        "C: a step that passes on try 3",
        "D: I note once; unknown",
    ]);
    let ran = project.run(&["--retry", "1"]).exits(1).says("4 Scenarios (1 failed, 1 undefined, 2 passed, 2 flaky)");
    ran.says(
        "Flaky scenarios:\n  A  features/a.feature:3 (passed on try 2)\n  B  features/a.feature:6 (passed on try 3)\n",
    );
    assert_eq!(project.journal(), "once");
}

#[test]
fn a_retry_that_skips_does_not_hide_the_failure() {
    Project::of(&["A: a step that fails and then skips"]).run(&["--retry", "1"]).exits(1).says("1 Scenario (1 failed)");
    // Here it is the replacement of a dead worker that skips.
    let project = Project::of(&["@global A: the process aborts"]);
    project
        .run_with(("BEFORE_ALL", "skips the second time"), &["--retry=1", "--isolate"])
        .exits(1)
        .says("1 Scenario (1 failed)");
}

#[test]
fn a_random_order_prints_a_seed_that_repeats_it() {
    let scenarios: Vec<_> = (10..30).map(|number| format!("{number}: a step that passes")).collect();
    let project = Project::of(&scenarios.iter().map(String::as_str).collect::<Vec<_>>());
    let defined = project.run(&[]).exits(0).scenarios();
    let random = project.run(&["--order", "random"]).exits(0);
    assert_eq!(project.run(&["--order", "reverse"]).scenarios(), defined.rsplit(' ').collect::<Vec<_>>().join(" "));
    assert_ne!(random.scenarios(), defined);
    assert_eq!(
        project.run(&["--order", random.stderr.split_whitespace().last().unwrap()]).scenarios(),
        random.scenarios()
    );
}

#[test]
fn the_order_of_cucumber_rs_starts_with_the_last_file_that_has_a_serial_scenario() {
    let project = Project::empty();
    for (file, names) in [("a", "A1 A2"), ("b", "B1 @B2 @B3"), ("c", "C1"), ("d", "D1 @D2 D3")] {
        let scenario = |name: &str| format!("{}: a step that passes", name.replace('@', "@serial "));
        let scenarios: Vec<_> = names.split(' ').map(scenario).collect();
        let text = feature(&scenarios.iter().map(String::as_str).collect::<Vec<_>>());
        project.write(&format!("features/{file}.feature"), text);
    }
    assert_eq!(project.run(&["--order=cucumber-rs"]).exits(0).scenarios(), "D2 B2 B3 D1 D3 B1 A1 A2 C1");
}

#[test]
fn failed_reruns_what_has_not_passed_since() {
    let scenarios = ["A: the file a exists", "B: the file b exists", "C: a step that passes"];
    let project = Project::of(&scenarios);
    project.run(&["--failed"]).exits(2).warns("--failed selects nothing");
    project.run(&[]).exits(1);
    // Neither a partial run nor a dry one makes it forget, and lines may move.
    project.run(&["::C"]).exits(0);
    project.run(&["--dry-run"]).exits(0);
    project.write("features/a.feature", format!("\n\n{}", feature(&scenarios)));
    project.write("a", "");
    assert_eq!(project.run(&["--failed"]).exits(1).scenarios(), "A B");
    project.write("b", "");
    assert_eq!(project.run(&["--failed"]).exits(0).scenarios(), "B");
    project.run(&["--failed"]).exits(2);
}

#[test]
fn a_stale_failed_list_is_an_error_until_a_whole_run_renews_it() {
    let project = Project::of(&["A: the file a exists", "Old: a step that fails"]);
    project.run(&[]).exits(1);
    project.write("a", "");
    project.write("features/a.feature", feature(&["A: the file a exists", "New: a step that fails"]));
    project.run(&["--failed"]).exits(2).warns("`features/a.feature::Old` failed last time");
    project.run(&[]).exits(1);
    assert_eq!(project.run(&["--failed"]).exits(1).scenarios(), "New");
}

#[test]
fn after_a_failed_before_all_no_scenario_runs_but_after_all_does() {
    let project = Project::of(&["@global A: I note never"]);
    for mode in MODES {
        project
            .run_with(("BEFORE_ALL", "fails"), &[mode])
            .exits(1)
            .says("there is no database")
            .says("1 Scenario (1 not run)");
        assert_eq!(project.journal(), "before all, after all");
        project
            .run_with(("BEFORE_ALL", "skips"), &[mode])
            .exits(0)
            .says("1 Scenario (1 skipped)")
            .warns("every scenario was skipped");
        assert_eq!(project.journal(), "before all, after all");
    }
}

#[test]
fn failed_follows_a_row_that_moves_and_takes_all_of_its_name_when_it_is_edited() {
    let outline = |rows: &str| {
        format!("Feature:\nScenario Outline: O\n* I note <f>\n* the file <f> exists\nExamples:\n| f |\n{rows}")
    };
    let project = Project::with(&outline("| a |\n| b |")).and("a", "").and("c", "");
    project.run(&[]).exits(1);
    project.journal();
    project.write("features/a.feature", outline("| c |\n| a |\n| b |"));
    project.run(&["--failed"]).exits(1);
    assert_eq!(project.journal(), "b");
    project.write("features/a.feature", outline("| c |\n| d |"));
    project.run(&["--failed", "--test-threads=1"]).exits(1);
    project.run(&["--failed"]).exits(1);
    assert_eq!(project.journal(), "c, d, d");
}

#[test]
fn a_tagged_before_all_that_skips_affects_only_the_scenarios_that_it_fits() {
    let project = Project::of(&["@global A: I note never", "B: a step that fails", "C: a step that passes"]);
    for mode in MODES {
        project.run_with(("BEFORE_ALL", "skips"), &[mode]).exits(1).says("3 Scenarios (1 failed, 1 skipped, 1 passed)");
        assert!(!project.journal().contains("never"));
    }
}

#[test]
fn a_scenario_with_no_steps_is_skipped() {
    let project = Project::with("Feature:\nScenario: A\n* a step that passes\nScenario: To do");
    project.run(&["--report=junit:out.xml"]).exits(0).says("2 Scenarios (1 skipped, 1 passed)");
    assert!(project.read("out.xml").contains(r#"skipped="1""#));
}
