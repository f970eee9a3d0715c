//! What a saved feature reruns.

use crate::project::{Project, feature};
use crate::screen::Screen;

const A: &str = "features/a.feature";
const B: &str = "features/b.feature";

#[test]
fn only_the_scenarios_that_have_changed_run_and_nothing_is_built() {
    let project = Project::new("changed");
    let text = feature(&["one", "two"])
        + "Scenario: rows\n* I note <word>\nExamples:\n| word |\n| x |\n| y |\n\
           Rule: R\nBackground:\n* I note setting\nScenario: three\n* I note three\n";
    project.write(A, &text).write(B, &feature(&["far"]));
    let mut screen = Screen::of(&project, &["--tags", "not @off"]);
    screen.settles_with(&["No failures in 6 scenarios."]);
    assert_eq!(project.notes(), "one two x y setting three far");

    for (old, new, ran) in [
        ("note two", "note 2", "2"),
        ("| y |", "| z |\n| y |", "z"),
        ("note setting", "note scene", "scene three"),
        ("Scenario: one", "@new\nScenario: one", "one"),
        ("Feature: F\n", "# Every line moves.\nFeature: F\n  Prose.\n\n", ""),
        ("| x |\n| z |", "|  z  |\n|  x  |", ""),
        ("| y |", "| y |\n| y |", "y"),
        ("@new", "@off", ""),
        ("@off", "", "one"),
        ("Feature: F", "@all\nFeature: F", "one 2 z x y y scene three"),
    ] {
        project.edit(A, old, new);
        let seen = screen.settles_with(&[if ran.is_empty() { "No selected scenario" } else { "Partial run" }]);
        assert_eq!(project.notes(), ran, "{new}");
        assert!(!seen.contains("Building"), "{seen}");
    }

    let mut in_place = std::fs::File::options().append(true).open(project.path(B)).unwrap();
    std::io::Write::write_all(&mut in_place, b"Scenario: added\n* I note added\n").unwrap();
    screen.settles_with(&["Partial run: 1 of 9 scenarios."]);
    assert_eq!(project.notes(), "added");

    project.write("ignored/deep/c.feature", &feature(&["moved"]));
    std::fs::rename(project.path("ignored"), project.path("features/new")).unwrap();
    screen.settles_with(&["No failures in 10 scenarios."]);
    project.edit("features/new/deep/c.feature", "note moved", "note deep");
    screen.settles_with(&["Partial run: 1 of 10"]);
    assert_eq!(project.notes(), "moved deep");
    std::fs::rename(project.path("features/new"), project.path("ignored")).unwrap();
    screen.settles_with(&["No failures in 9 scenarios."]);
}

#[test]
fn a_partial_run_keeps_failures_in_view_and_on_the_list_and_leaves_reports_alone() {
    let project = Project::new("partial");
    project.write(A, &(feature(&["good", "bad"]) + "* it fails\n")).write(B, &feature(&["far"]));
    project.write(".config/cwt.toml", "[profile.default]\nreport = ['junit:team.xml', 'json:team.json']\n");
    let mut screen = Screen::of(&project, &[]);
    screen.settles_with(&["1 scenario failing:\n  features/a.feature:4 bad: failed\n"]);
    let reports = || ["team.xml", "team.json"].map(|name| project.read(name));
    let whole = reports();
    assert!(whole.iter().all(|report| report.contains("far") && report.contains("bad")), "{whole:?}");

    project.edit(B, "note far", "note near");
    screen.settles_with(&["Partial run: 1 of 3", "features/a.feature:4 bad: failed"]);
    project.edit(A, "note good\n", "note fine\n\n\n");
    screen.settles_with(&["Partial run: 1 of 3", "features/a.feature:6 bad: failed"]);
    assert_eq!(reports(), whole);

    project.edit(B, "note near\n", "note near\noops\n");
    screen.settles_with(&["b.feature:4:1", "bad: failed", "An error keeps features/b.feature from running."]);
    project.notes();
    project.edit(B, "oops\n", "");
    assert!(!screen.settles_with(&["bad: failed"]).contains("An error"));
    assert_eq!(project.notes(), "");
    project.edit(B, "Scenario: far\n", "Scenario: far\nGivn I note lost\n");
    screen.settles_with(&["features/b.feature has an error."]);
    project.edit(A, "note fine", "note good");
    screen.settles_with(&["Partial run", "features/b.feature has an error."]);
    project.write(B, &feature(&["far"]));
    screen.settles_with(&[]);
    drop(screen);

    project.notes();
    Screen::of(&project, &["--failed"]).settles_with(&["1 scenario failing"]);
    assert_eq!(project.notes(), "bad");
}

#[test]
fn in_a_workspace_a_feature_reruns_only_in_its_own_package_and_a_broken_start_is_made_up_for() {
    let project = Project::new("top");
    project.edit("Cargo.toml", "[dev-dependencies]", "[workspace]\nmembers = ['inner']\n[dev-dependencies]");
    project.package("inner/", "inner").write("inner/features/a.feature", &feature(&["inner"]));
    project.write(A, &(feature(&["one"]) + "oops\n")).write(B, &feature(&["two"]));
    let mut screen = Screen::of(&project, &["--workspace", "--isolate", "--retry=1"]);
    screen.settles_with(&["An error keeps top::bdd from running."]);
    project.edit(A, "oops\n", "");
    screen.settles_with(&["Running everything", "No failures in 3 scenarios."]);
    assert_eq!(project.notes(), "one two");

    project.edit("inner/features/a.feature", "note inner\n", "note inner\n* it fails\n");
    let seen = screen.settles_with(&["Partial run: 1 of 3", "inner/features/a.feature:2 inner: failed (inner::bdd)"]);
    assert!(!seen.contains("top::bdd"), "{seen}");
}

#[test]
fn an_empty_selection_stays_a_failure_until_a_save_mends_it() {
    let project = Project::new("unselected");
    project.write("features/a.feature", &feature(&["one"]));
    let mut screen = Screen::of(&project, &["--tags", "@wip"]);
    screen.settles_with(&["The run has failed."]);
    project.edit("features/a.feature", "Scenario", "# a comment\nScenario");
    screen.settles_with(&["The run has failed."]);
    screen.press("f");
    screen.settles_with(&["The run has failed."]);
    project.edit("features/a.feature", "# a comment", "@wip");
    screen.settles_with(&["No failures in 1 scenario."]);
    project.edit("features/a.feature", "@wip", "");
    screen.settles_with(&["The run has failed."]);
}

#[test]
fn a_saved_data_file_runs_the_rows_that_have_changed() {
    let project = Project::new("rows");
    project.write(A, "Feature: F\nScenario: row\n* <step>\n@examples(data/a.csv)\nExamples:\n");
    project.write("features/data/a.csv", "step\nI note x\nI note y\n");
    let mut screen = Screen::of(&project, &[]);
    screen.settles_with(&["No failures in 2 scenarios."]);
    assert_eq!(project.notes(), "x y");
    project.edit("features/data/a.csv", "I note y", "I note z\nit fails\nI note y");
    screen.settles_with(&["Partial run: 2 of 4", "features/data/a.csv:4 row: failed"]);
    assert_eq!(project.notes(), "z");
}
