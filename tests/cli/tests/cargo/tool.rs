//! `cargo cwt test`

use std::process::Command;

use crate::one_report::totals;
use crate::project::{Project, feature, retimed};
use crate::workspace::{command, who_ran, workspace};
use crate::{TOOL, one_at_a_time, run};

/// Beside `a`'s cwt target are another harness, and a cwt target that needs a feature.
fn mixed_workspace() -> Project {
    let project = workspace();
    let more = "[[test]]\nname = \"other\"\nharness = false\n\n\
        [[test]]\nname = \"extra\"\nharness = false\nrequired-features = [\"extra\"]\n\n[features]\nextra = []\n";
    project.write("a/Cargo.toml", project.read("a/Cargo.toml") + more);
    project.write("a/tests/extra.rs", project.read("a/tests/my-bdd.rs"));
    project.and("a/tests/other.rs", "fn main() { panic!(\"another harness has run\") }")
}

pub fn tool(project: &Project, arguments: &str) -> Command {
    let mut command = command(project, &format!("cwt {arguments}"));
    let path = std::env::var_os("PATH").unwrap();
    let folders = TOOL.parent().map(Into::into).into_iter().chain(std::env::split_paths(&path));
    command.env("PATH", std::env::join_paths(folders).unwrap());
    command
}

#[test]
fn the_cwt_targets_are_one_run() {
    let (_turn, project) = (one_at_a_time(), mixed_workspace());
    let ran = run(tool(&project, "test --report junit:junit").env("FAILING", "a2"))
        .exits(1)
        .says("6 Scenarios (1 failed, 1 ignored, 4 passed)")
        .says("cargo test -p a --test my-bdd -- features/x.feature:6")
        .never_says("another harness");
    assert_eq!(ran.stdout.matches(" Scenarios (").count(), 1);
    assert_eq!((who_ran(&project).as_str(), totals(&project)), ("a1 a2 a3 b1 b2", [6, 1, 0]));
    run(&mut tool(&project, "test --failed")).exits(0);
    assert_eq!(who_ran(&project), "a2");

    run(&mut tool(&project, "test --workspace --exclude b --features a/extra --report junit:-"))
        .exits(0)
        .warns("6 Scenarios (6 passed)")
        .says("extra");
    run(tool(&project, "test --fail-fast").env("FAILING", "a1")).exits(1).says("b::my-bdd has not run");
    run(tool(&project, "test --report junit:junit").env("CRASHING", "a1"))
        .exits(1)
        .says("a::my_bdd is cut off")
        .says("--isolate");
    assert_ne!(totals(&project)[2], 0);
    assert!(project.read("junit").contains("\"a::cwt\"") && !project.read("junit").contains("name=\"cwt\""));
}

#[test]
fn weak_checks_of_all_targets_are_in_one_report_and_outlast_a_merge() {
    let (_turn, project) = (one_at_a_time(), workspace());
    // The step's name can fail it only if a variable says so.
    project.write("a/features/then.feature", "Feature: F\nScenario: S\nThen I am a9\n");
    project.write("b/features/then.feature", "Feature: F\nScenario: S\nThen I am b9\n");
    for more in ["", "--isolate"] {
        run(&mut tool(&project, format!("test --mutate --report junit:junit --report message:m {more}").trim()))
            .exits(1)
            .says("a/features/then.feature:3 also passes with `I am a8`")
            .says("b/features/then.feature:3 also passes with `I am b8`")
            .says("2 Then definitions (2 weak)")
            .never_says("ended badly");
        assert_eq!(totals(&project)[1..], [2, 0]);
    }
    run(&mut tool(&project, "report m")).exits(1).says("2 Then definitions (2 weak)").never_says("does not say why");
    run(&mut tool(&project, "test --report message:unchanged")).exits(0);
    run(&mut tool(&project, "report m unchanged")).exits(1).warns("unchanged has run without --mutate");
    run(tool(&project, "test --mutate -p a").env("FAILING", "a8")).exits(0).says("1 Then definition (1 proved)");
    run(command(&project, "nextest run").env("CWT_MUTATE", "1")).warns("nextest gives each a process");
}

