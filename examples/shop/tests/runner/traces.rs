//! Which `tracing` events are shown, and where.

use cwt::{given, then};
use tracing::{Instrument, info, info_span};

use crate::run_failing;

#[given("{word} traces in a step")]
fn trace_in_step(who: &str) {
    info!(who, "from a step");
}

#[given("{word} traces in a task")]
async fn trace_in_task(who: String) {
    let task = async move { info!(who, "from a task") };
    tokio::spawn(task.instrument(info_span!("task"))).await.unwrap();
}

#[given("{word} traces in a task that a task spawns")]
async fn trace_in_inner_task(who: String) {
    let inner = async move { info!(who, "from an inner task") };
    let outer = async { tokio::spawn(inner.instrument(info_span!("inner"))).await.unwrap() };
    tokio::spawn(outer.instrument(info_span!("outer"))).await.unwrap();
}

#[then("the scenario {word}")]
fn conclude(verdict: &str) {
    assert_eq!(verdict, "passes");
}

const FEATURE: &str = "
    Feature: Traces
      Scenario Outline: <who>
        Given <who> traces in a step
        And <who> traces in a task
        And <who> traces in a task that a task spawns
        Then the scenario <verdict>
        Examples:
          | who | verdict |
          | Ann | fails   |
          | Bob | passes  |
          | Cy  | fails   |";

#[test]
fn events_are_shown_under_their_own_scenario_and_only_if_it_fails() {
    let printed = run_failing(FEATURE);
    let events_under = |who: &str| -> Vec<_> {
        let lines = printed.lines().skip_while(|line| !line.starts_with(&format!("Scenario Outline: {who}")));
        let block: Vec<_> = lines.skip(1).take_while(|line| !line.starts_with("Scenario")).collect();
        assert!(!block.is_empty(), "{printed}");
        block.iter().filter_map(|line| Some(line.split_once("INFO runner::traces: ")?.1)).collect()
    };
    for who in ["Ann", "Cy"] {
        let expected = ["a step", "a task", "an inner task"].map(|origin| format!("from {origin} who={who:?}"));
        assert_eq!(events_under(who), expected, "{printed}");
    }
    assert!(events_under("Bob").is_empty(), "{printed}");
}
