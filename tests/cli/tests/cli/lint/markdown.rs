//! What Markdown would drop.

use crate::project::Project;

/// A scenario whose one step is on line 3.
const START: &str = "# Feature: F\n## Scenario: S\n* Given I note <a>\n";

/// A sound scenario to end a file with.
const NEXT: &str = "## Scenario: T\n* Given an open door\n";

/// The catch-all step shows that the lints need no definition to tell.
#[track_caller]
fn fails_at(line: usize, message: &str, text: &str) {
    Project::empty()
        .and("features/a.feature.md", text)
        .run_with(("PROBE", "catch_all"), &[])
        .exits(2)
        .warns(&format!("features/a.feature.md:{line}:"))
        .warns(message);
}

#[test]
fn a_row_that_markdown_would_drop_fails_the_run() {
    let outline = "# Feature: F\n## Scenario Outline: S\n* Given I note <a>\n### Examples:\n\n";
    for (rows, line) in [
        ("  | a |\n  |---|\n  | 1 |\n  | - |", 9),
        ("  | a |\n  | 1 |\n| 2 |", 8),
        ("  | a |\n      | 1 |\n  | 2 |", 7),
        ("| a |\n|---|\n| 1 |", 6),
    ] {
        Project::empty()
            .and("features/a.feature.md", format!("{outline}{rows}"))
            .run(&[])
            .exits(2)
            .warns(&format!("features/a.feature.md:{line}:"))
            .warns("is in no table");
    }
    Project::empty()
        .and("features/a.feature.md", "# Feature: F\n## Scenario: S\n* Given an open door\n| wide |")
        .run(&[])
        .exits(2)
        .warns("by 2 to 5 spaces");
}

#[test]
fn a_row_without_its_outer_bars_or_apart_from_its_table_fails_the_run() {
    for (rows, line) in [
        ("  | a |\n  | - |\n  | 1 |\n  2 |", 8),
        ("  | a |\n  | - |\n  2", 7),
        ("  a |\n  | 1 |\n  | 2 |", 5),
        ("\n  a | b\n  --|--\n  1 | 2", 6),
        ("  | a |\n  | 1 |\n\n| 2 |", 8),
        ("  | a |\n  | 1 |\n\nAnd also.\n\n\t| 2 |", 10),
        ("These are the cases.\n\n| a |\n|---|\n| 1 |", 7),
    ] {
        fails_at(line, "is in no table", &format!("{START}### Examples:\n{rows}"));
    }
    fails_at(5, "by 2 to 5 spaces", &format!("{START}\n| a |\n|---|\n| 1 |"));
    fails_at(4, "its last cell is dropped", &format!("{START}  | a | b\n  | 1 | 2"));
}

#[test]
fn a_step_that_markdown_would_drop_fails_the_run() {
    for step in [
        "*\u{a0}Then\u{a0}it glows",
        "* \u{200b}Then it glows",
        "* and it glows",
        "* _Then_ it glows",
        "* `Then` it glows",
        "**Then** it glows",
        "-Thn it glows",
        "– Then it glows",
        "\\* Then it glows",
        "Then it glows",
    ] {
        fails_at(4, "looks like a step", &format!("{START}{step}"));
    }
    fails_at(5, "looks like a step", &format!("{START}\n* Thn it glows"));
    fails_at(6, "looks like a step", &format!("{START}## Scenario: T\n\n1. Given a lamp\n2. Then it glows"));
    fails_at(4, "write the step on one line", &format!("{START}  and nothing else"));
}

#[test]
fn a_doc_string_that_markdown_would_drop_or_run_on_fails_the_run() {
    for fence in ["\"\"\"", "~~~"] {
        fails_at(4, "is no doc string", &format!("{START}  {fence}\n  text\n  {fence}"));
    }
    let second = "* Then it glows\n  ```json\n  2\n  ```";
    fails_at(4, "cannot close on its first line", &format!("{START}  ```1```\n{second}"));
    fails_at(6, "white space after this fence", &format!("{START}  ```\n  1\n  ``` \n{second}"));
    fails_at(6, "so it never runs", &format!("{START}  ```\n  1\n{second}"));
    fails_at(7, "with not even a space after it", &format!("{START}  ```\n  1\n  ``` "));
    fails_at(7, "keeps it from closing", &format!("{START}```\n1\n{second}"));
}

#[test]
fn a_tag_that_markdown_would_drop_or_misread_fails_the_run() {
    for (tags, message) in [
        ("@smoke", "put each tag in backticks: `@smoke`"),
        ("@smoke\n\n`@slow`", "put each tag in backticks: `@smoke`"),
        ("`@slow` @smoke", "put each tag in backticks: `@smoke`"),
        ("`@smoke", "put each tag in backticks: `@smoke`"),
        ("'@smoke'", "put each tag in backticks: `@smoke`"),
        ("`@slow @smoke`", "is read as one tag"),
        ("We never use `@ignore` here.", "still applies to the next heading"),
        ("## Rule: R `@smoke`", "this heading is dropped"),
        ("`@Serial`", "did you mean `@serial`?"),
    ] {
        fails_at(5, message, &format!("{START}\n{tags}\n{NEXT}"));
    }
}

#[test]
fn a_heading_that_markdown_would_drop_fails_the_run() {
    fails_at(1, "read as the feature's name", &format!("{NEXT}{NEXT}"));
    for heading in ["## Scenaro: S", "Scenario: S", "## Lighting a lamp"] {
        fails_at(
            2,
            "steps under it never run",
            &format!("# Feature: F\n{heading}\n\n* When lit\n* Then it glows\n{NEXT}"),
        );
    }
    fails_at(5, "the tags above it go to line 6", &format!("{START}`@smoke`\n## Rul: R\n{NEXT}"));
    fails_at(4, "second feature", &format!("{START}# Feature: G\n{NEXT}"));
    fails_at(3, "does not get the tags", &format!("\n`@smoke`\n# Feature: F\n{NEXT}"));
    fails_at(2, "does not get the tags", &format!("@smoke\n# Feature: F\n{NEXT}"));
    for start in ["# language: fr\n", ""] {
        fails_at(1, "English keywords", &format!("{start}# Fonctionnalité: F\n## Scénario: S\n* Soit une lampe"));
    }
    for heading in ["Examples:", "### Exampels:", "### Examples", "###Examples:", "**Examples:**", "### Example:"] {
        fails_at(4, "Examples:`?", &format!("{START}{heading}\n  | a |\n  |---|\n  | 1 |"));
    }
    fails_at(4, "looks like a heading", &format!("{START}## 2. Scenario: T\n* Given a lamp"));
}

#[test]
fn ordinary_markdown_is_left_alone() {
    let text = "\
---
owner: garden
---
# Feature: F

Ask
@alice
about `a | b`.

## House rules

* When in doubt, ask

Tags: `@serial`
## Scenario Outline: S

- Bug 12 is open

* Given I note <a>
  - a remark under the step
  <!-- * Then it glows -->
* And I note some Markdown
  ````
  ```json
  ```
  ````

When it rains, the table below applies.

| a | table |
|---|-------|

### Examples:

  | a |
  |:-:|
  | 1 |
---
`@slow` `@lock(a,b)` # a comment
## Scenario: T
* Given an open door
## When things fail

      | an indented | illustration |
";
    Project::empty().and("features/a.feature.md", text).run(&[]).exits(0).never_warns().says("2 Scenarios (2 passed)");
}
