//! Which scenarios run.

mod layouts;
#[cfg(unix)]
mod links;
#[cfg(unix)]
mod other_targets;
mod overlooked;
mod words;
mod workspaces;

use crate::project::{Project, Ran, feature};

const SHAPES: &str = "\
@all
Feature: Shapes
  Background:
    Given an open door

  @fast
  Scenario: one
    * I note a table
      | a |

  Rule: Rows
    Scenario Outline: <n>
      * a step that passes

      @fast
      Examples:
        | n     |
        | two   |
        | three |

      @web
      Examples:
        | n    |
        | four |
";

#[test]
fn a_line_selects_its_scenario_row_examples_rule_or_feature() {
    let project = Project::with(SHAPES);
    let all_rows = "two three four";
    for (lines, expected) in [
        ("2", "one two three four"),
        ("6", "one"),
        ("7", "one"),
        ("9", "one"),
        ("11", all_rows),
        ("13", all_rows),
        ("16", "two three"),
        ("19", "three"),
        ("24:8", "one four"),
    ] {
        assert_eq!(
            project.run(&[&format!("features/a.feature:{lines}")]).exits(0).scenarios(),
            expected,
            "line {lines}"
        );
    }
    for nowhere in ["4", "10", "0", "99", "7:99", "99999999999"] {
        project
            .run(&[&format!("features/a.feature:{nowhere}")])
            .exits(2)
            .warns("there is no scenario at features/a.feature:")
            .never_says("PASSED");
    }
}

#[test]
fn tags_are_inherited_and_each_examples_block_has_its_own() {
    let project = Project::with(SHAPES);
    assert_eq!(project.run(&["-t", "@fast"]).scenarios(), "one two three");
    assert_eq!(project.run(&["--tags", "@all xor @fast"]).scenarios(), "four");
    assert_eq!(project.run(&["-t", "@all", "-t", "not @web"]).scenarios(), "one two three");
    assert_eq!(project.run_with(("CWT_TAGS", "@web"), &[]).scenarios(), "four");
    assert_eq!(project.run_with(("CWT_TAGS", "@web"), &["-t", "@fast"]).scenarios(), "one two three");
    project.run(&["-t", "not web"]).exits(2).warns("write `@web`");
}

#[test]
fn names_are_selected_by_filter_regex_and_skip() {
    let project = Project::with(SHAPES);
    assert_eq!(project.run(&["thr", "one"]).scenarios(), "one three");
    assert_eq!(project.run(&["a.feature::t", "--skip", "wo"]).scenarios(), "three");
    assert_eq!(project.run(&["-n", "^(one|f.*)$"]).scenarios(), "one four");
    assert_eq!(project.run(&["features/a.feature:11", "o"]).scenarios(), "two four");
}

fn three_files() -> Project {
    let file = |name: &str| feature(&[&format!("{name}: a step that passes")]);
    Project::with(&file("A"))
        .and("features/deep/b.feature", file("B"))
        .and("other/c.feature", file("C"))
        .and("features/notes.txt", "x")
}

#[test]
fn paths_are_files_folders_and_globs() {
    let project = three_files();
    for (arguments, expected) in [
        (&[][..], "A B"),
        (&["other"], "C"),
        (&["other/", "features/deep"], "C B"),
        (&["features/*.feature"], "A"),
        (&["**/[bc].feature"], "B C"),
        (&["features/d*"], "B"),
        (&["--exclude", "features/deep"], "A"),
        (&["--exclude", "a.feature"], "B"),
        (&["--exclude", "**/b.*"], "A"),
    ] {
        assert_eq!(project.run(arguments).exits(0).scenarios(), expected, "{arguments:?}");
    }
    project
        .run(&[project.path("other").canonicalize().unwrap().to_str().unwrap()])
        .says("Scenario: C  other/c.feature:3");
    assert_eq!(
        Project::empty().and("tests/features/a.feature", feature(&["T: a step that passes"])).run(&[]).scenarios(),
        "T"
    );
}

