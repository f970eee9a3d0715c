//! Time-outs as the console shows them. These need the real runner, so each test runs
//! this binary again as a cwt suite.

mod timeout;

use std::process::Command;

const FEATURE_VARIABLE: &str = "SHOP_FEATURE_FILE";

#[test]
#[ignore = "the other tests start it as a child process"]
fn child() {
    if let Some(path) = std::env::var_os(FEATURE_VARIABLE) {
        cwt::Runner::new().args([path, "--test-threads=2".into(), "--color=never".into()]).run().exit();
    }
}

/// Runs a feature that must end with exit status 1, and gives what is printed.
#[track_caller]
fn run_failing(feature: &str) -> String {
    let folder = cwt_test_support::TestFolder::create();
    let path = folder.path().join("test.feature");
    std::fs::write(&path, feature).unwrap();
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["child", "--exact", "--ignored", "--nocapture"])
        .env(FEATURE_VARIABLE, path)
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(1), "{printed}");
    printed
}