#[test]
fn a_selection_must_have_something_somewhere() {
    let (_turn, project) = (one_at_a_time(), workspace());
    run(&mut tool(&project, "test --tags @smoke")).exits(0).says("1 Scenario (1 passed)");
    run(&mut tool(&project, "test --tags @smoke --list")).exits(0).says("foo - bar: test").never_says("Scenario (");
    for empty in ["--tags @smok", "--tags @smok --list", "--tags @smok --shard 1/2", "nothing", "-p b --tags @smoke"] {
        run(&mut tool(&project, &format!("test {empty}"))).exits(2);
    }
    run(&mut tool(&project, "test a/features/x.feature:99 b/features")).exits(2).warns("x.feature:99");
    run(&mut tool(&project, "test a/features/x.feature:99")).exits(2).warns("x.feature:99").never_says("of no target");
    run(&mut tool(&project, "test b/features/z.feature")).exits(2).warns("looked up from each package's folder");
    run(&mut tool(&project, "test --exclude b")).exits(0).warns("`--exclude b` leaves out no feature");
    run(&mut tool(&project, "test --exclude a/features/x.feature --allow-empty")).exits(0).says("3 Scenarios");
    run(&mut tool(&project, "test --exclude y.feature --allow-empty")).exits(0).never_says("leaves out no");
    run(&mut tool(&project, "test features/x.feature")).exits(0).says("3 Scenarios (3 passed)");
    run(&mut tool(&project, "test features/x.feature features/z.feature")).exits(2).warns("at `features/z.feature`");
    run(tool(&project, "test --workspace x.feature").current_dir(project.path("a/features")))
        .exits(0)
        .says("(3 passed)");
    run(&mut tool(&project, "test --tags @smok --allow-empty")).exits(0);
    run(&mut tool(&project, "test -p plain")).exits(2).warns("no cwt target");
    run(&mut tool(&project, "test --tagz @smoke")).exits(2).warns("did you mean --tags?");
}

#[test]
fn a_path_runs_in_the_targets_whose_features_include_it() {
    let (_turn, project) = (one_at_a_time(), workspace().and("loose/l.feature", feature(&["L: I am loose"])));
    for (arguments, expected) in [("b/features", "b1 b2"), ("a/features foo", "a3"), ("-p b loose", "loose")] {
        run(&mut tool(&project, &format!("test {arguments}"))).exits(0);
        assert_eq!(who_ran(&project), expected, "{arguments}");
    }
    run(&mut tool(&project, "test loose a/features"))
        .exits(2)
        .warns("loose/l.feature is among the features of no target");
    run(&mut tool(&project, "test a/features foo nope")).exits(2).warns("`nope` is taken as a filter");
}

#[test]
fn the_tool_fails_where_cargo_test_would() {
    let (_turn, project) = (one_at_a_time(), workspace());
    run(tool(&project, "test -p b").env("CWT_TAGS", "@smoke")).exits(2);
    project.write("b/.config/cwt.toml", "profile.default.tags = '@smoke'");
    run(&mut tool(&project, "test")).exits(2).warns("no scenario has the tags @smoke");
    project.write("b/.config/cwt.toml", "");
    project.write("b/features/y.feature", "Feature: Not checked out");
    for arguments in ["test", "test --tags @smoke", "test --list"] {
        run(&mut tool(&project, arguments)).exits(2).warns("there is no scenario in features");
    }
}

#[test]
fn shards_of_a_workspace_merge() {
    let (_turn, project) = (one_at_a_time(), workspace());
    project.write("b/features/x.feature", feature(&["Same: I am b4"]));
    project.write(".config/cwt.toml", "[profile.ci]\nreport = \"junit:junit\"\n");
    for shard in [1, 2] {
        run(tool(&project, &format!("test --shard {shard}/2 --report message:{shard}")).env("FAILING", "a1"));
    }
    run(&mut tool(&project, "report 1 2")).exits(1).says("7 Scenarios (1 failed, 1 ignored, 5 passed)");
    run(&mut tool(&project, "report 2")).exits(1).says("of b::my_bdd have no result: shard 1/2 is missing");
    run(&mut tool(&project, "test --profile ci")).exits(0);
    assert_eq!(totals(&project), [7, 0, 0]);

    project.write("b/tests/my-bdd.rs", "no Rust");
    run(&mut tool(&project, "test --report junit:junit")).exits(101);
    assert_eq!(totals(&project), [1, 0, 1]);
    for (arguments, status, cause) in [("", 101, "the build has failed"), (" -p plain", 2, "no cwt target")] {
        project.write("junit", "earlier");
        run(&mut tool(&project, &format!("test --profile ci{arguments}"))).exits(status);
        assert!(project.read("junit").contains(cause));
    }
}

