//! libtest's command line and formats.

use serde_json::json;

use crate::project::{Project, feature};

#[test]
fn libtest_s_flags_are_accepted() {
    let project = Project::of(&["A: a step that passes"]);
    let flags = "--nocapture --no-capture --show-output --test-threads=2 --color never -q --format pretty -Z unstable-options --shuffle --test --report-time";
    project.run(&flags.split(' ').collect::<Vec<_>>()).exits(0).says("1 Scenario (1 passed)");
    project.run(&["--bench"]).exits(0).says("1 Scenario (1 ignored)").never_warns();
    project.run(&["--bench", "--test"]).exits(0).says("1 Scenario (1 passed)");
    project.run_with(("RUST_TEST_THREADS", "0"), &[]).exits(2).warns("RUST_TEST_THREADS");
}

#[test]
fn names_are_unique_on_one_line_and_stay_when_lines_move() {
    let text = "Feature:\nScenario: A\nScenario: A\nScenario: A #2\nScenario:\nScenario Outline: <n>\nExamples:\n| n |\n| x\\ny |";
    let names = ["A", "A #3", "A #2", "(unnamed)", r"x\ny"].map(|name| format!("features/a.feature::{name}"));
    for text in [text.to_owned(), text.replace("\nS", "\n\n# moved\nS")] {
        let project = Project::with(&text);
        assert_eq!(
            project.run(&["--list", "--format", "terse"]).exits(0).stdout,
            names.clone().map(|name| name + ": test\n").concat()
        );
        for name in &names {
            project.run(&["--exact", name]).exits(0).says("1 Scenario (1 skipped)");
        }
    }
}

#[test]
fn the_ignore_tag_is_libtest_s_ignore() {
    let project = Project::of(&["A: a step that passes", "@ignore B: a step that fails"]);
    assert_eq!(project.run(&[]).exits(0).says("2 Scenarios (1 ignored, 1 passed)").scenarios(), "A");
    assert_eq!(project.run(&["--ignored"]).exits(1).scenarios(), "B");
    assert_eq!(project.run(&["--include-ignored"]).exits(1).scenarios(), "A B");
    assert_eq!(project.run(&["--list"]).stdout.lines().count(), 2);
    assert_eq!(project.run(&["--list", "--ignored"]).stdout, "features/a.feature::B: test\n");
    assert_eq!(Project::of(&["A: x"]).run(&["--list", "--ignored"]).exits(0).stdout, "");
}

#[test]
fn exact_reads_only_its_own_file() {
    let project = Project::of(&["A: a step that passes"]).and("features/broken.feature", "nonsense");
    project.run(&["--exact", "features/a.feature::A"]).exits(0).never_warns();
    project.run(&[]).exits(2);
}

#[test]
fn json_has_one_test_for_each_scenario_whatever_the_steps_print() {
    let project = Project::with(&feature(&[
        "in - and::out: I print \"noise\"",
        "B: a step that fails",
        "@ignore C: x",
        "left out: x",
    ]));
    let events = project
        .run(&["--format", "json", "-Zunstable-options", "--skip", "left", "--test-threads=1"])
        .exits(1)
        .warns("out: noise")
        .json_lines();
    let brief: Vec<_> =
        events.iter().map(|event| format!("{} {}", event["type"], event["event"]).replace('"', "")).collect();
    assert_eq!(
        brief,
        [
            "suite started",
            "test started",
            "test ok",
            "test started",
            "test failed",
            "test started",
            "test ignored",
            "suite failed"
        ]
    );
    assert_eq!(events[0]["test_count"], 3);
    assert!(events[4]["stdout"].as_str().unwrap().contains("arithmetic has changed"));
    assert_eq!(
        ["passed", "failed", "ignored", "filtered_out"].map(|count| events[7][count].clone()),
        [1, 1, 1, 1].map(|count| json!(count))
    );
    // An IDE must neither split nor cut the name, and must be able to run it.
    assert_eq!(events[1]["name"], "features/a.feature::in – and∷out");
    project.run(&["--exact", events[1]["name"].as_str().unwrap()]).exits(0).says("1 Scenario (1 passed)");
    assert_eq!(project.run(&["--list", "--format", "json"]).json_lines()[5]["tests"], 4);
}

#[test]
fn a_name_in_json_needs_no_escape_and_selects_its_test() {
    let project = Project::of(&["say \"hi\"\tto a\\b: a step that passes", "other: a step that passes"]);
    let events = project.run(&["--format=json", "--test-threads=1"]).exits(0).json_lines();
    assert_eq!(events[1]["name"], "features/a.feature::say ″hi″⇥to a∖b");
    project.run(&["--exact", events[1]["name"].as_str().unwrap()]).exits(0).says("1 Scenario (1 passed)");
}
