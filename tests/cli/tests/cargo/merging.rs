//! `cargo cwt report`

use crate::project::{Project, Ran, feature, retimed};
use crate::{TOOL, checkout, run};

fn merge(project: &Project, arguments: &str) -> Ran {
    run(project.command_for(&TOOL).args(["cwt", "report"]).args(arguments.split(' ')))
}

fn save(project: &Project, file: &str, arguments: &[&str]) -> Ran {
    project.run(&[&["--report", &format!("message:{file}")], arguments].concat())
}

#[test]
fn one_stream_gives_the_reports_that_its_run_wrote() {
    let project = Project::of(&[
        "Attaches: I attach things; I print \"hello\"",
        "Flaky: a step that passes on try 2",
        "Gives up: a step that fails and then skips",
        "@ignore Ignored: a step that fails",
        "@expect-fail(soon) Expected: a step that fails; a step that passes",
        "@expect-fail Unexpected: a step that passes",
        "Teardown: a resource that explodes",
        "@hooked @global Hooked: a server; a step that skips",
        "Undefined: a step that is pending; nobody knows this",
        "Stray: another thread panics",
    ]);
    let kinds = ["junit", "json", "html", "usage"];
    let reports = |name: &str| kinds.map(|kind| format!("--report={kind}:{name}.{kind}"));
    for flags in ["--retry=2", "--isolate", "--fail-fast", "--dry-run", "--order=random:1", "-t@ignore or @hooked"] {
        let own = reports("own");
        let ran = save(&project, "run", &[&[flags][..], &own.each_ref().map(String::as_str)].concat());
        merge(&project, &format!("run --report=message:again {}", reports("once").join(" "))).exits(ran.code.unwrap());
        merge(&project, &format!("again {}", reports("twice").join(" "))).exits(ran.code.unwrap());
        for (name, kind) in kinds.iter().flat_map(|kind| [("once", kind), ("twice", kind)]) {
            let merged = project.read(&format!("{name}.{kind}")).replace(&format!("{name}.junit."), "own.junit.");
            let is_same = merged == project.read(&format!("own.{kind}"));
            assert!(is_same, "{flags}: {name}.{kind} is not what the run wrote");
        }
    }
}

#[test]
fn a_stream_may_come_on_stdin() {
    let project = Project::of(&["A: a step that fails"]);
    save(&project, "run", &[]).exits(1);
    let stream = std::fs::File::open(project.path("run")).unwrap();
    run(project.command_for(&TOOL).args(["cwt", "report", "-"]).stdin(stream)).exits(1).says("1 Scenario (1 failed)");
}

#[test]
fn shards_must_make_a_whole() {
    let project = Project::of(&["@a A: a step that passes", "@a B: a step that passes", "C: a step that passes"]);
    for (file, shard) in [("1", "1/2"), ("2", "2/2"), ("third", "2/3")] {
        save(&project, file, &["--shard", shard]).exits(0);
    }
    save(&project, "tagged", &["--shard", "2/2", "--tags", "@a"]).exits(0);
    merge(&project, "2 1 --report message:all").exits(0).says("3 Scenarios (3 passed)");
    merge(&project, "all 1").exits(0).says("3 Scenarios (3 passed)");
    merge(&project, "all").exits(0);
    let missing = "1 of the 3 selected scenarios of probe has no result: shard 2/2 is missing";
    merge(&project, "1 1 --report junit:x.xml").exits(1).says(missing).says("pass --partial");
    assert!(project.read("x.xml").contains(missing));
    merge(&project, "2 third").exits(1).says("2 is one of 2 shards, and third is one of 3");
    merge(&project, "1 tagged").exits(1).says("1 and tagged are of different selections");
}

#[test]
fn shards_must_be_of_the_same_features() {
    let project = Project::of(&["A: a step that passes", "B: a step that passes"]);
    save(&project, "2", &["--shard=2/2"]).exits(0);
    project.write("features/a.feature", feature(&["A: a step that passes", "B: a step that fails"]));
    save(&project, "1", &["--shard=1/2"]).exits(0);
    merge(&project, "1 2 --report message:both").exits(1).says("1 and 2 are of different features");
    merge(&project, "both").exits(1).says("the runs in both are of different features");
}

#[test]
fn a_shard_that_is_empty_or_ignored_needs_no_file() {
    let project = Project::of(&["A: a step that passes", "@ignore B: a step that fails"]);
    save(&project, "1", &["--shard=1/3"]).exits(0);
    merge(&project, "1").exits(0);
    save(&project, "included", &["--shard=1/3", "--include-ignored"]).exits(0);
    merge(&project, "included").exits(1).says("1 of the 2 selected scenarios");
}