#[cfg(unix)]
#[test]
fn a_signal_reaches_the_target_and_ends_the_run() {
    let _turn = one_at_a_time();
    let project = workspace().and(".config/cwt.toml", "[profile.default]\nreport = \"junit:junit\"\n");
    for signal in ["-TERM", "-HUP"] {
        project.write("junit", "earlier");
        let child = tool(&project, "test").env("HANGING", "a1").spawn().unwrap();
        project.wait_for("a1");
        assert!(project.read("junit").contains("has not finished"));
        run(Command::new("kill").args([signal, &child.id().to_string()])).exits(0);
        crate::project::Ran::from(child.wait_with_output().unwrap()).exits(130).says("b::my-bdd has not run");
        assert!(project.read("junit").contains("the run was interrupted"));
        who_ran(&project);
    }
}

#[test]
fn no_failure_leaves_an_earlier_report() {
    let _turn = one_at_a_time();
    let project = workspace().and("a/.config/cwt.toml", "[profile.default]\nreport = \"junit:../junit\"\n");
    project.write("a/tests/my-bdd.rs", project.read("a/tests/my-bdd.rs").replace("cwt::main!();", DYING_MAIN));
    for (arguments, status, cause) in [("test -p a", 1, "has left no results"), ("test --tagz x", 2, "arguments")] {
        project.write("junit", "earlier");
        run(&mut tool(&project, arguments)).exits(status);
        assert!(project.read("junit").contains(cause), "{arguments}");
        project.write("named", "earlier");
        run(tool(&project, arguments).env("CWT_REPORT", "junit:named")).exits(status);
        assert!(project.read("named").contains(cause), "{arguments}");
    }
    project.write("junit", "earlier");
    run(&mut tool(&project, "test -p a --list")).exits(101);
    assert_eq!(project.read("junit"), "earlier");
}

#[cfg(target_os = "linux")]
#[test]
fn a_summary_that_cannot_be_printed_fails_the_reports_too() {
    let _turn = one_at_a_time();
    let project = workspace();
    let full = std::fs::File::create("/dev/full").unwrap();
    run(tool(&project, "test -p a --report junit:junit --report json:-").stdout(full)).exits(2);
    assert!(project.read("junit").contains("cannot write to stdout"));
}

const DYING_MAIN: &str = "fn main() -> cwt::Outcome { std::env::var(\"NO_SUCH\").unwrap(); cwt::Runner::new().run() }";

#[test]
fn a_target_with_the_usual_harness_is_refused() {
    let _turn = one_at_a_time();
    let project = workspace();
    project.write("b/Cargo.toml", project.read("b/Cargo.toml").replace("harness = false\n", ""));
    project.write("plain/tests/other.rs", "// main!\n#[test]\nfn fails() { panic!() }\n");
    for arguments in ["test", "test --list"] {
        run(&mut tool(&project, arguments)).exits(2).warns("b::my-bdd has `cwt::main!` and the usual harness");
    }
    run(&mut tool(&project, "test -p a -p plain")).exits(0);
}

