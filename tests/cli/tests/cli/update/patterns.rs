//! `--update` with `matching`.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use super::{PATH, run, update};
use crate::project::Project;

fn scenario(name: &str, kind: &str, argument: &str) -> String {
    let argument = if kind.ends_with("ordered") { argument.to_owned() } else { format!("```\n{argument}\n```") };
    let variables = "* the variable dir is \"/tmp/a\"\n* the variable n is \"7\"";
    format!("Scenario: {name}\n{variables}\n* the {kind} pattern fits v/{name}\n{argument}\n")
}

#[track_caller]
fn assert_updated(kind: &str, before: &str, actual: &Value, after: &str) {
    let feature = |argument| format!("Feature: F\n{}", scenario("s", kind, argument));
    let project = Project::with(&feature(before)).and("v/s", actual.to_string());
    update(&project, &[]).exits(1);
    assert_eq!(project.read(PATH), feature(after));
    run(&project, &[]).exits(0);
}

#[test]
fn patterns_that_still_match_stay_and_variables_that_were_used_come_back() {
    assert_updated(
        "text",
        "Order ${id:int} in ${dir} costs 12\n${...}\ntook ${_} ms",
        &json!("Order 31 in /tmp/a costs 7\nx\ny\nlog 31: /tmp/a/${x} $/tmp/a\ntook 1 s"),
        "Order ${id:int} in ${dir} costs 7\n${...}\ntook ${_} s",
    );
    assert_updated(
        "text",
        "${id:int} ${dir}",
        &json!("31 /tmp/a\n31 131 /tmp/a/${x} $/tmp/a"),
        "${id:int} ${dir}\n${id} 131 ${dir}/$${x} $$${dir}",
    );
    assert_updated(
        "JSON",
        r#"{ "id": ${id:int}, "items": [{ "at": "${_:date}", "n": 1 }] }"#,
        &json!({ "id": 55, "parent": 55, "items": [{ "at": "2024-01-01", "n": 2 }, { "at": "2024-01-02", "n": 3 }] }),
        r#"{ "id": ${id:int}, "items": [{ "at": "${_:date}", "n": 2 }, { "at": "${_:date}", "n": 3 }], "parent": ${id} }"#,
    );
    assert_updated(
        "partial",
        r#"{ "a": ${_}, "b": 1 }"#,
        &json!({ "a": [], "b": 2, "c": 3 }),
        r#"{ "a": ${_}, "b": 2 }"#,
    );
    assert_updated(
        "unordered",
        "| id       | name |\n| ${_:int} | b    |\n| ${_:int} | a    |",
        &json!([["1", "a"], ["2", "c"]]),
        "| id       | name |\n| ${_:int} | c    |\n| ${_:int} | a    |",
    );
}

#[test]
fn a_new_item_takes_its_neighbours_patterns_and_an_empty_text_the_variables() {
    assert_updated("text", "${id:int} a", &json!("10 a\n11 b"), "${id:int} a\n${_:int} b");
    assert_updated("JSON", "[[${id:int}, 1]]", &json!([[10, 1], [11, 2]]), "[[${id:int}, 1], [${_:int}, 2]]");
    assert_updated(
        "ordered",
        "| id      |\n| ${a:int} |",
        &json!([["10"], ["11"]]),
        "| id      |\n| ${a:int} |\n| ${_:int} |",
    );
    assert_updated("text", "", &json!("7 in /tmp/a/b"), "7 in ${dir}/b");
}

