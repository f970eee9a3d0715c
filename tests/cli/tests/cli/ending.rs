//! What the console says at the end of a run, and how it stays short in a large one.

use crate::project::{MODES, Project, Ran};

fn failures(ran: &Ran) -> &str {
    ran.stdout.split_once("Failed scenarios:\n\n").unwrap().1
}

/// The last line, without its time.
fn test_result(output: &str) -> &str {
    let (counts, time) = output.lines().last().unwrap().split_once("; finished in ").unwrap();
    let (whole, hundredths) = time.strip_suffix('s').unwrap().split_once('.').unwrap();
    assert!(whole.parse::<u32>().is_ok() && hundredths.len() == 2, "{time}");
    counts
}

fn many(count: usize, steps: impl Fn(usize) -> String) -> Project {
    let scenarios: Vec<_> = (0..count).map(|number| format!("S{number}: {}", steps(number))).collect();
    Project::of(&scenarios.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn each_cause_is_given_once_with_its_scenarios_and_their_commands() {
    let project = Project::of(&["U: unknown", "A: a step that fails", "B: I note b", "C: I note c; a step that fails"]);
    for mode in MODES {
        let ran = project.run_with(("RUST_BACKTRACE", "1"), &[mode]).exits(1);
        let lines: Vec<_> = failures(&ran).lines().collect();
        assert_eq!(lines[0], "[   FAILED    ] * a step that fails  features/a.feature:7");
        assert!(lines[1].ends_with("arithmetic has changed") && lines[4].contains("at tests/cli/src/steps.rs:"));
        assert_eq!([lines[5], lines[7]], ["  A  features/a.feature:6", "  C  features/a.feature:12"]);
        assert!(lines[6].contains(" features/a.feature:6") && lines[8].contains(" features/a.feature:12"));
        assert_eq!(lines[10..12], ["[  UNDEFINED  ] * unknown  features/a.feature:4", "  U  features/a.feature:3"]);
        assert!(lines[14] == "To run all 3 again:" && lines[15].contains(" --failed"), "{lines:#?}");
    }
}

#[test]
fn a_group_is_one_function_with_one_message() {
    let project = Project::of(&[
        "A: a step that passes on try 8",
        "B: a step that passes on try 9",
        "C: a step that fails and then skips",
    ]);
    let ran = project.run(&[]).exits(1).says("  B  features/a.feature:6  (* a step that passes on try 9)\n");
    assert_eq!(failures(&ran).matches("[   FAILED    ]").count(), 2);
}

#[test]
fn quiet_shows_the_first_scenario_of_a_cause_whole_and_nothing_twice() {
    let project = Project::of(&["A: I print \"a\"; a step that fails", "B: I print \"b\"; a step that fails"]);
    let ran = project.run(&["-q", "--isolate"]).exits(1).says("out: a").says("\n  B  features/a.feature:7\n");
    assert_eq!((ran.scenarios().as_str(), ran.stdout.matches("arithmetic has changed").count()), ("A", 1));
    let ran = project.run(&["-q", "--isolate", "--show-output"]);
    assert_eq!(["out: a", "out: b"].map(|output| ran.stdout.matches(output).count()), [1, 1]);
}

#[test]
fn thousands_of_failures_end_in_a_short_list_that_keeps_the_real_one() {
    let project = many(3000, |number| match number {
        2999 => "a step that passes on try 9".to_owned(),
        0..1000 => format!("unknown {number}"),
        _ => "a step that fails".to_owned(),
    });
    let ran = project.run(&["-q"]).exits(1).says("  and 1989 more like these, 1999 in all\n").says("this is try 1");
    let ran = ran.says("And 977 more with other causes.").says("To run all 3000 again:");
    assert!(failures(&ran).lines().count() < 200, "{}", failures(&ran));
}

#[test]
fn a_background_s_table_and_doc_string_are_shown_once_unless_their_step_fails() {
    let scenarios = "Scenario Outline:\n* I note it\n| own |\nExamples:\n| n |\n| 1 |\n| 2 |\n| 3 |\n";
    let count = |step: &str, flags: &[&str]| {
        let text = format!("Feature:\nBackground:\n* I note it\n```\nprose\n```\n* {step}\n| shared |\n{scenarios}");
        let ran = Project::with(&text).run(flags);
        ["prose", "| shared |", "| own |"].map(|argument| ran.stdout.matches(argument).count())
    };
    for threads in ["--test-threads=1", "--test-threads=2"] {
        assert_eq!(count("I note it", &[threads]), [1, 1, 3]);
    }
    assert_eq!(count("a step that fails", &[]), [1, 3, 3]);
    assert_eq!(count("I note it", &["-v"]), [3, 3, 3]);
    assert_eq!(count("I note it", &["--report=junit:-"]), [3, 3, 3]);
}

#[test]
fn the_last_line_is_libtest_s_and_agrees_with_the_exit_status() {
    let project = Project::of(&["A: I note a", "B: a step that fails", "@ignore C: x", "D: another thread panics"]);
    let failed = "test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out";
    let ran = project.run(&["--skip=::B", "--skip=::D"]).exits(0);
    assert_eq!(test_result(&ran.stdout), "test result: ok. 1 passed; 0 failed; 1 ignored; 0 measured; 2 filtered out");
    for name in ["::B", "::D"] {
        assert!(test_result(&project.run(&[name]).exits(1).stdout).starts_with("test result: FAILED. "));
    }
    assert_eq!(test_result(&project.run(&["--report=junit:features"]).exits(2).stdout), failed);
    let ran = project.run(&["--report=junit:features", "--report=json:-"]).exits(2);
    assert_eq!((test_result(&ran.stderr), ran.stdout.as_str()), (failed, ""));
    assert_eq!(test_result(&Project::with("nonsense").run(&[]).exits(2).stdout), failed);
}

#[test]
fn a_nested_run_has_no_test_result_of_its_own() {
    let project = Project::of(&["A: a run of inner/ inside this step ends with 1"])
        .and("inner/b.feature", "Feature:\nScenario:\n* a step that fails");
    project.run(&[]).exits(0).says("1 Scenario (1 failed)").never_says("test result: FAILED");
}
