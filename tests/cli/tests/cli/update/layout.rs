//! What the new text looks like.

use super::{PATH, run, update};
use crate::project::Project;

/// Checks that the step's argument goes from `old` to `new`, with each kind of line end, and then passes.
#[track_caller]
fn assert_becomes_in(path: &str, head: &str, old: &str, new: &str) {
    for (mark, line_end, last) in [("", "\n", "\n"), ("\u{feff}", "\r\n", "")] {
        let file = |argument| format!("{mark}{head}{argument}{last}").replace('\n', line_end);
        let project = Project::empty().and(path, file(old));
        update(&project, &[]).exits(1).never_says("Not updated");
        assert_eq!(project.read(path), file(new));
        run(&project, &[]).exits(0).never_warns();
    }
}

#[track_caller]
fn assert_becomes(step: &str, old: &str, new: &str) {
    assert_becomes_in(PATH, &format!("Feature: F\n  Scenario: A\n    Then {step}\n"), old, new);
}

#[track_caller]
fn assert_markdown_becomes(step: &str, old: &str, new: &str) {
    assert_becomes_in("features/a.feature.md", &format!("# Feature: F\n## Scenario: A\n* Then {step}\n"), old, new);
}

#[test]
fn rows_keep_their_text_while_the_new_values_fit() {
    let step = r#"the rows are [["a\\b", "1"], ["c", "3"]]"#;
    assert_becomes(
        step,
        "\t| k     | v |\n\t| a\\b   | 1 |\n\t| wider | 2 |",
        "\t| k     | v |\n\t| a\\b   | 1 |\n\t| c     | 3 |",
    );
}

#[test]
fn a_column_grows_by_display_width_and_keeps_its_side() {
    assert_becomes(
        r#"the rows are [["fig", "5"], ["柿の木", "1200"]]"#,
        "| a   | n   |\n| fig |   5 |\n| yam | 100 |",
        "| a      | n    |\n| fig    |    5 |\n| 柿の木 | 1200 |",
    );
}

#[test]
fn a_table_that_was_not_lined_up_stays_so() {
    assert_becomes(r#"the rows are [["long", "2"]]"#, "|a|bb|\n|one|1|", "|a|bb|\n|long|2|");
    assert_becomes(r#"the rows are [["one", "22"]]"#, "| a | b |\n| one | 1 |", "| a | b |\n| one | 22 |");
}

#[test]
fn a_huge_cell_pads_no_other() {
    let huge = "x".repeat(300);
    assert_becomes(&format!(r#"the rows are [["{huge}"]]"#), "| a |", &format!("| a |\n| {huge} |"));
}

#[test]
fn comments_stay_with_their_rows() {
    assert_becomes(
        r#"the rows are [["n", "0"], ["a", "9"], ["c", "3"], ["d", "4"]]"#,
        "| k | v |\n# first\n| a | 1 | # one\n\n| b | 2 |\n  # third\n| c | 3 |",
        "| k | v |\n| n | 0 |\n# first\n| a | 9 | # one\n\n  # third\n| c | 3 |\n| d | 4 |",
    );
    assert_becomes("the rows are []", "| k |\n# gone\n| a |", "| k |\n# gone");
}

#[test]
fn rows_in_any_order_keep_the_order_that_they_are_written_in() {
    assert_becomes(
        r#"the rows in any order are [["z", "0"], ["a", "1"], ["y", "0"], ["b", "9"], ["c", "3"]]"#,
        "| k | v |\n| c | 3 |\n| b | 2 |\n| a | 1 |",
        "| k | v |\n| c | 3 |\n| b | 9 |\n| a | 1 |\n| y | 0 |\n| z | 0 |",
    );
}

#[test]
fn a_transposed_table_is_written_the_way_round_that_it_was() {
    let step = r#"the columns are [["Ada", "36"], ["Bo", "7"]]"#;
    assert_becomes(step, "| name | x |\n| age  | 1 |", "| name | Ada | Bo |\n| age  | 36  | 7  |");
}

#[test]
fn a_markdown_rule_stays_under_the_header() {
    let step = r#"the rows are [["longer", "1"], ["a", "2"]]"#;
    assert_markdown_becomes(
        step,
        "  | k | v  |\n  |:--| -: |\n  | a | 2  |",
        "  | k      | v  |\n  |:-------| -: |\n  | longer | 1  |\n  | a      | 2  |",
    );
    assert_markdown_becomes(
        step,
        "  | k | v |\n  |-|-|",
        "  | k      | v |\n  |-|-|\n  | longer | 1 |\n  | a      | 2 |",
    );
    let step = r#"the cells are [["new", "b"], ["k", "c"]]"#;
    assert_markdown_becomes(step, "  | k |\n  |---|", "  | new | b |\n  | --- | - |\n  | k   | c |");
}

#[test]
fn a_doc_string_keeps_its_fences_and_the_lines_that_stay() {
    assert_becomes(
        r#"the text is "a\n\n  new\n\n``` b\n""#,
        "      ```text \n     a\n   \n      old\n       ``` # end",
        "      ```text \n     a\n   \n        new\n\n      \\`\\`\\` b\n\n       ``` # end",
    );
    assert_becomes(r#"the text is """#, "      \"\"\"\n      old\n      \"\"\"", "      \"\"\"\n      \"\"\"");
}

#[test]
fn a_fence_changes_only_if_it_cannot_hold_the_text() {
    let step = r#"the text is "\\\"\\\"\\\"""#;
    assert_becomes(step, "\t\t\t\t\t\"\"\"c\n\"\"\"", "\t\t\t\t\t```c\n\t\t\t\t\t\\\"\\\"\\\"\n```");
    assert_markdown_becomes(r#"the text is "```rust""#, "  ```md\n  ```", "  ````md\n  ```rust\n  ````");
}

#[test]
fn json_keeps_its_layout_and_the_order_of_its_keys() {
    let fenced = |json| format!("      \"\"\"json\n      {json}\n      \"\"\"");
    let step = r#"the JSON is {"cents": 655, "total": "6.55 USD"}"#;
    assert_becomes(
        step,
        &fenced(r#"{ "total": "$6.55", "cents": 655.0 }"#),
        &fenced(r#"{ "total": "6.55 USD", "cents": 655.0 }"#),
    );
    assert_becomes("the JSON is [1]", &fenced("to do"), &fenced("[\n        1\n      ]"));
}
