//! What a run prints.

use crate::project::Project;

#[test]
fn the_default_output_is_as_designed() {
    let text = "Feature: Doors\n\n  Scenario: Looking\n    Given an open door\n    Then I note both\n      | 名前 | n |\n      | x | 10 |\n      ```txt\n       text\n      ```\n";
    let expected = r#"Feature: Doors  features/a.feature:1

Scenario: Looking  features/a.feature:3
[   PASSED    ] Given an open door  features/a.feature:4
[   PASSED    ] Then I note both  features/a.feature:5
                  | 名前 | n  |
                  | x    | 10 |
                  """txt
                   text
                  """

1 Scenario (1 passed)
2 Steps (2 passed)

test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; "#;
    assert_eq!(Project::with(text).run(&[]).exits(0).never_warns().untimed(), expected);
}

#[test]
fn a_failure_shows_its_message_and_place_and_a_trimmed_backtrace_on_request() {
    let project = Project::of(&["A: a step that fails; a step that passes"]);
    (project.run(&[]).exits(1).never_warns().never_says("backtrace"))
        .says("[   FAILED    ] * a step that fails  features/a.feature:4\n                assertion `left == right` failed: arithmetic")
        .says("\n                at tests/cli/src/steps.rs:")
        .says("1 Scenario (1 failed)\n2 Steps (1 failed, 1 skipped)\n");
    let ran = project.run_with(("RUST_BACKTRACE", "1"), &[]).says("probe::steps::deeper").says("probe::steps::fails");
    ran.never_says("cwt_core").never_says("cwt_vm").never_says("core::panicking").never_says("{{closure}}");
}

#[cfg(unix)]
#[test]
fn the_rerun_command_runs_that_scenario_whatever_its_path_holds() {
    let text = crate::project::feature(&["A: a step that passes", "@ignore B: a step that fails"]);
    let project = Project::empty().and("features/it's $(touch x) *:1.feature", text);
    let ran = project.run(&["--include-ignored"]).exits(1);
    let command = ran.stdout.lines().skip_while(|line| !line.starts_with("  B  ")).nth(1).unwrap();
    let again = crate::project::Ran::from(project.command_for("sh".as_ref()).args(["-c", command]).output().unwrap());
    assert_eq!(again.exits(1).scenarios(), "B");
    assert!(!project.path("x").exists());
}

#[test]
fn an_undefined_step_gets_one_snippet_for_each_shape_and_the_nearest_definition() {
    let text = "Feature:\nScenario:\nGiven 3 \"figs\" (ripe)\nAnd 2.5 'dates' (ripe)\n| a |\nWhen a step that pases";
    let ran = Project::with(text).run(&[]).exits(1).says("3 Steps (3 undefined)").says("use that_crate as _;");
    (ran.says("#[given(\"{float} {string} \\\\(ripe)\")]\nfn the_step_ripe(number1: f64, text2: &str, table: Option<&cwt::Table>) {"))
        .says("// nearest definition: #[step(\"a step that passes\")]  tests/cli/src/steps.rs:")
        .says("#[cwt::when(\"a step that pases\")]");
    Project::with(text).run_with(("PROBE", "nothing"), &[]).exits(1).says("No step definition is registered.");
}

#[test]
fn another_thread_s_panic_still_prints() {
    Project::of(&["A: another thread panics"]).run(&[]).warns("heard from afar");
}

