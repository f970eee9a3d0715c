//! `--baseline` and `--update-baseline`.

use crate::project::{Project, Ran, feature};

const HEADING: &str = "# cwt baseline, version 1\n\n[probe probe::steps#1]\n";
const SCENARIOS: [&str; 4] =
    ["Z: a step that fails", "Good: a step that passes", "A: nobody has this", "@ignore I: a step that fails"];

fn check(project: &Project, arguments: &[&str]) -> Ran {
    project.run(&[&["--baseline", "known.txt"], arguments].concat())
}

fn update(project: &Project, arguments: &[&str]) -> Ran {
    check(project, &[&["--update-baseline"], arguments].concat())
}

fn entries(project: &Project) -> String {
    project.read("known.txt").replace(HEADING, "").replace("features/", "")
}

fn baselined() -> Project {
    let project = Project::of(&SCENARIOS);
    update(&project, &[]).exits(0).warns("has gained 2, lost 0");
    project
}

#[test]
fn one_command_lists_what_fails_and_the_run_then_passes() {
    let project = Project::of(&SCENARIOS);
    check(&project, &[]).exits(2).warns("there is no file known.txt").warns("--update-baseline");
    update(&project, &[]).exits(0);
    assert_eq!(project.read("known.txt"), format!("{HEADING}features/a.feature::A\nfeatures/a.feature::Z\n"));
    for way in [&[][..], &["--isolate"], &["--retry", "2", "--fail-fast"], &["--engine", "both"], &["--repeat", "2"]] {
        check(&project, way).exits(0).says("2 failed as expected").says("Pass rate: 33.3% (1 of 3)").never_says("laky");
    }
    project.run(&[]).exits(1).never_says("Pass rate");
}

#[test]
fn a_new_failure_a_pass_and_an_entry_that_names_nothing_each_fail_the_run() {
    let project = baselined();
    let edit = |old: &str, new: &str| project.write("features/a.feature", feature(&SCENARIOS).replacen(old, new, 1));
    edit("a step that passes", "a step that fails");
    check(&project, &[]).exits(1).says("(1 failed, 2 failed as expected");
    edit("a step that fails", "a step that passes");
    check(&project, &[]).exits(1).says("the scenario has passed, but the baseline lists it");
    edit("Scenario: A\n    * nobody has this", "Scenario: B\n    * a step that passes");
    check(&project, &["-n", "Good"]).exits(2).warns("names no scenario").warns("known.txt:4");
    update(&project, &[]).exits(0).warns("has gained 0, lost 1");
    assert_eq!(entries(&project), "a.feature::Z\n");
    project.write("features/b.feature", feature(&["B: a step that passes"]));
    std::fs::remove_file(project.path("features/a.feature")).unwrap();
    check(&project, &["features/b.feature"]).exits(2).warns("names no scenario");
}

#[test]
fn entries_outlast_moved_lines_rows_and_namesakes() {
    let text = |rows: &str, [first, second]: [&str; 2]| {
        format!(
            "Feature: F\nScenario Outline: O\n* a step that <x>\nExamples:\n|x|\n{rows}Scenario: S\n* a step that {first}\nScenario: S\n* a step that {second}\n"
        )
    };
    let project = Project::with(&text("|passes|\n|fails|\n", ["passes", "fails"]));
    update(&project, &[]).exits(0);
    assert!(entries(&project).starts_with("a.feature::O | fails |\na.feature::S ~"), "{}", entries(&project));
    project.write("features/a.feature", text("\n\n|fails|\n|skips|\n|passes|\n", ["fails", "passes"]));
    check(&project, &[]).exits(0).says("2 failed as expected");
}

#[test]
fn a_partial_update_keeps_what_it_has_not_tried_and_all_comments() {
    let project = baselined().and("features/b.feature", feature(&["B: a step that fails", "C: a step that fails"]));
    let others = "\n[zoo/bdd]\nx.feature::X\n# the end\n";
    project.write(
        "known.txt",
        project.read("known.txt").replace("features/a.feature::Z", "# why\nfeatures/a.feature::Z") + others,
    );
    update(&project, &["features/b.feature", "--shard", "1/2"]).exits(0);
    assert_eq!(entries(&project), format!("a.feature::A\n# why\na.feature::Z\nb.feature::B\n{others}"));
    check(&project, &["--shard", "1/2", "features/b.feature"]).exits(0);
    check(&project, &[]).exits(1);
}

#[test]
fn a_file_as_windows_saves_it_is_read_and_keeps_its_line_endings() {
    let project = baselined();
    let saved = project.read("known.txt").replace('\n', " \r\n");
    project.write("known.txt", format!("\u{feff}{saved}"));
    check(&project, &[]).exits(0);
    update(&project, &[]).exits(0);
    assert_eq!(project.read("known.txt"), saved.replace(" \r", "\r"));
}

#[test]
fn a_file_that_is_no_baseline_is_refused_and_left_alone() {
    let project = Project::of(&SCENARIOS);
    for (text, reason) in [
        ("my notes\n".to_owned(), "this file is no baseline"),
        ("# cwt baseline, version 2\n".to_owned(), "has version 2"),
        (format!("{HEADING}<<<<<<< HEAD\n"), "known.txt:4"),
    ] {
        project.write("known.txt", &text);
        update(&project, &[]).exits(2).warns(reason);
        assert_eq!(project.read("known.txt"), text);
    }
    project.run(&["--update-baseline"]).exits(2).warns("--baseline FILE");
    update(&project, &["--dry-run"]).exits(2).warns("a dry run calls none");
}

#[test]
fn a_scenario_that_passes_on_a_retry_is_not_listed() {
    let project =
        Project::of(&["A: a step that passes on try 2", "B: a step that fails", "@expect-fail C: a step that fails"]);
    update(&project, &["--retry", "1"]).exits(0).says("1 flaky");
    assert_eq!(entries(&project), "a.feature::B\n");
}

#[test]
fn the_reports_give_the_pass_rate_and_show_no_failure() {
    let project = baselined();
    let reports = ["junit:r.xml", "html:r.html", "message:r.ndjson", "json:r.json", "usage:r.txt"];
    check(&project, &reports.map(|report| ["--report", report]).concat()).exits(0);
    for (_, report) in reports.iter().filter_map(|report| report.split_once(':')) {
        assert!(project.read(report).contains("Pass rate: 33.3% (1 of 3)"), "{report}");
    }
    assert!(!project.read("r.xml").contains("<failure"));
    assert!(project.read("r.ndjson").contains(r#""success":true"#));
}

#[test]
fn an_update_through_the_paths_flag_keeps_the_entries_of_other_paths() {
    let failing = feature(&["A: a step that fails"]);
    let project = Project::empty().and("kit/a.feature", &failing).and("kit/more/b.feature", &failing);
    update(&project, &["--paths", "kit"]).exits(0);
    check(&project, &["--paths", "kit/more"]).exits(0);
    update(&project, &["--paths", "kit/more"]).exits(0);
    assert_eq!(entries(&project), "kit/a.feature::A\nkit/more/b.feature::A\n");
}

#[test]
fn a_run_that_has_failed_outside_its_scenarios_updates_nothing() {
    let project = Project::of(&["A: a step that fails", "B: a check fails on a thread that nobody listens to"]);
    update(&project, &["--test-threads", "1"]).exits(1).warns("is left as it was");
    assert!(!project.path("known.txt").exists());
}
