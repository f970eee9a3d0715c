//! A report file that several processes name. Each folder here stands for a package, and variables for nextest.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

use crate::project::{Project, Ran, eventually, feature};

const KINDS: [&str; 5] = ["junit", "json", "message", "html", "usage"];

fn reporting(project: &Project, mut command: Command, package: &str) -> Command {
    let reports = KINDS.map(|kind| format!("{kind}:{}", project.path(&format!("out/{kind}")).display()));
    command.env("CWT_REPORT", reports.join(";")).current_dir(project.path(package));
    command
}

fn target(project: &Project, package: &str, arguments: &[&str]) -> Command {
    reporting(project, project.command(arguments), package)
}

/// The process that nextest starts for one attempt, out of three, at a scenario of the package `a`.
fn attempt(project: &Project, run: &str, scenario: &str, number: u32) -> Command {
    let name = format!("features/x.feature::{scenario}");
    let mut command = target(project, "a", &["--exact", &name]);
    command.envs([("NEXTEST", "1"), ("NEXTEST_RUN_ID", run), ("NEXTEST_TEST_NAME", &name)]);
    command.env("NEXTEST_ATTEMPT", number.to_string()).env("NEXTEST_TOTAL_ATTEMPTS", "3");
    command
}

fn run(mut command: Command) -> Ran {
    command.output().unwrap().into()
}

fn packages(a: &[&str], b: &[&str]) -> Project {
    Project::empty().and("a/features/x.feature", feature(a)).and("b/features/x.feature", feature(b))
}

fn messages(project: &Project, kind: &str) -> Vec<Value> {
    let envelopes = project.read("out/message");
    let parsed = envelopes.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    parsed.filter_map(|envelope| envelope.get(kind).cloned()).collect()
}

