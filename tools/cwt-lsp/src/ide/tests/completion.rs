use super::Fixture;
use crate::ide::CompletionKind::{self, Keyword, Step, Tag, Value};

const STEPS: &str = r#"
#[derive(cwt::Parameter)] enum Colour { Red, DarkBlue }
#[given("{int} {colour} box(es) for ${string}")] fn boxes(_: u32, _: Colour, _: &str) {}
#[then(regex = r"^it is (open|shut) for (\d+) days$")] fn state(_: &str, _: u32) {}
"#;

fn offered(fixture: &Fixture, kind: CompletionKind) -> Vec<String> {
    let all = fixture.analysis.completions(&fixture.path, fixture.offset).into_iter();
    all.filter(|it| it.kind == kind).map(|it| it.snippet.unwrap_or(it.text)).collect()
}

#[test]
fn steps_are_snippets_with_the_values_of_enums() {
    let (boxes, state) =
        (r#"${1:int} ${2|dark blue,red|} box${3:es} for \$"${4}""#, "it is ${1|open,shut|} for ${2:value} days");
    assert_eq!(offered(&Fixture::with(STEPS, "Given $0"), Step), [boxes, state]);
    assert_eq!(offered(&Fixture::with(STEPS, "Then x\nAnd it$0"), Step), [state]);
}

#[test]
fn values_are_offered_where_they_fit() {
    assert_eq!(offered(&Fixture::with(STEPS, "Given 12 Da$0"), Value), ["dark blue"]);
    assert_eq!(offered(&Fixture::with(STEPS, "Then it is $0"), Value), ["open", "shut"]);
    assert_eq!(offered(&Fixture::with(STEPS, "Given <$0\nExamples:\n| size |"), Value), ["size>"]);
    assert_eq!(offered(&Fixture::with(STEPS, "Given x\n\"\"\"\nGiven $0\n\"\"\""), Step), [""; 0]);
}

#[test]
fn keywords_are_of_the_dialect_and_fit_the_place() {
    let top = offered(&Fixture::new("//- a.feature\n# language: fr\nF$0"), Keyword);
    assert_eq!(top, ["Fonctionnalité: "]);
    let inside =
        offered(&Fixture::new("//- a.feature\n# language: fr\nFonctionnalité: A\nScénario: B\n  Q$0"), Keyword);
    assert!(inside.contains(&"Quand ".into()) && !inside.contains(&top[0]), "{inside:?}");
}

#[test]
fn tags_come_from_all_features_and_from_cwt() {
    let tags = offered(&Fixture::new("//- a.feature\n@sm$0\nFeature: A\n//- b.feature\n@smoke\nFeature: B"), Tag);
    assert!(tags[0] == "@smoke" && tags.contains(&"@serial".into()) && !tags.contains(&"@sm".into()), "{tags:?}");
}

const BOX: &str = r#"
#[when("I place {int} x {string} in it")] fn place(_: u32, _: &str) {}
#[when("I place {int} x {string} in it {int} times")] fn often(_: u32, _: &str, _: u32) {}
#[when(regex = r"^I call (\w+) on (\d+) phones?$")] fn call(_: &str, _: u32) {}
"#;

#[test]
fn nothing_is_offered_to_a_finished_step_or_among_its_arguments() {
    for line in [
        r#"When I place 4 x "kiwi" in it$0"#,
        r#"When I place 4$0 x "" in it"#,
        r#"When I place 4 x "kiwi$0" in it"#,
        r#"When I place 4 x "kiwi$0" in it int times"#,
        r#"When I place <count> x "<fruit>" in it$0"#,
        r#"When I place 4 x "ki$0"#,
        "When I call Ann on 1 phone$0",
        "When I call <name> on <count> phone$0",
    ] {
        assert_eq!(offered(&Fixture::with(BOX, line), Step), [""; 0], "{line}");
    }
    assert_eq!(offered(&Fixture::with(STEPS, "Then it is open for 2 days$0"), Value), [""; 0]);
}

#[test]
fn a_half_typed_step_keeps_its_arguments() {
    let rest = |line| offered(&Fixture::with(BOX, line), Step);
    assert_eq!(
        rest("When I place 42$0"),
        [r#"I place 42 x "${1}" in it"#, r#"I place 42 x "${1}" in it ${2:int} times"#]
    );
    assert_eq!(rest(r#"When I place 4 x "$" i$0"#)[0], r#"I place 4 x "\$" in it"#);
    assert_eq!(rest(r#"When I place 4 x "kiwi" in it $0"#), [r#"I place 4 x "kiwi" in it ${1:int} times"#]);
    assert_eq!(rest("When I call Ann on 2 ph$0"), ["I call Ann on 2 phone${1:s}"]);
    assert_eq!(rest("When I pl$0")[0], r#"I place ${1:int} x "${2}" in it"#);
}