#[test]
fn packages_are_chosen_as_cargo_chooses_them() {
    let _turn = one_at_a_time();
    let project = workspace();
    project.write("Cargo.toml", project.read("Cargo.toml") + "default-members = [\"b\"]\n");
    run(&mut tool(&project, "test")).exits(0);
    assert_eq!(who_ran(&project), "b1 b2");
    run(tool(&project, "test").current_dir(project.path("a/features"))).exits(0);
    assert_eq!(who_ran(&project), "a1 a2 a3");
    let id = run(&mut command(&project, "pkgid -p b")).exits(0).stdout;
    for spec in ["b@0.1", "b:0.1.0", "[b-c]", id.trim(), id.trim().trim_start_matches("path+")] {
        run(&mut tool(&project, &format!("test --workspace --exclude {spec}"))).exits(0);
        assert_eq!(who_ran(&project), "a1 a2 a3", "{spec}");
    }
    run(&mut tool(&project, &format!("test -p a@0.1.0 -p {}", id.trim()))).exits(0);
    assert_eq!(who_ran(&project), "a1 a2 a3 b1 b2");
    run(&mut tool(&project, "test --workspace --exclude features/y.*")).exits(0);
    assert_eq!(who_ran(&project), "a1 a2 a3");
    run(&mut tool(&project, "test -p a@0.2")).exits(2).warns("a@0.2");
    run(&mut tool(&project, "test -p a -p cwt-core")).exits(2).warns("not a member");
}

#[cfg(unix)]
#[test]
fn the_runner_is_the_one_that_cargo_takes() {
    let _turn = one_at_a_time();
    let project = workspace().and("a/run it.sh", "echo \"by $1\"; shift; exec \"$@\"\n");
    project.write("a/run.sh", project.read("a/run it.sh"));
    let version = run(&mut command(&project, "-vV")).stdout;
    let host = version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap();
    let variable = format!("CARGO_TARGET_{}_RUNNER", host.to_uppercase().replace('-', "_"));
    let test = || tool(&project, "test -p a");
    let config = |value: &str| ["--config".to_owned(), format!("target.{host}.runner={value}")];

    project.write(".cargo/config.toml", "[target.'cfg(unix)']\nrunner = ['sh', 'run it.sh', \"it's cfg\"]\n");
    run(&mut test()).exits(0).says("by it's cfg");
    run(test().env(&variable, "sh run.sh variable")).exits(0).says("by variable");
    run(test().args(config("['sh', 'run.sh', 'a list']"))).exits(0).says("by a list");
    project.write(".cargo/config.toml", format!("[target.{host}]\nrunner = 'sh run.sh file'\n"));
    run(&mut test()).exits(0).says("by file");
    run(test().args(config("'sh run.sh string'"))).exits(0).says("by string");
    run(test().args(config("'no-such-runner'"))).exits(2).warns("with the runner no-such-runner");
}

#[cfg(unix)]
#[test]
fn a_second_start_of_a_program_undoes_no_failure_of_its_target() {
    let _turn = one_at_a_time();
    let project = workspace().and("a/twice.sh", "FAILING=a1 \"$@\"; first=$?; \"$@\"; exit $first\n");
    project.write(".cargo/config.toml", "[target.'cfg(unix)']\nrunner = 'sh twice.sh'\n");
    run(&mut tool(&project, "test -p a")).exits(1).says("flaky").says("a::my-bdd has ended badly");
}

#[test]
fn durations_balance_the_shards_across_the_members() {
    let (_turn, project) = (one_at_a_time(), workspace());
    run(&mut tool(&project, "test --report message:all")).exits(0);
    who_ran(&project);
    project.write("times", retimed(&project.read("all"), &[9, 1, 1, 8, 1]));
    for (shard, expected) in [(1, "a1 a3"), (2, "a2 b1 b2")] {
        run(&mut tool(&project, &format!("test --shard {shard}/2 --durations times --report message:{shard}")))
            .exits(0);
        assert_eq!(who_ran(&project), expected);
        let mut nextest = command(&project, "nextest run -p a -p b");
        nextest.env("CWT_SHARD", format!("{shard}/2")).env("CWT_DURATIONS", "times");
        run(nextest.env("CWT_REPORT", format!("message:{}", project.path(&format!("n{shard}")).display()))).exits(0);
        assert_eq!(who_ran(&project), expected);
    }
    let times = project.read("times");
    let replacing = "test --shard 1/2 --report message:times";
    run(&mut tool(&project, &format!("{replacing} --durations times"))).exits(2).warns("would replace the times");
    run(tool(&project, replacing).env("CWT_DURATIONS", "times")).exits(2).warns("would replace the times");
    project.write("a/.config/cwt.toml", "[profile.default]\ndurations = '../times'\n");
    run(&mut tool(&project, replacing)).exits(2).warns("would replace the times");
    project.write("a/.config/cwt.toml", "");
    assert_eq!(project.read("times"), times);
    run(&mut tool(&project, "report 1 2")).exits(0);
    run(&mut tool(&project, "report n1 n2")).exits(0);
    let mut by_count = command(&project, "nextest run -p a -p b");
    run(by_count.env("CWT_SHARD", "2/2").env("CWT_REPORT", format!("message:{}", project.path("n2").display())));
    run(&mut tool(&project, "report n1 n2")).exits(1).says("give every shard the same --durations");
}

