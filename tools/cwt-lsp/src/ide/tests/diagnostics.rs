use super::Fixture;

const STEPS: &str = r#"
#[given("I have {int} pears")] fn have(_: u32) {}
#[given("I have 0 {word}")] fn none(_: &str) {}
"#;

#[test]
fn each_row_that_fails_is_marked() {
    let fixture = Fixture::with(STEPS, "Given I have <n> pears\nExamples:\n| n |\n| 1 |\n| some |\n| 0 |");
    assert_eq!(fixture.problems("a.feature"), ["undefined: | some |", "ambiguous: | 0 |"]);
}

#[test]
fn a_step_that_fails_for_all_rows_is_marked_once() {
    let fixture = Fixture::with(STEPS, "Given I want <n> pears\nExamples:\n| n |\n| 1 |\n| 2 |");
    assert_eq!(fixture.problems("a.feature"), ["undefined: I want <n> pears"]);
}

#[test]
fn a_given_does_not_answer_a_then() {
    let fixture = Fixture::with(STEPS, "Then I have 1 pears\nAnd I have 2 pears");
    assert_eq!(fixture.problems("a.feature"), ["undefined: I have 1 pears", "undefined: I have 2 pears"]);
}

#[test]
fn steps_are_checked_around_syntax_errors() {
    let fixture = Fixture::with(
        STEPS,
        "Given a\n| x | y |\n| z |\nwhat\nAnd I have <n> pears\nExamples:\n| m | n |\n| 1 |\n| 1 | x |",
    );
    let expected = ["undefined: a", "syntax: | z |", "syntax: what", "undefined: I have <n> pears", "syntax: | 1 |"];
    assert_eq!(fixture.problems("a.feature"), expected);
}

#[test]
fn a_lint_marks_only_the_tag_or_cell_at_fault() {
    let text = "\u{feff}@étiquette @Serial @b\nFeature: A\nScenario: <ü>\n* I have 1 pears\nExamples:\n| ü | idle | |\n| 1 | 2 | |";
    let mut fixture = Fixture::with(STEPS, "");
    fixture.write("a.feature", text.into());
    assert_eq!(fixture.problems("a.feature"), ["lint: @Serial", "lint: idle"]);
}

#[test]
fn a_then_with_an_empty_body_is_marked_unless_that_is_meant() {
    let steps = r#"use cwt::*; main!(); #[then("a")] fn a() { /* later */ } #[then("b", unchecked)] fn b() {}
        #[then("c {int}", unchecked(n))] fn c(n: u8) { todo!() } #[when("d")] fn d() {}"#;
    let fixture = Fixture::with(steps, "When d\nThen a\nAnd b\nAnd c 1");
    assert_eq!(fixture.problems("main.rs"), [r#"empty-body: #[then("a")]"#]);
}

#[test]
fn the_rust_file_shows_what_is_unused_or_left_out() {
    let fixture =
        Fixture::with(&format!("{STEPS}#[when(\"{{fruit}}\")] fn eat(_: Fruit) {{}}"), "Given I have 1 pears");
    assert_eq!(
        fixture.problems("main.rs"),
        [r#"unused: #[given("I have 0 {word}")]"#, r#"unknown-type: #[when("{fruit}")]"#]
    );
}
