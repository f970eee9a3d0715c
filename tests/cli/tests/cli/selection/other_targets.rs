//! A selection that is empty in one target, and not in another. These tests ask the real cargo, which Wine lacks.

use crate::project::{Project, Ran, feature};

const TARGET: &str = "[[test]]\nname = 'probe'\nharness = false\n";
const ON_CWT: &str = "[dev-dependencies]\ncwt-bdd = '0.1'\n";

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = '{name}'\nedition = '2024'\n{rest}")
}

/// The members `a` and `b` each have a scenario with their name as its tag.
pub fn workspace() -> Project {
    let project = Project::empty().and("Cargo.toml", "workspace = { members = ['crates/*'], resolver = '3' }");
    for member in ["a", "b"] {
        project.write(&format!("crates/{member}/Cargo.toml"), manifest(member, &format!("{TARGET}{ON_CWT}")));
        let source = format!("crates/{member}/tests/probe.rs");
        project.write(&source, "");
        // The program stands for a build of this file.
        let file = std::fs::File::options().write(true).open(project.path(&source)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        let scenario = format!("@{member} only-{member}: the file ok exists");
        project.write(&format!("crates/{member}/features/x.feature"), feature(&[&scenario]));
        project.write(&format!("crates/{member}/ok"), "");
    }
    project
}

pub fn test(project: &Project, member: &str, arguments: &[&str]) -> Ran {
    test_with(project, member, &[], arguments)
}

fn test_with(project: &Project, member: &str, variables: &[(&str, &str)], arguments: &[&str]) -> Ran {
    let mut command = project.command(arguments);
    command.current_dir(project.path(&format!("crates/{member}"))).envs(variables.iter().copied());
    command.output().unwrap().into()
}

fn tagged(project: &Project, member: &str, tags: &str) -> Ran {
    test_with(project, member, &[("CWT_TAGS", tags)], &[])
}

#[test]
fn the_command_line_must_select_something_here_and_the_error_says_where_else_it_would() {
    let project = workspace().and("crates/b/features/y.feature", feature(&["Y: a step that passes"]));
    for arguments in [
        &["-t", "@b"][..],
        &["-n", "only-b"],
        &["-v", "only-b"],
        &["--exact", "features/x.feature::only-b"],
        &["features/y.feature"],
    ] {
        let words = arguments.join(" ");
        test(&project, "a", arguments)
            .exits(2)
            .warns(&format!("cargo test -p b --test probe -- {words}\n"))
            .warns(&format!("cargo cwt test --workspace {words}"));
        test(&project, "b", arguments).exits(0).says("1 passed");
    }
    for arguments in [&["-t", "@c"][..], &["features/z.feature"], &["-t@a", "-n", "only-b"]] {
        test(&project, "a", arguments).exits(2).never_says("cargo test");
    }
}

#[test]
fn a_variable_or_a_setting_must_select_something_in_some_target() {
    let project = workspace();
    for variable in [("CWT_TAGS", "@b"), ("CWT_NAME", "only-b"), ("CWT_EXCLUDE", "x.feature")] {
        project.write("crates/b/features/y.feature", feature(&["Y: a step that passes"]));
        test_with(&project, "a", &[variable], &[]).exits(0).warns("so that is left to b::probe").says("0 Scenarios");
    }
    for member in ["a", "b"] {
        tagged(&project, member, "@c").exits(2).warns("no scenario has the tags @c (from CWT_TAGS)");
        test_with(&project, member, &[("CWT_TAGS", "@a"), ("CWT_NAME", "only-b")], &[]).exits(2);
    }
    project.write(".config/cwt.toml", "profile.default.tags = '@b'");
    test(&project, "a", &[]).exits(0).warns("left to b::probe");
    test(&project, "a", &["a-unit-test"]).exits(0);
}

#[test]
fn a_path_or_a_flag_beside_a_variable_is_still_meant_for_this_target() {
    let project = workspace();
    for arguments in [&["features"][..], &["-n", "only"]] {
        test_with(&project, "a", &[("CWT_TAGS", "@b")], arguments).exits(2);
    }
}

#[test]
fn each_package_has_its_own_settings() {
    let project = workspace().and("crates/a/.config/cwt.toml", "profile.default.tags = '@b'");
    test(&project, "a", &[]).exits(2);
    project.write("crates/b/.config/cwt.toml", "profile.default.exclude = 'x.feature'");
    tagged(&project, "a", "@b").exits(2);
}

#[test]
fn a_target_may_have_any_feature_of_its_package_until_it_has_run() {
    let project = workspace().and("crates/b/drafts/d.feature", feature(&["@draft D: a step that passes"]));
    tagged(&project, "a", "@draft").exits(0).warns("not known until it has run");
    tagged(&project, "b", "@draft").exits(2).warns("error: no scenario has the tags @draft");
    tagged(&project, "a", "@draft").exits(2);
    tagged(&project, "a", "@b").exits(0).never_says("not known");
    project.write("crates/b/tests/probe.rs", "cwt::main!(\"drafts\");");
    tagged(&project, "a", "@draft").exits(0);
}

#[test]
fn a_member_counts_if_it_has_a_test_with_its_own_main_that_reaches_cwt() {
    let project = workspace()
        .and(
            "crates/steps/Cargo.toml",
            manifest("steps", "[dependencies]\nbdd = { package = 'cwt-bdd', version = '0.1' }"),
        )
        .and("crates/steps/src/lib.rs", "")
        .and("crates/tested/Cargo.toml", manifest("tested", ON_CWT))
        .and("crates/tested/src/lib.rs", "");
    for (rest, status) in [
        (format!("{TARGET}[dev-dependencies]\nsteps.path = '../steps'"), 0),
        (format!("{TARGET}[target.'cfg(all())'.dev-dependencies]\ncwt-bdd = '0.1'"), 0),
        (format!("{TARGET}[dev-dependencies]\ntested.path = '../tested'"), 2),
        (format!("{TARGET}test = false\n{ON_CWT}"), 2),
        (ON_CWT.to_owned(), 2),
        (TARGET.to_owned(), 2),
    ] {
        project.write("crates/b/Cargo.toml", manifest("b", &rest));
        tagged(&project, "a", "@b").exits(status);
    }
    // However it has reached cwt, it has now shown that it runs features.
    test(&project, "b", &[]).exits(0);
    tagged(&project, "a", "@b").exits(0);
}

#[test]
fn without_an_answer_from_cargo_nothing_is_excused() {
    let variables = [("CWT_TAGS", "@b"), ("CARGO", "no-such-cargo")];
    test_with(&workspace(), "a", &variables, &[]).exits(2).warns("cannot ask cargo");
}

#[test]
fn failed_is_no_error_after_an_earlier_member_has_cleared_its_list() {
    let project = workspace();
    let rerun = |member| test_with(&project, member, &[("CWT_FAILED", "1")], &[]);
    std::fs::remove_file(project.path("crates/a/ok")).unwrap();
    test(&project, "a", &[]).exits(1);
    rerun("b").exits(0);
    test(&project, "b", &["--failed"]).exits(2).warns("cargo test -p a --test probe -- --failed");
    project.write("crates/a/ok", "");
    rerun("a").exits(0).says("1 passed");
    rerun("b").exits(0);
    for member in ["a", "b"] {
        rerun(member).exits(2).warns("CWT_FAILED selects nothing");
    }
}

#[test]
fn the_list_and_the_record_of_a_target_that_is_gone_excuse_nothing() {
    let project = workspace();
    let rerun = || test_with(&project, "a", &[("CWT_FAILED", "1")], &[]);
    std::fs::remove_file(project.path("crates/b/ok")).unwrap();
    test(&project, "b", &[]).exits(1);
    rerun().exits(0);
    project.write("crates/b/Cargo.toml", manifest("b", ON_CWT));
    rerun().exits(2);
    tagged(&project, "a", "@b").exits(2);
}
