//! Locks that admit several, repetitions, flakiness, and `paths` in a profile.

use std::time::{Duration, Instant};

use crate::project::{Project, feature};

#[test]
fn a_lock_admits_as_many_as_the_settings_say() {
    let scenarios = vec!["@lock(db) S: I note +; 3 scenarios meet at door; I block 20 ms; I note -"; 9];
    let project = Project::of(&scenarios).and(".config/cwt.toml", "[profile.default.locks]\ndb = 3\n");
    project.run(&["--test-threads", "8", "--timeout", "60"]).exits(0);
    let journal = project.journal();
    let holders = journal.split(", ").filter(|line| *line != "door").scan(0, |count, line| {
        *count += if line.starts_with('+') { 1 } else { -1 };
        Some(*count)
    });
    assert_eq!(holders.max(), Some(3), "{journal}");
    project.write(".config/cwt.toml", "[profile.default.locks]\ndb = 0\n");
    project.run(&[]).exits(2).warns("`db` takes a whole number above 0");
}

#[test]
fn repeat_runs_each_scenario_until_it_fails() {
    for way in [&[][..], &["--isolate"], &["--test-threads", "1"]] {
        let project = Project::of(&["A: I note a"]);
        project.run(&[&["--repeat", "3"], way].concat()).exits(0).says("1 Scenario (1 passed)").never_says("laky");
        assert_eq!(project.journal(), "a, a, a");
    }
    let project = Project::of(&["A: I note a; a step that passes only twice"]);
    project.run(&["--repeat", "5"]).exits(1).says("this was repetition 3 of 5").says("--repeat 5");
    project.run(&["--repeat", "5", "--update"]).exits(2).warns("only one repetition");
    assert_eq!(project.journal(), "a, a, a");
}

#[test]
fn deny_flaky_fails_what_needs_a_retry() {
    let flaky = || Project::of(&["A: a step that passes on try 2", "B: a step that passes"]);
    flaky().run(&["--retry", "3", "--deny-flaky"]).exits(1).says("passed only on a retry").says("(1 failed, 1 passed)");
    flaky().run(&["--retry", "3", "-q"]).exits(0).says("(passed on try 2)").says("a step that passes on try 2");
}

#[test]
fn a_retry_waits_for_its_delay() {
    let started = Instant::now();
    Project::of(&["A: a step that passes on try 3"]).run(&["--retry", "2", "--retry-delay", "0.3"]).exits(0);
    assert!(started.elapsed() >= Duration::from_millis(600));
}

#[test]
fn paths_in_a_profile_hold_unless_the_command_line_names_others() {
    let project = Project::of(&["A: a step that fails"])
        .and("features/smoke/b.feature", feature(&["B: a step that passes"]))
        .and("specs/c.feature", feature(&["C: a step that passes"]))
        .and(
            ".config/cwt.toml",
            "[profile.smoke]\npaths = ['features/smoke', 'specs']\n[profile.typo]\npaths = 'spex'\n",
        );
    assert_eq!(project.run(&[]).exits(1).scenarios(), "A B");
    let smoke = |arguments: &[&str]| project.run(&[&["--profile", "smoke"], arguments].concat());
    assert_eq!(smoke(&[]).exits(0).warns("settings narrow the selection: paths = 'features").scenarios(), "B C");
    assert_eq!(smoke(&["--failed"]).exits(1).scenarios(), "A");
    assert_eq!(smoke(&["features/a.feature"]).exits(1).scenarios(), "A");
    assert_eq!(smoke(&["--exact", "specs/c.feature::C"]).exits(0).scenarios(), "C");
    project.write(
        ".config/cwt.toml",
        project.read(".config/cwt.toml") + "[profile.line]\npaths = 'features/a.feature:6'\n",
    );
    project.write("features/a.feature", feature(&["A: a step that fails", "Other: a step that passes"]));
    assert_eq!(project.run(&["--profile", "line", "--failed"]).exits(1).scenarios(), "A");
    project.run(&["--profile", "typo"]).exits(2).warns("spex");
    std::fs::remove_dir_all(project.path("features")).unwrap();
    assert_eq!(project.run_with(("CWT_PATHS", "specs"), &[]).exits(0).scenarios(), "C");
}