#[test]
fn tokio_without_its_feature_names_the_feature() {
    // Built together with the shop example, the binary has the feature, and needs no such advice.
    let ran = Project::of(&["A: tokio is missed"]).run(&[]).exits(1);
    let has_feature = Project::empty().run(&["--version"]).stdout.contains("+tokio");
    assert_eq!(ran.stdout.contains("turn on the `tokio` feature"), !has_feature, "{ran:?}");
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let project = Project::of(&["A: a step that passes"]);
    project.run(&[]).never_says("\x1b");
    project.run(&["--color", "always"]).says("\x1b[32m[   PASSED    ]");
    project.run_with(("CLICOLOR_FORCE", "1"), &[]).says("\x1b[");
    crate::project::Ran::from(project.command(&[]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1").output().unwrap())
        .never_says("\x1b");
}

#[test]
fn control_characters_in_a_feature_cannot_act_on_the_terminal() {
    let project = Project::with(
        "Feature: \x1b[2J\nScenario: \x07\nGiven \x1b[31m unknown\n| \x1b |\n```\n\x1b\n```\nScenario: \x1b[0m",
    );
    project.run(&[]).exits(1).says(r"Given \u{1b}[31m unknown").never_says("\x1b").never_says("\x07");
}

#[test]
fn quiet_prints_a_mark_for_each_scenario_and_then_the_failures() {
    let project =
        Project::of(&["A: a step that passes", "B: a step that fails", "C: a step that skips", "@ignore D: x", "E: x"]);
    let ran = project
        .run(&["-q"])
        .exits(1)
        .says("arithmetic has changed")
        .says("5 Scenarios (1 failed, 1 undefined, 1 skipped, 1 ignored, 1 passed)");
    assert!(ran.stdout.starts_with(".F-iU\n"), "{ran:?}");
    assert_eq!(ran.scenarios(), "B E");
}

#[test]
fn verbose_shows_what_the_tags_decided() {
    let project =
        Project::of(&["@hooked A: a step that passes", "B: a step that passes", "@slow C: a step that passes"]);
    (project.run(&["-v", "-t", "not @slow"]).exits(0).warns("select 2 of 3 scenarios"))
        .says("#[before] set_up (tags = \"@hooked\") applies")
        .says("#[before] set_up (tags = \"@hooked\") does not apply")
        .says("[   PASSED    ] After clean_up");
    project.run(&[]).never_says("clean_up");
}

#[test]
fn logs_and_attachments_show_under_their_step_or_hook() {
    let ran = Project::of(&["@global A: I attach things"]).run(&[]).exits(0);
    ran.says("a line of log")
        .says("attached shot.png (image/png, 3 bytes)")
        .says("https://example.org/")
        .says("BeforeAll begin")
        .says("beginning");
}

#[test]
fn with_one_thread_what_a_step_prints_comes_just_before_its_line() {
    let ran = Project::of(&["A: a step that passes; I print \"here\""]).run(&["--step-delay", "1"]);
    ran.says("* a step that passes  features/a.feature:4\nout: here\n[   PASSED    ] * I print");
}

#[test]
fn a_scenario_that_a_hook_ignores_is_counted_and_not_listed() {
    let project = Project::of(&["@hooked @unwanted A: a step that fails", "B: a step that passes"]);
    for threads in ["1", "2"] {
        assert_eq!(
            project
                .run(&["--test-threads", threads])
                .exits(0)
                .says("2 Scenarios (1 ignored, 1 passed)\n1 Step (1 passed)")
                .scenarios(),
            "B"
        );
    }
}

#[test]
fn help_has_examples_and_a_bad_flag_says_what_to_do() {
    let project = Project::empty();
    project.run(&["--help"]).exits(0).says("--tags EXPR").says("Examples:");
    project.run(&["--dryrun"]).exits(2).warns("did you mean --dry-run?");
    project.run(&["-c", "4"]).exits(2).warns("there is no flag -c").warns("`--test-threads N`");
    project.run(&["--input", "a.feature"]).exits(2).warns("with no flag");
    project.run(&["--timeout", "soon"]).exits(2).warns("`soon` will not do for --timeout");
    project.run(&["--tags", "@a and"]).exits(2).warns("expected a tag at the end");
    project.run(&["--fail-fast=no"]).exits(2);
    project.run_with(("CWT_FAIL_FAST", "please"), &[]).exits(2).warns("CWT_FAIL_FAST");
}

#[cfg(unix)]
#[test]
fn the_progress_bar_is_drawn_and_erased_while_a_step_has_the_terminal_locked() {
    use std::io::Read;
    use std::os::fd::AsFd;
    use std::sync::{Arc, Mutex};

    use crate::project::{Ran, eventually};

    // The bar is due after a second, so the time-out comes later than that.
    let project =
        Project::of(&["@timeout(1.5) A: a step that blocks with the output locked", "B: the file go appears"]);
    let (mut terminal, its_end) = pty_process::blocking::open().unwrap();
    let mut command = project.command(&["--test-threads=1"]);
    let child = command.env("TERM", "xterm").stderr(its_end.as_fd().try_clone_to_owned().unwrap()).spawn().unwrap();
    let screen = Arc::new(Mutex::new(String::new()));
    let received = Arc::clone(&screen);
    let mut chunk = [0; 1024];
    std::thread::spawn(move || {
        while let Ok(length @ 1..) = terminal.read(&mut chunk) {
            received.lock().unwrap().push_str(&String::from_utf8_lossy(&chunk[..length]));
        }
    });
    eventually(|| screen.lock().unwrap().contains("] 1/2 scenarios").then_some(()));
    project.write("go", "");
    Ran::from(child.wait_with_output().unwrap()).exits(1).says("2 Scenarios (1 failed, 1 passed)");
    eventually(|| screen.lock().unwrap().rsplit("/2 scenarios").next()?.contains("\r\x1b[2K").then_some(()));
}

#[test]
fn in_a_member_every_place_starts_at_the_workspace_s_root() {
    let text = "Feature: F\nScenario: A\n* the cell is each of new\n| old |\nScenario: B\n* it is unheard of\n\
        Scenario: C\nGven the cell is each of old\n";
    let project = Project::empty()
        .and("Cargo.toml", "[workspace]\nmembers = ['crates/a']")
        .and("crates/a/Cargo.toml", "[package]\nname = 'a'")
        .and("crates/a/features/x.feature", text);
    let run = |arguments: &[&str]| {
        let mut command = project.command(arguments);
        crate::project::Ran::from(
            command.env("PROBE", "update").current_dir(project.path("crates/a")).output().unwrap(),
        )
    };
    for flag in ["--test", "--isolate", "--quiet", "--update"] {
        let ran = run(&[flag]).says("crates/a/features/x.feature:4").warns("--> crates/a/features/x.feature:8:1");
        let ran = ran.says("// crates/a/features/x.feature:6").says(" features/x.feature:2");
        for line in ran.stdout.lines().filter(|line| !line.contains("probe")) {
            assert_eq!(
                line.matches("x.feature").count(),
                line.matches(" crates/a/features/x.feature:").count(),
                "{line}"
            );
        }
    }
    for report in ["--report=json:-", "--report=html:-"] {
        run(&[report]).says("crates/a/features/x.feature:4").never_says(" features/x.feature:4");
    }
    assert!(run(&["--list"]).stdout.starts_with("features/x.feature::A: test"));
}

#[test]
fn in_a_member_so_do_the_places_in_output_in_warnings_and_in_the_texts_of_reports() {
    let steps =
        r#"A: I print "step{at=features/x.feature:4}"; the product panics on a thread of its own; a step that fails"#;
    let project = Project::empty()
        .and("Cargo.toml", "[workspace]\nmembers = ['a']")
        .and("a/Cargo.toml", "[package]\nname = 'a'")
        .and("a/features/x.feature", crate::project::feature(&[steps]));
    for flag in ["--test", "--quiet", "--format=json", "--report=junit:-", "--report=usage:-"] {
        let output = project.command(&["--isolate", flag]).current_dir(project.path("a")).output().unwrap();
        let ran = crate::project::Ran::from(output)
            .exits(1)
            .says("a/features/x.feature:6")
            .warns("during a/features/x.feature:3");
        assert!(flag.contains("usage") || ran.stdout.contains("out: step{at=a/features/x.feature:4}"), "{ran:?}");
        // A command and a test's name have the path from the package.
        let text = ran.stdout.replace("x.feature::", "").replace("step{at=features/x.feature:4}", "");
        for line in text.lines().filter(|line| !line.contains("probe")) {
            assert_eq!(line.matches("x.feature:").count(), line.matches("a/features/x.feature:").count(), "{line}");
        }
    }
}
