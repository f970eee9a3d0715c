//! Finding the package, its workspace, and the paths in it.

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
    start("shared", "a", &[]).exits(0).says("Scenario: a  a/features/x.feature:3").warns("CARGO_MANIFEST_DIR");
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

#[test]
fn a_target_runs_every_path_that_it_is_given() {
    let project = workspace();
    let in_b = |argument| in_b(&project, &[argument]);
    assert_eq!(in_b("b/features/x.feature").exits(0).says("  b/features/x.feature:3").scenarios(), "b");
    assert_eq!(in_b("a/features/x.feature:3").exits(0).says("  a/features/x.feature:3").scenarios(), "a");
    assert_eq!(in_b("*/features/x.feature").exits(0).scenarios(), "a b");
    assert_eq!(in_b("../a/features").exits(0).scenarios(), "a");
    assert_eq!(in_b("a/../b/features").exits(0).scenarios(), "b");
    assert_eq!(in_b("shared").exits(0).says("  shared/s.feature:3").scenarios(), "S");
    in_b("a/features/y.feature").exits(2);
}

#[test]
fn a_package_that_the_workspace_excludes_has_nothing_of_it() {
    let project = workspace().and("apart/Cargo.toml", package("apart", "")).and(".config/cwt.toml", "no TOML");
    let ran = Ran::from(project.command(&["shared/s.feature"]).current_dir(project.path("apart")).output().unwrap());
    ran.exits(2).warns("nothing is found").never_says("TOML");
}

#[test]
fn a_package_may_name_a_workspace_that_it_is_not_inside() {
    let project = Project::empty()
        .and("root/Cargo.toml", "workspace.members = ['../b']")
        .and("root/.config/cwt.toml", "profile.default.report = 'junit:out.xml'")
        .and("root/shared/s.feature", passing("S"))
        .and("b/Cargo.toml", package("b", "package.workspace = '../root'"))
        .and("b/features/x.feature", passing("b"));
    assert_eq!(in_b(&project, &[]).exits(0).scenarios(), "b");
    assert!(project.read("root/out.xml").contains(r#"file="../b/features/x.feature""#));
    assert_eq!(in_b(&project, &["shared"]).exits(0).says("../root/shared/s.feature:3").scenarios(), "S");
}
