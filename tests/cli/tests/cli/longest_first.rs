//! The history of durations, and the order that follows from it.

use std::path::{Path, PathBuf};

use crate::project::{MODES, Project, feature, retimed};

/// The project's history is the one that has a name which no other test has.
fn history_with(name: &str) -> PathBuf {
    let files = std::fs::read_dir(Path::new(crate::PROBE).with_file_name("cwt")).unwrap().map(|it| it.unwrap().path());
    let mut histories = files.filter(|path| path.to_string_lossy().ends_with(".durations.json"));
    histories.find(|path| std::fs::read_to_string(path).is_ok_and(|text| text.contains(name))).unwrap()
}

/// Replaces the history with these files, names and seconds, which no load on this machine can change.
fn remember(project: &Project, times: &[(&str, &str, u64)]) -> PathBuf {
    remember_in("steps", project, times)
}

fn remember_in(module: &str, project: &Project, times: &[(&str, &str, u64)]) -> PathBuf {
    let mark = format!("mark {}", fastrand::u64(..));
    project.write("features/mark.feature", feature(&[&format!("@lock(x) {mark}: I block 20 ms")]));
    project.run_with(("PROBE", module), &["features/mark.feature"]).exits(0);
    std::fs::remove_file(project.path("features/mark.feature")).unwrap();
    let path = history_with(&mark);
    let mut stored: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let files = stored[1].as_object_mut().unwrap().values_mut().find(|it| it.to_string().contains(&mark)).unwrap();
    *files = serde_json::json!({});
    for of_file in times.chunk_by(|one, other| one.0 == other.0) {
        let time = |(_, name, seconds): &(&str, &str, u64)| serde_json::json!([{ "name": name, "content": "as it was once", "copy": 0 }, seconds * 1_000_000]);
        files[format!("features/{}.feature", of_file[0].0)] = of_file.iter().map(time).collect();
    }
    std::fs::write(&path, stored.to_string()).unwrap();
    path
}

/// The names of one file's scenarios in the order in which they were given to workers.
fn starts(project: &Project, arguments: &[&str]) -> String {
    let events = project.run(&[&["--format=json"], arguments].concat()).exits(0).json_lines();
    let started = events.iter().filter(|event| event["type"] == "test" && event["event"] == "started");
    started.map(|event| event["name"].as_str().unwrap().rsplit("::").next().unwrap()).collect::<Vec<_>>().join(" ")
}

/// The scenario that each has begun with, sorted by name. libtest's JSON would keep each file together.
fn first_of_two_workers(module: &str, project: &Project) -> Vec<String> {
    let stream = project.run_with(("PROBE", module), &["--report=message:-", "--test-threads=2"]).exits(0).json_lines();
    let all = |kind: &'static str| stream.iter().filter_map(move |envelope| envelope.get(kind));
    let mut started: Vec<_> = all("testCaseStarted").collect();
    started
        .sort_by_key(|it| (it["workerId"].as_str(), ["seconds", "nanos"].map(|unit| it["timestamp"][unit].as_u64())));
    started.dedup_by_key(|it| it["workerId"].clone());
    let name = |started: &&serde_json::Value| {
        let case = all("testCase").find(|case| case["id"] == started["testCaseId"]).unwrap();
        all("pickle").find(|pickle| pickle["id"] == case["pickleId"]).unwrap()["name"].as_str().unwrap().to_owned()
    };
    let mut names: Vec<_> = started.iter().map(name).collect();
    names.sort();
    names
}

