//! Every child is gone when its scenario ends, however it ends.

use std::fs::File;
use std::process::{Command, Stdio};
use std::time::Duration;

use cwt_test_support::TestFolder;

use crate::{MODES, suite};

/// `LOCK` stands for a file that a grandchild of the suite holds for as long as it lives.
fn holding(folder: &TestFolder, lines: &str, mode: &str) -> Command {
    let lock = folder.path().join("lock");
    let mut command =
        suite(folder, &format!("the variable lock is {}\n{}", lock.display(), lines.replace("LOCK", "${lock}")));
    command.arg(mode).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// The folder's deadline fails the test if this never happens.
fn wait_until(folder: &TestFolder, is_held: bool) {
    while File::open(folder.path().join("lock")).map(|file| file.try_lock_shared().is_err()).ok() != Some(is_held) {
        std::thread::sleep(Duration::from_millis(5));
    }
}

const STARTED: &str = "I start `puppet parent hold LOCK`\nI wait for the line \"holding\"";

#[test]
fn the_next_scenario_finds_them_gone() {
    let next = "Scenario: next\nthe variable lock is PATH\nI start `puppet hold LOCK`\nI wait for the line \"holding\"";
    for mode in MODES {
        for (lines, passed) in [
            (STARTED.to_owned(), 2),
            ("I run `puppet leave hold LOCK`".to_owned(), 2),
            (format!("{STARTED}\nit fails"), 1),
            ("I run `puppet parent hold LOCK`".to_owned(), 1),
            (format!("{STARTED}\nthe suite blocks"), 1),
        ] {
            let folder = TestFolder::create();
            let next = next.replace("PATH", &folder.path().join("lock").to_string_lossy());
            let mut command = holding(&folder, &format!("{lines}\n{next}"), mode);
            let output = command.args(["--test-threads=1", "--timeout=3"]).stdout(Stdio::piped()).output().unwrap();
            let printed = String::from_utf8_lossy(&output.stdout);
            let summary = printed.lines().find(|line| line.starts_with("2 Scenarios")).unwrap();
            assert!(summary.contains(&format!("{passed} passed")), "{mode} {printed}");
            wait_until(&folder, false);
        }
    }
}

#[test]
fn they_do_not_outlive_a_suite_that_aborts_or_is_killed() {
    for mode in MODES {
        let folder = TestFolder::create();
        assert!(!holding(&folder, &format!("{STARTED}\nthe suite aborts"), mode).status().unwrap().success());
        wait_until(&folder, false);

        let mut running = holding(&folder, "I run `puppet parent hold LOCK`", mode).spawn().unwrap();
        wait_until(&folder, true);
        running.kill().unwrap();
        running.wait().unwrap();
        wait_until(&folder, false);
    }
}
