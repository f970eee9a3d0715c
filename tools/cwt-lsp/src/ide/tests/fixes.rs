use super::Fixture;

const STEPS: &str = r#"#[cwt::given("the basket has {int} pears")] fn has(_: u32) {}"#;

/// Applies the fix whose title starts so, after which the feature must have no problem.
#[track_caller]
fn fixed(mut fixture: Fixture, title: &str) -> Fixture {
    let fixes = fixture.analysis.fixes(&fixture.path, fixture.offset..fixture.offset);
    let titles: Vec<_> = fixes.iter().map(|fix| &fix.title).collect();
    fixture.apply(
        &fixes
            .iter()
            .find(|fix| fix.title.starts_with(title))
            .unwrap_or_else(|| panic!("no {title} in {titles:?}"))
            .edits,
    );
    fixture.assert_clean();
    fixture
}

#[test]
fn slips_in_a_feature_are_mended() {
    for (steps, title) in [
        ("Gvien the basket has 1 pears$0\nAnd the basket has 2 pears", "Change to `Given`"),
        ("Given the basket has 1 pears\nand the basket has 2 pears$0", "Change to `And`"),
        ("Given the basket has 1 pears\nScenaro: C$0\nGiven the basket has 1 pears", "Change to `Scenario:`"),
        ("Given the basket has 1 pears\n@Serial$0\nScenario: C\nGiven the basket has 1 pears", "Change to `@serial`"),
        ("Given the basket has <cuont> pears$0\nExamples:\n| count |\n| 1 |", "Change to `<count>`"),
        ("Given the basket has <n> pears\nExample:$0\n| n |\n| 1 |", "Change to `Examples`"),
        ("Given the basket has <n> pears\nExamples:\nn |$0\n| 1 |", "Insert `|`"),
        ("Given the baskt has 1 pears$0", "Change to `the basket has 1 pears`"),
        ("Then the basket has 1 pears$0", "Add #[then] to `has`"),
        ("Given the basket has 1.5 pears$0", "Let `has` match decimals"),
    ] {
        fixed(Fixture::with(STEPS, steps), title);
    }
}

#[test]
fn a_missing_step_goes_beside_the_features_other_steps() {
    let fixture = Fixture::new(
        r#"
//- main.rs
mod basket;
#[cwt::when("x")] fn x() {}
#[cwt::when("y")] fn y() {}
cwt::main!();
//- basket.rs
mod steps {
    use cwt::given;
    #[given("a basket")]
    fn basket() {}
}
//- a.feature
Feature: A
Scenario: B
Given a basket
When I add 3 pears$0
"#,
    );
    let expected = "    fn basket() {}\n\n    #[cwt::when(\"I add {int} pears\")]\n    fn i_add_pears(number1: i64) {\n        cwt::pending!();\n    }\n}\n";
    let fixture = fixed(fixture, "Create this step in basket.rs");
    assert!(fixture.text("basket.rs").ends_with(expected), "{}", fixture.text("basket.rs"));
}

#[test]
fn a_new_project_gets_all_its_steps_at_once() {
    fixed(Fixture::with("", "Given a cat$0\nThen it purrs"), "Create this file's 2 missing steps in main.rs");
}

#[test]
fn a_new_step_takes_no_name_that_its_module_has() {
    let rust = "use helpers::a_cat;\nfn a_cat_2() {}\n#[cwt::fixture] fn it_purrs() {}";
    let fixture = fixed(Fixture::with(rust, "Given a cat$0\nThen it purrs\nAnd it sleeps"), "Create this file's 3");
    let text = fixture.text("main.rs");
    assert!(["\nfn a_cat_3()", "\nfn it_purrs_2()", "\nfn it_sleeps()"].iter().all(|it| text.contains(it)), "{text}");
}