#[test]
fn what_selects_nothing_is_an_error_unless_it_is_a_name_filter_or_allowed() {
    let project = three_files().and("hollow/empty.feature", "Feature: Nothing").and("bare/readme", "");
    for arguments in [
        &["features/gone.feature"][..],
        &["gone.feature"],
        &["features/z*.feature"],
        &["features", "hollow"],
        &["bare/"],
        &["-t", "@none"],
        &["-n", "none"],
        &["--exclude", "features"],
        &["--exact", "features/a.feature::none"],
        &["--exact", "features/gone.feature::A"],
    ] {
        project.run(arguments).exits(2).never_says("PASSED");
        project.run(&[arguments, &["--allow-empty"]].concat()).exits(0);
    }
    project.run(&["features/notes.txt"]).exits(2).warns("is no feature file");
    Project::empty().run(&[]).exits(2).warns("there are no features");
    project.run(&["none"]).exits(0).says("0 Scenarios").never_warns();
    project.run(&["a.feature::Z"]).exits(0).warns("is taken as a test's name");
    project.run(&["--exact", "tests::a_unit_test"]).exits(0).says("0 Scenarios");
}

#[test]
fn no_hook_runs_for_what_is_not_selected() {
    let project = Project::of(&["@hooked @global A: a step that passes", "B: a step that passes"]);
    project.run(&["::B"]).exits(0);
    assert_eq!(project.journal(), "");
    project.run(&["::A"]).exits(0);
    assert_eq!(project.journal(), "before all, before, after passed, after all");
}

#[test]
fn a_dry_run_calls_nothing_and_fails_only_for_what_does_not_resolve() {
    let project = Project::of(&["@hooked @global A: I note this; a step that fails", "B: unknown"]);
    project.run(&["-d", "::A"]).exits(0).says("2 Steps (2 skipped)").never_warns();
    project.run(&["--dry-run", "--isolate"]).exits(1).says("2 Scenarios (1 undefined, 1 skipped)");
    assert_eq!(project.journal(), "");
}

#[test]
fn a_variable_that_stops_scenarios_from_running_is_named_and_nextest_refuses_it() {
    let project = Project::of(&["A: a step that fails"]);
    for variable in ["CWT_DRY_RUN", "CWT_STEPS", "CWT_DISASSEMBLE", "CWT_REPL"] {
        let cause = format!("{variable} is set, so no scenario runs");
        project.run_with((variable, "1"), &[]).exits(0).warns(&format!("note: {cause}"));
        project.run_with((variable, "0"), &[]).exits(1).never_says(variable);
        let under_nextest = |arguments: &[&str]| {
            Ran::from(
                project
                    .command(arguments)
                    .envs([(variable, "1"), ("NEXTEST", "1"), ("NEXTEST_RUN_ID", "1")])
                    .output()
                    .unwrap(),
            )
        };
        under_nextest(&["--exact", "features/a.feature::A"]).exits(2).warns(&format!("error: {cause}"));
        under_nextest(&["--list"]).exits(0).says("features/a.feature::A: test").never_warns();
    }
    project.run_with(("CWT_DRY_RUN", "1"), &["--dry-run"]).exits(0).never_warns();
}

#[test]
fn shards_are_disjoint_and_complete() {
    let project = Project::with(SHAPES).and("features/b.feature", feature(&["five: a step that passes"]));
    let shards = ["1/3", "2/3", "3/3"].map(|shard| project.run(&["--shard", shard]).exits(0).scenarios());
    assert_eq!(shards, ["one four", "two five", "three"]);
    project.run(&["--shard", "9/9"]).exits(0).says("0 Scenarios");
    project.run(&["--shard", "0/3"]).exits(2);
}

#[test]
fn a_scenario_stays_in_its_shard_under_failed_and_ignored() {
    let project = Project::of(&[
        "A: a step that passes",
        "B: the file fixed exists",
        "@ignore C: a step that passes",
        "D: a step that fails",
        "@ignore E: a step that passes",
    ]);
    let shard = |flag, shard| project.run(&[flag, "--shard", shard]);
    assert_eq!(["1/2", "2/2"].map(|part| shard("--ignored", part).exits(0).scenarios()), ["C E", ""]);
    shard("--failed", "1/3").exits(2).warns("--failed selects nothing");
    project.run(&[]).exits(1);
    project.write("fixed", "");
    // B leaves the list first, which must not move D to a shard that has already run.
    assert_eq!(shard("--failed", "2/3").exits(0).scenarios(), "B");
    assert_eq!(shard("--failed", "3/3").exits(0).warns("leaves out 1 of the 1").scenarios(), "");
    assert_eq!(shard("--failed", "1/3").exits(1).scenarios(), "D");
}
