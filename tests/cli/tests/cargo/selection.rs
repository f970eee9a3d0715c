//! Selections and settings that cargo and nextest hand to every member of a workspace.

use crate::project::{Project, Ran, feature};
use crate::workspace::{STEPS, command, who_ran};
use crate::{one_at_a_time, run};

/// `b` has features that only its `main` knows.
fn workspace() -> Project {
    crate::workspace::workspace()
        .and("b/tests/my-bdd.rs", STEPS.replace("main!()", r#"main!(concat!("spe", "cs"), "../shared")"#))
        .and("b/specs/s.feature", feature(&["@spec Spec: I am spec"]))
        .and("shared/s.feature", feature(&["@shared Shared: I am shared"]))
        .and("loose/l.feature", feature(&["@loose Loose: I am loose"]))
}

fn with(project: &Project, variable: (&str, &str), arguments: &str) -> Ran {
    run(command(project, arguments).env(variable.0, variable.1))
}

#[test]
fn a_variable_must_select_something_in_one_of_the_workspace_s_targets() {
    let (_turn, project) = (one_at_a_time(), workspace());
    for (tag, expected) in [("@shared", "shared"), ("@spec", "spec"), ("@smoke", "a3")] {
        with(&project, ("CWT_TAGS", tag), "test --workspace").exits(0);
        assert_eq!(who_ran(&project), expected);
    }
    with(&project, ("CWT_TAGS", "@spec"), "nextest run").exits(0);
    assert_eq!(who_ran(&project), "spec");
    with(&project, ("CWT_TAGS", "@spec"), "test -p a").exits(0).warns("left to b::my-bdd");
    for tag in ["@smoek", "@loose"] {
        let ran = with(&project, ("CWT_TAGS", tag), "test --no-fail-fast").exits(101);
        ran.warns("2 targets failed").warns("(from CWT_TAGS)");
    }
}

#[test]
fn an_argument_is_meant_for_each_target_that_gets_it_however_cargo_is_started() {
    let (_turn, project) = (one_at_a_time(), workspace());
    project.write(".cargo/config.toml", "alias.only-a = 'test -p a --test my-bdd'");
    for start in ["test -p a --test my-bdd", "only-a"] {
        run(&mut command(&project, &format!("{start} -- b/specs/s.feature loose"))).exits(0);
        assert_eq!(who_ran(&project), "loose spec");
        let ran = run(&mut command(&project, &format!("{start} -- -t @spec"))).exits(2);
        let advised = ran.stderr.lines().find_map(|line| line.split_once("b::my-bdd: cargo ")).unwrap().1;
        run(&mut command(&project, advised)).exits(0);
        assert_eq!(who_ran(&project), "spec");
    }
}

#[test]
fn failed_runs_the_failures_of_whichever_member_has_some() {
    let (_turn, project) = (one_at_a_time(), workspace());
    for failing in ["a2", "shared"] {
        with(&project, ("FAILING", failing), "test --no-fail-fast").exits(101);
        project.journal();
        with(&project, ("CWT_FAILED", "1"), "test").exits(0);
        assert_eq!(who_ran(&project), failing);
        with(&project, ("CWT_FAILED", "1"), "test").exits(2).warns("CWT_FAILED selects nothing");
    }
}

#[test]
fn settings_hold_under_nextest() {
    let settings = "
        [profile.default]
        quiet = true
        report = ['message:-', 'junit:target/out.xml']
        [profile.shard]
        shard = '2/2'
        [profile.failed]
        failed = true
        [profile.ignored]
        include-ignored = true
        skip = ['Same', 'One']
    ";
    let (_turn, project) = (one_at_a_time(), crate::workspace::workspace().and(".config/cwt.toml", settings));
    with(&project, ("FAILING", "b1"), "nextest run --no-fail-fast").exits(100);
    assert_eq!(who_ran(&project), "a1 a2 a3 b1 b2");
    for (profile, expected) in [("failed", "b1"), ("shard", "a2 b2"), ("ignored", "a3 b2 b3")] {
        with(&project, ("CWT_PROFILE", profile), "nextest run").exits(0);
        assert_eq!(who_ran(&project), expected, "{profile}");
    }
}

#[test]
fn the_command_for_a_target_with_two_runners_can_be_pasted() {
    let (_turn, project) = (one_at_a_time(), workspace());
    let main = r#"fn main() { for it in ["features", "specs"] { drop(cwt::Runner::new().features(it).run()); } }"#;
    project.write("b/tests/my-bdd.rs", STEPS.replace("cwt::main!();", main));
    run(&mut command(&project, "test -p b")).exits(0);
    project.journal();
    let ran = run(&mut command(&project, "test -p a --test my-bdd -- -t @spec")).exits(2);
    let advised = ran.stderr.lines().find_map(|line| line.split_once("b::my-bdd: cargo ")).unwrap().1;
    run(&mut command(&project, advised)).exits(0);
    assert_eq!(who_ran(&project), "spec");
}