#[test]
fn an_update_never_leaves_less_to_check() {
    for (kind, argument, actual) in [
        ("partial", r#"{ "a": { "total": 5 } }"#, json!({ "a": { "sum": 5 } })),
        ("JSON", r#"[${...}, { "id": 1 }, ${...}]"#, json!([])),
        ("text", "${...}\ntotal: 12\n${...}", json!("error\nusage")),
        ("unordered", "| a |\n| b |\n| ${...} |", json!([["c"]])),
    ] {
        let feature = format!("Feature: F\n{}", scenario("s", kind, argument));
        let project = Project::with(&feature).and("v/s", actual.to_string());
        update(&project, &[]).exits(1).says("would only check less");
        assert_eq!(project.read(PATH), feature);
    }
}

#[test]
fn later_steps_get_what_a_failed_comparison_has_captured() {
    let feature = |price| {
        format!(
            "Feature: F\nScenario: S\n* the text pattern fits \"5 at 2\"\n```\n${{id:int}} at {price}\n```\n* the text pattern fits \"5: 2\"\n```\n${{id}}: {price}\n```\n"
        )
    };
    let project = Project::with(&feature(1));
    update(&project, &[]).exits(1);
    assert_eq!(project.read(PATH), feature(2));
}

const MARKS: &[&str] = &["${_}", "${_:int}", "${_:word}", "${id:int}", "${x:}", "${dir}", "${n}", "$$${n}", "$${"];
const WORDS: &[&str] = &["a", "b c", "7", "12", "/tmp/a", "$", "${", "{", "${n}", "${...}", ".", "-"];

fn words(rng: &mut Rng, pool: &[&str]) -> String {
    (0..rng.u8(1..4)).map(|_| pool[rng.usize(..pool.len())]).collect::<Vec<_>>().join(if rng.bool() { " " } else { "" })
}

fn pattern(rng: &mut Rng) -> String {
    words(rng, &[MARKS, &WORDS[..5]].concat())
}

fn list<T>(rng: &mut Rng, mut item: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..rng.u8(1..5)).map(|_| item(rng)).collect()
}

fn or_gap(rng: &mut Rng, gap: &str, item: impl Fn(&mut Rng) -> String) -> String {
    if rng.u8(..4) == 0 { gap.to_owned() } else { item(rng) }
}

fn json_pattern(rng: &mut Rng, depth: u8) -> String {
    match rng.u8(if depth == 0 { 0..2 } else { 1..5 }) {
        0 => (*rng.choice(&MARKS[..7]).unwrap()).to_owned(),
        1 => format!("\"{}\"", pattern(rng)),
        2 => format!("[{}]", list(rng, |rng| or_gap(rng, "${...}", |rng| json_pattern(rng, depth - 1))).join(", ")),
        _ => format!(r#"{{ "a": {}, "${{n}}": {} }}"#, json_pattern(rng, depth - 1), json_pattern(rng, depth - 1)),
    }
}

fn json_value(rng: &mut Rng, depth: u8) -> Value {
    match rng.u8(if depth == 0 { 0..2 } else { 1..5 }) {
        0 => json!(rng.u8(6..9)),
        1 => json!(words(rng, WORDS)),
        2 => json!(list(rng, |rng| json_value(rng, depth - 1))),
        _ => {
            list(rng, |rng| (*rng.choice(&["a", "7", "${"]).unwrap(), json_value(rng, depth - 1))).into_iter().collect()
        }
    }
}

#[test]
fn after_an_update_each_step_passes_or_was_refused() {
    const FILES: usize = 600;
    let project = Project::empty();
    let rng = &mut Rng::with_seed(3);
    let kinds = || ["text", "JSON", "partial", "ordered", "unordered"].into_iter().cycle().take(FILES).enumerate();
    for (number, kind) in kinds() {
        let row = |rng: &mut Rng| or_gap(rng, "| ${...} | |", |rng| format!("| {} | {} |", pattern(rng), pattern(rng)));
        let argument = match kind {
            "text" => list(rng, |rng| or_gap(rng, "${...}", pattern)).join("\n"),
            "JSON" | "partial" => json_pattern(rng, 2),
            _ => format!("| a | b |\n{}", list(rng, row).join("\n")),
        };
        project.write(
            &format!("features/{number}.feature"),
            format!("Feature: F\n{}", scenario(&number.to_string(), kind, &argument)),
        );
    }
    for round in 0..3 {
        for (number, kind) in kinds() {
            let actual = match kind {
                "text" => json!(list(rng, |rng| words(rng, WORDS)).join("\n")),
                "JSON" | "partial" => json_value(rng, 2),
                _ => json!(list(rng, |rng| [words(rng, WORDS), words(rng, WORDS)])),
            };
            project.write(&format!("v/{number}"), actual.to_string());
        }
        let updated = update(&project, &["-q"]).exits(1).says("Updated (").stdout;
        let left = updated.split_once("Not updated:\n").unwrap_or_default().1.lines();
        let refused: BTreeSet<_> =
            left.filter_map(|line| Some(line.strip_prefix("  features/")?.split_once('.')?.0)).collect();
        assert!(refused.len() < FILES / 2, "{} were refused", refused.len());

        let events = run(&project, &["--format=json"]).json_lines();
        let failed = events.iter().filter(|event| event["type"] == "test" && event["event"] == "failed");
        let failed: BTreeSet<_> = failed.map(|it| it["name"].as_str().unwrap().split_once("::").unwrap().1).collect();
        assert_eq!(failed, refused, "in round {round}");
    }
}
