//! A scenario that waits for tokio holds no core.

use crate::project::Project;

#[test]
fn sixty_four_wait_at_once() {
    // The limit only keeps a broken build from hanging.
    Project::of(&["A: it sleeps 1 ms; 64 scenarios meet"; 128]).run(&["--timeout=120"]).exits(0);
}

#[test]
fn a_scenario_that_only_yields_keeps_its_core() {
    for who in ["the step", "a local task"] {
        let scenario = format!("A: {who} works and yields, with a core of its own");
        Project::of(&[scenario.as_str(); 20]).run(&[]).exits(0);
    }
}
