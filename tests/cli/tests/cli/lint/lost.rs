//! Steps and headings that the grammar reads as description.

use super::REST;
use crate::project::Project;

#[test]
fn a_lost_step_fails_the_run_and_the_rest_still_runs() {
    for lost in [
        "Gven an open door",
        "given an open door",
        "GIVEN an open door",
        "Given: an open door",
        "Givne an open door",
        "Given\u{a0}an open door",
        "Given\tan open door",
        "Givenan open door",
        "\x1b[32mGiven an open door\x1b[0m",
        "and an open door",
        "The an open door",
        "Gvn an open door",
        "an open door",
        "Dado an open door",
        "- Given an open door",
        "1. Given a lamp",
    ] {
        let project =
            Project::with(&format!("Feature: F\n  Scenario: S\n    {lost}\n    Then the door is open\n{REST}"));
        project
            .run(&[])
            .exits(2)
            .warns("features/a.feature:3:5")
            .warns("looks like a step")
            .warns("if it is prose, reword it")
            .says("2 Scenarios (2 passed)");
    }
    Project::with("Feature: F\n  Scenario: S\n    Some prose.\n  Then: the door is open")
        .run(&[])
        .exits(2)
        .warns("did you mean `Then the door is open`?");
}

#[test]
fn a_lost_step_is_found_by_its_layout_when_no_definition_tells() {
    for lost in [
        "Gven a lamp",
        "given a lamp",
        "Whn it is lit",
        "Then: it glows",
        "Gven a table\n      | a |",
        "Gven a text\n      ```\n      x.\n      ```",
    ] {
        let project = Project::with(&format!("Feature: F\n  Background:\n    {lost}\n    Then it glows\n{REST}"));
        project.run_with(("PROBE", "catch_all"), &[]).exits(2).warns("features/a.feature:3:5");
    }
}

#[test]
fn a_lost_step_of_an_outline_is_found_by_its_placeholder() {
    let text = "Feature: F\n  Scenario Outline: S\n    when <n> scenarios meet at noon\n    Then I note <n>\n    Examples:\n      | n |\n      | 1 |";
    Project::with(text).run(&[]).exits(2).warns("did you mean `When <n> scenarios meet at noon`?");
}

#[test]
fn a_lost_heading_fails_the_run() {
    for (lost, meant) in [
        ("Scenaro: S", "Scenario:"),
        ("Scenario S", "Scenario:"),
        ("scenario: S", "Scenario:"),
        ("Scenario : S", "Scenario:"),
        ("Scenario outline: S", "Scenario Outline:"),
        ("Backgroud:", "Background:"),
        ("Scenario： S", "Scenario:"),
    ] {
        let project = Project::with(&format!("Feature: F\n  {lost}\n    Given an open door\n{REST}"));
        for module in ["steps", "catch_all"] {
            let ran = project
                .run_with(("PROBE", module), &[])
                .exits(2)
                .warns("features/a.feature:2:3")
                .says("1 Scenario (1 passed)");
            assert_eq!(ran.warns(&format!("did you mean `{meant}`?")).stderr.matches("error:").count(), 1);
        }
    }
    Project::with(&format!("Feature: F\n  Given an open door\n{REST}"))
        .run(&[])
        .exits(2)
        .warns("put a `Scenario:` line above it");
    Project::with("Feature: F\n  Scenario: S\n  Scenaro: T\n    Given an open door")
        .run(&[])
        .exits(2)
        .warns("features/a.feature:3:3");
    Project::with(&format!("Feature: F\n  Examples: S\n    Given an open door{REST}"))
        .run(&[])
        .exits(2)
        .warns("`Examples:` cannot stand under");
}

#[test]
fn a_lost_heading_is_found_above_steps_that_start_with_a_star() {
    let project = |lost: &str| Project::with(&format!("Feature: F\n  {lost}\n\n  Scenario: T\n    * an open door"));
    for lost in [
        "Scenario S\n    * an open door",
        "Scenario S\n    * a step with no definition",
        "Scenaro: S\n    About doors.\n    * a lamp\n    * an open door",
        "Backgroud:\n    * an open door",
    ] {
        project(lost).run(&[]).exits(2).warns("features/a.feature:2:3").warns("looks like a heading");
    }
    for prose in [
        "Scenario ideas:\n    * an open door",
        "Rules:\n    * an open door",
        "Examples include\n    * an open door",
        "Background information\n    * we launched in spring",
        "Scenario names are short\n  * as a rule",
    ] {
        project(prose).run(&[]).exits(0).never_warns();
    }
}

#[test]
fn a_file_whose_only_scenario_is_lost_says_so() {
    let project = Project::with("Feature: F\n\n  Scenario Locking up\n    Then the door is locked\n");
    for arguments in [&[][..], &["--list"], &["--allow-empty"], &["Locking"]] {
        project.run(arguments).exits(2).warns("features/a.feature:3:3");
    }
}

