//! `cargo cwt report`

use crate::project::{Project, Ran, feature, retimed};
use crate::{TOOL, run};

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
    for flags in ["--retry=2", "--isolate", "--fail-fast", "--dry-run", "--order=random:1", "--tags=@ignore"] {
        let own = reports("own");
        let ran = save(&project, "run", &[&[flags][..], &own.each_ref().map(String::as_str)].concat());
        merge(&project, &format!("run --report=message:again {}", reports("once").join(" "))).exits(ran.code.unwrap());
        merge(&project, &format!("again {}", reports("twice").join(" "))).exits(ran.code.unwrap());
        for (name, kind) in kinds.iter().flat_map(|kind| [("once", kind), ("twice", kind)]) {
            let is_same = project.read(&format!("{name}.{kind}")) == project.read(&format!("own.{kind}"));
            assert!(is_same, "{flags}: {name}.{kind} is not what the run wrote");
        }
    }
}

#[test]
fn shards_must_make_a_whole() {
    let project = Project::of(&["@a A: a step that passes", "@a B: a step that passes", "C: a step that passes"]);
    for (file, shard) in [("1", "1/2"), ("2", "2/2"), ("third", "2/3")] {
        save(&project, file, &["--shard", shard]).exits(0);
    }
    save(&project, "tagged", &["--shard", "2/2", "--tags", "@a"]).exits(0);
    merge(&project, "2 1 --report message:all").exits(0).says("3 Scenarios (3 passed)");
    merge(&project, "all 1").exits(1).says("3 Scenarios (3 passed)");
    merge(&project, "all").exits(0);
    merge(&project, "1 1 --report junit:x.xml").exits(1).says("shard 2/2 of probe is missing");
    assert!(project.read("x.xml").contains("shard 2/2 of probe is missing"));
    merge(&project, "1 third").exits(1).says("1 is one of 2, and third is one of 3");
    merge(&project, "1 tagged").exits(1).says("1 and tagged are parts of different selections");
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
    let original = project.read("features/a.feature");
    project.write("features/a.feature", feature(&["A: a step that skips", "B: a step that passes"]));
    save(&project, "skipped", &[]).exits(0);
    project.write("features/a.feature", original);
    merge(&project, "failed skipped").exits(1).says("2 Scenarios (1 failed, 1 passed)").says("only a pass undoes");
    project.write("ready", "");
    save(&project, "passed", &[]).exits(0);
    merge(&project, "passed failed --report message:both").exits(0).says("2 Scenarios (2 passed, 1 flaky)");
    merge(&project, "both failed passed").exits(0).says("passed on try 2");

    project.write("features/a.feature", feature(&["A: a step that passes; a step that passes"]));
    save(&project, "mended", &[]).exits(0);
    merge(&project, "failed mended --report junit:- --report html:x.html").exits(0).warns("(2 passed, 1 flaky)");
}

#[test]
fn a_dry_run_is_no_shard_and_no_retry() {
    let project = Project::of(&["A: a step that passes", "B: a step that fails"]);
    save(&project, "1", &["--shard", "1/2"]).exits(0);
    save(&project, "2", &["--shard", "2/2", "--dry-run"]).exits(0);
    merge(&project, "1 2").exits(1).says("the shards do not fit: 2 is a dry run, and 1 is not");
    save(&project, "real", &["::A"]).exits(0);
    save(&project, "dry", &["--dry-run"]).exits(0);
    merge(&project, "real dry --report message:both").exits(1).says("dry is a dry run").says("1 Scenario (1 passed)");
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
    project.write("future", project.read("run").replacen("\"version\":\"[1,", "\"version\":\"[2,", 1));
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
    merge(&project, "1-last 2-first").exits(1).says("1-last and 2-first were dealt by different durations");
    merge(&project, "1-last 2").exits(1).says("were dealt by different durations");
}
