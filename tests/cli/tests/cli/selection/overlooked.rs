//! Warnings about features that are there and do not run.

use crate::project::{Project, feature};

fn project() -> Project {
    Project::of(&["A: a step that passes"])
}

#[test]
fn a_file_that_is_nearly_named_as_a_feature_gets_a_warning() {
    for (name, intended) in [
        ("b.features", "b.feature"),
        ("b.featur", "b.feature"),
        ("b.v2.Faeture", "b.v2.feature"),
        ("b.feature.txt", "b.feature"),
        ("b.feature.markdown", "b.feature.md"),
        ("b.features.md", "b.feature.md"),
    ] {
        let project = project().and(&format!("features/deep/{name}"), "");
        let ran = project.run(&[]).exits(0).warns(&format!("warning: features/deep/{name} is not run"));
        ran.warns(&format!("rename it to {intended},"));
    }
}

#[test]
fn it_is_given_once_and_only_where_the_file_would_have_run() {
    let project = project().and("features/b.features", "");
    project.run(&["--deny-warnings"]).exits(2);
    for arguments in [&["features", "features/"][..], &["features/*.feature"]] {
        assert_eq!(project.run(arguments).exits(0).stderr.matches("warning").count(), 1, "{arguments:?}");
    }
    for arguments in [&["features/a.feature"][..], &["features/a*.feature"], &["--exclude", "b.*"]] {
        project.run(arguments).exits(0).never_warns();
    }
    project.run(&["features/b*.feature"]).exits(2).warns("features/b.features is not run");
}

#[test]
fn backups_snapshots_and_generated_files_get_none() {
    let project = project();
    let endings = ["~", ".bak", ".orig", ".cs", ".snap", ".ast.ndjson", ".md~", "1", ".rej"];
    let others =
        ["#a.feature#", ".a.feature.swp", "._a.features", "features.md", "feature.txt", "a.fixture", ".features"];
    for name in endings.map(|ending| format!("a.feature{ending}")).iter().map(String::as_str).chain(others) {
        project.write(&format!("features/{name}"), "");
    }
    project.and("features/old.features/readme", "").run(&[]).exits(0).never_warns();
}

#[test]
fn features_in_the_second_default_folder_get_one_if_they_are_passed_over() {
    let project = project().and("tests/features/steps.rs", "");
    project.run(&[]).exits(0).never_warns();
    project.write("tests/features/b.feature", feature(&["B: a step that passes"]));
    assert_eq!(project.run(&[]).exits(0).warns("warning: tests/features/ is not run").scenarios(), "A");
    project.run(&["features"]).exits(0).never_warns();
    project.run(&["--exclude", "tests/features"]).exits(0).never_warns();
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../tests/features", project.path("features/more")).unwrap();
        assert_eq!(project.run(&[]).exits(0).never_warns().scenarios(), "A B");
    }
}