#[cfg(unix)]
#[test]
fn with_no_room_for_a_report_the_last_one_does_not_stay() {
    let (_turn, project) = (one_at_a_time(), workspace().and("junit", "an earlier success"));
    let mut shell = project.command_for("sh".as_ref());
    // No file may grow, as on a full disk.
    shell.args(["-c", r#"trap '' XFSZ; ulimit -f 0; exec "$0" cwt test --report junit:junit"#]).arg(&*TOOL);
    run(&mut shell).exits(2).warns("cannot write the report junit");
    assert_eq!(project.read("junit"), "");
}

#[test]
fn an_update_writes_only_what_all_targets_with_the_file_agree_on() {
    let (_turn, project) = (one_at_a_time(), workspace());
    let step = r#"#[cwt::step("the text is {word}")]
        fn text(word: &str, expected: &cwt::DocString) { expected.assert_text(&word.replace("mine", env!("CARGO_PKG_NAME"))) }
        cwt::main!("features", "../shared");"#;
    for member in ["a", "b"] {
        project.write(&format!("{member}/tests/my-bdd.rs"), crate::workspace::STEPS.replace("cwt::main!();", step));
    }
    let scenario = |(word, text): &(&str, &str)| format!("Scenario:\n* the text is {word}\n```\n{text}\n```\n");
    let text = |scenarios: &[(&str, &str)]| format!("Feature:\n{}", String::from_iter(scenarios.iter().map(scenario)));
    let shared = |last| text(&[("mine", "a"), ("mine", "b"), ("mine", "neither"), ("new", last)]);
    project.write("shared/s.feature", shared("old"));
    project.write("b/features/own.feature", text(&[("mine", "old")]));

    run(tool(&project, "test --update").env("CRASHING", "a1")).exits(1).says("`a::my-bdd` may run it too");
    assert_eq!(project.read("shared/s.feature"), shared("old"));
    run(&mut tool(&project, "test --update"))
        .exits(1)
        .says("  b/features/own.feature:4\n  shared/s.feature:19\n\nNot updated:\n  shared/s.feature:4\n")
        .says("`a::my-bdd` runs it too, and did not get the value that `b::my-bdd` got");
    assert_eq!(project.read("shared/s.feature"), shared("new"));
    assert_eq!(project.read("b/features/own.feature"), text(&[("mine", "b")]));

    project.write("b/features/own.feature", text(&[("mine", "old")]));
    run(&mut command(&project, "test -p b -- --update features")).says("Updated (").never_says("may also be run");
    run(&mut command(&project, "test -p b -- --update")).exits(1).warns("may also be run by a::my-bdd");
}

#[test]
fn a_failure_that_is_gone_is_the_only_error_of_failed() {
    let (_turn, project) = (one_at_a_time(), workspace());
    run(tool(&project, "test").env("FAILING", "b1")).exits(1);
    project.write("b/features/y.feature", feature(&["Renamed: I am b1"]));
    for mut rerun in [tool(&project, "test"), tool(&project, "test --allow-empty"), command(&project, "test")] {
        run(rerun.env("CWT_FAILED", "1"))
            .exits(2)
            .warns("One` failed last time")
            .never_says("selects nothing: no scenario failed when it last ran\n");
    }
}
