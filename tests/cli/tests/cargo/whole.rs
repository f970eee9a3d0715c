//! Which targets and scenarios `cargo cwt report` asks for, after each way to run a workspace.

use std::process::Command;

use crate::project::{Project, Ran};
use crate::workspace::{command, workspace};
use crate::{TOOL, one_at_a_time, run};

/// A cargo command that writes its Messages to a file of this name.
fn saving(project: &Project, file: &str, arguments: &str) -> Command {
    let mut command = command(project, arguments);
    let path = std::env::var_os("PATH").unwrap();
    let folders = [TOOL.parent().unwrap().to_owned()].into_iter().chain(std::env::split_paths(&path));
    command.env("PATH", std::env::join_paths(folders).unwrap());
    command.env("CWT_REPORT", format!("message:{}", project.path(file).display()));
    command
}

fn merge(project: &Project, arguments: &str) -> Ran {
    run(project.command_for(&TOOL).args(["cwt", "report"]).args(arguments.split(' ')))
}

#[test]
fn under_cargo_the_whole_is_the_workspace_and_under_the_tool_its_command() {
    let (_turn, project) = (one_at_a_time(), workspace());
    run(&mut saving(&project, "only-a", "test -p a")).exits(0);
    merge(&project, "only-a").exits(1).says("there are no results of b::my_bdd").says("`cargo cwt test -p a`");
    merge(&project, "only-a --partial").exits(0).warns("partial: there are no results of b::my_bdd");
    run(&mut saving(&project, "only-b", "cwt test -p b")).exits(0);
    merge(&project, "only-b").exits(0);
    merge(&project, "only-a only-b").exits(0).says("6 Scenarios (1 ignored, 5 passed)");
}

#[test]
fn the_tool_names_a_target_that_it_has_not_started() {
    let (_turn, project) = (one_at_a_time(), workspace());
    run(saving(&project, "first", "cwt test --workspace --fail-fast").env("FAILING", "a1")).exits(1);
    merge(&project, "first").exits(1).says("there are no results of b::my_bdd");
}

#[test]
fn no_retry_makes_up_for_a_command_that_has_stopped() {
    let (_turn, project) = (one_at_a_time(), workspace());
    let merged_with_rerun = |first: &str, failing: &str| {
        for file in ["first", "rerun"] {
            let _ = std::fs::remove_file(project.path(file));
        }
        run(saving(&project, "first", first).env("FAILING", failing));
        run(&mut saving(&project, "rerun", "test -p a -p b --test my-bdd -- --failed --allow-empty")).exits(0);
        merge(&project, "first rerun")
    };
    let none_of_b = "2 of the 2 selected scenarios of b::my_bdd have no result";
    merged_with_rerun("test", "a1").exits(1).says(none_of_b).says("--no-fail-fast");
    merged_with_rerun("test", "b1").exits(0).says("1 flaky");
    merged_with_rerun("test --no-fail-fast", "a1").exits(0).says("1 flaky");
    merged_with_rerun("nextest run -j 1", "a1").exits(1).says(none_of_b);
    merged_with_rerun("nextest run --no-fail-fast", "a1").exits(0).says("1 flaky");
}

#[test]
fn under_nextest_the_whole_is_what_it_has_listed() {
    let (_turn, project) = (one_at_a_time(), workspace());
    run(saving(&project, "only-a", "nextest run -p a --retries 1").env("FLAKY", "a1")).exits(0);
    merge(&project, "only-a").exits(0).says("3 Scenarios (3 passed, 1 flaky)");
    for part in [1, 2] {
        run(&mut saving(&project, &format!("part-{part}"), &format!("nextest run --partition count:{part}/2")))
            .exits(0);
    }
    merge(&project, "part-1").exits(1).says("no result").says("every partition");
    merge(&project, "part-1 part-2").exits(0).says("5 Scenarios (5 passed)");
    run(&mut saving(&project, "swapped", "nextest run -p b --run-ignored all -E not(test(Two))")).exits(0);
    merge(&project, "swapped").exits(1).says("2 Scenarios (2 passed)").says("1 of the 2 selected scenarios");
}

#[test]
fn a_shard_in_which_nextest_has_nothing_to_run_needs_no_file() {
    let (_turn, project) = (one_at_a_time(), workspace());
    run(saving(&project, "1", "nextest run").env("CWT_TAGS", "@smoke").env("CWT_SHARD", "1/2")).exits(0);
    merge(&project, "1").exits(0).says("1 Scenario (1 passed)");
}

#[test]
fn a_nextest_process_whose_listing_has_left_nothing_gives_no_proof() {
    let project = Project::of(&["A: a step that passes"]);
    let arguments = ["--exact", "features/a.feature::A", "--report=message:run"];
    project.run_with(("NEXTEST_RUN_ID", "never-listed"), &arguments).exits(0);
    merge(&project, "run").exits(1).says("has not recorded what was selected");
    merge(&project, "run --partial").exits(0);
}

#[test]
fn an_iteration_of_a_stress_run_is_no_retry() {
    let project = Project::of(&["A: the file ready exists"]);
    for (iteration, status) in [("0", 1), ("1", 0)] {
        let report = format!("--report=message:{iteration}");
        let mut test = project.command(&["--exact", "features/a.feature::A", &report]);
        run(test.env("NEXTEST_RUN_ID", "stress").env("NEXTEST_STRESS_CURRENT", iteration)).exits(status);
        project.write("ready", "");
    }
    merge(&project, "0 1 --partial --report message:both").exits(1).says("2 Scenarios (1 failed, 1 passed)");
    merge(&project, "both --partial").exits(1).says("2 Scenarios (1 failed, 1 passed)");
}

#[test]
fn a_run_with_no_scenario_gives_no_proof() {
    let (_turn, project) = (one_at_a_time(), workspace());
    for (arguments, gap) in [
        ("test unit", "has left a::my_bdd with no scenario"),
        ("test Same", "has left b::my_bdd with no scenario"),
        ("cwt test --tags @none --allow-empty", "no scenario has a result"),
    ] {
        run(&mut saving(&project, "empty", arguments)).exits(0);
        merge(&project, "empty").exits(1).says(gap);
        merge(&project, "empty --partial").exits(0).warns(gap);
    }
}

#[test]
fn the_advice_for_fewer_targets_can_be_pasted() {
    let (_turn, project) = (one_at_a_time(), workspace());
    project.write("a/Cargo.toml", project.read("a/Cargo.toml") + "[[test]]\nname = 'other'\nharness = false\n");
    project.write("a/tests/other.rs", project.read("a/tests/my-bdd.rs"));
    run(&mut saving(&project, "one", "test -p a --test my-bdd")).exits(0);
    merge(&project, "one").exits(1).says("`cargo cwt test -p a --test my-bdd`");
    run(&mut saving(&project, "one", "cwt test -p a --test my-bdd")).exits(0);
    merge(&project, "one").exits(0);
}
