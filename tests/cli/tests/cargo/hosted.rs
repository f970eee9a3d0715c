//! Hosted fixtures under the real nextest.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::project::{Project, Ran, eventually, feature};
use crate::{cargo, checkout, locked_project, manifest, one_at_a_time, run};

/// A test whose output stays open after its end fails.
const SETTINGS: &str = "[profile.default]\nleak-timeout = { period = \"5s\", result = \"fail\" }\nfail-fast = false\n";

fn package(scenarios: &[&str]) -> Project {
    let rest = format!(
        "[dev-dependencies]\ncwt-bdd = {{ path = {:?} }}\nserde = {{ version = \"1\", features = [\"derive\"] }}\n\n\
         [[test]]\nname = \"bdd\"\nharness = false\n",
        checkout()
    );
    locked_project()
        .and("Cargo.toml", manifest("hosted", &rest))
        .and("tests/bdd/main.rs", "mod hosted;\nmod journal;\n\ncwt::main!();\n")
        .and("tests/bdd/hosted.rs", include_str!("../../src/hosted.rs"))
        .and("tests/bdd/journal.rs", include_str!("../../src/journal.rs"))
        .and(".config/nextest.toml", SETTINGS)
        .and("features/a.feature", feature(scenarios))
}

fn nextest(project: &Project, behaviour: &str, arguments: &str) -> Command {
    let mut command = cargo(project, format!("nextest run {arguments}").trim());
    command.env("HOSTED", behaviour);
    command
}

fn kill(signal: &str, process: impl ToString) {
    let command = format!("kill -{signal} {}", process.to_string());
    assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
}

fn state_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside/debug/cwt")
}

fn keepers_folders() -> Vec<PathBuf> {
    let paths = state_folder().join("hosted").read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("cwt-hosted-")).collect()
}

/// The journal, once the process that has hosted the server is gone.
fn journal_at_the_end(project: &Project) -> String {
    let state = || Command::new("ps").args(["-o", "stat=", "-p", &project.read("host")]).output().unwrap().stdout;
    eventually(|| matches!(state().trim_ascii(), [] | [b'Z', ..]).then_some(()));
    project.journal()
}

#[test]
fn one_keeper_serves_all_tests_and_their_retries_and_ends_with_nextest() {
    let _turn = one_at_a_time();
    let project = package(&["A: I use the gateway", "B: I use the gateway; I fail once", "C: I use the gateway"]);
    run(&mut nextest(&project, "", "-j 3 --retries 1")).exits(0).warns("3 passed (1 flaky)");
    assert_eq!(journal_at_the_end(&project), "up, gateway up, used, used, used, used, gateway down, down");
    assert_eq!(keepers_folders(), [] as [PathBuf; 0]);

    run(nextest(&project, "", "-j 3").env("CWT_ISOLATE", "1")).exits(0);
    assert_eq!(journal_at_the_end(&project), "up, gateway up, used, used, used, gateway down, down");
}

#[test]
fn a_runner_between_nextest_and_the_test_changes_nothing() {
    let _turn = one_at_a_time();
    let project = package(&["A: I use the server", "B: I use the server"]);
    // It stays as the test's parent, and passes on one more copy of nextest's pipe.
    project.write("runner.sh", "exec 7>&1\n\"$@\"\nexit $?\n");
    project.write(".cargo/config.toml", "[target.'cfg(unix)']\nrunner = [\"sh\", \"runner.sh\"]\n");
    run(&mut nextest(&project, "", "-j 1")).exits(0);
    assert_eq!(journal_at_the_end(&project), "up, used, used, down");
}

#[test]
fn a_failure_or_a_crash_at_the_start_fails_each_test_with_what_was_printed() {
    let _turn = one_at_a_time();
    let project = package(&["A: I use the server", "B: I use the server", "C: I need nothing"]);
    for (behaviour, cause) in [("abort", "died (signal: 6"), ("error", "no such image"), ("panic", "the port is taken")]
    {
        let ran = run(&mut nextest(&project, behaviour, "-j 2")).exits(100).warns("1 passed, 2 failed");
        let tests: Vec<_> = ran.stderr.split("stdout ───").skip(1).collect();
        assert_eq!(tests.len(), 2, "{}", ran.stderr);
        assert!(tests.iter().all(|test| test.contains(cause) && test.contains("the server greets")), "{}", ran.stderr);
        assert_eq!(journal_at_the_end(&project), "up");
    }
    // The later keepers have removed what the crashed one has left.
    assert_eq!(keepers_folders(), [] as [PathBuf; 0]);
}

