//! How an update treats the file itself.

use super::{PATH, STALE, feature, update};
use crate::project::Project;

fn stale() -> String {
    feature(&format!("Scenario: A; {STALE}"))
}

#[test]
fn a_file_that_has_changed_meanwhile_is_left() {
    let project = Project::with(&(stale() + "* a step that edits the feature\n")).and("features/b.feature", stale());
    let ending = format!("  features/b.feature:4\n\nNot updated:\n  {PATH}:4\n    the file has changed");
    update(&project, &[]).exits(1).says(&ending);
    assert_eq!(project.read(PATH), "Feature: Edited\n");
}

#[test]
fn a_read_only_file_is_left() {
    let project = Project::with(&stale());
    let mut permissions = project.path(PATH).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(project.path(PATH), permissions).unwrap();
    update(&project, &[]).exits(1).says("the file cannot be written (it is read-only)").never_says("Updated (");
    assert_eq!(project.read(PATH), stale());
}

#[cfg(unix)]
#[test]
fn a_link_and_permissions_stay_and_nothing_is_left_behind() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::empty().and("real/text", stale()).and("features/notes", "");
    std::fs::set_permissions(project.path("real/text"), PermissionsExt::from_mode(0o750)).unwrap();
    symlink("../real/text", project.path(PATH)).unwrap();
    update(&project, &[]).exits(1);
    assert_eq!(project.read("real/text"), stale().replace("old", "new"));
    assert!(project.path(PATH).is_symlink());
    assert_eq!(project.path("real/text").metadata().unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(project.path("real").read_dir().unwrap().count(), 1);
}
