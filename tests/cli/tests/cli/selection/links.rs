//! Symbolic links among the features.

use std::os::unix::fs::symlink;

use super::other_targets::{test, workspace};
use crate::project::{Project, feature};

fn failing(name: &str) -> String {
    feature(&[&format!("{name}: a step that fails")])
}

#[test]
fn a_dead_link_that_may_have_been_a_folder_of_features_is_an_error() {
    let project =
        Project::of(&["A: a step that passes"]).and("features/.venv/x", "").and("features/node_modules/x", "");
    for link in ["data.json", "libx.so.1", ".cache", ".venv/python", "node_modules/tsc"] {
        symlink("gone", project.path(&format!("features/{link}"))).unwrap();
    }
    project.run(&[]).exits(0).never_warns();
    for (name, target) in [("shared", "gone"), ("shared", "shared"), ("v1.2", "gone"), ("b.features", "gone")] {
        let link = &format!("features/{name}");
        let said = format!("cannot read {link}: it is a link that leads nowhere");
        symlink(target, project.path(link)).unwrap();
        for paths in [&[][..], &["features/**/*.feature"], &["features/*"]] {
            project.run(paths).exits(2).warns(&said);
            project.run(&[paths, &["--exclude", link]].concat()).exits(0);
        }
        for rest in ["", "/", "/*.feature", "/a.feature:3"] {
            project.run(&[&format!("{link}{rest}"), "--allow-empty"]).exits(2).warns(&said);
        }
        project.run(&["--exclude", &format!("{link}/**")]).exits(0);
        project.run(&["features/*.feature", "features/a*/**/*.feature", "--allow-empty"]).exits(0);
        std::fs::remove_file(project.path(link)).unwrap();
    }
}

#[test]
fn a_link_upwards_is_a_loop() {
    let inner = feature(&["Inner: a step that passes"]);
    let project = Project::with(&failing("Outer")).and("features/inner/b.feature", inner);
    symlink("..", project.path("features/inner/up")).unwrap();
    assert_eq!(project.run(&["features/inner"]).exits(0).scenarios(), "Inner");
}

#[test]
fn what_a_member_s_features_link_to_is_its_own() {
    for folder in ["shared", "crates/b/features/more", "crates/b/specs"] {
        let project = workspace().and(&format!("{folder}/s.feature"), failing("S"));
        symlink(project.path(folder), project.path("crates/a/features/linked")).unwrap();
        for argument in ["features", "crates/a/features", "crates/a/features/linked", "features/**/*.feature", folder] {
            test(&project, "a", &[argument]).exits(1).says("Scenario: S");
        }
    }
}