/// How many scenarios, failures and errors the reports have. All must be whole, and must agree.
#[track_caller]
fn totals(project: &Project) -> [usize; 3] {
    let junit = project.read("out/junit");
    let [cases, failures, errors] = ["<testcase ", "<failure", "<error"].map(|element| junit.matches(element).count());
    assert!(junit.contains(&format!(r#"<testsuites tests="{cases}" failures="{failures}" errors="{errors}""#)));
    assert!(junit.ends_with("</testsuites>\n"));
    let names: BTreeSet<_> = junit.split("<testcase ").skip(1).map(|case| case.split(" time=").next()).collect();
    assert_eq!(names.len(), cases, "{junit}");
    let scenarios = cases - errors;
    let is_success = failures + errors == 0;

    let json: Vec<Value> = serde_json::from_str(&project.read("out/json")).unwrap();
    let elements = json.iter().flat_map(|feature| feature["elements"].as_array().unwrap());
    let ids: BTreeSet<_> = elements.map(|element| element["id"].as_str()).collect();
    assert_eq!(ids.len(), scenarios + errors.min(1));

    let once = ["meta", "testRunStarted", "testRunFinished"].map(|kind| messages(project, kind).len());
    assert_eq!(once, [1, 1, 1]);
    assert_eq!(messages(project, "testCase").len(), scenarios);
    assert_eq!(messages(project, "testRunFinished")[0]["success"], is_success);
    let with_ids = ["pickle", "stepDefinition", "hook", "testCase", "testCaseStarted", "testRunHookStarted"];
    let ids: Vec<_> = with_ids.iter().flat_map(|kind| messages(project, kind)).map(|it| it["id"].to_string()).collect();
    assert_eq!(BTreeSet::from_iter(&ids).len(), ids.len());

    let page = project.read("out/html");
    let marks = ["<!doctype", r#"json" class="scenario""#, &format!(r#""success":{is_success}"#)];
    assert_eq!(marks.map(|mark| page.matches(mark).count()), [1, scenarios, 1]);
    [scenarios, failures, errors]
}

#[test]
fn a_target_replaces_only_its_own_part() {
    let project = packages(&["A: the file mended exists"], &["B: a step that passes", "C: a step that passes"]);
    run(target(&project, "a", &[])).exits(1);
    run(target(&project, "b", &["--isolate"])).exits(0);
    assert_eq!(totals(&project), [3, 1, 0]);
    assert!(project.read("out/usage").contains("2 uses"));
    run(target(&project, "b", &["::B"])).exits(0);
    assert_eq!(totals(&project), [2, 1, 0]);
    run(target(&project, "b", &["--no-such-flag"])).exits(2);
    assert_eq!(totals(&project), [1, 1, 1]);
    project.write("a/mended", "");
    run(target(&project, "b", &[])).exits(0);
    run(target(&project, "a", &[])).exits(0);
    assert_eq!(totals(&project), [3, 0, 0]);
}

#[test]
fn a_part_goes_with_its_features_and_the_report_says_so_until_its_target_runs() {
    let project = packages(&["A: a step that fails"], &["B: a step that passes"]);
    let note = "dropped the FAILED results of probe as outdated";
    run(target(&project, "a", &[])).exits(1);
    project.write("a/features/x.feature", feature(&["Edited: a step that passes"]));
    for on_console in [1, 0] {
        assert_eq!(run(target(&project, "b", &[])).exits(0).stderr.matches(note).count(), on_console);
        assert!(project.read("out/junit").contains(r#"<testsuites tests="2" failures="0" errors="0""#));
        for kind in ["junit", "json", "message", "html"] {
            assert!(project.read(&format!("out/{kind}")).contains(note), "{kind}");
        }
    }
    run(target(&project, "a", &[])).exits(0).never_says("outdated");
    assert_eq!(totals(&project), [2, 0, 0]);
}

#[test]
fn all_parts_go_with_the_file() {
    let delete_the_reports = |project: &Project| std::fs::remove_dir_all(project.path("out")).unwrap();
    let replace_the_reports = |project: &Project| KINDS.iter().for_each(|it| project.write(&format!("out/{it}"), "x"));
    for change in [delete_the_reports, replace_the_reports] {
        let project = packages(&["A: a step that fails"], &["B: a step that passes"]);
        run(target(&project, "a", &[])).exits(1);
        change(&project);
        run(target(&project, "b", &[])).exits(0);
        assert_eq!(totals(&project), [1, 0, 0]);
    }
}

#[test]
fn a_run_that_dies_is_never_green_and_erases_no_failure() {
    let project = packages(&["A: a step that fails", "Fine: a step that passes"], &["B: the process aborts"]);
    run(target(&project, "a", &[])).exits(1);
    assert_ne!(run(target(&project, "b", &[])).code, Some(0));
    assert!(project.read("out/junit").contains(r#"failures="1" errors="1""#));
    assert_eq!([messages(&project, "testCase").len().min(2), messages(&project, "testRunFinished").len()], [2, 0]);
    run(target(&project, "a", &["Fine"])).exits(0);
    assert_eq!(totals(&project), [1, 0, 1]);
    assert!(project.read("out/junit").contains("probe has not finished"));
}

#[test]
fn runs_at_the_same_time_lose_nothing() {
    for other in ["a", "b"] {
        let slow = ["Quick: a step that passes", "Slow: I wait for the file go; a step that fails"];
        let project = packages(&slow, &slow);
        let waiting = target(&project, "a", &[]).spawn().unwrap();
        // The stream grows as the scenarios end.
        eventually(|| project.read("out/message").contains("testCaseFinished").then_some(()));
        run(target(&project, other, &["Quick"])).exits(0);
        project.write("a/go", "");
        Ran::from(waiting.wait_with_output().unwrap()).exits(1);
        assert_eq!(totals(&project), [3, 1, 0]);
    }
}

#[test]
fn a_target_s_attachments_stay_until_no_target_names_them() {
    let project = packages(&["A: I attach 1 kB; I attach 2 kB"], &["B: I attach 2 kB; I attach 3 kB"]);
    let assert_kilobytes = |named: &[u64], kept: usize| {
        let files = crate::junit::attachments(&project.read("out/junit"));
        let mut sizes: Vec<_> = files.iter().map(|file| std::fs::metadata(file).unwrap().len() / 1000).collect();
        sizes.sort();
        assert_eq!((&sizes[..], crate::junit::files_in(&project, "out/junit.attachments")), (named, kept));
    };
    run(target(&project, "a", &[])).exits(0);
    run(target(&project, "b", &[])).exits(0);
    assert_kilobytes(&[1, 2, 2, 3], 3);
    project.write("a/features/x.feature", feature(&["A: a step that passes"]));
    run(target(&project, "a", &[])).exits(0);
    assert_kilobytes(&[2, 3], 2);
    project.write("b/features/x.feature", feature(&["B: a step that passes"]));
    run(target(&project, "b", &[])).exits(0);
    assert_kilobytes(&[], 0);
}

/// A copy of the program, whose store is in the project.
fn copy_of_probe(project: &Project, name: &str) -> Command {
    let copy = project.path(&format!("{name}{}", std::env::consts::EXE_SUFFIX));
    if !copy.exists() {
        // A file that was open for writing while another test started a process cannot be run at once.
        std::fs::hard_link(crate::PROBE, &copy).or_else(|_| std::fs::copy(crate::PROBE, &copy).map(drop)).unwrap();
        eventually(|| project.command_for(&copy).arg("--version").output().ok());
    }
    reporting(project, project.command_for(&copy), "a")
}

#[test]
fn two_targets_that_run_one_file_are_named_apart_in_any_order() {
    let project = packages(&["A: a step that passes"], &[]);
    for name in ["one", "two", "one"] {
        run(copy_of_probe(&project, name)).exits(0);
    }
    assert_eq!(totals(&project), [2, 0, 0]);
    for name in ["one", "two"] {
        assert!(project.read("out/junit").contains(&format!(r#"classname="{name}.features/x" name="A""#)));
        assert!(project.read("out/json").contains(&format!(r#""id":"{name};features/x.feature;a;3""#)));
    }
    assert_eq!(messages(&project, "source").len(), 1);
}

#[test]
fn with_no_store_the_parts_are_kept_beside_the_report() {
    let project = packages(&["A: the file mended exists"], &[]).and("cwt", "a file where the store would be");
    run(copy_of_probe(&project, "one")).exits(1);
    project.write("a/mended", "");
    run(copy_of_probe(&project, "two")).exits(0);
    assert_eq!(totals(&project), [2, 1, 0]);
    run(copy_of_probe(&project, "one")).exits(0);
    assert_eq!(totals(&project), [2, 0, 0]);
    std::fs::remove_dir_all(project.path("out/.cwt-parts")).unwrap();
    project.write("out/.cwt-parts", "");
    run(copy_of_probe(&project, "one")).exits(2).warns("cannot write the report");
    assert_eq!(totals(&project), [0, 0, 1]);
}

#[test]
fn a_store_that_cannot_be_written_for_a_while_loses_no_failure() {
    let project = packages(&["A: the file mended exists"], &[]);
    // A folder in the lock's place fails as a full disk does, and also for root.
    let lock = project.path("cwt/reports/all.lock");
    run(copy_of_probe(&project, "one")).exits(1);
    std::fs::remove_file(&lock).and_then(|()| std::fs::create_dir(&lock)).unwrap();
    run(copy_of_probe(&project, "two")).exits(1);
    assert_eq!(totals(&project), [2, 2, 0]);
    std::fs::remove_dir(&lock).unwrap();
    project.write("a/mended", "");
    run(copy_of_probe(&project, "one")).exits(0);
    assert_eq!(totals(&project), [2, 1, 0]);
}

#[test]
fn under_nextest_a_report_that_has_lost_a_test_stays_red() {
    let project = packages(&["A: a step that fails", "B: a step that passes"], &[]).and("out/.cwt-parts", "");
    let test = |id: &str, scenario: &str| {
        let mut command = copy_of_probe(&project, "one");
        command.args(["--exact", &format!("features/x.feature::{scenario}")]).env("NEXTEST_RUN_ID", id);
        run(command)
    };
    let lock = project.path("cwt/reports/all.lock");
    std::fs::create_dir_all(&lock).unwrap();
    test("first", "A").exits(2);
    std::fs::remove_dir(&lock).unwrap();
    test("first", "B").exits(2).warns("another test of this run could not write to it");
    assert_eq!(totals(&project), [0, 0, 1]);
    test("second", "B").exits(0);
    assert_eq!(totals(&project), [1, 0, 0]);
}

#[test]
fn a_report_that_cannot_be_written_at_the_end_fails_the_run_and_the_other_reports() {
    let project = packages(&["A: I wait for the file go"], &[]);
    let waiting = target(&project, "a", &[]).spawn().unwrap();
    eventually(|| project.read("out/message").contains("testCase").then_some(()));
    std::fs::remove_file(project.path("out/usage")).unwrap();
    std::fs::create_dir(project.path("out/usage")).unwrap();
    project.write("a/go", "");
    Ran::from(waiting.wait_with_output().unwrap()).exits(2).warns("cannot write to");
    assert_eq!(totals(&project), [1, 0, 1]);
}

#[test]
fn under_nextest_a_report_holds_that_run_and_shows_its_retries() {
    let project = packages(&["A: the file mended exists", "B: a step that passes"], &["C: a step that fails"]);
    run(target(&project, "b", &[])).exits(1);
    run(attempt(&project, "first", "A", 1)).exits(1);
    run(attempt(&project, "first", "B", 1)).exits(0);
    assert_eq!(totals(&project), [2, 1, 0]);
    run(attempt(&project, "first", "A", 2)).exits(1);
    assert_eq!(totals(&project), [2, 1, 0]);
    project.write("a/mended", "");
    run(attempt(&project, "first", "A", 3)).exits(0);
    assert_eq!(totals(&project), [2, 0, 0]);
    let junit = project.read("out/junit");
    assert_eq!(["<flakyFailure", "<testsuite "].map(|element| junit.matches(element).count()), [2, 1]);
    let tries = messages(&project, "testCaseStarted");
    assert_eq!(tries.iter().map(|it| &it["attempt"]).collect::<Vec<_>>(), [0, 0, 1, 2]);
    assert!(tries[1..].is_sorted_by_key(|it| ["seconds", "nanos"].map(|unit| it["timestamp"][unit].as_u64())));
    assert_eq!(project.read("out/message").matches(r#"\"definitions\":[]"#).count(), 1);

    run(attempt(&project, "second", "B", 1)).exits(0);
    assert_eq!(totals(&project), [1, 0, 0]);
    run(target(&project, "b", &[])).exits(1);
    assert_eq!(totals(&project), [1, 1, 0]);
}

#[test]
fn a_large_report_is_red_while_a_process_runs_and_whole_after_the_last() {
    let scenarios = ["Large: I attach 400 kB", "Slow: I wait for the file go", "Dies: the process aborts"];
    let project = packages(&[&scenarios[..], &["A: a step that passes", "B: a step that passes"]].concat(), &[]);
    run(attempt(&project, "run", "Large", 1)).exits(0);
    let waiting = attempt(&project, "run", "Slow", 1).spawn().unwrap();
    eventually(|| project.read("out/html").contains("Slow has not finished").then_some(()));
    run(attempt(&project, "run", "A", 1)).exits(0);
    assert_eq!(messages(&project, "testCase").len(), 1);
    assert_eq!(messages(&project, "testRunFinished")[0]["success"], false);
    project.write("a/go", "");
    Ran::from(waiting.wait_with_output().unwrap()).exits(0);
    assert_eq!(totals(&project), [3, 0, 0]);
    assert_ne!(run(attempt(&project, "run", "Dies", 1)).code, Some(0));
    assert_eq!(totals(&project), [3, 0, 1]);
    run(attempt(&project, "run", "B", 1)).exits(0);
    assert_eq!(totals(&project), [4, 0, 1]);
}

#[test]
fn a_listing_beside_a_run_of_nextest_erases_none_of_its_failures() {
    let project = packages(&["A: a step that fails", "B: a step that passes"], &[]);
    run(attempt(&project, "run", "A", 3)).exits(1);
    let mut listing = target(&project, "a", &["--list"]);
    listing.envs([("NEXTEST", "1"), ("NEXTEST_RUN_ID", "other")]);
    run(listing).exits(0);
    assert_eq!(totals(&project), [0, 0, 1]);
    run(attempt(&project, "run", "B", 1)).exits(0);
    assert_eq!(totals(&project), [2, 1, 0]);
}
