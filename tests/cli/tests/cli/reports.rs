//! Where reports go, and the ones that need no outside tool to be checked.

use serde_json::{Value, json};

use crate::project::{Project, feature};

#[test]
fn a_report_on_stdout_stays_valid_when_a_step_prints() {
    let project = Project::of(&["A: I print \"noise\""]);
    let messages = project
        .run(&["--report", "message:-"])
        .exits(0)
        .warns("out: noise")
        .warns("1 Scenario (1 passed)")
        .json_lines();
    assert_eq!(messages.last().unwrap()["testRunFinished"]["success"], true);
    project.run(&["--report", "message:-", "--report", "junit:-"]).exits(2).warns("only one report");
}

#[test]
fn messages_have_the_groups_inside_each_argument() {
    let steps = r#"A: I print "a"; I print 'é'; I print "a\"b"; a resource; the range 1-20"#;
    let messages = Project::of(&[steps]).run(&["--report", "message:-"]).exits(0).json_lines();
    let steps = messages.iter().find_map(|message| message["testCase"]["testSteps"].as_array()).unwrap();
    let arguments = steps.iter().filter_map(|step| step["stepMatchArgumentsLists"][0]["stepMatchArguments"].get(0));
    let groups: Vec<_> = arguments.map(|argument| argument["group"].clone()).collect();
    let leaf = |start, value| json!({ "start": start, "value": value });
    let group = |start, value, children: &[Value]| json!({ "start": start, "value": value, "children": children });
    let other_quotes = || json!({ "children": [{}] });
    let expected = [
        group(8, r#""a""#, &[group(9, "a", &[json!({})]), other_quotes()]),
        group(8, "'é'", &[other_quotes(), group(9, "é", &[json!({})])]),
        group(8, r#""a\"b""#, &[group(9, r#"a\"b"#, &[leaf(10, r#"\"b"#)]), other_quotes()]),
        json!({}),
        group(10, "1-20", &[leaf(10, "1"), leaf(12, "20")]),
    ];
    assert_eq!(groups, expected);
}

#[test]
fn a_bad_report_path_stops_the_run_before_it_starts_and_fails_the_other_reports() {
    let project = Project::of(&["A: I note never"]).and("old.xml", "green").and("other/b.feature", "kept");
    for bad in [
        "html:old.xml/in-a-file.html",
        "html:features/a.feature",
        "html:other/b.feature",
        "html:features",
        "html:./old.xml",
        "pdf:x",
        "html",
    ] {
        project.run(&["--report", "junit:old.xml", "--report", bad]).exits(2);
        assert!(project.read("old.xml").contains(r#"<testsuites tests="1" failures="0" errors="1""#), "{bad}");
        project.write("old.xml", "green");
    }
    assert_eq!([project.journal(), project.read("other/b.feature")], ["", "kept"]);
    assert_eq!(project.read("features/a.feature"), feature(&["A: I note never"]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_fails_the_run() {
    for kind in ["message", "junit", "json", "html", "usage"] {
        Project::of(&["A: a step that passes"])
            .run(&["--report", &format!("{kind}:/dev/full")])
            .exits(2)
            .warns("cannot write to /dev/full");
    }
}

#[test]
fn a_run_that_cannot_start_leaves_no_green_report_behind() {
    let project = Project::of(&["A: a step that passes"]);
    project.run_with(("CWT_REPORT", "junit:a.xml;json:a.json"), &[]).exits(0);
    project.write("features/a.feature", "nonsense");
    project.run_with(("CWT_REPORT", "junit:a.xml;json:a.json"), &[]).exits(2);
    assert!(project.read("a.xml").contains(r#"errors="1""#) && project.read("a.json").contains(r#""status":"failed""#));
}

#[test]
fn classic_json_has_each_step_s_result_and_attachments() {
    let ran = Project::of(&["@hooked A: I attach things; a step that fails"]).run(&["--report", "json:-"]).exits(1);
    let scenario = &serde_json::from_str::<Value>(&ran.stdout).unwrap()[0]["elements"][0];
    assert_eq!(
        scenario["steps"][0]["embeddings"][1],
        json!({ "mime_type": "image/png", "data": "AQID", "name": "shot.png" })
    );
    assert_eq!(
        [&scenario["steps"][1]["result"]["status"], &scenario["after"][0]["result"]["status"]],
        ["failed", "passed"]
    );
    assert!(scenario["steps"][1]["result"]["duration"].as_u64() > Some(0));
}

#[test]
fn usage_lists_each_use_and_what_is_unused() {
    let ran = Project::of(&["A: a step that passes; a step that passes"])
        .run(&["--report", "usage:-"])
        .exits(0)
        .says("\n  2 uses, ");
    let (used, unused) = ran.stdout.split_once("Unused").unwrap();
    assert!(used.contains("* a step that passes  features/a.feature:5") && !used.contains("fails"));
    assert!(unused.contains("#[step(\"a step that fails\")]  tests/cli/src/steps.rs:") && !unused.contains("passes\""));
}

#[test]
fn usage_shows_the_text_of_each_row_of_an_outline() {
    let text = "Feature:\nScenario Outline:\n* I note <a>\nExamples:\n| a |\n| pears |\n| figs |\n| pears |";
    let ran = Project::with(text).run(&["--report", "usage:-"]).exits(0).says("\n  3 uses, ");
    let uses =
        ran.stdout.lines().filter_map(|line| Some((line.split_once(" x ")?.0.trim(), line.split_once(" ms  ")?.1)));
    let expected = [("2", "* I note pears  features/a.feature:3"), ("1", "* I note figs  features/a.feature:3")];
    assert_eq!(uses.collect::<Vec<_>>(), expected);
}

#[test]
fn the_catalogue_has_doc_comments_argument_types_and_places() {
    let project = Project::empty();
    project
        .run(&["--steps"])
        .exits(0)
        .says("/// Does nothing at all.\n#[step(\"a step that passes\")]\nfn passes()  tests/cli/src/steps.rs:")
        .says("{int}");
    let catalogue: Value = serde_json::from_str(&project.run(&["--steps", "json"]).exits(0).stdout).unwrap();
    let meet = catalogue["steps"].as_array().unwrap().iter().find(|step| step["function"] == "meet").unwrap();
    assert_eq!((&meet["arguments"], &meet["file"]), (&json!(["usize", "&str"]), &json!("tests/cli/src/steps.rs")));
}
