//! `--engine`, `--disassemble` and `--trace`.

use crate::project::Project;

#[test]
fn every_engine_prints_the_same_and_both_counts_a_scenario_once() {
    let project = Project::of(&["@hooked A: I note a; a step that fails; unknown", "B: a step that skips"]);
    let [vm, walker] = ["vm", "treewalk"].map(|engine| project.run(&["--engine", engine]).exits(1).untimed());
    assert_eq!(vm, walker);
    project.journal();
    project.run(&["--engine", "both"]).exits(1).says("2 Scenarios (1 failed, 1 skipped)").never_says("differ");
    assert_eq!(project.journal(), "before, a, after failed, before, a, after failed");
}

#[test]
fn both_shows_a_step_that_is_not_repeatable_side_by_side() {
    let ran = Project::of(&["A: a step that passes on try 2"]).run(&["--engine", "both"]).exits(1);
    let ran = ran.says("the engines differ at event 4, after: * a step that passes on try 2");
    let rows: Vec<_> = ran
        .stdout
        .lines()
        .filter_map(|line| line.split_once(" | "))
        .map(|(left, right)| (left.trim(), right))
        .collect();
    assert_eq!(rows[..2], [("vm", "treewalk"), ("failed", "passed")]);
}

#[test]
fn disassemble_runs_nothing_and_trace_follows_the_jumps() {
    let project = Project::of(&["@hooked A: a step that fails; I note never"]);
    project
        .run(&["--disassemble"])
        .exits(0)
        .says("-> notes(\"never\") at tests/cli/src/steps.rs:")
        .says("JUMP_IF_HALTED");
    assert_eq!(project.journal(), "");
    let trace = project.run(&["--trace"]).exits(1).stderr;
    let names: Vec<_> = trace.lines().map(|line| line.split_whitespace().nth(5).unwrap()).collect();
    assert_eq!(names, ["HOOK", "JUMP_IF_HALTED", "STEP", "JUMP_IF_HALTED", "SKIP", "HOOK"]);
    assert!(
        trace.contains("[outcome=passed halted=no]") && trace.contains("[outcome=passed halted=failed]"),
        "{trace}"
    );
}
