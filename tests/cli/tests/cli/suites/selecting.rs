//! Choosing scenarios across suites.

use super::{TWO, command, listed, run};
use crate::project::{Project, Ran, feature};

const OVERLAPPING: &str = "lib,suites::direct;http,suites::web,features/a.feature,web";

fn project() -> Project {
    Project::of(&["A: note a"])
        .and("features/b.feature", feature(&["@slow B: note b"]))
        .and("web/c.feature", feature(&["C: note c"]))
        .and("other/d.feature", feature(&["D: note d"]))
}

#[test]
fn a_path_runs_in_the_suites_that_include_it_or_else_in_all() {
    let project = project();
    let names = |arguments: &[&str]| listed(&project, OVERLAPPING, arguments);
    assert_eq!(names(&[]), "lib::a::A lib::b::B http::a::A http::web/c::C");
    assert_eq!(names(&["features"]), "lib::a::A lib::b::B http::a::A");
    assert_eq!(names(&["./web/c.feature:3"]), "http::web/c::C");
    assert_eq!(names(&["other"]), "lib::other/d::D http::other/d::D");
}

#[test]
fn a_selection_need_fit_only_one_suite() {
    let project = project();
    run(&project, OVERLAPPING, &["--tags=@slow"]).exits(0);
    assert_eq!(project.journal(), "open direct, direct b, close direct");
    run(&project, OVERLAPPING, &["--tags=@solw"]).exits(2);
    let shards = ["1/2", "2/2"].map(|shard| listed(&project, OVERLAPPING, &["--shard", shard]));
    assert_eq!(shards, ["lib::a::A http::a::A", "lib::b::B http::web/c::C"]);
}

#[test]
fn a_suite_s_name_fits_only_the_start_of_a_test_s() {
    let project = Project::of(&["A: note a"]);
    let suites = "lib,suites::direct;stdlib,suites::web";
    assert_eq!(listed(&project, suites, &["lib::"]), "lib::a::A");
    assert_eq!(listed(&project, suites, &["--skip", "lib::"]), "stdlib::a::A");
}

#[test]
fn nextest_s_call_loads_only_the_suite_and_the_file_that_it_names() {
    let project = project().and("features/broken.feature", "nonsense");
    let call = |name| {
        let mut command = command(&project, "lib,invalid;http,suites::web", &["--exact", name, "--nocapture"]);
        Ran::from(command.env("NEXTEST_RUN_ID", "1").output().unwrap())
    };
    call("http::features/a.feature::A").exits(0).says("1 Scenario (1 passed)");
    assert_eq!(project.journal(), "open web, web a, close web");
    call("lib::features/a.feature::A").exits(2);
    for name in ["features/a.feature::A", "htp::features/a.feature::A"] {
        call(name).exits(2).warns("no selected test is named");
    }
}

#[test]
fn a_failure_is_run_again_in_its_own_suite_alone() {
    let project = Project::of(&["A: fail in web", "B: note b"]);
    run(&project, TWO, &[]).exits(1).says("http::A").says("features/a.feature:3 http::");
    assert_eq!(listed(&project, TWO, &["features/a.feature:3", "http::"]), "http::a::A");
    // Its pass in the other suite must not take it off the list.
    run(&project, TWO, &["lib::"]).exits(0);
    assert_eq!(listed(&project, TWO, &["--failed"]), "http::a::A");
}