fn passing(headings: &[&str]) -> String {
    let scenarios: Vec<_> = headings.iter().map(|heading| format!("{heading}: a step that passes")).collect();
    feature(&scenarios.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn a_second_run_starts_the_longest_first_and_shows_them_in_file_order() {
    let scenarios = ["A: a step that passes", "B: a step that passes", "Long: I block 1500 ms"];
    for mode in MODES {
        let project = Project::of(&scenarios);
        assert_eq!(starts(&project, &[mode, "--test-threads=2"]), "A B Long");
        // Neither a partial run nor a dry one makes it forget, and lines may move.
        project.run(&["::A"]).exits(0);
        project.run(&["--dry-run"]).exits(0);
        project.write("features/a.feature", feature(&[&["New: a step that passes"], &scenarios[..]].concat()));
        assert!(starts(&project, &[mode, "--test-threads=2"]).starts_with("Long "));
        assert_eq!(project.run(&[mode]).exits(0).scenarios(), "New A B Long");
    }
}

#[test]
fn one_thread_or_a_named_order_ignores_the_history() {
    let project = Project::with(&passing(&["A", "B", "C"]));
    for (flag, expected) in [
        ("--test-threads=2", "B C A"),
        ("--test-threads=1", "A B C"),
        ("--order=defined", "A B C"),
        ("--fail-fast", "A B C"),
        ("--order=reverse", "C B A"),
    ] {
        remember(&project, &[("a", "B", 9), ("a", "C", 5)]);
        assert_eq!(starts(&project, &[flag]), expected, "{flag}");
    }
}

#[test]
fn a_damaged_history_costs_only_the_order() {
    let project = Project::with(&passing(&["A", "B"]));
    let path = remember(&project, &[("a", "B", 7)]);
    let whole = std::fs::read_to_string(&path).unwrap();
    for (text, expected) in [
        (String::new(), "A B"),
        (whole[..whole.len() / 2].to_owned(), "A B"),
        (whole.replacen("[2,", "[99,", 1), "A B"),
        (whole.replace("7000000", &u64::MAX.to_string()), "B A"),
    ] {
        std::fs::write(&path, &text).unwrap();
        assert_eq!(starts(&project, &[]), expected, "{text}");
    }
}

#[test]
fn a_failure_keeps_the_old_time_and_a_pass_replaces_it() {
    let project = Project::of(&["A: a step that passes", "B: the file b exists"]);
    let history = remember(&project, &[("a", "B", 7777)]);
    let is_kept = || std::fs::read_to_string(&history).unwrap().contains("7777000000");
    project.run(&[]).exits(1);
    assert!(is_kept());
    project.write("b", "");
    project.run(&[]).exits(0);
    assert!(!is_kept());
}

#[test]
fn scenarios_that_exclude_one_another_keep_their_order() {
    let headings = ["@serial S1", "A", "@serial S2", "@lock(x) L1", "B", "@lock(x) L2", "@serial S3", "C"];
    let project = Project::with(&passing(&headings));
    remember(&project, &[("a", "L1", 2), ("a", "L2", 4), ("a", "B", 5), ("a", "C", 7), ("a", "S3", 9)]);
    // The second of the lock starts when the first has ended.
    assert_eq!(starts(&project, &["--test-threads=8"]), "S1 C L1 B A L2 S2 S3");
}

#[test]
fn a_file_stays_together_if_there_are_feature_fixtures() {
    let project = Project::with(&passing(&["A1", "A2"])).and("features/b.feature", passing(&["B1", "B2"]));
    // Of these two modules, only `steps` has one.
    for (module, expected) in [("sleeping", ["A2", "B2"]), ("steps", ["B1", "B2"])] {
        remember_in(module, &project, &[("a", "A2", 5), ("b", "B2", 9)]);
        assert_eq!(first_of_two_workers(module, &project), expected);
    }
}

#[test]
fn shards_do_not_depend_on_the_history() {
    let project = Project::with(&passing(&["A", "B", "C", "D"]));
    remember(&project, &[("a", "A", 9), ("a", "C", 9)]);
    assert_eq!(project.run(&["--shard=1/2"]).exits(0).scenarios(), "A C");
}

#[test]
fn a_shard_with_no_history_starts_the_longest_first_by_the_times_that_dealt_it() {
    let recorded = Project::with(&passing(&["A", "B", "C"]));
    recorded.run(&["--report=message:times"]).exits(0);
    let fresh = Project::with(&passing(&["A", "B", "C"])).and("times", retimed(&recorded.read("times"), &[1, 5, 9]));
    assert_eq!(starts(&fresh, &["--shard=1/1", "--durations=times", "--test-threads=2"]), "C B A");
}
