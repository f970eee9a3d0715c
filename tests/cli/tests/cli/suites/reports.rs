//! One of each report, in which the suites can be told apart.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{TWO, run};
use crate::project::{MODES, Project};

fn project() -> Project {
    Project::of(&["A: fail in web"])
}

#[test]
fn a_report_names_the_suites() {
    let project = project();
    for mode in MODES {
        for report in ["--report=junit:-", "--report=json:-", "--report=usage:-"] {
            run(&project, "uno,suites::direct;dos,suites::web", &[mode, report]).exits(1).says("uno").says("dos");
        }
    }
}

#[test]
fn a_shared_scenario_has_an_identity_in_each_suite() {
    let project = project();
    let features: Vec<Value> = serde_json::from_str(&run(&project, TWO, &["--report=json:-"]).stdout).unwrap();
    let ids: BTreeSet<_> = features.iter().filter_map(|feature| feature["elements"][0]["id"].as_str()).collect();
    assert_eq!(ids.len(), 2, "{ids:?}");
    let ran = run(&project, TWO, &["--format=json"]).exits(1);
    let failed: Vec<_> =
        ran.json_lines().into_iter().filter(|line| line["type"] == "test" && line["event"] == "failed").collect();
    assert_eq!(failed.iter().map(|line| &line["name"]).collect::<Vec<_>>(), ["http::features/a.feature::A"]);
}

#[test]
fn every_format_of_the_console_says_which_suite_has_failed() {
    for format in ["--format=pretty", "--format=terse", "--quiet"] {
        run(&project(), TWO, &[format])
            .exits(1)
            .says("http::A")
            .says("features/a.feature:3 http::")
            .never_says("lib::");
    }
}
