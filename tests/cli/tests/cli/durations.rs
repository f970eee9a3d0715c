//! `--shard I/N --durations FILE`

use crate::project::{Project, feature, retimed};

const FOUR: [&str; 4] =
    ["A: a step that passes", "B: a step that passes", "C: a step that passes", "D: a step that passes"];

/// Runs everything, and saves its report as `times`, with these seconds.
fn record(project: &Project, arguments: &[&str], seconds: &[u64]) {
    project.run(&[&["--report=message:whole"], arguments].concat()).exits(0);
    project.write("times", retimed(&project.read("whole"), seconds));
}

fn shards(project: &Project, arguments: &[&str]) -> [String; 2] {
    let run = |shard| project.run(&[&[shard, "--durations=times"], arguments].concat()).exits(0).scenarios();
    ["--shard=1/2", "--shard=2/2"].map(run)
}

#[test]
fn shards_get_equal_times_also_in_another_checkout_whose_features_are_edited() {
    let project = Project::of(&FOUR);
    record(&project, &[], &[2, 3, 9, 4]);
    assert_eq!(shards(&project, &[]), ["C", "A B D"]);
    let edited = [&["New: a step that passes", "@ignore Off: a step that passes"], &FOUR[1..]].concat();
    let as_windows_saves_it = format!("\u{feff}{}", project.read("times").replace('\n', "\r\n"));
    let elsewhere = Project::of(&edited).and("times", as_windows_saves_it);
    assert_eq!(shards(&elsewhere, &["--include-ignored"]), ["Off C", "New B D"]);
}

#[test]
fn the_last_try_counts_and_scenarios_of_one_name_are_told_apart() {
    let project = Project::of(&["A: I note 1", "A: a step that passes on try 2", "A: I note 3; I attach things"]);
    record(&project, &["--retry=1", "--isolate", "--test-threads=1"], &[1, 50, 1, 9]);
    project.journal();
    project.run(&["--shard=1/2", "--durations=times"]).exits(0).says("1 Scenario (1 passed)");
    assert_eq!(project.journal(), "3");
}

#[test]
fn a_time_follows_its_scenario_among_namesakes_and_outlasts_an_edit() {
    let project = Project::of(&["A: I note 1", "A: I note 2", "A: I note 3", "B: I note 4"]);
    let alone_in_first_shard = || {
        project.journal();
        project.run(&["--shard=1/2", "--durations=times"]).exits(0);
        project.journal()
    };
    record(&project, &[], &[1, 1, 9, 1]);
    project.write("features/a.feature", feature(&["A: I note 3", "A: I note 1", "A: I note 2", "B: I note 4"]));
    assert_eq!(alone_in_first_shard(), "3");
    record(&project, &[], &[1, 1, 1, 9]);
    project.write("features/a.feature", feature(&["A: I note 3", "A: I note 1", "A: I note 2", "B: I note 5"]));
    assert_eq!(alone_in_first_shard(), "5");
}

#[test]
fn each_runner_has_its_own_times() {
    let project = Project::of(&FOUR[..3]);
    let run = |arguments: &[&str]| project.run_with(("PROBE", "steps catch_all"), arguments).exits(0);
    run(&["--report=message:whole"]);
    project.write("times", retimed(&project.read("whole"), &[1, 1, 20, 10, 1, 1]));
    assert_eq!(run(&["--shard=1/2", "--durations=times"]).scenarios(), "C");
    assert_eq!(run(&["--shard=2/2", "--durations=times"]).scenarios(), "A B A B C");
}

#[test]
fn failed_moves_no_scenario_to_another_shard() {
    let project = Project::of(&["A: the file a exists", "B: the file a exists", FOUR[2]]).and("a", "");
    record(&project, &[], &[1, 1, 9]);
    std::fs::remove_file(project.path("a")).unwrap();
    project.run(&[]).exits(1);
    assert_eq!(project.run(&["--shard=2/2", "--durations=times", "--failed"]).exits(1).scenarios(), "A B");
}

#[test]
fn the_setting_is_read_only_for_a_shard() {
    let project = Project::of(&FOUR).and(".config/cwt.toml", "[profile.default]\ndurations = 'times'");
    project.run(&["--shard=1/2"]).exits(2).warns("which `durations` at .config/cwt.toml:2 names, cannot be read");
    assert_eq!(project.run(&["--shard=1/2", "--no-durations"]).exits(0).scenarios(), "A C");
    record(&project, &[], &[1, 9, 1, 1]);
    assert_eq!(project.run(&["--shard=1/2"]).exits(0).scenarios(), "B");
    project.run(&["--durations=times"]).exits(0).warns("--durations has no effect without --shard");
}

#[test]
fn a_report_of_other_scenarios_deals_by_count_and_says_so() {
    let project = Project::of(&FOUR);
    record(&project, &[], &[1, 9, 1, 1]);
    project.write("features/a.feature", feature(&["X: a step that passes", "Y: a step that passes"]));
    assert_eq!(shards(&project, &[]), ["X", "Y"]);
    project.run(&["--shard=1/2", "--durations=times"]).warns("dealt by count");
}

#[test]
fn a_file_that_will_not_do_is_an_error_and_nothing_runs() {
    let project = Project::of(&["A: I note a"]);
    project.run(&["--report=message:whole", "--report=junit:junit"]).exits(0);
    project.run(&["--report=message:dry", "--dry-run"]).exits(0);
    project.journal();
    let whole = project.read("whole");
    for (text, reason) in [
        ("", "is empty"),
        (&project.read("junit"), "is no Messages report"),
        (&project.read("dry"), "has no times"),
        (&whole[..whole.len() - 9], "is cut off"),
        (&whole[..40], "is cut off"),
        (&whole[..whole.find("{\"testCaseFinished").unwrap()], "is cut off"),
        (&whole.replacen('\n', "\n<<<<<<<\n", 1), "is damaged in line 2"),
    ] {
        project.write("times", text);
        project.run(&["--shard=1/1", "--durations=times"]).exits(2).warns(reason).warns("--no-durations");
    }
    for report in ["--report=message:./whole", "--report=message:features/../whole"] {
        project.run(&["--shard=1/1", "--durations=whole", report]).exits(2).warns("would replace");
    }
    assert_eq!((project.read("whole"), project.journal()), (whole, String::new()));
}
