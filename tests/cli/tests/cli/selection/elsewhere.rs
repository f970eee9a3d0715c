//! A selection that is empty in one member or runner, and not in another.

use crate::project::{Project, Ran, feature};

const TARGET: &str = "test = [{ name = 'probe', harness = false }]\ndev-dependencies.cwt-bdd = '0.1'";

pub fn workspace() -> Project {
    let project = Project::empty().and("Cargo.toml", "workspace.members = ['crates/*']");
    for member in ["a", "b"] {
        project.write(&format!("crates/{member}/Cargo.toml"), format!("package.name = '{member}'\n{TARGET}"));
        project.write(&format!("crates/{member}/tests/probe.rs"), "cwt::main!();");
        let scenario = format!("@{member} only-{member}: the file ok exists");
        project.write(&format!("crates/{member}/features/x.feature"), feature(&[&scenario]));
        project.write(&format!("crates/{member}/ok"), "");
    }
    project
}

/// Starts a member's test as a cargo would whose command line cannot be read.
pub fn test(project: &Project, member: &str, arguments: &[&str]) -> Ran {
    let mut command = project.command(arguments);
    command.current_dir(project.path(&format!("crates/{member}"))).env("CARGO_PKG_NAME", member);
    command.output().unwrap().into()
}

#[test]
fn what_selects_something_in_another_member_is_a_note_and_a_misspelling_is_an_error() {
    let project = workspace();
    for arguments in [["-t", "@b"], ["-n", "only-b"], ["-v", "only-b"], ["--exact", "features/x.feature::only-b"]] {
        test(&project, "a", &arguments).exits(0).warns("left to the target `probe` of the package `b`; cwt cannot see");
        test(&project, "b", &arguments).exits(0).says("1 passed");
    }
    for arguments in [&["-t", "@c"][..], &["-n", "only-c"], &["-v", "only-b", "only-c"], &["-t@a", "-n", "only-b"]] {
        test(&project, "a", arguments).exits(2);
        test(&project, "b", arguments).exits(2);
    }
}

#[test]
fn a_program_that_is_started_by_itself_relies_on_no_other() {
    let project = workspace();
    let ran = Ran::from(project.command(&["-t@b"]).current_dir(project.path("crates/a")).output().unwrap());
    ran.exits(2).warns("package `b`, which this command does not run");
}

#[test]
fn the_other_member_s_settings_count() {
    let project = workspace().and("crates/a/.config/cwt.toml", "profile.default.tags = '@b'");
    test(&project, "a", &[]).exits(2);
    project.write("crates/b/.config/cwt.toml", "profile.default.exclude = 'x.feature'");
    test(&project, "a", &["-t@b"]).exits(2);
}

#[test]
fn a_guess_about_a_member_lasts_only_until_it_has_run() {
    let project = workspace().and("crates/b/drafts/d.feature", feature(&["@draft D: a step that passes"]));
    std::fs::File::options()
        .write(true)
        .open(project.path("crates/b/tests/probe.rs"))
        .and_then(|source| source.set_modified(std::time::UNIX_EPOCH))
        .unwrap();
    test(&project, "a", &["-t@draft"]).exits(0);
    std::fs::remove_file(project.path("crates/a/tests/probe.rs")).unwrap();
    test(&project, "b", &["-t@draft"]).exits(2).warns("error: no scenario has the tags @draft");
    test(&project, "a", &["-t@draft"]).exits(2);
}

#[test]
fn failed_is_no_error_after_an_earlier_member_has_cleared_its_list() {
    let project = workspace();
    std::fs::remove_file(project.path("crates/a/ok")).unwrap();
    test(&project, "a", &[]).exits(1);
    test(&project, "b", &["--failed"]).exits(0);
    project.write("crates/a/ok", "");
    test(&project, "a", &["--failed"]).exits(0).says("1 passed");
    test(&project, "b", &["--failed"]).exits(0);
    for member in ["a", "b"] {
        test(&project, member, &["--failed"]).exits(2).warns("--failed selects nothing");
    }
}

#[test]
fn the_list_and_the_record_of_a_target_that_is_gone_excuse_nothing() {
    let project = workspace();
    std::fs::remove_file(project.path("crates/b/ok")).unwrap();
    test(&project, "b", &[]).exits(1);
    test(&project, "a", &["--failed"]).exits(0);
    project.write("crates/b/Cargo.toml", format!("package.name = 'b'\n{}", TARGET.replace("probe", "renamed")));
    test(&project, "a", &["--failed"]).exits(2);
    project.write("crates/b/Cargo.toml", "package.name = 'b'");
    test(&project, "a", &["-t@b"]).exits(2);
}

#[test]
fn failed_is_no_error_in_the_other_runners_of_one_main() {
    for order in ["catch_all steps", "steps catch_all"] {
        let project = Project::of(&["B: the file b exists"]);
        let run = |arguments| project.run_with(("PROBE", order), arguments);
        run(&[]).exits(1);
        project.write("b", "");
        assert_eq!(run(&["--failed"]).exits(0).scenarios(), "B");
        run(&["--failed"]).exits(2);
    }
}

#[test]
fn an_error_that_waits_for_a_later_runner_stands_if_none_comes() {
    let project = Project::of(&["A: a step that passes"]).and("more/m.feature", feature(&["@m M: a step that passes"]));
    for arguments in [&["-t@m"][..], &["-t@m", "--list"], &["-t@m", "--isolate"]] {
        project.run(arguments).exits(2).warns("error: no scenario has the tags @m (from --tags), in any runner");
    }
}