#[test]
fn a_file_that_names_no_selection_proves_nothing() {
    let project = Project::of(&["A: a step that passes"]);
    merge(&project, "absent --report message:refused").exits(2);
    let refused = project.read("refused").replace("\"success\":false", "\"success\":true");
    let without_error: Vec<_> = refused.lines().filter(|line| !line.starts_with("{\"attachment")).collect();
    project.write("empty", without_error.join("\n"));
    merge(&project, "empty").exits(1).says("no file says what was selected");
}

#[test]
fn a_partial_result_says_so_in_every_report_and_stays_partial() {
    let project = Project::of(&["A: a step that passes", "B: a step that passes"]);
    save(&project, "1", &["--shard=1/2"]).exits(0);
    save(&project, "2", &["--shard=2/2"]).exits(0);
    let kinds = ["message", "junit", "json", "html"];
    let reports = kinds.map(|kind| format!("--report={kind}:{kind}")).join(" ");
    let partial = "the result is partial: 1 of the 2 selected scenarios of probe has no result: shard 2/2 is missing";
    merge(&project, &format!("1 --partial {reports}")).exits(0).warns(partial);
    for kind in kinds {
        assert!(project.read(kind).contains(partial), "{kind}");
    }
    assert!(!project.read("junit").contains("<error") && !project.read("json").contains("\"failed\""));
    merge(&project, "1 --report message:refused").exits(1);
    for merged in ["message", "refused"] {
        merge(&project, merged).exits(1).says("shard 2/2 is missing");
        merge(&project, &format!("{merged} --partial")).exits(0).warns(partial);
        assert_eq!(merge(&project, &format!("{merged} 2 --partial")).exits(0).stderr, "");
        merge(&project, &format!("{merged} 2")).exits(0).says("2 Scenarios (2 passed)");
    }
}

#[test]
fn partial_accepts_what_has_not_run_and_no_failure() {
    let project = Project::of(&["A: the file ready exists", "B: a step that passes"]);
    save(&project, "first", &["--fail-fast", "--test-threads=1"]).exits(1);
    merge(&project, "first --partial").exits(1);
    project.write("ready", "");
    save(&project, "rerun", &["--failed"]).exits(0).says("1 Scenario (1 passed)");
    merge(&project, "rerun").exits(1).says("needs the file of its first run");
    merge(&project, "first rerun").exits(1).says("1 of the 2 selected scenarios of probe has no result");
    merge(&project, "first rerun --partial --report message:both").exits(0).says("1 not run");
    merge(&project, "both").exits(1);
    project.write("cut", project.read("rerun").trim_end().rsplit_once('\n').unwrap().0);
    merge(&project, "cut --partial").exits(1).says("cut is cut off");
}

#[test]
fn a_failure_that_a_setting_leaves_out_makes_up_for_no_missing_scenario() {
    let project = Project::of(&["A: a step that passes", "B: a step that passes", "@slow C: the file ready exists"]);
    project.run(&[]).exits(1);
    project.write(".config/cwt.toml", "[profile.default]\ntags = 'not @slow'");
    project.write("ready", "");
    assert_eq!(save(&project, "rerun", &["--failed"]).exits(0).scenarios(), "C");
    save(&project, "1", &["--shard=1/2"]).exits(0);
    save(&project, "2", &["--shard=2/2"]).exits(0);
    merge(&project, "rerun 1").exits(1).says("shard 2/2 is missing");
    merge(&project, "rerun 1 2").exits(0).says("3 Scenarios (3 passed)");
}

#[test]
fn a_row_is_known_by_its_cells_and_not_by_its_place() {
    let rows = |rows: &str| format!("Feature: F\nScenario: O\n* the file <file> exists\nExamples:\n|file|\n{rows}");
    let project = Project::with(&rows("|late|")).and("early", "");
    save(&project, "failed", &[]).exits(1);
    project.write("features/a.feature", rows("|early|\n|late|"));
    save(&project, "other", &["features/a.feature:6"]).exits(0);
    merge(&project, "failed other --partial").exits(1).says("2 Scenarios (1 failed, 1 passed)");
    project.write("late", "");
    save(&project, "moved", &["features/a.feature:7"]).exits(0);
    merge(&project, "failed moved --partial").exits(0).says("1 Scenario (1 passed, 1 flaky)");
}

