//! Names, and what a suite takes from its runner.

use super::{listed, run};
use crate::project::{Project, feature};

fn project() -> Project {
    Project::of(&["A: note a"]).and("specs/b.feature", feature(&["B: note b"]))
}

#[test]
fn a_name_that_is_unusable_or_taken_runs_nothing() {
    let project = project();
    for name in ["", "a::b", "a b", "a/b", "-a", "a.feature"] {
        run(&project, &format!("{name},suites::web"), &[]).exits(2).warns("cannot be a suite's name");
    }
    for arguments in [&[][..], &["--list"], &["--steps"], &["--repl", "a::"]] {
        run(&project, "a,suites::web;a,suites::direct", arguments).exits(2).warns("two suites are named `a`");
    }
    assert_eq!(project.journal(), "");
}

#[test]
fn a_suite_takes_from_its_runner_what_it_does_not_say() {
    let project = project();
    run(&project, "*,suites::direct,specs;one,,features;two,suites::web", &[]).exits(0);
    assert_eq!(project.journal(), "open direct, direct a, close direct, open web, web b, close web");
    assert_eq!(listed(&project, "only,suites::web", &[]), "only::a::A");
}

#[test]
fn what_the_runner_names_and_no_suite_uses_is_an_error() {
    let project = project();
    run(&project, "*,,specs;one,suites::web,features", &[]).exits(2).warns("no suite uses the runner's features");
    run(&project, "*,suites::direct;one,suites::web", &[]).exits(2).warns("no suite uses the runner's definitions");
}

#[test]
fn a_suite_without_features_is_an_error_though_another_has_some() {
    let ran = run(&project(), "one,suites::web;two,suites::web,spces", &[]);
    ran.exits(2).warns("nothing is found at `spces`");
}
