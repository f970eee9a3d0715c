//! A workspace of two BDD packages and a plain library.

use crate::project::{Project, feature};
use crate::{cargo, checkout, locked_project, manifest, one_at_a_time, run};

pub const STEPS: &str = r#"
use std::io::Write;

fn note(text: String) {
    let mut journal = std::fs::File::options().append(true).create(true).open(std::env::var("JOURNAL").unwrap()).unwrap();
    journal.write_all(text.as_bytes()).unwrap();
}

#[cwt::step("I am {word}")]
fn am(name: &str) {
    println!("{name} speaks");
    note(format!("{name}\n"));
    assert_ne!(std::env::var("FAILING").as_deref(), Ok(name));
    let is_named = |variable| std::env::var(variable).as_deref() == Ok(name);
    assert!(!is_named("FLAKY") || std::env::var("NEXTEST_ATTEMPT").unwrap() != "1");
    if is_named("CRASHING") {
        std::process::abort();
    }
    while is_named("HANGING") {
        std::thread::park();
    }
}

#[cwt::step("nobody else is here")]
fn alone() {
    let marker = std::env::var("JOURNAL").unwrap() + ".busy";
    std::fs::create_dir(&marker).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    std::fs::remove_dir(&marker).unwrap();
}

#[cwt::step("{int} are here together")]
fn together(count: usize) {
    note("here\n".to_owned());
    while std::fs::read_to_string(std::env::var("JOURNAL").unwrap()).unwrap().matches("here").count() < count {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

cwt::main!();
"#;

pub fn workspace() -> Project {
    let target = format!(
        "[dev-dependencies]\ncwt-bdd = {{ path = {:?} }}\n\n[[test]]\nname = \"my-bdd\"\nharness = false\n",
        checkout()
    );
    let project =
        locked_project().and("Cargo.toml", "[workspace]\nmembers = [\"a\", \"b\", \"plain\"]\nresolver = \"3\"\n");
    for member in ["a", "b"] {
        project.write(&format!("{member}/Cargo.toml"), manifest(member, &target));
        project.write(&format!("{member}/tests/my-bdd.rs"), STEPS);
    }
    let in_b = [
        "@lock(x) One: I am b1; nobody else is here",
        "@lock(x) Two: I am b2; nobody else is here",
        "@ignore Later: I am b3",
    ];
    project
        .and("a/features/x.feature", feature(&["Same: I am a1", "Same: I am a2", "@smoke foo - bar: I am a3"]))
        .and("b/features/y.feature", feature(&in_b))
        .and("plain/Cargo.toml", manifest("plain", ""))
        .and("plain/src/lib.rs", "#[test]\nfn foo_in_plain() {}\n")
}

pub fn command(project: &Project, arguments: &str) -> std::process::Command {
    let mut command = cargo(project, arguments);
    command.env("JOURNAL", project.path("journal"));
    command
}

/// The scenarios that have run, sorted.
pub fn who_ran(project: &Project) -> String {
    let journal = project.journal();
    let mut names: Vec<_> = journal.split(", ").collect();
    names.sort_unstable();
    names.join(" ")
}

#[test]
fn cargo_test_does_what_a_rust_user_expects() {
    let (_turn, project) = (one_at_a_time(), workspace());
    run(&mut command(&project, "test -- --nocapture")).exits(0).says("a1 speaks").says("foo_in_plain ... ok");
    assert_eq!(who_ran(&project), "a1 a2 a3 b1 b2");
    run(&mut command(&project, "test foo")).exits(0).says("foo_in_plain ... ok");
    assert_eq!(who_ran(&project), "a3");
    run(&mut command(&project, "test -p a a/features/x.feature")).exits(0);
    assert_eq!(who_ran(&project), "a1 a2 a3");
    run(&mut command(&project, "test -q -- --ignored")).exits(0);
    assert_eq!(who_ran(&project), "b3");

    let failed = run(command(&project, "test").env("FAILING", "a2")).exits(1);
    let rerun = failed.stdout.lines().find_map(|line| line.trim().strip_prefix("cargo ")).unwrap();
    assert_eq!(rerun, "test -p a --test my-bdd -- features/x.feature:6");
    project.journal();
    run(&mut command(&project, rerun)).exits(0);
    assert_eq!(who_ran(&project), "a2");
}

#[test]
fn the_rerun_command_and_the_failed_list_follow_the_target_and_the_profile() {
    let (_turn, project) = (one_at_a_time(), workspace());
    project.write("Cargo.toml", project.read("Cargo.toml") + "[profile.ci]\ninherits = \"dev\"\ndebug = false\n");
    let version = run(&mut command(&project, "-vV")).stdout;
    let host = version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap();
    let start = format!("test -p a --test my-bdd --target {host} --profile ci --");
    run(command(&project, &start).env("FAILING", "a2")).exits(1).says(&format!("cargo {start} features/x.feature:6"));
    project.journal();
    run(&mut command(&project, &format!("{start} --failed"))).exits(0);
    assert_eq!(who_ran(&project), "a2");
}

#[test]
fn nextest_runs_each_scenario_as_a_test() {
    let (_turn, project) = (one_at_a_time(), workspace());
    let everything = run(&mut command(&project, "nextest run -j 6")).exits(0);
    everything.warns("6 tests run: 6 passed, 1 skipped").warns("a::my-bdd features/x.feature::Same #2");
    assert_eq!(who_ran(&project), "a1 a2 a3 b1 b2");
    run(&mut command(&project, "nextest run --run-ignored only")).exits(0);
    assert_eq!(who_ran(&project), "b3");

    run(command(&project, "nextest run -p a --no-fail-fast").env("FAILING", "a2"))
        .exits(100)
        .warns("2 passed, 1 failed");
    project.journal();
    for (variable, value, expected) in
        [("CWT_FAILED", "1", "a2"), ("CWT_TAGS", "@smoke", "a3"), ("CWT_SHARD", "2/2", "a2")]
    {
        run(command(&project, "nextest run -p a").env(variable, value)).exits(0);
        assert_eq!(who_ran(&project), expected, "{variable}");
    }
}

#[test]
fn an_archive_runs_in_parts_from_another_folder() {
    let (_turn, project) = (one_at_a_time(), workspace());
    let elsewhere = workspace();
    run(command(&project, "nextest archive --archive-file").arg(elsewhere.path("tests.tar.zst"))).exits(0);
    drop(project);
    for part in ["1/2", "2/2"] {
        run(&mut command(
            &elsewhere,
            &format!("nextest run --archive-file tests.tar.zst --workspace-remap . --partition count:{part}"),
        ))
        .exits(0);
    }
    assert_eq!(who_ran(&elsewhere), "a1 a2 a3 b1 b2");
}

#[test]
fn the_rerun_command_has_the_features_that_were_built() {
    let (_turn, project) = (one_at_a_time(), workspace());
    let features = "[features]\ndefault = ['usual']\nusual = ['basic']\nbasic = []\nweb = []\n";
    project.write("a/Cargo.toml", project.read("a/Cargo.toml") + features);
    for (given, printed) in [
        ("", ""),
        (" --all-features", " --features web"),
        (" --no-default-features -F basic", " --no-default-features --features basic"),
    ] {
        run(command(&project, &format!("test -p a{given}")).env("FAILING", "a2"))
            .says(&format!("cargo test -p a --test my-bdd{printed} -- features/x.feature:6"))
            .never_says("cannot tell");
    }
}