#[test]
fn the_keeper_outlives_the_timed_out_test_that_has_started_it() {
    let _turn = one_at_a_time();
    let project = package(&["A: I use the server", "B: I let the server start; I use the server"]);
    let limit = "[[profile.default.overrides]]\nfilter = \"test(/::A$/)\"\n\
                 slow-timeout = { period = \"3s\", terminate-after = 1 }\n";
    project.write(".config/nextest.toml", format!("{SETTINGS}{limit}"));
    run(&mut nextest(&project, "slow", "-j 1")).exits(100).warns("1 passed, 1 timed out");
    assert_eq!(journal_at_the_end(&project), "up, used, down");
}

#[test]
fn the_handle_is_private_and_goes_when_nextest_is_killed() {
    let _turn = one_at_a_time();
    let project = package(&["@global A: I hold the server until told"]);
    run(&mut cargo(&project, "test --no-run")).exits(0);
    let mut nextest = nextest(&project, "", "").spawn().unwrap();
    project.wait_for("holding");

    let [folder] = &keepers_folders()[..] else { panic!("{:?}", keepers_folders()) };
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(mode(folder), 0o700);
    let files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.iter().all(|file| mode(file) == 0o600));
    assert!(files.iter().any(|file| String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains("swordfish")));

    kill("KILL", nextest.id());
    project.write("go", "");
    // Until it is waited for, nextest is a zombie.
    assert_eq!(journal_at_the_end(&project), "up, before all, holding, after all, down");
    assert!(!folder.exists());
    nextest.wait().unwrap();
}

#[test]
fn two_runs_do_not_meet_and_a_keeper_ends_when_told_to() {
    let _turn = one_at_a_time();
    let project = package(&["A: I hold the server until told", "B: I use the server"]);
    run(&mut cargo(&project, "test --no-run")).exits(0);
    let first = nextest(&project, "", "::A").spawn().unwrap();
    project.wait_for("holding");
    let first_keeper = project.read("host");

    run(&mut nextest(&project, "", "::B")).exits(0);
    assert_eq!(journal_at_the_end(&project), "up, holding, up, used, down");

    project.write("host", &first_keeper);
    kill("TERM", first_keeper);
    assert_eq!(journal_at_the_end(&project), "down");
    project.write("go", "");
    Ran::from(first.wait_with_output().unwrap()).exits(0);
    assert_eq!(keepers_folders(), [] as [PathBuf; 0]);
}

#[test]
fn a_failed_drop_is_left_in_a_file_until_one_succeeds() {
    let _turn = one_at_a_time();
    let (project, log) = (package(&["A: I use the server"]), state_folder().join("cwt-failed-drop-server.log"));
    run(&mut nextest(&project, "bad drop", "")).exits(0);
    journal_at_the_end(&project);
    assert!(std::fs::read_to_string(&log).unwrap().contains("the server will not stop"));
    run(&mut nextest(&project, "", "")).exits(0);
    journal_at_the_end(&project);
    assert!(!log.exists());
}

#[test]
fn a_later_run_starts_its_server_only_when_the_last_has_stopped() {
    let _turn = one_at_a_time();
    let project = package(&[]);
    for later in ["nextest run", "test --test bdd"] {
        project.write("features/a.feature", feature(&["A: I use the server"]));
        run(&mut nextest(&project, "slow drop", "")).exits(0);
        project.wait_for("stopping");
        project.write("features/a.feature", feature(&["A: I let the last server stop soon; I use the server"]));
        run(&mut cargo(&project, later)).exits(0);
        assert_eq!(journal_at_the_end(&project), "up, used, stopping, down, up, used, down");
        std::fs::remove_file(project.path("stop")).unwrap();
    }
}

#[test]
fn nextest_is_found_under_any_name_and_behind_a_wrapper_with_a_group_of_its_own() {
    let _turn = one_at_a_time();
    let project = package(&["A: I use the server", "B: I use the server"]);
    project.write("runner.sh", "set -m\n\"$@\" &\nwait $!\n");
    project.write(".cargo/config.toml", "[target.'cfg(unix)']\nrunner = [\"bash\", \"runner.sh\"]\n");
    let path = std::env::var_os("PATH").unwrap();
    let real = std::env::split_paths(&path).map(|it| it.join("cargo-nextest")).find(|it| it.exists()).unwrap();
    std::fs::copy(real, project.path(".wrapped")).unwrap();
    // Cargo only supplies the variables of this test's other commands.
    let usual = nextest(&project, "", "");
    let mut renamed = Command::new(project.path(".wrapped"));
    for (name, value) in usual.get_envs() {
        match value {
            Some(value) => renamed.env(name, value),
            None => renamed.env_remove(name),
        };
    }
    run(renamed.args(["nextest", "run", "-j", "1"]).current_dir(usual.get_current_dir().unwrap())).exits(0);
    assert_eq!(journal_at_the_end(&project), "up, used, used, down");
}
