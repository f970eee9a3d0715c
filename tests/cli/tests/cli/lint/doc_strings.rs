//! Doc strings that do not end where they were meant to.

use crate::project::Project;

/// A feature whose first step is on line 3, with `~~~` in place of each fence.
fn project(below_step: &str) -> Project {
    Project::with(&format!(
        "Feature: F\n  Scenario: S\n    Given I note a text\n{}",
        below_step.replace("~~~", "\"\"\"")
    ))
}

#[test]
fn a_fence_with_text_after_it_fails_the_run() {
    project("      ~~~one~~~\n    Then a step that fails\n    And I note more\n      ~~~two~~~")
        .run(&[])
        .exits(2)
        .warns("features/a.feature:4:7")
        .warns("cannot close on its first line, so this one goes on to line 7");
    for text in ["      ~~~\n      one\n      ~~~ Then a step that fails", "      ```\n      one\n      ```json"] {
        project(text).run(&[]).exits(2).warns("features/a.feature:6:7").warns("the text after this fence is dropped");
    }
}

#[test]
fn a_forgotten_fence_that_swallows_steps_fails_the_run() {
    for (text, place) in [
        ("      ~~~\n      one\n    Then it glows\n      two\n      ~~~", "6:5"),
        ("      ~~~\n      one~~~\n     When it glows\n      ~~~", "6:6"),
        ("      ~~~\n    Then it glows\n      ~~~", "5:5"),
        ("      ~~~gherkin\n      Feature: G\n    Then it glows\n      ~~~", "6:5"),
        ("    ~~~\n    one\n  Scenario: T\n    Given a lamp\n    ~~~", "6:3"),
        ("    ~~~\n    one\n    Then the door is open\n    ~~~", "6:5"),
    ] {
        project(text)
            .run(&[])
            .exits(2)
            .warns(&format!("features/a.feature:{place}"))
            .warns("inside the doc string of line 4, so it never runs");
    }
}

#[test]
fn a_doc_string_may_hold_gherkin_or_prose_that_resembles_it() {
    for text in [
        "      ~~~\n      one\n      Then the door is open\n      Scenario: T\n      ~~~",
        "    ~~~\n    Given an open door\n    Then the door is open\n    ~~~",
        "    ~~~gherkin\n    # a fragment\n    Then the door is open\n    ~~~",
        "      ~~~\n@tag\nFeature: G\n  Scenario: T\n    Given an open door\n      ~~~",
        "    ~~~\n    They met\n    And they lived happily\n    ~~~",
        "      ~~~\nThey met\nAnd they lived happily\n      ~~~",
        "      ~~~\n      x = ~~~one~~~\n      ~~~  # the end",
    ] {
        project(text).run(&[]).exits(0).never_warns();
    }
}
