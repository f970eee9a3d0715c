//! What a run with `--update` does and says, also with other flags.

use super::{PATH, STALE, assert_left, feature, run, update};
use crate::project::{Project, Ran};

fn stale_project() -> Project {
    Project::with(&feature(&format!("Scenario: A; {STALE}")))
}

#[test]
fn one_run_updates_every_argument_however_it_is_run() {
    let old = feature(&format!(
        "Background:; {STALE}; Scenario: A; both are new; | old |; |\"\"\"; |old; |\"\"\"; {STALE}; \
         Scenario Outline: B <n>; {STALE}; Examples:; | n |; | 1 |; | 2 |"
    ));
    let old = old.replace("|\"", "\"").replace("|old", "old");
    let new = old.replace("old", "new").replace("| new |\n\"", "| new |\n| row |\n\"");
    let ways: [&[&str]; 7] = [
        &["--test-threads=1"],
        &["--test-threads=3", "-q"],
        &["--isolate"],
        &["--engine=treewalk"],
        &["--engine=both"],
        &["--retry=2"],
        &["--continue-on-failure"],
    ];
    for arguments in ways {
        let project = Project::with(&old);
        let places = [4, 7, 9, 13, 16].map(|line| format!("  {PATH}:{line}\n")).concat();
        update(&project, arguments)
            .exits(1)
            .says("the rows differ")
            .says(&format!("Updated (review the changes, then run again):\n{places}\n3 Scenarios (3 failed)"))
            .never_says("Not updated");
        assert_eq!(project.read(PATH), new, "{arguments:?}");
        update(&project, arguments).exits(0).never_says("pdated");
    }
}

