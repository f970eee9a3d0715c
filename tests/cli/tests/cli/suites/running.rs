//! One suite after another, as one run.

use super::{TWO, run};
use crate::project::{MODES, Project};

#[test]
fn each_suite_has_its_own_steps_run_hooks_and_run_fixtures() {
    let project = Project::of(&["A: use the server; note a", "B: use the server; note b"]);
    for mode in MODES {
        let ran = run(&project, TWO, &[mode]).exits(0).says("4 Scenarios (4 passed)");
        let headings: Vec<_> = ran.stdout.lines().filter(|line| line.starts_with("Suite: ")).collect();
        assert_eq!(headings, ["Suite: lib", "Suite: http"]);
        assert_eq!(
            project.journal(),
            "open direct, start, direct a, direct b, close direct, stop, open web, start, web a, web b, close web, stop"
        );
    }
}

#[test]
fn a_failed_before_all_stops_only_its_suite() {
    let project = Project::of(&["A: note a"]).and("direct.broken", "");
    for mode in MODES {
        let ran = run(&project, TWO, &[mode, "--report=junit:out.xml"]);
        ran.exits(1).says("it cannot open").says("2 Scenarios (1 passed, 1 not run)");
        assert_eq!(project.journal(), "open direct, close direct, open web, web a, close web");
        assert!(project.read("out.xml").contains("in the suite `lib`"));
        run(&project, TWO, &[mode, "--fail-fast"]).exits(1).says("2 Scenarios (2 not run)");
        assert_eq!(project.journal(), "open direct, close direct");
    }
}

#[test]
fn fail_fast_starts_no_other_suite() {
    let project = Project::of(&["A: fail in direct"]);
    for mode in MODES {
        run(&project, TWO, &[mode, "--fail-fast"]).exits(1).says("2 Scenarios (1 failed, 1 not run)");
        assert_eq!(project.journal(), "open direct, close direct");
    }
}

#[test]
fn no_order_mixes_the_suites() {
    let project = Project::of(&["A: note a", "B: note b"]);
    run(&project, TWO, &["--order=reverse"]).exits(0);
    assert_eq!(project.journal(), "open web, web b, web a, close web, open direct, direct b, direct a, close direct");
    for seed in 0..6 {
        let names = super::listed(&project, TWO, &[&format!("--order=random:{seed}")]);
        let suites: Vec<_> = names.split(' ').filter_map(|name| name.split("::").next()).collect();
        assert_eq!(suites, ["lib", "lib", "http", "http"]);
    }
}

#[test]
fn a_stray_panic_in_a_later_suite_is_told_once() {
    let project = Project::of(&["A: panic on another thread"]);
    let ran = run(&project, TWO, &[]).exits(1);
    assert_eq!(ran.stdout.matches("stray one of web").count(), 1, "{}", ran.stdout);
}

#[test]
fn a_problem_in_a_shared_file_is_shown_once() {
    for text in
        ["Feature: F\n  Scenario: A\n    * note a\n  nonsense\n", "Feature: F\n  Scenario: A\n    given note a\n"]
    {
        let project = Project::with(text);
        let alone = run(&project, "lib,suites::direct", &[]).exits(2);
        assert_eq!(run(&project, TWO, &[]).exits(2).stderr, alone.stderr);
    }
}

#[test]
fn each_suite_gets_the_snippets_that_it_lacks() {
    let ran = run(&Project::of(&["A: a call", "B: a request"]), TWO, &[]).exits(1);
    let advice = &ran.stdout[ran.stdout.rfind("Suite: lib").unwrap()..];
    let (lib, http) = advice.split_once("Suite: http").unwrap();
    assert_eq!([lib, http].map(|text| text.contains("(\"a request\")]\nfn")), [true, false], "{advice}");
    assert_eq!([lib, http].map(|text| text.contains("(\"a call\")]\nfn")), [false, true], "{advice}");
}

#[test]
fn ci_servers_can_tell_two_suites_of_one_feature_apart() {
    let project = Project::of(&["A: fail in direct"]);
    run(&project, TWO, &["--report=junit:out.xml", "--report=json:out.json"]).exits(1).says("\n  lib::A  features/");
    for suite in ["lib", "http"] {
        assert!(project.read("out.xml").contains(&format!(r#"<testcase classname="{suite}.features/a" name="A""#)));
        assert!(project.read("out.json").contains(&format!(r#""id":"{suite};features/a.feature;a;3""#)));
    }
}
