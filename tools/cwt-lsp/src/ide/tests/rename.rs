use super::Fixture;

fn renamed(mut fixture: Fixture, new: &str) -> Fixture {
    fixture.apply(&fixture.analysis.rename(&fixture.path, fixture.offset, new).unwrap());
    fixture
}

#[track_caller]
fn check(attribute: &str, steps: &str, new: &str, expected: &str) {
    let fixture = renamed(Fixture::with(&format!("#[given({attribute})] fn step() {{}}"), steps), new);
    assert_eq!(fixture.text("a.feature"), format!("Feature: A\nScenario: B\n{expected}\n"));
    fixture.assert_clean();
}

#[track_caller]
fn check_refused(rust: &str, steps: &str, new: &str, reason: &str) {
    let fixture = Fixture::with(rust, steps);
    let refusal = fixture.analysis.rename(&fixture.path, fixture.offset, new).unwrap_err();
    assert!(refusal.contains(reason), "{refusal}");
}

#[test]
fn arguments_and_placeholders_are_kept() {
    check(
        r#""I pay {int} for {string}""#,
        "* I pay 3 for 'thé'$0\n* I pay <n> for \"a <what>\"\nExamples:\n| n | what |\n| 100 | |\n| 2 | cup |",
        "{int} coins buy {string} today",
        "* 3 coins buy 'thé' today\n* <n> coins buy \"a <what>\" today\nExamples:\n| n | what |\n| 100 | |\n| 2 | cup |",
    );
}

#[test]
fn each_step_keeps_its_choices() {
    check(
        r#""I eat/drink {int} item(s)""#,
        "* I eat 1 item$0\n* I drink 2 items",
        "I chew/sip {int} thing(s)",
        "* I chew 1 thing\n* I sip 2 things",
    );
}

#[test]
fn an_alternative_never_becomes_another() {
    let door = r#""door open/closed""#;
    let steps = "* door open$0\n* door closed";
    check(door, steps, "gate closed/open", "* gate open\n* gate closed");
    check(door, steps, "gate closed/ajar", "* gate ajar\n* gate closed");
    check(door, steps, "gate ajar/open/closed", "* gate open\n* gate closed");
    for (new, word) in [("door closed", "open"), ("gate open", "closed"), ("gate shut", "open")] {
        check_refused(&format!("#[given({door})] fn a() {{}}"), steps, new, &format!("of its own for `{word}`"));
    }
}

#[test]
fn the_definition_of_another_build_changes_too() {
    let rust = r#"#[cfg(test)] #[given("old")] fn a() {} #[cfg(not(test))] #[given("old")] fn a() {}"#;
    assert_eq!(renamed(Fixture::with(rust, "* old$0"), "new").text("main.rs").matches("\"new\"").count(), 2);
}

#[test]
fn a_file_that_two_suites_include_changes_once() {
    let fixture = Fixture::new(
        r#"
//- main.rs
mod x { include!("shared.rs"); }
mod y { include!("shared.rs"); }
fn main() {
    cwt::Runner::new()
        .suite(Suite::new("x").definitions(Definitions::in_module("bdd::x")))
        .suite(Suite::new("y").definitions(Definitions::in_module("bdd::y")))
        .run()
}
//- shared.rs
#[cwt::given("old")] fn a() {}
//- a.feature
Feature: A
Scenario: B
Given old$0
"#,
    );
    fixture.assert_clean();
    let fixture = renamed(fixture, "newer");
    assert_eq!(fixture.text("shared.rs"), "#[cwt::given(\"newer\")] fn a() {}\n");
    fixture.assert_clean();
}

#[test]
fn a_regex_is_renamed_too() {
    check(
        r#"r"^I have (\d+) cats?$""#,
        "* I have 1 cat$0\n* I have 2 cats",
        r#"^I "own" (\d+) dogs?$"#,
        "* I \"own\" 1 dog\n* I \"own\" 2 dogs",
    );
}

#[test]
fn stacked_attributes_and_other_suites_change_together() {
    let fixture = Fixture::new(
        r#"
//- main.rs
mod x { #[given("o$0ld")] #[then("old")] fn a() {} }
mod y { #[step("old")] fn a() {} }
fn main() {
    cwt::Runner::new()
        .suite(Suite::new("x").definitions(Definitions::in_module("bdd::x")))
        .suite(Suite::new("y").definitions(Definitions::in_module("bdd::y")))
        .run()
}
//- a.feature
Feature: A
Scenario: B
Given old
Then old
"#,
    );
    let fixture = renamed(fixture, "new");
    assert!(!fixture.text("main.rs").contains("old") && fixture.text("a.feature").ends_with("Given new\nThen new\n"));
    fixture.assert_clean();
}

#[test]
fn what_would_change_any_resolution_is_refused() {
    let rust = r#"#[given("a {word}")] fn a() {} #[given("b c")] fn b() {} #[step("d e")] fn d() {}"#;
    check_refused(rust, "Given a x$0\nAnd b c", "b {word}", "a.feature:4: `b c` would be ambiguous");
    check_refused(rust, "Given a x$0\nAnd d e", "d {word}", "`d e` would resolve to another definition");
    check_refused(rust, "Given a x$0\nAnd new y", "new {word}", "`new y` would resolve to another definition");
    check_refused(rust, "Given a x$0", "a {int}", "keep the pattern's arguments");
    check_refused(rust, "Given a x$0", "a ({word}", "this is no pattern");
    check_refused(rust, "Given <s> x$0\nExamples:\n| s |\n| a |", "z {word}", "come from the Examples table");
    check_refused(rust, "Given a x$0\n@tag\nAnd a y", "z {word}", "a.feature:5: a syntax error hides this step");
    check_refused(
        r#"#[given("{} and {}")] fn a() {}"#,
        "Given x and y or z$0",
        "{} or {}",
        "would get other arguments",
    );
}
