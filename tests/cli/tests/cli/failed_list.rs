//! The stored list that `--failed` reads.

use std::path::{Path, PathBuf};

use crate::project::{Project, feature};

/// Written by the release that had version 1, for a scenario `B` with the step `* the file b exists`.
const VERSION_1: &str =
    r#"{"version":1,"failed":[{"path":"features/a.feature","name":"B","content":"43a5a56b024f8994"}]}"#;

/// The same in version 2, as commit 8dbefd4 writes it.
const VERSION_2: &str = r##"{"version":2,"runners":{"probe::steps#1":[{"path":"features/a.feature","name":"B","content":"43a5a56b024f8994"}]}}"##;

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
fn a_list_of_an_earlier_release_is_read_and_carried_over_whole() {
    for written in [VERSION_1, VERSION_2] {
        let (project, list) = with_a_list(&unique_mark());
        std::fs::write(&list, written).unwrap();
        assert_eq!(project.run(&["--failed", "--dry-run"]).exits(0).scenarios(), "B");
        project.run(&["::A"]).exits(1);
        assert!(std::fs::read_to_string(&list).unwrap().starts_with(r#"{"version":2"#));
        project.run(&["--failed"]).exits(1).says("2 Scenarios (1 failed, 1 passed)");
    }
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

const SETTINGS: &str = ".config/cwt.toml";
const PASSES: &str = "a step that passes";

#[test]
fn all_that_a_crashed_run_had_selected_counts_as_failed_until_it_passes() {
    let scenarios = |b: &str| {
        let others = ["C: the file c exists", "@x X: a step that fails", "@ignore I: a step that fails"];
        feature(&[&["A: the file a exists", &format!("B: {b}")], &others[..]].concat())
    };
    for selection in [["-t", "not (@x or @y)"], ["--skip", "::X"]] {
        let project = Project::with(&scenarios("the process aborts")).and("c", "");
        project.run(&[&selection[..], &["--test-threads=1"]].concat()).never_says("Scenarios (");
        project.write("features/a.feature", scenarios(PASSES));
        let ran = project.run(&["--failed", "--dry-run"]).exits(0).warns("an earlier run never ended");
        assert_eq!(ran.scenarios(), "A B C");
        project.run(&["features/a.feature", "::C"]).exits(0);
        assert_eq!(project.run(&["--failed"]).exits(1).scenarios(), "A B");
        assert_eq!(project.run(&["--failed"]).exits(1).never_says("never ended").scenarios(), "A");
    }
}

#[test]
fn a_crash_in_a_run_of_one_file_counts_for_that_file_alone() {
    let project = Project::of(&["A: the process aborts", "B: the file b exists"])
        .and("features/c.feature", feature(&["C: a step that passes"]));
    project.run(&["features/a.feature", "--test-threads=1"]).never_says("Scenarios (");
    project.write("features/a.feature", feature(&["A: a step that passes", "B: the file b exists"]));
    project.run(&["features/c.feature"]).exits(0);
    assert_eq!(project.run(&["--failed", "features"]).exits(1).warns("never ended").scenarios(), "A B");
    assert_eq!(project.run(&["--failed"]).exits(1).never_says("never ended").scenarios(), "B");
}

#[test]
fn a_crash_under_nextest_counts_for_its_one_scenario() {
    let project = Project::of(&["A: the process aborts", "B: a step that passes"]);
    for name in ["features/a.feature::A", "features/a.feature::B"] {
        project.run_with(("NEXTEST_RUN_ID", "1"), &["--exact", name]);
    }
    assert_eq!(project.run(&["--failed", "--dry-run"]).exits(0).scenarios(), "A");
}

/// `A` and `B` have failed, and the setting leaves out `B`.
fn with_a_hidden_failure(setting: &str) -> Project {
    let project = Project::of(&["@a A: a step that fails"])
        .and("features/b.feature", feature(&["@b B: a step that fails", "@b C: a step that passes"]));
    project.run(&[]).exits(1);
    project.and(SETTINGS, format!("[profile.default]\n{setting}\n"))
}

#[test]
fn a_setting_hides_no_failure_but_a_flag_or_a_variable_does_and_says_so() {
    for setting in ["tags = 'not @b'", "name = 'A'", "exclude = 'b.feature'", "skip = '::B'", "shard = '1/2'"] {
        let project = with_a_hidden_failure(setting);
        assert_eq!(project.run(&["--failed"]).exits(1).never_says("leaves out").scenarios(), "A B", "{setting}");
        let as_nextest = ["--failed", "--exact", "features/b.feature::B"];
        project.run_with(("NEXTEST_RUN_ID", "1"), &as_nextest).exits(1);
        for ran in [project.run(&["--failed", "-t", "@a"]), project.run_with(("CWT_TAGS", "@a"), &["--failed"])] {
            assert_eq!(ran.exits(1).warns("leaves out 1 of the 2").scenarios(), "A");
        }
    }
}

#[test]
fn a_failure_that_a_setting_would_hide_moves_no_other_to_another_shard() {
    let project = Project::of(&["@x X: a step that fails", "A: a step that fails", "B: a step that fails"]);
    project.run(&[]).exits(1);
    project.write(SETTINGS, "[profile.default]\ntags = 'not @x'");
    assert_eq!(project.run(&["--failed", "--shard", "1/2"]).scenarios(), "X A");
}

#[test]
fn a_run_of_all_features_drops_what_is_gone_whatever_its_tags() {
    for arguments in [&[][..], &["-t", "@a"]] {
        let project = with_a_hidden_failure("tags = 'not @b'");
        std::fs::remove_file(project.path("features/b.feature")).unwrap();
        project.run(&["--failed"]).exits(2).warns("failed last time");
        project.run(arguments).exits(1);
        assert_eq!(project.run(&["--failed"]).exits(1).scenarios(), "A");
    }
}

#[test]
fn a_path_that_a_setting_leaves_out_is_told_how_to_lift_it() {
    for (key, value) in [("tags", "not @b"), ("name", "A"), ("exclude", "b.feature")] {
        let (project, flag) = (with_a_hidden_failure(&format!("{key} = '{value}'")), format!("--no-{key}"));
        project.run(&["features/b.feature:3"]).exits(2).warns(&flag).never_says("--allow-empty");
        assert_eq!(project.run(&["features/b.feature:3", &flag]).exits(1).scenarios(), "B");
    }
}

#[test]
fn a_failure_stays_on_the_list_while_it_is_ignored() {
    let project = Project::of(&["A: a step that fails", "B: a step that passes"]);
    let failing = project.read("features/a.feature");
    project.run(&[]).exits(1);
    project.write(
        "features/a.feature",
        crate::project::feature(&["@ignore A: a step that fails", "B: a step that passes"]),
    );
    project.run(&[]).exits(0);
    project.write("features/a.feature", failing);
    assert_eq!(project.run(&["--failed"]).exits(1).scenarios(), "A");
}

#[test]
fn nothing_lets_failed_forget_a_failure_that_is_gone() {
    for setting in ["", "exclude = 'other.feature'"] {
        let project = with_a_hidden_failure(setting);
        std::fs::remove_file(project.path("features/b.feature")).unwrap();
        for _ in 0..2 {
            project.run(&["--failed", "--allow-empty"]).exits(2).warns("b.feature::B` failed last time");
        }
    }
}