#[test]
fn every_report_shows_an_updated_scenario_as_failed() {
    let project = stale_project();
    let reports = ["--report=junit:junit", "--report=message:messages", "--report=json:json", "--format=json"];
    update(&project, &reports).exits(1).says(r#""failed":1"#).warns("Updated (");
    assert!(project.read("junit").contains(r#"failures="1""#));
    assert!(project.read("messages").contains(r#""success":false"#));
    assert!(project.read("json").contains(r#""failed""#));
    run(&project, &["--failed"]).exits(0).says("1 Scenario (1 passed)");
}

#[test]
fn without_the_flag_a_comparison_stops_its_scenario_and_the_ending_names_the_flag_once() {
    let text = feature(&format!("Scenario: A; {STALE}; a step that passes; Scenario: B; {STALE}"));
    let project = Project::with(&text);
    for arguments in [&[][..], &["--isolate"]] {
        let mut command = project.command(arguments);
        let ran = Ran::from(command.envs([("PROBE", "update"), ("CWT_UPDATE", "1")]).output().unwrap());
        assert_eq!(ran.exits(1).says("3 Steps (2 failed, 1 skipped)").stdout.matches("--update").count(), 1);
    }
    assert_eq!(project.read(PATH), text);
}

#[test]
fn the_flag_is_not_named_where_it_cannot_help() {
    let lines = format!(
        "Scenario: A; a step that fails; Scenario: B; a table from code differs; @expect-fail; Scenario: C; {STALE}"
    );
    run(&Project::with(&feature(&lines)), &[]).exits(1).never_says("--update");
}

#[test]
fn a_later_failure_stops_the_scenario_and_does_not_undo_the_update() {
    let project = Project::with(&feature(&format!("Scenario: A; {STALE}; a step that fails; {STALE}")));
    update(&project, &[]).exits(1).says("3 Steps (2 failed, 1 skipped)");
    assert_eq!(
        project.read(PATH),
        feature(&format!("Scenario: A; {STALE}; a step that fails; {STALE}")).replacen("old", "new", 1)
    );
}

#[test]
fn what_is_left_does_not_hold_back_the_rest_and_is_named_by_its_new_line() {
    let lines = r#"Scenario: A; the cells are [["a"],["b"],["c"]]; | x |; the cells are []; | y |"#;
    let project = Project::with(&feature(lines));
    update(&project, &[])
        .exits(1)
        .says(&format!("  {PATH}:4\n\nNot updated:\n  {PATH}:8\n    a table cannot be empty"));
    assert_eq!(project.read(PATH), feature(&lines.replace("| x |", "| a |; | b |; | c |")));
}

#[test]
fn the_flag_is_refused_or_does_nothing_where_no_scenario_runs() {
    let project = stale_project();
    let old = project.read(PATH);
    update(&project, &["--dry-run"]).exits(2).warns("a dry run calls no step");
    update(&project, &["--list"]).exits(0).says("a.feature::A");
    assert_eq!(project.read(PATH), old);
    let help = run(&project, &["--help"]).stdout;
    assert!(help.lines().any(|line| line.contains("--update") && !line.contains('*')), "{help}");
}

#[test]
fn nextest_is_refused() {
    let project = stale_project();
    let mut command = project.command(&["--update", "--exact", "features/a.feature::A"]);
    let output = command.envs([("PROBE", "update"), ("NEXTEST_RUN_ID", "1")]).output().unwrap();
    Ran::from(output).exits(2).warns("--update does not work under nextest");
    assert!(project.read(PATH).contains("old"));
}

#[test]
fn a_value_that_varies_between_tries_or_engines_is_left() {
    let text = |values| feature(&format!("Scenario: A; the cell is in turn {values}; | old |"));
    assert_left(PATH, &text("one, two"), &["--retry=1"], 4, "it got two different values in `A`").exits(1);
    assert_left(PATH, &text("one, old"), &["--retry=1"], 4, "it also matched as it is, in `A`").exits(0);
    assert_left(PATH, &text("one, two"), &["--engine=both"], 4, "its scenario went differently").exits(1);
}

#[test]
fn within_still_waits_for_the_old_value_and_otherwise_gives_its_last() {
    let project = Project::with(&feature("Scenario: A; the cell is soon one, two, old; | old |"));
    update(&project, &[]).exits(0).never_says("pdated");

    let text = feature(&format!("Scenario: A; the cell is the number of tries; | 0 |; {STALE}"));
    for arguments in [&[][..], &["--isolate"]] {
        let project = Project::with(&text);
        update(&project, arguments).exits(1).never_says("Not updated");
        assert_eq!(project.read(PATH), text.replace("old", "new").replace('0', &project.read("tries")));
    }
}

#[test]
fn a_shard_updates_only_what_no_other_shard_has() {
    let lines = format!("Background:; {STALE}; Scenario: A; {STALE}; Scenario: B; {STALE}");
    let project = Project::with(&feature(&lines));
    update(&project, &["--shard=1/2"]).exits(1).says(&format!("{PATH}:7\n\nNot updated:\n  {PATH}:4\n    `B` has it"));
    update(&project, &["--shard=2/2"]).exits(1).says(&format!("{PATH}:10\n\nNot updated:\n  {PATH}:4\n    `A` has it"));
    assert_eq!(project.read(PATH), feature(&lines).replace("old", "new").replacen("| new |", "| old |", 1));
}

#[test]
fn a_second_runner_does_not_undo_the_first() {
    let step = |which| format!("Scenario: {which}; two cells are the number of runner {which}");
    let scenarios =
        |[a, b, c]: [&str; 3]| feature(&format!("{}; {a}; {}; {b}; {}; {c}", step("1"), step("each"), step("2")));
    for arguments in [&["--update"][..], &["--update", "--isolate"]] {
        let project = Project::with(&scenarios(["| 0 |"; 3]));
        let ran = project.run_with(("PROBE", "update-twice"), arguments).exits(1);
        ran.says(&format!("Not updated:\n  {PATH}:8\n    an earlier runner"));
        assert_eq!(project.read(PATH), scenarios(["| 1 |; | 1 |", "| 1 |; | 1 |", "| 2 |; | 2 |"]));
    }
}

#[test]
fn a_run_inside_a_step_updates_nothing() {
    let inner = feature(&format!("Scenario: A; {STALE}"));
    let project = Project::with(&feature("Scenario: A; a run of its own fails")).and("inner/b.feature", &inner);
    update(&project, &[]).exits(0).never_says("Updated (").never_says("--update");
    assert_eq!(project.read("inner/b.feature"), inner);
}
