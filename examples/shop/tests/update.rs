//! One `--update` mends the features after the shop's money format has changed.
//!
//! A test cannot edit the shop, so it takes a copy of the features that still expects an older format.

#[path = "bdd/server.rs"]
mod server;
#[path = "bdd/store.rs"]
mod store;

use std::path::Path;
use std::process::Command;

use shop_steps as _;

const ARGUMENTS_VARIABLE: &str = "SHOP_ARGUMENTS";
const ORDERS: &str = include_str!("../features/orders.feature");

#[test]
#[ignore = "the other test starts it as a child process"]
fn suite() {
    if let Ok(arguments) = std::env::var(ARGUMENTS_VARIABLE) {
        cwt::Runner::new().args(arguments.lines()).run().exit();
    }
}

#[track_caller]
fn assert_exits(code: i32, feature: &Path, flag: &str) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["suite", "--exact", "--ignored"]).env(ARGUMENTS_VARIABLE, format!("{}\n{flag}", feature.display()));
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(code), "{}", String::from_utf8_lossy(&output.stdout));
}

/// Writes `$2.50` as `€2.50` wherever a table or doc string says what the shop shows.
fn expecting_euros(feature: &str) -> String {
    let mut is_expected = false;
    let change = |line: &str| {
        match line.split_whitespace().next().unwrap_or_default() {
            "Then" => is_expected = true,
            "Given" | "When" | "Examples:" => is_expected = false,
            word if is_expected && word != "And" => return line.replace('$', "€"),
            _ => {}
        }
        line.to_owned()
    };
    feature.split_inclusive('\n').map(change).collect()
}

#[test]
fn one_update_mends_a_changed_money_format() {
    let folder = cwt_test_support::TestFolder::create();
    let (copy, stale) = (folder.path().join("orders.feature"), expecting_euros(ORDERS));
    for (kind, part) in [("table", "| €2.50"), ("text", "...€2.50"), ("JSON", "\"€6.55\"")] {
        assert!(stale.contains(part), "no {kind} is stale");
    }
    std::fs::write(&copy, stale).unwrap();

    assert_exits(1, &copy, "--update");
    assert_eq!(std::fs::read_to_string(&copy).unwrap(), ORDERS);
    assert_exits(0, &copy, "--deny-warnings");
}
