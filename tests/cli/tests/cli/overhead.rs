//! The time that cwt spends on work of its own is no step's.

use crate::project::{MODES, Project};

#[test]
fn it_counts_neither_as_a_step_s_time_nor_against_a_limit() {
    let project = Project::of(&["@timeout(3) A: cwt works for 2000 ms; cwt works for 2000 ms; I nap for 50 ms"]);
    for mode in MODES {
        project.run(&[mode, "--report=json:report.json"]).exits(0);
        let report: serde_json::Value = serde_json::from_str(&project.read("report.json")).unwrap();
        let millis =
            |step: usize| report[0]["elements"][0]["steps"][step]["result"]["duration"].as_f64().unwrap() / 1e6;
        assert!(millis(0) < 2000.0 && millis(1) < 2000.0 && (50.0..2000.0).contains(&millis(2)), "{report}");
    }
}

#[test]
fn the_limit_holds_again_afterwards() {
    let project = Project::of(&["@timeout(1) A: cwt works for 1200 ms; a step that blocks"]);
    for mode in MODES {
        project.run(&[mode]).exits(1).says("[   FAILED    ] * a step that blocks").says("timed out");
    }
}
