//! A baseline, tags, locks and paths that a workspace's settings give to all its members.

use crate::project::feature;
use crate::tool::tool;
use crate::workspace::{command, who_ran, workspace};
use crate::{one_at_a_time, run};

#[test]
fn one_baseline_serves_cargo_nextest_and_the_tool() {
    let (_turn, project) = (one_at_a_time(), workspace());
    project.write(
        ".config/cwt.toml",
        "[profile.default]\nbaseline = 'known.txt'\nreport = ['junit:junit', 'message:messages']\n",
    );
    project.write("b/features/z.feature", feature(&["Later: nobody has this"]));
    run(tool(&project, "test --update-baseline").env("FAILING", "a3")).exits(0);
    let sections = "\n[a/my_bdd]\nfeatures/x.feature::foo - bar\n\n[b/my_bdd]\nfeatures/z.feature::Later\n";
    assert!(project.read("known.txt").ends_with(sections), "{}", project.read("known.txt"));

    let rate = "Pass rate: 66.6% (4 of 6)";
    for mut way in [command(&project, "test"), tool(&project, "test"), command(&project, "nextest run --retries 1")] {
        assert_ne!(run(&mut way).code, Some(0), "a listed scenario has passed");
        run(way.env("FAILING", "a3")).exits(0);
        assert!(project.read("junit").contains(rate), "{way:?}");
        run(&mut tool(&project, "report messages --report junit:merged")).exits(0).says(rate);
    }
    run(command(&project, "nextest run --retries 1").env("CWT_DENY_FLAKY", "1")).exits(100);
    project.write("known.txt", project.read("known.txt") + "features/z.feature::Gone\n");
    for mut way in [command(&project, "test"), tool(&project, "test"), command(&project, "nextest run")] {
        assert_ne!(run(way.env("FAILING", "a3")).warns("names no scenario").code, Some(0));
    }
}

#[test]
fn each_member_takes_its_own_of_the_paths() {
    let (_turn, project) = (one_at_a_time(), workspace());
    project.write("b/specs/s.feature", feature(&["S: I am b4"]));
    project.write(".config/cwt.toml", "[profile.default]\npaths = ['b/specs']\n");
    for mut way in [command(&project, "test"), tool(&project, "test"), command(&project, "nextest run")] {
        run(&mut way).exits(0);
        assert_eq!(who_ran(&project), "b4", "{way:?}");
    }
    run(&mut tool(&project, "test b/specs/s.feature a/features/x.feature:3")).exits(0);
    assert_eq!(who_ran(&project), "a1 b4");
}

#[test]
fn added_locks_and_their_limits_hold_under_nextest() {
    let (_turn, project) = (one_at_a_time(), workspace());
    project.write("b/features/y.feature", feature(&["A: nobody else is here"; 3]));
    let rule = "[[profile.default.tag]]\nadd = '@lock(x)'\npaths = 'b'\n";
    project.write(".config/cwt.toml", format!("{rule}[profile.wide.locks]\nx = 3\n"));
    run(&mut command(&project, "nextest run -p b -j 3")).exits(0);
    // Each of the three waits in its step until all are there.
    project.write("b/features/y.feature", feature(&["A: 3 are here together"; 6]));
    run(command(&project, "nextest run -p b -j 6").env("CWT_PROFILE", "wide").env("CWT_TIMEOUT", "60")).exits(0);
}

#[test]
fn deny_flaky_holds_for_the_retries_of_nextest() {
    let (_turn, project) = (one_at_a_time(), workspace());
    let mut nextest = command(&project, "nextest run -p a --retries 1");
    run(nextest.env("FLAKY", "a1")).exits(0);
    run(nextest.env("CWT_DENY_FLAKY", "1")).exits(100).warns("passed only on a retry");
}
