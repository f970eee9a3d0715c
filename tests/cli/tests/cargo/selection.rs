//! Selections and settings that cargo and nextest hand to every member of a workspace.

use crate::project::{Project, Ran, feature};
use crate::workspace::{STEPS, command, who_ran};
use crate::{one_at_a_time, run};

const TWO_RUNNERS: &str = r#"
fn main() {
    let codes = ["specs", "../shared"].map(|path| cwt::Runner::new().features(path).run().code());
    std::process::exit(codes.into_iter().max().unwrap().into());
}
"#;

/// `b` has two runners, whose features only its `main` knows.
fn workspace() -> Project {
    crate::workspace::workspace()
        .and("b/tests/my-bdd.rs", STEPS.replace("cwt::main!();", TWO_RUNNERS))
        .and("b/specs/s.feature", feature(&["@spec Spec: I am spec"]))
        .and("shared/s.feature", feature(&["@shared Shared: I am shared"]))
        .and("loose/l.feature", feature(&["@loose Loose: I am loose"]))
}

fn with(project: &Project, variable: (&str, &str), arguments: &str) -> Ran {
    run(command(project, arguments).env(variable.0, variable.1))
}

#[test]
fn a_tag_must_select_something_in_one_of_the_targets_that_run() {
    let (_turn, project) = (one_at_a_time(), workspace());
    for (tag, expected) in [("@shared", "shared"), ("@spec", "spec"), ("@smoke", "a3")] {
        with(&project, ("CWT_TAGS", tag), "test --workspace").exits(0);
        assert_eq!(who_ran(&project), expected);
    }
    with(&project, ("CWT_TAGS", "@spec"), "nextest run").exits(0);
    assert_eq!(who_ran(&project), "spec");
    for tag in ["@smoek", "@loose"] {
        let ran = with(&project, ("CWT_TAGS", tag), "test --no-fail-fast").exits(101);
        ran.warns("2 targets failed").warns("(from CWT_TAGS)");
    }
    run(&mut command(&project, "test --test my-bdd -- --isolate Shared foo")).exits(0);
    assert_eq!(who_ran(&project), "a3 shared");
}

#[cfg(target_os = "linux")]
#[test]
fn a_target_that_cargo_leaves_out_makes_up_for_nothing() {
    let (_turn, project) = (one_at_a_time(), workspace());
    let tag = ("CWT_TAGS", "@spec");
    for arguments in
        ["test -p a", "test -qpa -p plain", "test --workspace --exclude b", "test --manifest-path a/Cargo.toml"]
    {
        with(&project, tag, arguments).exits(2).warns("package `b`, which this command does not run");
    }
    with(&project, tag, "nextest run -p a").exits(104).warns("which this command does not run");
    run(command(&project, "test").env(tag.0, tag.1).current_dir(project.path("a"))).exits(2);
    with(&project, tag, "test -p a --package=b@0.1.0").exits(0).never_says("cannot see");
    run(&mut command(&project, "test -p b a/features/x.feature")).exits(2).warns("leaves out the tests in ../a");
    project.write("Cargo.toml", project.read("Cargo.toml") + "default-members = ['a']\n");
    with(&project, tag, "test").exits(2);
}

#[test]
fn failed_runs_the_failures_of_whichever_member_has_some() {
    let (_turn, project) = (one_at_a_time(), workspace());
    for failing in ["a2", "shared"] {
        with(&project, ("FAILING", failing), "test --no-fail-fast").exits(101);
        project.journal();
        with(&project, ("CWT_FAILED", "1"), "test").exits(0);
        assert_eq!(who_ran(&project), failing);
        with(&project, ("CWT_FAILED", "1"), "test -p b").exits(2).warns("CWT_FAILED selects nothing");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_feature_at_the_root_runs_where_it_is_included_or_asked_for() {
    let (_turn, project) = (one_at_a_time(), workspace());
    project.write("b/tests/my-bdd.rs", STEPS.replace("main!()", "main!(\"specs\", \"../shared\")"));
    run(&mut command(&project, "test shared/s.feature:3"))
        .exits(0)
        .warns("left to the target `my-bdd` of the package `b`");
    assert_eq!(who_ran(&project), "shared");
    run(&mut command(&project, "test loose/l.feature")).exits(2).warns("among the features of no target");
    run(&mut command(&project, "test -p a -- shared/s.feature loose/l.feature")).exits(0);
    assert_eq!(who_ran(&project), "loose shared");

    let top = project.read("a/Cargo.toml").replace("name = \"a\"", "name = \"top\"") + &project.read("Cargo.toml");
    let project = project.and("Cargo.toml", top).and("tests/my-bdd.rs", STEPS);
    for (packages, name) in [("--workspace", "shared"), ("--workspace", "loose"), ("-p a", "loose")] {
        run(&mut command(&project, &format!("test {packages} {name}/"))).exits(0);
        assert_eq!(who_ran(&project), name, "{packages}");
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