#[test]
fn lost_lines_are_found_in_other_dialects_and_in_markdown() {
    for (text, line) in [
        ("# language: fr\nFonctionnalité: F\n  Scénario: S\n    Soi an open door\n    Alors the door is open", 4),
        (
            "# language: fr\nFonctionnalité: F\n  Scenario: S\n    Soit an open door\n  Scénario: T\n    Soit an open door",
            3,
        ),
        ("# language: ru\nФункция: F\n  Сценарий: S\n    допустим an open door\n    Тогда the door is open", 4),
        ("# language: ja\n機能: F\n  シナリオ： S\n    前提an open door\n  シナリオ: T\n    前提an open door", 3),
        ("# language: ja\n機能: F\n  シナリオ: S\n    前堤an open door\n    ならばthe door is open", 4),
    ] {
        Project::with(text)
            .run(&[])
            .exits(2)
            .warns(&format!("features/a.feature:{line}:"))
            .says("1 Scenario (1 passed)");
    }
    for lost in [
        "* Thn the door is open",
        "Then the door is open",
        "## Scenaro: T\n* Given an open door",
        "## Scenario T\n\n* Given an open door",
        "**Scenario: T**\n* Given an open door",
        "1. Then the door is open",
        "- [ ] Then it glows",
        "* **Then** the door is open",
        "* the door is open",
    ] {
        let project = Project::empty()
            .and("features/a.feature.md", format!("# Feature: F\n## Scenario: S\n* Given an open door\n{lost}\n"));
        project.run(&[]).exits(2).warns("features/a.feature.md:4:1");
    }
}

#[test]
fn prose_is_left_alone() {
    let prose = "
    When a door is shut, nobody gets in
    and nobody gets out,
    but the cat.
    The door is made of oak
    Given that, we test it.
    Scenario Outlines are used below
    to try each door.
    Examples include the front door
    Rules apply:
    * an item in a list
    Background information is on the wiki.
    They open inwards
    The rest is silence";
    let scenario_prose = prose.replace("When", "when").replace("Given", "given").replace("* ", "- ");
    let project = Project::with(&format!(
        "Feature: F{prose}\n  Scenario: S{scenario_prose}\n    Given an open door\n  Rule: R{prose}{REST}"
    ));
    for module in ["steps", "catch_all"] {
        project.run_with(("PROBE", module), &["--deny-warnings"]).exits(0).never_warns();
    }
}

#[test]
fn lost_lines_are_found_after_prose_and_among_other_headings() {
    for (text, line) in [
        ("Feature: F\n  Scenario: S\n    About refunds\n\n    Gvien a lamp\n    Then it glows", 5),
        ("Feature: F\n  Scenario: S\n    About refunds\n   Gvien a lamp\n    Then it glows", 4),
        ("Feature: F\n  Background:\n  Scenario S\n    Given a lamp\n  Scenario: T\n    Then it glows", 3),
        (
            "Feature: F\n  Scenario Outline: S\n    Gven <n> lamps.\n    Then it glows\n    Examples:\n      | n |\n      | 1 |",
            3,
        ),
        ("Feature: F\n  Scenario Outline: S\n    * <n>\n    Examples:\n      n |\n      | 1 |\n      | 2 |", 5),
        ("# language: de\nFunktion: F\n  Szenario: S\n    Given a lamp\n    Dann it glows", 4),
        ("# language: es\nCaracterística: F\n  Escenario: S\n    Daod a lamp\n    Entonces it glows", 4),
    ] {
        Project::with(text)
            .run_with(("PROBE", "catch_all"), &[])
            .exits(2)
            .warns(&format!("features/a.feature:{line}:"));
    }
}

#[test]
fn a_remark_that_resembles_a_keyword_is_left_alone() {
    let above_steps = [
        "Bug: PAY-1234",
        "Bot traffic is ignored",
        "2nd attempt",
        "Andy is new",
        "Chen is new",
        "When, and only when, it rains",
        "Precondition: an open door",
        "Assumes an open door",
    ];
    let under_feature = [
        "Rules:\n  When a box is full nothing fits\n  But a lid always does",
        "Role: shopper\n  When shopping I want a box",
        "Background information\n    When we launched, boxes were free",
        "Preconditions:\n  * an open door\n  - Given an open door",
    ];
    let texts =
        (above_steps.iter().map(|remark| format!("Feature: F\n  Scenario: S\n    {remark}\n    Given an open door")))
            .chain(under_feature.iter().map(|remark| format!("Feature: F\n  {remark}{REST}")))
            .chain(["Quanto mais compra", "dados do cliente"].map(|remark| {
                format!("# language: pt\nFuncionalidade: F\n  Cenário: S\n    {remark}\n    Dado an open door")
            }));
    for text in texts {
        Project::with(&text).run(&[]).exits(0).never_warns();
    }
    let markdown = "# Feature: F\n## Rules:\nBe kind\n## Scenario: S\n- Bug 12 is open\n* Given an open door\n- Andy owns this\n\n| a | table |\n|---|---|";
    Project::empty().and("features/a.feature.md", markdown).run(&[]).exits(0).never_warns();
}

#[test]
fn the_advice_names_the_nearest_keyword() {
    for (language, scenario, lost, meant) in [
        ("en", "Feature: F\n  Scenario: S", "when it rains", "When it rains"),
        ("en", "Feature: F\n  Scenario: S", "then it pours", "Then it pours"),
        ("pt", "Funcionalidade: F\n  Cenário: S", "dado que chove", "Dado que chove"),
    ] {
        Project::with(&format!("# language: {language}\n{scenario}\n    {lost}\n    * an open door"))
            .run(&[])
            .exits(2)
            .warns(&format!("did you mean `{meant}`?"));
    }
}
