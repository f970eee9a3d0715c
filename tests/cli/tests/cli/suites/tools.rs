//! `--update`, and the flags that stand in for a run.

use serde_json::Value;

use super::{TWO, command, run};
use crate::project::{MODES, Project, Ran};

const OLD: &str = "Feature: F\n  Scenario: A\n    * the answer is\n      \"\"\"\n      old\n      \"\"\"\n";

fn answering(direct: &str, web: &str) -> Project {
    Project::with(OLD).and("direct.answer", direct).and("web.answer", web)
}

#[test]
fn update_writes_a_value_that_all_suites_agree_on() {
    for mode in MODES {
        let project = answering("new", "new");
        run(&project, TWO, &["--update", mode]);
        assert_eq!(project.read("features/a.feature"), OLD.replace("old", "new"));
        run(&project, TWO, &[]).exits(0);
    }
}

#[test]
fn update_leaves_a_value_that_another_suite_contradicts() {
    for (direct, web) in [("new", "other"), ("new", "old"), ("old", "new")] {
        let project = answering(direct, web);
        run(&project, TWO, &["--update"]).exits(1).says("make the two suites agree");
        assert_eq!(project.read("features/a.feature"), OLD);
    }
}

#[test]
fn update_leaves_a_value_that_another_suite_has_not_compared() {
    let project = answering("new", "new");
    for arguments in [&["lib::"][..], &["--exact", "lib::features/a.feature::A"], &["--shard=1/2"]] {
        run(&project, TWO, &[arguments, &["--update"]].concat()).exits(1).says("`http::A` has it too");
        assert_eq!(project.read("features/a.feature"), OLD);
    }
}

#[test]
fn steps_and_bytecode_are_shown_by_suite() {
    let project = Project::of(&["A: note a"]);
    let text = run(&project, TWO, &["--steps"]).exits(0).says("Suite: lib").stdout;
    let (lib, http) = text.split_once("Suite: http").unwrap();
    assert!(lib.contains("a call") && !lib.contains("a request") && http.contains("a request"));
    run(&project, TWO, &["--steps", "http::"]).exits(0).says("a request").never_says("a call");
    let json: Value = serde_json::from_str(&run(&project, TWO, &["--steps=json"]).exits(0).stdout).unwrap();
    let request = json["steps"].as_array().unwrap().iter().find(|step| step["pattern"] == "a request");
    assert_eq!(request.unwrap()["suite"], "http");
    run(&project, TWO, &["--disassemble"]).exits(0).says("Suite: lib").says("Suite: http");
    run(&project, TWO, &["--disassemble", "http::"]).exits(0).never_says("Suite: lib");
}

#[test]
fn the_repl_works_in_one_suite() {
    let project = Project::of(&["A: note a"]).and("typed", "* note typed\n");
    let repl = |arguments: &[&str]| {
        let mut command = command(&project, TWO, &[arguments, &["--repl"]].concat());
        Ran::from(command.stdin(std::fs::File::open(project.path("typed")).unwrap()).output().unwrap())
    };
    for arguments in [&[][..], &["features/a.feature:3"]] {
        repl(arguments).exits(2).warns("`lib::` or `http::`");
    }
    repl(&["http::"]).exits(0);
    assert_eq!(project.journal(), "open web, web typed, close web");
    repl(&["features/a.feature:3", "http::"]).exits(0);
    assert_eq!(project.journal(), "open web, web a, web typed, close web");
}
