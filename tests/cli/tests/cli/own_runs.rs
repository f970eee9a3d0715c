//! Hooks, filters, steps and features that belong to one run.

use std::path::Path;

use crate::project::{Project, Ran};

/// Each way in which the closures are reached.
const WAYS: [&[&str]; 3] = [&[], &["--isolate"], &["--engine", "treewalk"]];

fn run(project: &Project, name: &str, arguments: &[&str]) -> Ran {
    let mut command = project.command_for(Path::new(env!("CARGO_BIN_EXE_own-runs")));
    command.env("PROBE", name).args(arguments).output().unwrap().into()
}

#[test]
fn each_suite_has_its_own_steps_scenarios_and_hooks() {
    let project = Project::with(
        "Feature: F\nBackground:\n* nothing\n@shop\nScenario: S\nThen the total is 7\n\
         Rule: R\n@bank\nScenario Outline: B\nThen the total is <n>\nExamples:\n|n|\n|100|\n",
    );
    for way in WAYS {
        run(&project, "suites", way).exits(0).says("2 Scenarios (2 passed)");
        assert_eq!(project.journal(), "Some(7):F/-/nothing+the total is 7, None:F/R/nothing+the total is 100");
    }
    run(&project, "suites", &["--list"])
        .exits(0)
        .says("shop::features/a.feature::S")
        .never_says("shop::features/a.feature::B");
}

#[test]
fn a_filter_that_leaves_nothing_or_panics_is_an_error() {
    let project = Project::of(&["@shop A: nothing", "B: nothing"]);
    run(&project, "suites", &["features/a.feature:6"]).exits(2).warns("the runner's `filter` leaves no scenario");
    run(&project, "bad-filter", &[])
        .exits(2)
        .warns("no answer")
        .warns("has panicked on this scenario")
        .warns("a.feature:3");
    run(&Project::of(&["B: nothing"]), "suites", &[]).exits(2).warns("the runner's `filter` leaves no scenario");
    assert_eq!(run(&project, "two-runners", &[]).exits(0).scenarios(), "A B");
}

#[test]
fn steps_are_made_at_run_time() {
    let project =
        Project::of(&["Right: 2 dimes; 1 nickel; I have 125", "Wrong: 1 dime; I have 1 cents", "Stuck: it hangs"]);
    for way in WAYS {
        let ran = run(&project, "steps", &[way, &["--timeout", "1"]].concat()).exits(1);
        ran.says("3 Scenarios (2 failed, 1 passed)").says("own-runs.rs").never_says("abandon");
    }
    run(&Project::of(&["A: 1 dime; nothing"]), "union", &[]).exits(0);
    let unread = Project::with("Feature: F\nScenario: A\nGiven 1 dime\n|a|\n");
    run(&unread, "steps", &[]).exits(1).says("has not read this step's table");
    run(&project, "faults", &[]).exits(2).warns("the pattern `a {` at ").warns("own-runs.rs");
    run(&Project::of(&["A: nothing"]), "unseen", &[]).exits(2).warns("which no fixture builds");
}

#[test]
fn mutate_tells_closures_apart() {
    let project = Project::with("Feature: F\nScenario: A\nGiven 1 dime\nThen I have 110\nAnd I own 3\n");
    run(&project, "steps", &["--mutate"])
        .exits(1)
        .says("also passes with `I own")
        .never_says("also passes with `I have");
}

#[test]
fn a_feature_from_memory_is_run_named_and_remembered_like_a_file() {
    let project = Project::empty();
    for way in WAYS {
        run(&project, "text", way).exits(1).says("2 Scenarios (1 failed, 1 passed)").says("memory:bad.feature:2");
    }
    assert_eq!(run(&project, "text", &["memory:good.feature:2"]).exits(0).scenarios(), "110");
    assert_eq!(run(&project, "text", &["--exact", "memory:good.feature::110"]).exits(0).scenarios(), "110");
    assert_eq!(run(&project, "text", &["--failed"]).exits(1).scenarios(), "0");
    run(&project, "text", &["memory:other.feature"]).exits(2).warns("nothing is found at `memory:other.feature`");
}

#[test]
fn on_result_sees_each_scenario_once_and_leaves_the_verdict_alone() {
    let project = Project::of(&["A: it fails", "@ignore B: nothing", "C: nothing"]);
    for way in WAYS {
        run(&project, "results", &[way, &["--retry", "1", "--test-threads", "1"]].concat()).exits(1);
        assert_eq!(project.journal(), "A:failed:2, B:ignored:0, C:passed:1");
    }
    run(&project, "results", &["-n", "C"]).exits(0).warns("has panicked, and was not called again");
}

#[test]
fn a_report_goes_to_a_writer_and_one_that_cannot_take_it_fails_the_run() {
    let project = Project::of(&["A: it fails", "B: nothing"]).and("Cargo.toml", "[package]\nname = 'shop'");
    for way in WAYS {
        run(&project, "writers", &[way, &["--retry", "1"]].concat()).exits(1).says("2 Scenarios");
        assert!(project.read("r.xml").contains(r#"<testsuites tests="2" failures="1""#));
        assert!(project.read("r.xml").contains(r#"classname="shop.features/a""#));
        let features: serde_json::Value = serde_json::from_str(&project.read("r.json")).unwrap();
        assert_eq!(features[0]["elements"][0]["steps"][0]["result"]["status"], "failed");
    }
    run(&project, "full-writer", &["-n", "B"]).exits(2).warns("cannot write to the writer that `main` has given");
}

#[test]
fn default_flags_give_way_to_the_command_line_and_own_flags_reach_workers() {
    let project = Project::of(&["@slow A: nothing", "B: nothing"]);
    assert_eq!(run(&project, "flags", &[]).exits(0).scenarios(), "B");
    assert_eq!(
        run(&project, "flags", &["--url", "a b", "-t", "@slow", "--isolate", "--fast"]).exits(0).scenarios(),
        "A"
    );
    assert_eq!(run(&project, "flags", &["--no-tags", "--url=c", "-n", "A"]).exits(0).scenarios(), "A");
    assert_eq!(project.journal(), "None,false, Some(\"a b\"),true, Some(\"c\"),false");
    run(&Project::of(&["@slow A: it fails"]), "flags", &["--no-tags"]).exits(1).says("--no-tags");
    run(&project, "flags", &["--url"]).exits(2).warns("--url needs a text after it");
}
