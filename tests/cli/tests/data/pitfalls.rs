use crate::{run, shared};

/// Each file, its exit status, and what the output holds, in order.
const OUTCOMES: [(&str, i32, &[&str]); 19] = [
    ("after-hook-early", 1, &["FAILED    ] When the fuse", "SKIPPED   ] Then the oven", "the after-hook\n\nFailed"]),
    (
        "ambiguous-first-wins",
        1,
        &["AMBIGUOUS", "fn plums  tests/cli/src/pitfalls.rs:", "fn fruit  tests/cli/src/pitfalls.rs:"],
    ),
    ("comment-then-tag", 0, &[r#"["@garden", "@season.spring"]"#, "1 Scenario (1 passed)"]),
    ("docstring-indent", 0, &[r#""   tide in\n     tide out""#]),
    ("dollar-in-value", 0, &["got $$$ []", "got $1 []"]),
    ("longest-keyword", 0, &["got le four est chaud", "got il sonne"]),
    ("misspelt-first-heading", 2, &["1 Scenario (1 passed)", "misspelt-first-heading.feature:2:3"]),
    ("misspelt-first-step", 2, &["misspelt-first-step.feature:3:5"]),
    (
        "outline-without-examples",
        2,
        &["got <tune>", "1 Scenario (1 passed)", "this outline has no Examples", "these examples have no rows"],
    ),
    ("placeholder-in-table", 0, &[r#"[["animal", "otter"]]"#]),
    ("result-alias-err", 1, &["FAILED", "refused"]),
    ("row-too-wide", 2, &["row-too-wide.feature:5:7"]),
    ("scenario-missing-colon", 2, &["scenario-missing-colon.feature:3:3"]),
    ("stale-feature", 0, &["got a chair has 4 legs"]),
    ("string-keeps-quotes", 0, &[" oak|elm\n", " |a \"tall\" pine\n"]),
    ("tab-indent", 0, &["1 Scenario (1 passed)\n2 Steps"]),
    ("table-at-eof", 0, &["got Skye", "1 Scenario (1 passed)"]),
    ("tagged-examples", 0, &[r#"got a letter ["@light"]"#, r#"got a crate ["@heavy"]"#, "2 Scenarios"]),
    (
        "undefined-step-green",
        1,
        &[
            "PASSED",
            "UNDEFINED",
            "SKIPPED",
            "the after-hook\n\nIf the steps are defined in another",
            "1 Scenario (1 undefined)",
        ],
    ),
];

#[test]
fn each_pitfall_has_its_right_outcome() {
    assert_eq!(crate::conformance::files(&shared("pitfalls"), ".feature").len(), OUTCOMES.len());
    for (name, code, pieces) in OUTCOMES {
        let retry = if name.starts_with("undefined") { "--retry=2" } else { "--retry=0" };
        let ran = run(&format!("pitfalls/{name}.feature"), "pitfalls", &[retry]).exits(code).never_says("(try 2)");
        let output = ran.stdout + &ran.stderr;
        pieces.iter().fold(output.as_str(), |rest, piece| {
            rest.split_once(piece).unwrap_or_else(|| panic!("{name}: no {piece:?} in\n{output}")).1
        });
    }
}
