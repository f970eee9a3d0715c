//! The stored list that `--failed` reads.

use std::path::{Path, PathBuf};

use crate::project::Project;

/// Written by the release that had version 1, for a scenario `B` with the step `* the file b exists`.
const VERSION_1: &str =
    r#"{"version":1,"failed":[{"path":"features/a.feature","name":"B","content":"43a5a56b024f8994"}]}"#;

/// A project in which `A` has failed, and the path of its list.
fn with_a_list(mark: &str) -> (Project, PathBuf) {
    let project = Project::of(&[&format!("A {mark}: the file a exists"), "B: the file b exists"]).and("b", "");
    project.run(&[]).exits(1);
    let folder = Path::new(env!("CARGO_BIN_EXE_probe")).with_file_name("cwt");
    let lists = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut ours = lists.filter(|path| std::fs::read_to_string(path).is_ok_and(|text| text.contains(mark)));
    (project, ours.next().unwrap())
}

fn unique_mark() -> String {
    format!("{:x}", fastrand::u64(..))
}

#[test]
fn a_list_of_version_1_is_read_and_carried_over_whole() {
    let (project, list) = with_a_list(&unique_mark());
    std::fs::write(&list, VERSION_1).unwrap();
    assert_eq!(project.run(&["--failed", "--dry-run"]).exits(0).scenarios(), "B");
    project.run(&["::A"]).exits(1);
    assert!(std::fs::read_to_string(&list).unwrap().starts_with(r#"{"version":2"#));
    project.run(&["--failed"]).exits(1).says("2 Scenarios (1 failed, 1 passed)");
}

#[test]
fn a_damaged_list_stays_an_error_until_a_whole_run_replaces_it() {
    let (project, list) = with_a_list(&unique_mark());
    for damage in ["", "{\"version\":2,\"runn", "{\"version\":3}"] {
        std::fs::write(&list, damage).unwrap();
        project.run(&["::B"]).exits(0).warns("--failed will not know of this run");
        project.run(&["--failed", "--allow-empty"]).exits(2).warns("cannot read");
        project.run(&[]).exits(1);
        project.run(&["--failed"]).exits(1).says("1 Scenario (1 failed)");
    }
}

#[cfg(unix)]
#[test]
fn the_list_is_replaced_and_never_written_in_place() {
    let mark = unique_mark();
    let (project, list) = with_a_list(&mark);
    let reader = std::fs::File::open(&list).unwrap();
    project.write("a", "");
    project.run(&[]).exits(0);
    assert!(std::io::read_to_string(reader).unwrap().contains(&mark));
    assert!(!std::fs::read_to_string(list).unwrap().contains(&mark));
}
