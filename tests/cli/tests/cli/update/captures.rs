//! `Expected<T>`

use super::{PATH, assert_left, feature, run, update};
use crate::project::{MODES, Project};

#[track_caller]
fn assert_updated(before: &str, after: &str) {
    for mode in MODES.into_iter().chain(["--engine=both"]) {
        let project = Project::with(&feature(before));
        run(&project, &[mode]).exits(1).says("the value differs").says("--update writes");
        update(&project, &[mode]).exits(1).says("Updated (").never_says("Not updated");
        assert_eq!(project.read(PATH), feature(after));
        run(&project, &[mode]).exits(0);
    }
}

#[test]
fn a_value_in_a_step_is_rewritten_and_the_scenario_goes_on() {
    assert_updated(
        r#"Scenario: S; twice 1.55 is 9.00; 10 lies between 100 and 1; 'a"b' in capitals is "x""#,
        r#"Scenario: S; twice 1.55 is 3.10; 10 lies between 9 and 11; 'a"b' in capitals is "A\"B""#,
    );
}

#[test]
fn a_value_in_examples_is_rewritten_in_its_cell() {
    let outline = "Scenario: <d>; twice €<n> is <d>; <n> lies between <low> and <high>; Examples:";
    assert_updated(
        &format!("{outline}; | n   | d  | low | high |; | 1   | €2 | 0   | 2    |; | 500 | €0 | 0   | 0    |"),
        &format!("{outline}; | n   | d     | low | high |; | 1   | €2    | 0   | 2    |; | 500 | €1000 | 499 | 501  |"),
    );
}

#[test]
fn the_text_of_an_outline_is_rewritten_if_all_rows_agree() {
    let outline = |double, rows| format!("Scenario: O; twice <n> is {double}; Examples:; | n |; {rows}");
    assert_updated(&outline(1, "| 2 |; | 2.0 |"), &outline(4, "| 2 |; | 2.0 |"));
    assert_left(PATH, &feature(&outline(1, "| 2 |; | 3 |")), &[], 3, "it got different values");
    assert_left(PATH, &feature(&outline(4, "| 2 |; | 3 |")), &[], 3, "it also matched as it is");
    assert_left(PATH, &feature(&outline(1, "| 2 |; | 2.0 |")), &["features/a.feature:6"], 3, "`O");
}

#[test]
fn a_value_that_would_change_more_than_the_expectation_is_left() {
    for (lines, reason) in [
        ("half of 3 is 1", "`half of 3 is 1.5` would not give the value"),
        ("twice <n> is <n>; Examples:; | n |; | 1 |", "the outline uses `<n>` more than once"),
        ("twice 4 is <a><b>; Examples:; | a | b |; | 1 | 2 |", "the change is not all in one Examples cell"),
        ("twice 4 is 1<a>; Examples:; | a |; | 1 |", ""),
    ] {
        let line = if reason.is_empty() { 6 } else { 3 };
        assert_left(PATH, &feature(&format!("Scenario: S; {lines}")), &[], line, reason);
    }
}

#[test]
fn a_data_file_is_left_and_the_feature_beside_it_is_updated() {
    let text = |double| {
        feature(&format!(
            "Scenario: O; twice <n> is <d>; @examples(a.csv); Examples:; Scenario: S; twice 1 is {double}"
        ))
    };
    let project = Project::with(&text(0)).and("features/a.csv", "n,d\n1,2\n2,5\n");
    update(&project, &[]).exits(1).says("its row is in features/a.csv:3");
    assert_eq!((project.read(PATH), project.read("features/a.csv")), (text(2), "n,d\n1,2\n2,5\n".to_owned()));
}
