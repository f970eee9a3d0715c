use super::{Fixture, shown};
use crate::ide::TokenKind;

const STEPS: &str = "/// Fills the basket.\n#[given(\"I have {int} {word}\")] fn have(_: u32, _: &str) {}";
const OUTLINE: &str = "Given I have <n> pêches$0\n| a |\nAnd I have 2 figs\nExamples:\n| n |\n| 100 |\n| 2 |";

#[test]
fn a_step_leads_to_its_definition_and_its_doc_comment() {
    let Fixture { analysis, path, offset, .. } = Fixture::with(STEPS, OUTLINE);
    assert_eq!(shown(&analysis.go_to_definition(&path, offset)), [r#"main.rs: #[given("I have {int} {word}")]"#]);
    let hover = analysis.hover(&path, offset).unwrap();
    assert!(hover.ends_with("fn have(u32, &str)\n```\n\nFills the basket."), "{hover}");
}

#[test]
fn references_are_the_same_from_either_side() {
    for fixture in
        [Fixture::with(STEPS, OUTLINE), Fixture::with(&STEPS.replace("I h", "I$0 h"), &OUTLINE.replace("$0", ""))]
    {
        let found = shown(&fixture.analysis.references(&fixture.path, fixture.offset, false));
        assert_eq!(found, ["a.feature: I have <n> pêches", "a.feature: I have 2 figs"]);
    }
}

#[test]
fn arguments_and_placeholders_are_tokens() {
    let fixture = Fixture::with(STEPS, OUTLINE);
    let of = |wanted| {
        let tokens = fixture.analysis.tokens(&fixture.path).into_iter().filter(|(_, kind)| *kind == wanted);
        tokens.map(|(span, _)| &fixture.text("a.feature")[span]).collect::<Vec<_>>()
    };
    assert_eq!((of(TokenKind::Argument), of(TokenKind::Placeholder)), (vec!["pêches", "2", "figs"], vec!["<n>", "n"]));
}

#[test]
fn headings_and_arguments_fold() {
    let fixture = Fixture::with(STEPS, OUTLINE);
    let folds = fixture.analysis.folds(&fixture.path).into_iter();
    let lines: Vec<_> = folds.map(|span| fixture.text("a.feature")[span].lines().count()).collect();
    assert_eq!(lines, [9, 8, 2, 4]);
}

#[test]
fn all_that_selects_a_scenario_can_be_run() {
    let fixture = Fixture::with(STEPS, &format!("{OUTLINE}\nRule: empty\nRule: R\nBackground:\n* x\nScenario: S"));
    let commands: Vec<_> =
        fixture.analysis.runnables(&fixture.path).iter().map(|(_, all)| all[0].args.join(" ")).collect();
    let places = ["", ":2", ":6", ":8", ":9", ":11", ":14"];
    assert_eq!(commands, places.map(|line| format!("test -p shop --test bdd -- a.feature{line}")));
}
