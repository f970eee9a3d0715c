//! Annotations on GitHub Actions.

use crate::project::{MODES, Project, Ran, feature};

const ON: (&str, &str) = ("GITHUB_ACTIONS", "true");

/// The lines that GitHub would obey.
fn commands(ran: &Ran) -> Vec<&str> {
    let lines = ran.stdout.lines().chain(ran.stderr.lines());
    lines.filter(|line| line.trim_start().starts_with("::") || line.contains("##[")).collect()
}

#[test]
fn a_failure_is_annotated_at_its_step_with_the_path_from_the_repository_s_root() {
    let project = Project::empty()
        .and(".git/HEAD", "")
        .and("rust/shop/features/a,b.feature", feature(&["A: a step that passes", "100%, B: a step that fails"]));
    for mode in MODES {
        let mut command = project.command(&[mode, "--report=json:-"]);
        let ran = Ran::from(command.current_dir(project.path("rust/shop")).env(ON.0, ON.1).output().unwrap()).exits(1);
        let [annotation] = commands(&ran)[..] else { panic!("{ran:?}") };
        let start =
            "::error file=rust/shop/features/a%2Cb.feature,line=7,title=100%25%2C B  features/a%2Cb.feature%3A6::";
        assert!(annotation.starts_with(start) && annotation.contains("changed%0A  left: 2"), "{annotation}");
        serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap();
    }
    assert!(commands(&Project::of(&["A: a step that fails"]).run(&[]).exits(1)).is_empty());
}

#[test]
fn each_cause_is_annotated_before_any_is_again_and_each_line_once() {
    let text = "Feature:\nScenario Outline: A <n>\n* a step that fails\nExamples:\n| n |\n| 1 |\n| 2 |\n\
                Scenario: B\n* a step that fails\nScenario: C\n* unknown\n";
    let ran = Project::with(text).run_with(ON, &[]).exits(1).warns("::3 scenarios fail like this.%0A");
    let lines: Vec<_> = commands(&ran).iter().map(|command| command.split(',').nth(1).unwrap()).collect();
    assert_eq!(lines, ["line=3", "line=11", "line=9"]);
}

#[test]
fn errors_warnings_and_faults_are_annotated() {
    for arguments in [&[][..], &["--list"]] {
        let ran = Project::with("Feature:\nScenario:\n* a\n  | a |\n  | a | b |").run_with(ON, arguments).exits(2);
        assert_eq!(commands(&ran).len(), 1, "{ran:?}");
        ran.warns("\n::error file=features/a.feature,line=5,col=3,title=cwt::");
    }
    let warned = Project::with("Feature:\nScenario: A\n* a step that passes\nScenario: Empty\n");
    warned.run_with(ON, &[]).exits(0).warns("\n::warning file=features/a.feature,line=4,").never_says("::error");
    Project::of(&["A: another thread panics"]).run_with(ON, &[]).exits(1).warns("\n::error title=cwt::");
}

#[test]
fn what_fails_no_run_is_not_annotated() {
    let project = Project::of(&[
        "A: a run of inner/ inside this step ends with 1",
        "@expect-fail B: a step that fails",
        "@retry(1) C: a step that passes on try 2",
    ]);
    project.write("inner/b.feature", feature(&["D: a step that fails"]));
    project.run_with(ON, &[]).exits(0).never_says("::error");
}

#[test]
fn under_nextest_only_the_last_try_is_annotated() {
    let project = Project::of(&["A: a step that fails"]);
    for (attempt, expected) in [("1", 0), ("2", 1)] {
        let variables = [ON, ("NEXTEST_RUN_ID", "1"), ("NEXTEST_ATTEMPT", attempt), ("NEXTEST_TOTAL_ATTEMPTS", "2")];
        let ran = Ran::from(project.command(&["--exact", "features/a.feature::A"]).envs(variables).output().unwrap());
        assert_eq!(commands(&ran.exits(1)).len(), expected);
    }
}

#[test]
fn users_text_is_never_a_command() {
    let text = "Feature: ##[group]\nScenario: ##[error]\n* I note it\n```\n  ::error::text\n```\n\
                Scenario: ##[debug] has no steps, and is quoted in a warning\n";
    let project = Project::with(text);
    let ran = project.run_with(ON, &[]).exits(0).says(r"  \::error::text").says(r"Feature: ##\[group]");
    assert!(commands(&ran).iter().all(|command| command.starts_with("::warning file=")), "{ran:?}");
    project.run(&[]).says("  ::error::text").says("Feature: ##[group]");
}
