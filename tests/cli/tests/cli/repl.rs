//! `--repl`, on piped input.

use crate::project::{Project, Ran};

fn repl(project: &Project, arguments: &[&str], input: &str) -> Ran {
    project.write("input", input);
    project
        .command(&[&["--repl"], arguments].concat())
        .stdin(std::fs::File::open(project.path("input")).unwrap())
        .output()
        .unwrap()
        .into()
}

#[test]
fn state_lives_on_through_failures_until_it_is_reset() {
    let input = "Given a resource\nWhen a step that fails\nnonsense\nAnd I note both\n| a |\n\"\"\"\n:quit\n\"\"\"\n:reset\n* I note after\n:quit\n* I note never";
    for engine in ["vm", "treewalk"] {
        let project = Project::empty();
        repl(&project, &["--engine", engine], input)
            .exits(0)
            .says("arithmetic has changed")
            .warns("`nonsense` does not start with a step keyword");
        assert_eq!(project.journal(), r#"both, [["a"]], ":quit", dropped, after"#);
    }
    repl(&Project::empty(), &["--engine", "both"], "* a step that passes on try 2").says("the engines differ");
}

#[test]
fn an_and_inherits_the_keyword_typed_before_it() {
    repl(&Project::empty(), &[], "Then the door is open\nAnd an open door")
        .says("[  UNDEFINED  ] And an open door")
        .says("#[then(\"an open door\")]");
}

#[test]
fn commands_list_definitions_and_show_bytecode() {
    let ran = repl(&Project::empty(), &[], ":steps door\nGiven I note x\n:bytecode\n:help\n:what").exits(0);
    ran.says("fn open_door()")
        .never_says("fn passes()")
        .says(r#"STEP               c0 "I note x" -> notes at"#)
        .says(":save FILE")
        .warns("there is no command `:what`");
}

#[test]
fn the_steps_that_passed_are_added_to_a_file_and_pass_there() {
    let project = Project::of(&["Old: a step that passes"]);
    let input = "Then the door is open\nWhen a step that fails\nAnd an open door\nAnd I note it\n| a\\|b |\n:save features/a.feature My name\n:save features/new.feature";
    repl(&project, &[], input).exits(0).never_warns();
    assert!(project.read("features/a.feature").ends_with("\n\n  Scenario: My name\n    Then the door is open\n    When an open door\n    And I note it\n      | a\\|b |\n"));
    assert_eq!(project.run(&[]).exits(0).scenarios(), "Old My name Saved from the REPL");
}

#[test]
fn a_place_runs_its_scenario_up_to_that_line_and_leaves_the_rest_to_the_end() {
    let project = Project::of(&["@hooked @global A: I note one; a resource; I note never", "B: I note never"]);
    repl(&project, &["features/a.feature:5"], "* I note typed").exits(0);
    assert_eq!(project.journal(), "before all, before, one, typed, after passed, dropped, after all");
    repl(&project, &["features/a.feature"], "").exits(2).warns("2 are selected");
}
