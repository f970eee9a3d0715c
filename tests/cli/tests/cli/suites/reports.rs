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

/// IntelliJ closes a suite's or a file's node when a test starts outside it, and loses the tests that come back to it.
#[test]
fn libtest_s_json_never_comes_back_to_a_suite_or_a_file() {
    let text = crate::project::feature(&["A: fail in web", "@ignore B: fail in web", "C: fail in web"]);
    let project = Project::with(&text).and("features/b.feature", &text).and("features/c.feature", &text);
    for flag in ["--test-threads=8", "--order=random:1", "--order=random:2", "--order=reverse", "--fail-fast"] {
        let events = run(&project, TWO, &["--format=json", flag]).exits(1).json_lines();
        let tests: Vec<_> = events.iter().filter(|event| event["type"] == "test").collect();
        let totals = ["passed", "failed", "ignored"].map(|count| events.last().unwrap()[count].as_u64().unwrap());
        assert_eq!(tests.len() as u64, 2 * totals.iter().sum::<u64>(), "{flag}");
        for depth in [1, 2] {
            let names = tests.iter().map(|event| event["name"].as_str().unwrap());
            let mut nodes: Vec<Vec<_>> = names.map(|name| name.split("::").take(depth).collect()).collect();
            nodes.dedup();
            assert_eq!(nodes.len(), nodes.iter().collect::<BTreeSet<_>>().len(), "{flag}: {nodes:?}");
        }
    }
}