#[test]
fn steps_are_shown_with_what_their_run_has_matched() {
    let project = Project::of(&["A: a step that passes"]);
    save(&project, "run", &["--report=json:own"]).exits(0);
    let pattern = r#"\"pattern\":\"a step that passes"#;
    assert!(project.read("run").contains(pattern));
    project.write("edited", project.read("run").replace(pattern, r#"\"pattern\":\"no longer fits"#));
    merge(&project, "edited --report=json:merged").exits(0);
    assert_eq!(project.read("merged"), project.read("own"));
}

#[test]
fn a_stream_that_is_cut_off_anywhere_fails() {
    let project = Project::of(&["A: a step that passes"]);
    save(&project, "whole", &[]).exits(0);
    let whole = project.read("whole");
    let line_starts = whole.trim_end().match_indices('\n').map(|(at, _)| at + 1).chain([0]);
    for end in line_starts.flat_map(|start| [start, start + 20]) {
        project.write("cut", &whole[..end]);
        merge(&project, "whole cut").exits(1).says("cut is cut off");
    }
}

#[test]
fn a_later_run_is_a_retry() {
    let project = Project::of(&["A: the file ready exists", "B: a step that passes"]);
    save(&project, "failed", &[]).exits(1);
    merge(&project, "failed failed").exits(1).says("2 Scenarios (1 failed, 1 passed)");
    save(&project, "skipped", &[]).exits(1);
    let skipped = project.read("skipped").replace("\"FAILED\"", "\"SKIPPED\"");
    project.write("skipped", skipped.replace("\"success\":false", "\"success\":true"));
    merge(&project, "skipped").exits(0);
    merge(&project, "failed skipped").exits(1).says("2 Scenarios (1 failed, 1 passed)").says("only a pass undoes");
    project.write("ready", "");
    save(&project, "passed", &[]).exits(0);
    merge(&project, "passed failed --report message:both").exits(0).says("2 Scenarios (2 passed, 1 flaky)");
    merge(&project, "both failed passed").exits(0).says("passed on try 2");

    project.write("features/a.feature", feature(&["A: a step that passes; a step that passes"]));
    save(&project, "mended", &[]).exits(0);
    merge(&project, "failed mended --partial --report junit:-").exits(1).warns("3 Scenarios (1 failed, 2 passed)");
}

#[test]
fn a_dry_run_is_no_shard_and_no_retry() {
    let project = Project::of(&["A: a step that passes", "B: a step that fails"]);
    save(&project, "1", &["--shard", "1/2"]).exits(0);
    save(&project, "2", &["--shard", "2/2", "--dry-run"]).exits(0);
    merge(&project, "1 2").exits(1).says("the runs do not fit: 2 has a dry run, and 1 has a real one");
    save(&project, "real", &["::A"]).exits(0);
    save(&project, "dry", &["--dry-run"]).exits(0);
    merge(&project, "real dry --report message:both").exits(1).says("dry has a dry run").says("1 Scenario (1 passed)");
    merge(&project, "both").exits(1);
}

#[test]
fn a_rerun_of_a_green_run_merges() {
    let project = Project::of(&["A: a step that passes"]);
    save(&project, "first", &[]).exits(0);
    save(&project, "second", &["--failed", "--allow-empty"]).exits(0);
    merge(&project, "first second").exits(0).says("1 Scenario (1 passed)");
}

#[test]
fn a_fault_of_a_run_is_not_undone() {
    let project = Project::of(&["A: another thread panics"]);
    save(&project, "first", &["--deny-warnings", "--tags", "@nothing"]).exits(2);
    project.write("features/a.feature", feature(&["A: a step that passes"]));
    save(&project, "second", &[]).exits(0);
    merge(&project, "first second").exits(2).warns("@nothing").says("1 Scenario (1 passed)");
}

#[test]
fn bad_input_leaves_no_green_report_and_costs_no_file() {
    let project = Project::of(&["A: a step that passes"]).and("text", "hello\nworld\n");
    save(&project, "run", &["--report", "junit:x.xml"]).exits(0);
    merge(&project, "run text --report junit:x.xml").exits(2).warns("text:1: this is no Cucumber message");
    assert!(project.read("x.xml").contains("<error"));
    merge(&project, "run absent --report message:run").exits(2).warns("cannot read absent");
    merge(&project, "run --report html:features/a.feature").exits(2).warns("that is a feature file");
    merge(&project, "run").exits(0);
    project.write("future", project.read("run").replacen("\"version\":\"[2,", "\"version\":\"[3,", 1));
    merge(&project, "future").exits(2).warns("needs a newer cargo-cwt");
}

/// These files must never be written anew: they stand for those that users have kept.
#[test]
fn streams_of_earlier_versions_are_read() {
    let project = Project::empty()
        .and("unversioned", include_str!("streams/unversioned.ndjson"))
        .and("1", include_str!("streams/version-1.ndjson"));
    merge(&project, "unversioned").exits(1).says("4 Scenarios (1 failed, 1 ignored, 2 passed, 1 flaky)");
    merge(&project, "1").exits(1).says("4 Scenarios (1 failed, 1 ignored, 2 passed, 1 flaky)");
}

/// The counts and the statuses are those that the `cargo cwt report` of that release gives.
#[test]
fn shards_and_reruns_of_version_1_are_judged_by_what_they_say() {
    let project = Project::empty();
    for name in ["shard-1", "shard-2", "nextest-1", "nextest-2", "first", "rerun", "stopped"] {
        let path = checkout().join(format!("tests/cli/tests/cargo/streams/version-1/{name}.ndjson"));
        project.write(name, std::fs::read(path).unwrap());
    }
    let whole = "4 Scenarios (1 ignored, 3 passed)";
    merge(&project, "shard-1 shard-2 --report message:all").exits(0).says(whole).warns("may go unnoticed");
    merge(&project, "all").exits(0).says(whole).warns("may go unnoticed");
    merge(&project, "shard-1").exits(1).says("the shards of a::bdd make no whole: shard 2/2 is missing");
    merge(&project, "shard-1 --partial --report message:half").exits(0);
    merge(&project, "half").exits(1).says("shard 2/2 is missing");
    merge(&project, "nextest-1 nextest-2").exits(0).says("3 Scenarios (3 passed)");
    merge(&project, "nextest-2").exits(1).says("shard 1/2 is missing");
    merge(&project, "first").exits(1).says("4 Scenarios (1 failed, 1 ignored, 2 passed)");
    merge(&project, "first rerun").exits(0).says("4 Scenarios (1 ignored, 3 passed, 1 flaky)");
    merge(&project, "stopped rerun").exits(1).says("stopped may have stopped at a failure");
}

#[test]
fn a_rerun_command_lifts_the_settings_that_the_run_had_overruled() {
    let project = Project::of(&["@slow A: a step that fails"]);
    project.write(".config/cwt.toml", "[profile.default]\ntags = 'not @slow'");
    save(&project, "run", &["-t", "@slow"]).exits(1);
    merge(&project, "run").exits(1).says("features/a.feature:3 --no-tags");
}

#[test]
fn shards_must_be_dealt_by_the_same_durations_which_a_merged_report_can_give() {
    let project = Project::of(&["A: a step that passes", "B: a step that passes", "C: a step that passes"]);
    save(&project, "1", &["--shard=1/2"]).exits(0);
    save(&project, "2", &["--shard=2/2"]).exits(0);
    merge(&project, "1 2 --report message:all").exits(0);
    project.write("last", retimed(&project.read("all"), &[1, 1, 9]));
    project.write("first", retimed(&project.read("all"), &[9, 1, 1]));
    assert_eq!(save(&project, "1-last", &["--shard=1/2", "--durations=last"]).exits(0).scenarios(), "C");
    save(&project, "2-last", &["--shard=2/2", "--durations=last"]).exits(0);
    save(&project, "2-first", &["--shard=2/2", "--durations=first"]).exits(0);
    merge(&project, "1-last 2-last").exits(0).says("3 Scenarios (3 passed)");
    merge(&project, "1-last 2-first").exits(1).says("give every shard the same --durations");
    merge(&project, "1-last 2").exits(1).says("1 of the 3 selected scenarios");
}

#[test]
fn rows_from_a_data_file_are_merged_without_that_file() {
    let text = "Feature: F\nScenario: row <n>\n* a step that <ends>\n@examples(a.csv)\nExamples:\nScenario: last\n* a step that skips\n";
    let project = Project::with(text).and("features/a.csv", "n,ends\n1,passes\n2,fails\n3,passes\n");
    save(&project, "whole", &["--report=junit:own"]).exits(1);
    for part in ["1", "2"] {
        save(&project, part, &["--shard", &format!("{part}/2"), "--durations=whole"]).never_says("dealt by count");
    }
    project.write("features/a.csv", "n,ends\n1,passes\n2,passes\n3,passes\n");
    save(&project, "edited", &["--shard=2/2"]);
    std::fs::remove_file(project.path("features/a.csv")).unwrap();

    merge(&project, "whole --report junit:merged").exits(1);
    assert_eq!(project.read("merged"), project.read("own"));
    merge(&project, "1 2").exits(1).says("row 2  features/a.csv:3").says("4 Scenarios (1 failed, 1 skipped, 2 passed)");
    assert_ne!(merge(&project, "1 edited").code, Some(0));
}
