//! What Markdown would drop.

use crate::project::Project;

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
