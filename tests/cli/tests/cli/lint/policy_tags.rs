//! Tags that nearly are `@ignore`, `@serial`, `@lock`, `@timeout` or `@retry`.

use crate::project::Project;

fn tagged(tags: &str) -> Project {
    Project::with(&format!("Feature: F\n  {tags}\n  Scenario: S\n    * a step that passes"))
}

#[test]
fn another_case_or_separator_fails_the_run_with_the_right_spelling() {
    for (typed, meant) in [
        ("@Serial", "@serial"),
        ("@serial, @slow", "@serial"),
        ("@IGNORE", "@ignore"),
        ("@Ignore(flaky)", "@ignore(flaky)"),
        ("@ignore=flaky", "@ignore(flaky)"),
        ("@timeout=3", "@timeout(3)"),
        ("@timeout:0.5", "@timeout(0.5)"),
        ("@timeout-3", "@timeout(3)"),
        ("@timeout3", "@timeout(3)"),
        ("@timeout-500ms", "@timeout(2.5)"),
        ("@time-out(3)", "@timeout(3)"),
        ("@retry_2", "@retry(2)"),
        ("@Lock(db)", "@lock(db)"),
        ("@lock[db,mail]", "@lock(db,mail)"),
        ("@lock:db", "@lock(db)"),
    ] {
        tagged(typed).run(&[]).exits(2).warns("features/a.feature:2:3").warns(&format!("`{meant}`"));
    }
}

#[test]
fn the_tags_of_each_kind_of_heading_are_checked() {
    let text = "@Serial\nFeature: F\n@Serial\nRule: R\nScenario: S\n* I note <n>\n@Serial\nExamples:\n| n |\n| 1 |";
    Project::with(text).run(&[]).exits(2).warns("a.feature:1:1").warns("a.feature:3:1").warns("a.feature:7:1");
}

#[test]
fn nothing_runs_when_a_value_cannot_be_read() {
    let project = Project::of(&["@lock(db A: I note unlocked"]);
    project.run(&[]).exits(2).warns("expected a value in parentheses, as in @lock(db)");
    assert_eq!(project.journal(), "");
}

#[test]
fn a_likely_typo_gets_a_warning() {
    for (typed, meant) in [
        ("@timout(3)", "@timeout(3)"),
        ("@timout=3", "@timeout(3)"),
        ("@serail", "@serial"),
        ("@ignored", "@ignore"),
        ("@lokc(db)", "@lock(db)"),
        ("@retries(2)", "@retry(2)"),
    ] {
        let project = tagged(typed);
        project.run(&[]).exits(0).warns("warning: ").warns(&format!("did you mean `{meant}`?"));
        project.run(&["--deny-warnings"]).exits(2);
    }
}

#[test]
fn ordinary_tags_and_well_formed_policy_tags_are_left_alone() {
    for tags in [
        "@lock-screen @lock @Lock @locks @lock-1 @retry-policy @retry:policy @retry-2fa @retry @timeout @Timeouts",
        "@serial-port @serial_number @serial2 @serialize @aerial @ignore-case @ignoré",
        "@mock(db) @block(x) @clock(utc) @look(dark) @loc(en) @link(x) @entry(2) @time(3)",
        "@serial @lock(db,mail) @timeout(60) @retry(0)",
    ] {
        tagged(tags).run(&[]).exits(0).never_warns();
    }
}
