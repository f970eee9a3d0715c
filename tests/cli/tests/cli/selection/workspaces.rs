//! Finding the package, and leaving a path to the member that it is in.

use crate::project::{Project, Ran, feature};

const TEST: &str = "[[test]]\nname = 'probe'\nharness = false\n";
const ON_CWT: &str = "[dev-dependencies]\ncwt-bdd = '0.1'\n";

fn passing(name: &str) -> String {
    feature(&[&format!("{name}: a step that passes")])
}

fn package(name: &str, rest: &str) -> String {
    format!("package.name = '{name}'\n{rest}")
}

/// The members `a` and `b` each have a cwt target and a scenario of their own name.
fn workspace() -> Project {
    let top = "workspace = { members = ['*'], exclude = ['apart'], dependencies.bdd.package = 'cwt-bdd' }";
    let project = Project::empty().and("Cargo.toml", top).and("shared/s.feature", passing("S"));
    for member in ["a", "b"] {
        project.write(&format!("{member}/Cargo.toml"), package(member, &format!("{TEST}{ON_CWT}")));
        project.write(&format!("{member}/features/x.feature"), passing(member));
    }
    project
}

fn in_b(project: &Project, arguments: &[&str]) -> Ran {
    project.command(arguments).current_dir(project.path("b")).output().unwrap().into()
}

#[test]
fn a_path_in_another_member_is_left_to_that_member() {
    let project = workspace();
    let in_b = |argument| in_b(&project, &[argument]);
    assert_eq!(in_b("b/features/x.feature").exits(0).says("  features/x.feature:3").scenarios(), "b");
    assert_eq!(in_b("a/features/x.feature:3").exits(0).warns("belongs to the package in ../a").scenarios(), "");
    assert_eq!(in_b("*/features/x.feature").exits(0).scenarios(), "b");
    assert_eq!(in_b("../a/features").exits(0).scenarios(), "a");
    assert_eq!(in_b("a/../b/features").exits(0).scenarios(), "b");
    assert_eq!(in_b("shared").exits(0).says("../shared/s.feature:3").scenarios(), "S");
    in_b("a/features/y.feature").exits(2);
}

#[test]
fn a_filter_beside_another_member_s_path_is_left_to_that_member() {
    let project = workspace();
    in_b(&project, &["a/features", "::a"]).exits(0);
    in_b(&project, &["b/features", "::a"]).exits(2);
}

#[test]
fn a_member_may_reach_cwt_in_any_way_that_cargo_allows() {
    let project = workspace()
        .and("steps/Cargo.toml", package("steps", "dependencies.inner.path = 'inner'"))
        .and("steps/inner/Cargo.toml", package("inner", "dependencies.bdd.workspace = true"));
    for rest in [
        format!("{TEST}[dependencies]\nrenamed = {{ package = 'cwt-bdd' }}"),
        format!("{TEST}[dev-dependencies.bdd]\nworkspace = true"),
        format!("{TEST}[target.'cfg(all())'.dev-dependencies]\ncwt-bdd = '0.1'"),
        format!("{TEST}[dev-dependencies]\nsteps = {{ path = '../steps' }}"),
        format!("test = [{{ name = 'unit' }}, {{ name = 'bdd', harness = false }}]\n{ON_CWT}"),
    ] {
        project.write("a/Cargo.toml", package("a", &rest));
        in_b(&project, &["a/features"]).exits(0).warns("belongs to the package in ../a");
    }
}

#[test]
fn a_path_in_a_member_that_may_not_run_it_is_an_error() {
    let project = workspace().and("lib/Cargo.toml", package("lib", &format!("dependencies.a.path = '../a'\n{ON_CWT}")));
    for rest in [
        ON_CWT.to_owned(),
        format!("{TEST}# cwt-bdd = '0.1'"),
        format!("{TEST}[dependencies]\ncwt-bdd = {{ package = 'other' }}"),
        format!("{TEST}[dependencies]\nlib.path = '../lib'"),
        format!("{TEST}test = false\n{ON_CWT}"),
        format!("{TEST}required-features = ['bdd']\n{ON_CWT}"),
        format!("[[test]]\nname = 'bdd'\n[[bench]]\nname = 'speed'\nharness = false\n{ON_CWT}"),
    ] {
        project.write("a/Cargo.toml", package("a", &rest));
        in_b(&project, &["a/features"]).exits(2).warns("the package in ../a has no cwt target");
    }
    in_b(&project, &["*/features/x.feature"]).exits(2).warns("../a has no cwt target");
    in_b(&project, &["a/features", "--allow-empty"]).exits(0);
    assert_eq!(in_b(&project, &["../a/features"]).exits(0).scenarios(), "a");
}

#[test]
fn a_package_that_is_no_member_is_left_nothing() {
    let project = workspace();
    for (name, rest) in [("apart", ""), ("nested", "[workspace]")] {
        project.write(&format!("{name}/Cargo.toml"), package(name, &format!("{TEST}{ON_CWT}{rest}")));
        project.write(&format!("{name}/x.feature"), passing(name));
        assert_eq!(in_b(&project, &[name]).exits(0).scenarios(), name);
    }
}

#[test]
fn a_table_s_heading_inside_a_string_makes_no_workspace() {
    let project = workspace();
    project.write("b/Cargo.toml", package("b", "package.description = '''\n[workspace]\n'''"));
    assert_eq!(in_b(&project, &["shared"]).exits(0).scenarios(), "S");
}

#[test]
fn started_elsewhere_the_program_finds_its_package_but_is_not_misled_by_an_inherited_variable() {
    let project = workspace().and("features/top.feature", passing("top")).and("own/features/o.feature", passing("own"));
    let start = |folder: &str, package: &str, arguments: &[&str]| {
        let mut command = project.command(arguments);
        command.current_dir(project.path(folder)).env("CARGO_MANIFEST_DIR", project.path(package));
        Ran::from(command.output().unwrap())
    };
    assert_eq!(start("a", "a", &[]).exits(0).never_warns().scenarios(), "a");
    start("shared", "a", &[]).exits(0).says("Scenario: a  features/x.feature:3").warns("CARGO_MANIFEST_DIR");
    assert_eq!(start("shared", "a", &["--isolate", "--exact", "features/x.feature::a"]).exits(0).scenarios(), "a");
    assert_eq!(start("shared", "own", &[]).exits(0).scenarios(), "own");
    assert_eq!(start("", "a", &[]).exits(0).scenarios(), "a");

    assert_eq!(start("own", "a", &[]).exits(0).never_warns().scenarios(), "own");
    assert_eq!(start("b", "a", &[]).exits(0).scenarios(), "b");
    start("shared", "a", &["s.feature"]).exits(0).says("Scenario: S  s.feature:3");
    project.write("a/Cargo.toml", package("a", "[[test]]\nname = 'another'"));
    start("shared", "a", &[]).exits(2).warns("there are no features");
    assert_eq!(start("", "a", &[]).exits(0).scenarios(), "top");
}
