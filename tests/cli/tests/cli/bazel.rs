//! The variables that Bazel gives a test.

use crate::project::{Project, Ran};

fn run(project: &Project, variables: &[(&str, &str)]) -> Ran {
    let mut command = project.command(&[]);
    command.env("TEST_SRCDIR", project.path("")).env("TEST_TMPDIR", project.path("scratch"));
    command.envs(variables.iter().copied()).output().unwrap().into()
}

fn project() -> Project {
    Project::of(&["A: a step that passes", "B: a step that fails", "C: a step that passes"])
}

#[test]
fn shards_count_from_zero_and_are_acknowledged() {
    let project = project();
    let shard = |index| {
        run(&project, &[("TEST_TOTAL_SHARDS", "2"), ("TEST_SHARD_INDEX", index), ("TEST_SHARD_STATUS_FILE", "status")])
    };
    assert_eq!(shard("0").exits(0).scenarios(), "A C");
    assert!(project.path("status").exists());
    assert_eq!(shard("1").exits(1).scenarios(), "B");
    shard("2").exits(2).warns("TEST_SHARD_INDEX");
}

#[test]
fn the_filter_and_the_junit_file_are_honoured() {
    let project = project();
    assert_eq!(
        run(&project, &[("TESTBRIDGE_TEST_ONLY", "::B"), ("XML_OUTPUT_FILE", "test.xml")]).exits(1).scenarios(),
        "B"
    );
    assert!(project.read("test.xml").contains("<failure"));
    assert!(project.path("scratch/cwt").exists());
}

#[test]
fn the_same_variables_mean_nothing_elsewhere() {
    assert_eq!(project().run_with(("TESTBRIDGE_TEST_ONLY", "::A"), &[]).exits(1).scenarios(), "A B C");
}
