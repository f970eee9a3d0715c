use super::check::check;
use super::*;

#[track_caller]
fn assert_formats(name: &str, before: &str, after: &str) {
    assert_eq!(format(name, before).unwrap(), after);
    assert_eq!(format(name, after).unwrap(), after, "a second run has changed it");
}

#[track_caller]
fn assert_plain(before: &str, after: &str) {
    assert_formats("a.feature", before, after);
}

#[test]
fn every_level_is_indented_and_spaced() {
    assert_plain(
        "  @a   @b   # two  words\n Feature:F  \nBackground:\n\tGiven   a  b \n \nRule:  R\nScenario Outline: S\n\
         * <x>\n|a|\n@c\nExamples:\n|x|\n|10|\n",
        "@a @b # two  words\nFeature: F\n  Background:\n    Given a  b\n\n  Rule: R\n    Scenario Outline: S\n      \
         * <x>\n        | a |\n      @c\n      Examples:\n        | x  |\n        | 10 |\n",
    );
}

#[test]
fn tables_line_up_by_display_width_with_escapes_as_written() {
    assert_plain(
        "Feature:\nScenario:\n* t\n|名前|a\\|b|# why\n# between\n|e\u{301}|\\n|\n|🙂|x\\ |\n|||\n",
        "Feature:\n  Scenario:\n    * t\n      | 名前 | a\\|b | # why\n      # between\n      | e\u{301}    | \\n   |\n      \
         | 🙂   | x\\   |\n      |      |      |\n",
    );
}

#[test]
fn a_doc_string_moves_with_its_text() {
    assert_plain(
        "Feature:\nScenario:\n* t\n\t\"\"\"json\n\t\ttab  \n\t\n\t  \nleft\n\t# no comment\n\t|a|\n\"\"\"\n",
        "Feature:\n  Scenario:\n    * t\n      \"\"\"json\n      \ttab  \n\n        \n      left\n      # no comment\n      \
         |a|\n      \"\"\"\n",
    );
}

#[test]
fn a_description_keeps_its_shape_and_its_line_breaks() {
    assert_plain("Feature:\n\tIt has:  \n\n\t- one\n\t\t- two\n", "Feature:\n  It has:  \n\n  - one\n      - two\n");
}

#[test]
fn a_comment_stays_level_with_what_it_was_level_with() {
    assert_plain(
        " # language: en\nFeature:\n    Scenario:\n        * a\n        # * b\n\n    # next\n    Scenario:\n# odd\n        * c\n# end\n",
        "# language: en\nFeature:\n  Scenario:\n    * a\n    # * b\n\n  # next\n  Scenario:\n    # odd\n    * c\n# end\n",
    );
}

#[test]
fn line_ends_and_a_byte_order_mark_stay() {
    assert_plain("\u{feff}Feature: \r\nScenario:\n\r\n* a", "\u{feff}Feature:\r\n  Scenario:\n\r\n    * a");
    assert_plain("", "");
    assert_plain("Feature:\n  ", "Feature:\n  ");
}

#[test]
fn spacing_never_changes_a_keyword() {
    let french = "# language: fr\nFonctionnalité:\n  Scénario:\n    Sachant  que x\n    Soit \n";
    assert_plain(french, french);
    assert_plain(
        "# language: zh-CN\n功能:\n场景:\n假如a\n当  b\n",
        "# language: zh-CN\n功能:\n  场景:\n    假如a\n    当 b\n",
    );
}

#[test]
fn in_markdown_only_gherkin_tables_change() {
    assert_formats(
        "a.feature.md",
        "# Feature:  F\n|prose|table|\n\n## Scenario: S\n*  Given t  \n   |name|n|\n   |-|-:|\n   |x|100|\n",
        "# Feature:  F\n|prose|table|\n\n## Scenario: S\n*  Given t  \n   | name | n   |\n   | -    | -:  |\n   | x    | 100 |\n",
    );
}

#[test]
fn a_step_that_a_doc_string_has_swallowed_still_sticks_out() {
    assert_plain(
        "Feature:\n Scenario:\n  Given a\n    \"\"\"\n    text\n  Then b\n    \"\"\"\n",
        "Feature:\n  Scenario:\n    Given a\n      \"\"\"\n      text\n    Then b\n      \"\"\"\n",
    );
}

#[test]
fn prose_is_not_moved_to_where_it_would_be_taken_for_a_step() {
    let text = "Feature:\n  Scenario:\n  given the above\n    When a\n";
    assert_plain(text, text);
}

#[test]
fn parse_errors_are_given_back() {
    let errors = format("a.feature", "Feature:\nScenario:\n* a\n|1|\n|1|2|\n").unwrap_err();
    assert!(errors[0].to_string().starts_with("a.feature:5:1: expected 1 cells"), "{}", errors[0]);
}

#[test]
fn the_check_refuses_any_change_of_meaning() {
    let text = "@a\nFeature: f g\n# c d\nScenario:\n* s t\n|x y|\n```\nm\n```\n";
    let document = gherkin::parse(&Source::new("a.feature", text.to_owned())).unwrap();
    assert!(check(&document, &text.replace("|x y|", " | x y |")).is_ok());
    for (old, new) in [("f g", "fg"), ("c d", "cd"), ("# c d", ""), ("s t", "s  t"), ("x y", "xy"), ("\nm", "\n m")] {
        assert!(check(&document, &text.replace(old, new)).is_err(), "{new:?}");
    }
}
