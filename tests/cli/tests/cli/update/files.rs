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

#[test]
fn a_hard_link_gets_the_new_text_too() {
    let project = Project::with(&stale().replace("old", "older"));
    std::fs::hard_link(project.path(PATH), project.path("twin")).unwrap();
    update(&project, &[]).exits(1);
    assert_eq!([project.read(PATH), project.read("twin")], [0, 1].map(|_| stale().replace("old", "new  ")));
    assert_eq!(project.path("features").read_dir().unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn the_owner_and_the_group_stay() {
    use std::os::unix::fs::{MetadataExt, chown};

    let project = Project::with(&stale());
    // Only root can give a file away. For another user this checks less.
    let _ = chown(project.path(PATH), Some(1234), Some(5678));
    let owner = || project.path(PATH).metadata().map(|file| (file.uid(), file.gid())).unwrap();
    let before = owner();
    update(&project, &[]).exits(1).says("Updated (");
    assert_eq!(owner(), before);
}
