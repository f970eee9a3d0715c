//! What saved Rust and settings rerun.

use rustix::process::Signal;

use crate::project::{OTHER_STEPS, Project, feature};
use crate::screen::Screen;

const OTHER: &str = "tests/bdd/other.rs";

#[test]
fn everything_reruns_with_failures_first_and_a_build_error_is_outlived() {
    let project = Project::new("rebuilt");
    project.write("features/a.feature", &(feature(&["one"]) + "Scenario: other\n* another notes other\n"));
    project.write("features/b.feature", &(feature(&["two", "bad"]) + "* it fails\n"));
    let mut screen = Screen::of(&project, &[]);
    screen.settles_with(&["1 scenario failing"]);
    assert_eq!(project.notes(), "one other two bad");

    project.write(OTHER, "fn broken() -> u8 { no_such_name }");
    screen.settles_with(&["Building", "no_such_name", "Nothing runs until the build is mended."]);
    project.edit("features/a.feature", "note one", "note 1");
    screen.settles_with(&["Nothing runs until the build is mended."]);
    assert_eq!(project.notes(), "");

    project.write(OTHER, &OTHER_STEPS.replace("&word", "&word.to_uppercase()"));
    screen.settles_with(&["Running everything", "1 scenario failing"]);
    assert_eq!(project.notes(), "bad OTHER 1 two");

    project.edit("Cargo.toml", "[package]", "[package");
    screen.settles_with(&["error", "Nothing runs until the build is mended."]);
    project.edit("Cargo.toml", "[package", "[package]");
    screen.settles_with(&["Running everything"]);
    assert_eq!(project.notes(), "bad 1 OTHER two");

    project.write(".config/cwt.toml", "[profile.default]\nname = 'two'\n");
    screen.settles_with(&["No failures in 1 scenario."]);
    assert_eq!(project.notes(), "two");
}

#[test]
fn it_needs_no_terminal_and_what_a_run_writes_starts_no_other() {
    let project = Project::new("piped");
    project.write("features/a.feature", &(feature(&["one", "two"]) + "* I litter\n"));
    let mut screen = Screen::without_terminal(&project, &[]);
    screen.settles_with(&["No failures in 2 scenarios."]);
    // Anything that the litter had started would come before the second of these runs, or cancel it.
    for (old, new) in [("note two", "note 2"), ("note one", "note 1")] {
        project.edit("features/a.feature", old, new);
        let seen = screen.settles_with(&["Partial run: 1 of 2"]);
        assert!(seen.matches("──").count() == 1 && !seen.contains('\x1b'), "{seen}");
    }
    assert_eq!(project.notes(), "one two 2 1");
    screen.signal(Signal::INT);
    assert_eq!(screen.exit_status(), Some(130));
}

#[test]
fn a_dependency_of_a_dependency_is_watched_outside_the_workspace() {
    let project = Project::new("indirect");
    let far = Project::new("unused");
    far.write("Cargo.toml", "[workspace]\nmembers = ['near', 'far']\n");
    for (name, rest) in [("near", "far.path = '../far'"), ("far", "")] {
        far.write(&format!("{name}/Cargo.toml"), &format!("[package]\nname = '{name}'\n[dependencies]\n{rest}\n"));
        far.write(&format!("{name}/src/lib.rs"), "");
    }
    project.edit("Cargo.toml", "[[test]]", &format!("near.path = '{}'\n[[test]]", far.path("near").display()));
    project.write("features/a.feature", &feature(&["one"]));
    let mut screen = Screen::of(&project, &[]);
    screen.settles_with(&["No failures in 1 scenario."]);
    far.write("far/src/lib.rs", "broken");
    screen.settles_with(&["Nothing runs until the build is mended."]);
}
