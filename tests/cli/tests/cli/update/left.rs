//! What an update leaves as it is, and the reason that it gives.

use super::{PATH, STALE, assert_left, feature, update};
use crate::project::Project;

#[track_caller]
fn assert_scenario_left(steps: &str, arguments: &[&str], line: u32, reason: &str) {
    assert_left(PATH, &feature(&format!("Scenario: A; {steps}")), arguments, line, reason).exits(1);
}

#[test]
fn a_placeholder_is_neither_overwritten_nor_made() {
    let outline = |step| feature(&format!("Scenario Outline: <name>; {step}; Examples:; | name |; | a |; | b |"));
    assert_left(PATH, &outline("the cell is each of <name>!; | <name> |"), &[], 4, "it has the placeholder `<name>`");
    assert_left(PATH, &outline(r#"the cells are [["\u003cname>"]]; | x |"#), &[], 4, "`<name>` in the value would");
    assert_left(PATH, &outline(r#"the cells are [["\u003cName>"]]; | x |"#), &[], 4, "the value would trip a lint");
}

#[test]
fn a_shared_argument_needs_one_value_from_every_scenario() {
    let shared = |first: &str, second: &str| {
        let step = "a step that passes";
        feature(&format!("Background:; the cell is the scenario's name; | old |; {first}; {step}; {second}; {step}"))
    };
    assert_left(PATH, &shared("Scenario: a", "Scenario: b"), &[], 4, "it got different values in `a` and `b`");
    assert_left(PATH, &shared("Scenario: a", "Scenario: old"), &[], 4, "it also matched as it is, in `old`");
    let agreeing = shared("Scenario: a1", "Scenario: a2");
    assert_left(PATH, &agreeing, &["--name=a1"], 4, "`a2` has it too, and did not run");
    assert_left(PATH, &agreeing, &["--fail-fast", "--test-threads=1"], 4, "`a2` has it too");
    assert_left(PATH, &shared("Scenario: a1", "@ignore; Scenario: a2"), &[], 4, "`a2` has it too");
    assert_left(PATH, &shared("Scenario: a1", "@expect-fail; Scenario: a2"), &[], 4, "its scenario is tagged");

    let outline = feature("Scenario Outline: A; the cell is each of <v>; | old |; Examples:; | v |; | a |; | b |");
    assert_left(PATH, &outline, &[], 4, "it got different values in `A` and `A #2`");
    assert_left(PATH, &outline, &["features/a.feature:7"], 4, "`A #2` has it too");
}

#[test]
fn an_argument_that_is_compared_with_two_values_is_left() {
    assert_scenario_left("the cell is each of one, two; | old |", &[], 4, "it got two different values in `A`");
    assert_scenario_left("the cell is each of old, new; | old |", &[], 4, "it also matched as it is, in `A`");
}

#[test]
fn nothing_is_taken_from_a_scenario_that_has_gone_wrong() {
    let reason = "its step or an earlier one went wrong";
    for deed in ["fails", "fails a check"] {
        assert_scenario_left(&format!("a step that {deed}; {STALE}"), &["--continue-on-failure"], 5, reason);
    }
    for deed in ["fails", "fails a check", "skips"] {
        let text = feature(&format!("Scenario: A; the cell is new, and the step {deed}; | old |; {STALE}"));
        assert_left(PATH, &text, &[], 4, reason).says("2 Steps (1 failed, 1 skipped)");
    }
    assert_scenario_left("the comparison panics; | old |", &[], 4, reason);
    assert_scenario_left(&format!("{STALE}; a step that exits"), &["--isolate"], 4, "its scenario was cut short");
    assert_scenario_left(&format!("{STALE}; a step that loses a thread"), &[], 4, "the run failed outside");
}

#[test]
fn nothing_is_taken_from_a_scenario_that_runs_out_of_time() {
    let project = Project::with(&feature(&format!("Scenario: A; {STALE}; a step that blocks")));
    update(&project, &["--timeout=0.5"]).exits(1).never_says("Updated (");
    assert!(project.read(PATH).contains("| old |"));
}

#[test]
fn a_scenario_that_is_meant_to_fail_stops_as_it_always_does() {
    for tag in ["@expect-fail", "@expect-fail(bug-7)"] {
        let text = feature(&format!("{tag}; Scenario: A; {STALE}; a step that passes"));
        assert_left(PATH, &text, &[], 5, "its scenario is tagged @expect-fail").exits(0).says("1 skipped");
    }
}

#[test]
fn only_a_steps_own_comparison_counts() {
    let reason = "it was compared on another thread, in a hook or by a later step";
    for arguments in [&[][..], &["--isolate"]] {
        for fate in ["reported", "dropped"] {
            let steps = format!("the cell is new on a thread whose panic is {fate}; | old |");
            assert_scenario_left(&steps, arguments, 4, reason);
        }
    }
    assert_scenario_left("a table is kept; | old |; the kept cell is new", &[], 4, reason);
    assert_left(PATH, &feature(&format!("@hook; Scenario: A; {STALE}")), &[], 5, reason);
    assert_scenario_left("a table from code differs", &[], 3, "the expected value is not written in this feature");
}

#[test]
fn a_value_that_gherkin_cannot_hold_is_left() {
    for (step, reason) in [
        (r#"the cells are [["a "]]"#, r#"a cell cannot start or end with white space, as "a " does"#),
        (r#"the cells are [["\u00a0a"]]"#, "a cell cannot start or end"),
        (r#"the cells are [["a\rb"]]"#, "the value has a carriage return"),
        ("the cells are []", "a table cannot be empty"),
        ("the cells are [[]]", "a table cannot be empty"),
        (r#"the rows are [["a", "b"]]"#, "the rows and any header are not all of one length"),
        (r#"the columns are [["a", "b"]]"#, "the rows and any header are not all of one length"),
    ] {
        assert_scenario_left(&format!("{step}; | old |"), &[], 4, reason);
    }
    let text = |value| format!("Feature: F\nScenario: A\nThen the text is {value}\n\"\"\"\n\"\"\"\n");
    assert_left(PATH, &text(r#""a\r\nb""#), &[], 4, "the value has a carriage return");
    assert_left(PATH, &text(r#""\\\"\\\"\\\" \\`\\`\\`""#), &[], 4, "no doc string can hold both");
    assert_left(PATH, &text(r#""a\nScenario: B""#), &[], 4, "the value would trip a lint (this line is inside");
    let markdown = "# Feature: F\n## Scenario: A\n* Then the cell is each of -\n  | old |\n";
    assert_left("features/a.feature.md", markdown, &[], 4, "Markdown would take the cell `-`");
}

#[test]
fn a_file_with_a_lost_step_is_left() {
    let text = feature(&format!("Scenario: A; Gven the kept cell is new; {STALE}"));
    assert_left(PATH, &text, &[], 5, "the file has a lint error").exits(2);
}
