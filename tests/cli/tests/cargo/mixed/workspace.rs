//! A workspace of three members, whose steps write a log.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::project::{Project, feature};
use crate::{checkout, locked_project, manifest};

pub const MEMBERS: [&str; 3] = ["a", "b", "c"];
pub const TAGS: [&str; 3] = ["@x", "@y", "@z"];
pub const FILES: [&str; 4] = ["a/features/f.feature", "b/features/f.feature", "b/specs/g.feature", "shared/s.feature"];

/// The files that a member's `main` names. `b` and `c` share one.
pub fn files_of(member: &str) -> &'static [&'static str] {
    match member {
        "a" => &FILES[..1],
        "b" => &FILES[1..],
        _ => &FILES[3..],
    }
}

const NOTE: &str = r#"
fn note(event: &str, id: &str) {
    let mut log = std::fs::File::options().append(true).create(true).open(std::env::var("JOURNAL").unwrap()).unwrap();
    std::io::Write::write_all(&mut log, format!("{event} {} {id}\n", env!("CARGO_PKG_NAME")).as_bytes()).unwrap();
}

fn is_in(variable: &str, id: &str) -> bool {
    std::env::var(variable).unwrap_or_default().split(' ').any(|named| named == id)
}
"#;

const TARGET: &str = r#"
#[cwt::step("I am {word}")]
fn am(id: &str) {
    if is_in("KILLED", id) {
        note("killed", id);
        let _ = std::process::Command::new("kill").args(["-KILL", &std::process::id().to_string()]).status();
        std::process::abort();
    }
    note(if is_in("FAILING", id) { "failed" } else { "passed" }, id);
    assert!(!is_in("FAILING", id));
}

fn main() -> cwt::Outcome {
    note("started", "main");
    PATHS.into_iter().fold(cwt::Runner::new(), cwt::Runner::features).run()
}
"#;

const UNIT_TEST: &str = r#"
#[test]
fn unit() {
    if is_in("FAILING", "unit") {
        note("unit-failed", "unit");
        panic!();
    }
}
"#;

pub fn project() -> Project {
    let target =
        format!("[dev-dependencies]\ncwt-bdd.path = {:?}\n[[test]]\nname = 'bdd'\nharness = false\n", checkout());
    let project = locked_project()
        .and("Cargo.toml", "[workspace]\nmembers = ['a', 'b', 'c']\nresolver = '3'\n")
        .and(".cargo/config.toml", "alias.check-all = 'test'\n")
        .and(".config/cwt.toml", "profile.default.report = ['junit:junit', 'message:messages']\n")
        .and("b/src/lib.rs", format!("#![cfg(test)]{NOTE}{UNIT_TEST}"))
        // It stays between cargo and the test, as a sandbox or a profiler does.
        .and("wrapper", "\"$@\"\nexit $?\n");
    let paths = [r#"["features"]"#, r#"["features", "specs", "../shared"]"#, r#"["../shared"]"#];
    for (member, paths) in MEMBERS.into_iter().zip(paths) {
        project.write(&format!("{member}/Cargo.toml"), manifest(member, &target));
        project.write(&format!("{member}/tests/bdd.rs"), NOTE.to_owned() + &TARGET.replace("PATHS", paths));
    }
    project
}

#[derive(Debug)]
pub struct Scenario {
    /// No other has the same, though it may have the same name.
    pub id: String,
    pub file: &'static str,
    pub tag: &'static str,
}

/// Gives every file new scenarios.
pub fn write_features(project: &Project, rng: &mut Rng) -> Vec<Scenario> {
    let mut all = Vec::new();
    for file in FILES {
        let mut lines = Vec::new();
        for _ in 0..rng.usize(1..=3) {
            let scenario =
                Scenario { id: format!("s{}", all.len()), file, tag: TAGS[rng.usize(..2) + rng.usize(..8) / 7] };
            lines.push(format!("{} Name{}: I am {}", scenario.tag, rng.usize(..2), scenario.id));
            all.push(scenario);
        }
        project.write(file, feature(&lines.iter().map(String::as_str).collect::<Vec<_>>()));
    }
    all
}

/// A member, and the id of a scenario.
pub type Key = (String, String);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum End {
    Passed,
    Failed,
    Killed,
}

/// What one command has really done.
#[derive(Debug, Default)]
pub struct Log {
    pub started: BTreeSet<String>,
    pub ends: BTreeMap<Key, End>,
    pub has_failed_unit_test: bool,
}

impl Log {
    /// Reading it empties it.
    pub fn take(project: &Project) -> Self {
        let mut log = Self::default();
        for line in project.journal().split(", ").filter(|line| !line.is_empty()) {
            let [event, member, id] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
            let end = match event {
                "passed" => End::Passed,
                "failed" => End::Failed,
                "killed" => End::Killed,
                "started" => {
                    log.started.insert(member.to_owned());
                    continue;
                }
                _ => {
                    log.has_failed_unit_test = true;
                    continue;
                }
            };
            assert_eq!(log.ends.insert((member.to_owned(), id.to_owned()), end), None, "{line} has run twice");
        }
        log
    }
}
