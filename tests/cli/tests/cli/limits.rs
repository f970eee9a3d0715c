//! Input far larger than real use. Each run has a cap on memory and on processor time, which
//! work that grew with the square of the input would exceed many times over.
#![cfg(target_os = "linux")]

use crate::project::{Project, Ran};

fn capped(project: &Project, module: &str, arguments: &[&str]) -> Ran {
    let mut command = project.command_for("sh".as_ref());
    command.args([
        "-c",
        r#"ulimit -d 1000000; ulimit -t 60; exec "$0" "$@""#,
        env!("CARGO_BIN_EXE_probe"),
        "--test-threads=2",
    ]);
    command.args(arguments).env("PROBE", module).output().unwrap().into()
}

fn run(text: &str) -> Ran {
    capped(&Project::with(text), "catch_all", &[])
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let project = Project::with("");
    std::fs::File::create(project.path("features/a.feature")).unwrap().set_len(5 << 30).unwrap();
    capped(&project, "steps", &[]).exits(2).warns("features/a.feature is larger than the limit of 64 MiB");
}

#[test]
fn a_file_that_would_expand_past_the_limits_is_refused() {
    let steps = "* <a>\n".repeat(3000);
    let rows = "| x |\n".repeat(3000);
    run(&format!("Feature:\nScenario Outline:\n{steps}Examples:\n| a |\n{rows}"))
        .exits(2)
        .warns("more than 5000000 steps");
    run(&format!("Feature:\nBackground:\n{steps}{}", "Scenario:\n* a\n".repeat(3000)))
        .exits(2)
        .warns("more than 5000000 steps");
    run(&format!("{}\nFeature:\n{}", "@t".repeat(3000), "Scenario:\n".repeat(3000)))
        .exits(2)
        .warns("more than 5000000 steps");
    run(&format!(
        "Feature:\nScenario Outline:\n* {}\nExamples:\n| a |\n| {} |",
        "<a>".repeat(10_000),
        "x".repeat(100_000)
    ))
    .exits(2)
    .warns("512 MiB");
}

#[test]
fn the_step_limit_holds_for_all_files_together() {
    let text =
        format!("Feature:\nScenario Outline:\n{}Examples:\n| a |\n{}", "* <a>\n".repeat(2000), "| x |\n".repeat(2000));
    capped(&Project::with(&text).and("features/b.feature", &text), "catch_all", &[])
        .exits(2)
        .warns("more than 5000000 steps");
}

#[test]
fn tag_expressions_nest_to_their_limit() {
    let project = Project::of(&["@a A: a step that passes"]);
    let nested = |depth| format!("{}@a{}", "(".repeat(depth), ")".repeat(depth));
    capped(&project, "steps", &["-t", &nested(256)]).exits(0);
    capped(&project, "steps", &["-t", &nested(50_000)]).exits(2).warns("more than 256 deep");
}

#[test]
fn a_hundred_thousand_scenarios_with_one_name_and_one_lock() {
    let project = Project::with(&format!("@lock(a)\nFeature:\n{}", "Scenario: same\n* a step\n".repeat(100_000)));
    capped(&project, "catch_all", &["-q", "same", "--engine", "treewalk"])
        .exits(0)
        .says("100000 Scenarios (100000 passed)");
}

#[test]
fn twenty_thousand_exact_names_skipped_names_and_lines() {
    let scenarios: String = (0..100_000).map(|number| format!("Scenario: {number}\n* a step\n")).collect();
    let project = Project::empty().and("a.feature", format!("Feature:\n{scenarios}"));
    let listed = |flags: &[&str], argument: fn(usize) -> String| {
        let many: Vec<_> = (80_000..100_000).map(argument).collect();
        let arguments: Vec<_> = ["--list"].iter().chain(flags).copied().chain(many.iter().map(|one| &**one)).collect();
        capped(&project, "catch_all", &arguments).exits(0).stdout.matches(": test").count()
    };
    assert_eq!(listed(&["--exact"], |number| format!("a.feature::{number}")), 20_000);
    assert_eq!(listed(&["--exact", "a.feature"], |number| format!("--skip=a.feature::{number}")), 80_000);
    assert_eq!(listed(&[], |number| format!("a.feature:{}", 2 * number + 2)), 20_000);
}

