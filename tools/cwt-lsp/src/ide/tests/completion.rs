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
