//! Several runs in one process.

use serde_json::Value;

use crate::project::{MODES, Project, Ran, feature};

/// The second module has no such step, so its run fails.
const FAILS_LAST: (&str, &str) = ("PROBE", "catch_all steps");
const FAILS_FIRST: (&str, &str) = ("PROBE", "steps catch_all");

fn project() -> Project {
    Project::of(&["A: a step that passes", "B: the file b exists"])
}

#[test]
fn each_runner_has_workers_with_its_own_definitions() {
    for order in [FAILS_FIRST, FAILS_LAST] {
        let ran = project().run_with(order, &["--isolate"]).exits(1);
        ran.says("2 Scenarios (2 passed)").says("2 Scenarios (1 failed, 1 passed)");
    }
}

#[test]
fn a_report_s_file_holds_every_runner_and_no_earlier_command() {
    let project = project();
    let reports = ["junit", "json", "message", "html", "usage"].map(|kind| format!("--report={kind}:out/{kind}"));
    for order in [FAILS_FIRST, FAILS_LAST] {
        project.run_with(order, &reports.each_ref().map(String::as_str)).exits(1);
        assert!(project.read("out/junit").contains(r#"<testsuites tests="4" failures="1" errors="0""#));
        assert_eq!(serde_json::from_str::<Value>(&project.read("out/json")).unwrap().as_array().unwrap().len(), 2);
        let messages = project.read("out/message");
        let count = |kind: &str| messages.lines().filter(|line| line.starts_with(&format!("{{\"{kind}\""))).count();
        assert_eq!(
            ["meta", "source", "pickle", "testRunStarted", "testCaseFinished", "testRunFinished"].map(count),
            [1, 1, 4, 1, 4, 1]
        );
        assert!(messages.lines().last().unwrap().contains(r#""success":false"#));
        let page = project.read("out/html");
        assert_eq!(
            [r#"json" class="scenario""#, r#"id="run""#, r#""success":false"#].map(|mark| page.matches(mark).count()),
            [4, 1, 1]
        );
        assert!(
            project.read("out/usage").contains("#[step(\"{}\")]") && project.read("out/usage").contains("exists\")]")
        );
    }
    project.run_with(FAILS_LAST, &["--report=junit:-"]).exits(2).warns("give the report a file");
}

#[test]
fn each_runner_has_its_own_list_of_failures() {
    let project = project();
    project.run_with(FAILS_FIRST, &[]).exits(1);
    assert_eq!(project.run_with(FAILS_FIRST, &["--failed", "--allow-empty"]).exits(1).scenarios(), "B");
    assert_eq!(project.run_with(FAILS_LAST, &["--failed", "--allow-empty"]).exits(1).scenarios(), "B");
}

#[test]
fn a_run_inside_a_step_leaves_the_outer_run_s_reports_and_list_alone() {
    let project = Project::of(&["Outer: a run of inner.feature inside this step ends with 1"]);
    project.write("inner.feature", feature(&["Inner: a step that fails"]));
    for mode in MODES {
        project.run_with(("CWT_REPORT", "junit:out.xml"), &[mode]).exits(0);
        assert!(project.read("out.xml").contains(r#"<testsuites tests="1" failures="0" errors="0""#));
        project.run(&["--failed"]).exits(2).warns("--failed selects nothing");
    }
}

fn with_features_apart() -> Project {
    Project::of(&["A: a step that passes"]).and("more/m.feature", feature(&["@m M: a step that only one runner has"]))
}

#[test]
fn each_runner_takes_the_arguments_by_itself_and_its_reports_agree_with_its_status() {
    let project = with_features_apart();
    for order in ["steps", "steps catch_all:more", "catch_all:more steps"] {
        project.run_with(("PROBE", order), &["-t@m", "--report=junit:out"]).exits(2).warns("no scenario has the tags");
        assert!(project.read("out").contains("<error"), "{order}");
    }
    let ran = project.run_with(("PROBE", "steps catch_all:more"), &["-t@m", "--allow-empty"]).exits(0);
    assert_eq!(ran.scenarios(), "M");
}

#[test]
fn under_nextest_a_name_runs_only_in_the_runners_whose_features_include_it() {
    let project = with_features_apart().and("Cargo.toml", "package.name = 'app'");
    for order in ["steps catch_all:more", "catch_all:more steps", "steps catch_all:+more"] {
        project.run_with(("PROBE", order), &["--list"]).exits(0);
        let run = |name| -> Ran {
            project
                .command(&["--exact", name])
                .envs([("PROBE", order), ("NEXTEST_RUN_ID", "1")])
                .output()
                .unwrap()
                .into()
        };
        assert_eq!(run("more/m.feature::M").exits(0).scenarios(), "M");
        assert_eq!(run("features/a.feature::A").exits(0).scenarios(), "A");
        for gone in ["more/m.feature::Renamed", "more/gone.feature::M"] {
            run(gone).exits(2).warns("no selected test is named");
        }
    }
}
