//! Ways in which a run might end with status 0 although something has gone wrong.

use crate::project::{MODES, Project, feature};

#[test]
fn undefined_ambiguous_and_pending_steps_fail_the_run() {
    let project = Project::of(&[
        "A: a step that passes; unknown; I note never",
        "B: I note the process",
        "C: a step that is pending",
    ]);
    project.run(&["::A"]).exits(1).says("3 Steps (1 undefined, 1 skipped, 1 passed)");
    project.run(&["::C"]).exits(1).says("1 Scenario (1 pending)");
    project
        .run(&["::B"])
        .exits(1)
        .says("1 Scenario (1 ambiguous)")
        .says("fn notes  tests/cli/src/steps.rs:")
        .says("fn notes_process");
}

#[cfg(unix)]
#[test]
fn a_call_of_exit_fails_the_run_and_its_reports() {
    let project =
        Project::of(&["A: a step that passes", "@global B: the process exits with 0", "C: a step that passes"]);
    let ran = project
        .run(&["--test-threads=1", "--report", "junit:report.xml"])
        .exits(1)
        .says("`process::exit` was called before");
    ran.says("[   FAILED    ] * the process exits with 0").says("3 Scenarios (1 failed, 1 passed, 1 not run)");
    assert!(project.read("report.xml").contains(r#"failures="1""#));
    project.run_with(("BEFORE_ALL", "exits"), &[]).exits(1).says("`process::exit` was called before");
}

/// Windows ends the other threads first, so there the reports stay unfinished.
#[test]
fn a_call_of_exit_never_gives_status_0() {
    for first in ["A: a step that passes", "A: a step that fails"] {
        let ran = Project::of(&[first, "B: the process exits with 0"]).run(&["--test-threads=1"]).exits(1);
        assert!((ran.stdout + &ran.stderr).contains("`process::exit` was called before the run had ended"));
    }
}

#[test]
fn a_panic_in_a_drop_or_an_after_hook_fails_the_run_in_every_report() {
    for (scenario, file, message) in [
        ("A: a resource that explodes", "x", "the drop has failed"),
        ("@hooked @messy A: a step that passes", "x", "the after-hook has failed"),
        ("A: a check fails on a thread that nobody listens to", "x", "check failed: 1 "),
        ("A: a server", "stuck", "the server will not stop"),
        ("@global A: a step that passes", "untidy", "the run has left a mess"),
    ] {
        let project = Project::of(&[scenario]).and(file, "");
        for mode in MODES {
            project
                .run(&[
                    mode,
                    "--report=junit:junit",
                    "--report=json:json",
                    "--report=message:message",
                    "--report=html:html",
                ])
                .exits(1)
                .says(message);
            for (report, mark) in [
                ("junit", " type=\""),
                ("json", r#""status":"failed""#),
                ("message", r#""success":false"#),
                ("html", r#""success":false"#),
            ] {
                assert!(
                    project.read(report).contains(message) && project.read(report).contains(mark),
                    "{report}: {}",
                    project.read(report)
                );
            }
        }
    }
}

#[test]
fn a_table_that_nothing_reads_and_a_number_that_overflows_fail() {
    Project::with("Feature:\nScenario:\nGiven an open door\n| wide |")
        .run(&[])
        .exits(1)
        .says("nothing reads this step's table");
    Project::of(&["A: a step that passes on try 4294967297"])
        .run(&[])
        .exits(1)
        .says("cannot convert \"4294967297\" to `u32`");
}

#[test]
fn a_main_that_drops_the_outcome_still_fails() {
    let project = Project::of(&["A: a step that passes", "B: a step that fails"]);
    project.run_with(("PROBE_DROPS_OUTCOME", "1"), &["::A"]).exits(0);
    project.run_with(("PROBE_DROPS_OUTCOME", "1"), &[]).exits(101).warns("dropped unread");
}

#[test]
fn an_unusable_definition_stops_everything() {
    Project::of(&["A: a step"])
        .run_with(("PROBE", "unusable"), &[])
        .exits(2)
        .warns("neither a fixture nor `Default`")
        .never_says("Scenario");
}

#[test]
fn only_what_the_selection_uses_needs_its_fixtures() {
    let project = Project::of(&[
        "Free: nothing is needed",
        "@ignore Ignored: a step",
        "Step: a step",
        "Fixture: a page",
        "@each Each: nothing is needed",
        "@all All: nothing is needed",
    ]);
    let run = |arguments: &[&str]| project.run_with(("PROBE", "unusable"), arguments);
    for mode in ["--test", "--isolate", "--dry-run", "--engine=both"] {
        run(&[mode, "::Free", "::Ignored"]).exits(0).says("2 Scenarios");
        for (name, function) in [
            ("::Step", "needs_a_fixture"),
            ("::Fixture", "page"),
            ("::Each", "before_each_step"),
            ("::All", "before_the_run"),
        ] {
            let ran = run(&[mode, "::Free", name]).exits(2).warns(&format!("`{function}` at")).never_says("Scenario");
            assert_eq!(ran.stderr.matches("takes `Bare`").count(), 1, "{ran:?}");
        }
    }
    run(&["--ignored"]).exits(2).warns("neither a fixture nor `Default`");
    // A listing matches no steps, so under nextest only the scenarios that lack something fail.
    run(&["--list"]).exits(0).says("::Step");
    run(&["--steps"]).exits(0).says("needs_a_fixture");

    project.write("typed", "* a step\n* nothing is needed\n");
    let mut repl = project.command(&["--repl"]);
    repl.env("PROBE", "unusable").stdin(std::fs::File::open(project.path("typed")).unwrap());
    let ran = crate::project::Ran::from(repl.output().unwrap()).exits(0).warns("neither a fixture nor `Default`");
    ran.says("PASSED    ] * nothing is needed").never_says("FAILED");
    run(&["--repl", "::Each"]).exits(2).warns("before_each_step");
}

#[test]
fn all_parse_errors_are_reported_before_any_step_runs() {
    let project = Project::of(&["A: I note never"]);
    project.write(
        "features/b.feature",
        "Feature:\n  Scenario:\n    * I note x\n      | a |\n      | b | c |\n    Thn the door is open",
    );
    project.write("features/c.feature", "Fonctionnalité: x");
    (project.run(&[]).exits(2))
        .warns("features/b.feature:5:7")
        .warns("expected a step, a table row, a doc string, `Examples:`, `Scenario:`, `Rule:` or a tag, but found `Thn the door is open`")
        .warns("6 |     Thn the door is open")
        .warns("did you mean `Then`?")
        .warns("start the file with `# language: fr`");
    assert_eq!(project.journal(), "");
}

#[test]
fn an_edited_or_added_file_is_seen_by_the_next_run() {
    let project = Project::of(&["A: a step that passes"]);
    project.run(&[]).exits(0);
    project.write("features/a.feature", feature(&["A: a step that fails"]));
    project.write("features/b.feature", feature(&["B: unknown"]));
    project.run(&[]).says("2 Scenarios (1 failed, 1 undefined)");
}

#[cfg(unix)]
#[test]
fn a_folder_or_file_that_cannot_be_read_is_an_error() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    let project =
        Project::of(&["A: a step that passes"]).and("features/shut/b.feature", feature(&["B: a step that fails"]));
    // Root reads everything, so then the binary runs as nobody, from a place where nobody may.
    let is_root = project.path("features").metadata().unwrap().uid() == 0;
    assert!(
        project.command_for("cp".as_ref()).args([env!("CARGO_BIN_EXE_probe"), "probe"]).status().unwrap().success()
    );
    set_permissions(project.path(""), Permissions::from_mode(0o755)).unwrap();
    let run = |arguments: &[&str]| {
        let mut command = project.command_for(&project.path("probe"));
        crate::project::Ran::from(
            if is_root { command.uid(65534) } else { &mut command }.args(arguments).output().unwrap(),
        )
    };
    for shut in ["features/shut/b.feature", "features/shut"] {
        set_permissions(project.path(shut), Permissions::from_mode(0o000)).unwrap();
        for arguments in [&[][..], &["features/**/*.feature"], &["features/shut/b.feature"]] {
            run(arguments).exits(2).warns(&format!("cannot read {shut}"));
        }
        run(&["features/shut/*.feature", "--allow-empty"]).exits(2).warns(&format!("cannot read {shut}"));
        run(&["--exclude", "features/shut"]).exits(0);
        run(&["features/**/*.feature", "--exclude", "features/shut"]).exits(0);
        set_permissions(project.path(shut), Permissions::from_mode(0o755)).unwrap();
    }
    std::fs::rename(project.path("features/shut"), project.path("outside")).unwrap();
    std::os::unix::fs::symlink("../outside", project.path("features/link")).unwrap();
    set_permissions(project.path("outside"), Permissions::from_mode(0o000)).unwrap();
    run(&[]).exits(2).warns("cannot read features/link");
    run(&["--exclude", "features/link"]).exits(0);
    set_permissions(project.path("outside"), Permissions::from_mode(0o755)).unwrap();
    std::fs::create_dir(project.path("tests")).unwrap();
    std::fs::rename(project.path("features"), project.path("tests/features")).unwrap();
    set_permissions(project.path("tests"), Permissions::from_mode(0o000)).unwrap();
    run(&["--allow-empty"]).exits(2).warns("cannot read tests/features");
    set_permissions(project.path("tests"), Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn under_nextest_what_runs_nothing_is_refused() {
    let project = Project::of(&["A: a step that fails"]);
    for twin in ["CWT_STEPS", "CWT_DISASSEMBLE", "CWT_REPL"] {
        let mut command = project.command(&["--exact", "features/a.feature::A"]);
        crate::project::Ran::from(command.env("NEXTEST_RUN_ID", "1").env(twin, "1").output().unwrap())
            .exits(2)
            .warns(twin);
    }
}