#[test]
fn a_hundred_thousand_rows() {
    let rows = "| 1 | 2 |\n".repeat(100_000);
    run(&format!("Feature:\nScenario:\n* a table\n{rows}")).exits(0).says("1 Step (1 passed)");
    run(&format!("Feature:\nScenario Outline:\n* <a> <b>\nExamples:\n| a | b |\n{rows}"))
        .exits(0)
        .says("100000 Scenarios (100000 passed)");
}

#[test]
fn a_megabyte_line_of_each_kind() {
    let words = "a <b ".repeat(200_000);
    let cells = "| c ".repeat(250_000);
    run(&format!(
        "Feature: {words}\n{words}\nScenario: {words}\n{words}\n* {words}\n{cells}|\n```\n{words}\n```\n# {words}"
    ))
    .exits(0);
    run(&format!("Feature:\nScenario Outline:\n* <c> {words}\nExamples:\n{cells}|\n{cells}|")).exits(0);
    assert!(run(&words).exits(2).stderr.len() < 1000);
}

#[test]
fn ten_thousand_errors_are_all_reported() {
    let ran = run(&format!("Feature:\nScenario:\n* a\n{}", "nonsense\n".repeat(10_000)))
        .exits(2)
        .warns("features/a.feature:10003:1");
    assert_eq!(ran.stderr.matches("error: ").count(), 10_000);
    run(&format!("Feature:\nScenario:\n{}", "Gven a step\n".repeat(10_000)))
        .exits(2)
        .warns("features/a.feature:10002:1");
}

#[test]
fn thirty_thousand_undefined_steps_whose_snippets_want_one_name() {
    let symbols = |number: u32| format!("{number:b}").replace('0', "+").replace('1', "=");
    let steps: String = (0..30_000).map(|number| format!("* {}\n", symbols(number))).collect();
    capped(&Project::with(&format!("Feature:\nScenario:\n{steps}")), "steps", &[]).exits(1).says("fn the_step_30000()");
}

#[test]
fn thirty_thousand_undefined_steps_that_each_need_a_pattern_of_their_own() {
    let words = |number: u32| format!("{number:b}").replace('0', " a").replace('1', " b");
    let steps: String = (0..30_000).map(|number| format!("* {number}.5{}\n", words(number))).collect();
    let ran = capped(&Project::with(&format!("Feature:\nScenario:\n{steps}")), "market", &["-q"]).exits(1);
    assert_eq!(ran.stdout.matches("pending!").count(), 30_000);
}

#[test]
fn an_undefined_outline_with_many_rows_or_long_cells() {
    let rows: String = (0..30_000).map(|number| format!("| {number} | a {number} |\n")).collect();
    let long = "x y ".repeat(50_000);
    let text =
        format!("Feature:\nScenario Outline:\n* <a> x <b> x <b>\nExamples:\n| a | b |\n{rows}| {long} | {long} |");
    capped(&Project::with(&text), "market", &["-q"]).exits(1).says("step(\"{} x {} x {}\")");
}

#[test]
fn many_wildcards_on_long_text() {
    let project = Project::of(&[&format!("A: {}y y", "x y ".repeat(50_000))]);
    capped(&project, "backtracking", &[]).exits(1).says("1 Step (1 undefined)");
}

/// The attachments come to more than the cap on memory.
#[test]
fn results_that_wait_behind_a_slow_scenario_do_not_stay_in_memory() {
    let scenarios =
        [&["First: I wait for the file go"][..], &["Big: I attach 500 kB"; 2200], &["Last: I create the file go"]];
    let ran = capped(&Project::of(&scenarios.concat()), "steps", &[]).exits(0).says("2202 Scenarios (2202 passed)");
    assert_eq!(ran.stdout.matches("500000 bytes").count(), 2200);
}
