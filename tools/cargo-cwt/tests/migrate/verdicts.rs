//! Ports a suite, builds it and runs it.

use std::path::Path;

use crate::{MANIFEST, Package, Ran};

const UNDER_LIBTEST: &str = r#"
use cucumber::World;

#[derive(Debug, Default, World)]
struct Plain;

#[cucumber::given("it breaks")]
fn breaks(_: &mut Plain) {
    panic!("as asked");
}

#[tokio::test]
async fn features() {
    Plain::run("plain.feature").await;
}
"#;

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// The packages share a target folder, so each needs its own name.
fn buildable(name: &str, steps: &str) -> Package {
    let package = Package::with_steps(steps);
    let tokio = "tokio = { version = \"1\", features = [\"macros\", \"rt-multi-thread\"] }\n\n[[test]]";
    package.write("Cargo.toml", MANIFEST.replace("desk", name).replace("\n[[test]]", tokio));
    package.write("Cargo.lock", std::fs::read_to_string(checkout().join("Cargo.lock")).unwrap());
    package
}

fn port_and_build(package: &Package) -> Ran {
    package.tool(&[&["migrate", "--allow-no-vcs", "--path", checkout().to_str().unwrap()]])
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn tags_on_the_command_line_still_replace_a_filter() {
    let run = r#"filter_run("f", |_, _, s| !s.tags.iter().any(|t| t == "slow"))"#;
    let steps = UNDER_LIBTEST.replace(r#"run("plain.feature")"#, run);
    let package = buildable("filtered", &steps.replace("::test]", "::main]").replace("fn features", "fn main"));
    package.write("tests/plain.rs", steps);
    package.write("f/a.feature", "Feature: F\nScenario: A\nGiven it breaks\n@slow\nScenario: B\nGiven no such step\n");
    port_and_build(&package).exits(0).says("Every step has its definition");
    let run = |flags: &[&str]| package.run(env!("CARGO"), &[&["test", "--test", "bdd", "--"], flags].concat());
    run(&["--tags", "@slow"]).exits(1).says("no such step");
    // These do not replace the setting, but they must not pass by running nothing.
    run(&["--name", "^B$"]).exits(2);
    run(&["f/a.feature:5"]).exits(2);
    run(&["--name", "^B$", "--no-tags"]).exits(1).says("no such step");

    // The setting also holds for a run in a test function.
    let plain = package.run(env!("CARGO"), &["test", "--test", "plain"]).exits(101).says("as asked");
    assert!(!(plain.stdout + &plain.stderr).contains("no such step"));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_compile_error_is_not_taken_for_an_undefined_step() {
    let broken = port_and_build(&buildable("broken", "fn main() { missing() }")).exits(1).says("do not compile yet");
    assert!(!broken.stderr.contains("undefined step"), "{}", broken.stderr);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn each_step_gets_the_values_that_it_got_before() {
    let package = buildable("desk", include_str!("steps.rs.txt"));
    package.write("features/desk.feature", include_str!("desk.feature.txt"));

    let with_helper = UNDER_LIBTEST.replace("fn features() {", "fn features() { check().await }\nasync fn check() {");
    package.write("tests/plain.rs", with_helper);
    package.write("plain.feature", "Feature: F\n  Scenario: S\n    Given it breaks\n");

    let ported = port_and_build(&package);
    let ported = ported.exits(0).says("Every step has its definition");
    assert!(!ported.stderr.contains("warning"), "{}", ported.stderr);

    let ran = package.run(env!("CARGO"), &["test", "--test", "bdd", "--", "--format", "json"]).exits(101);
    let events = ran.stdout.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let ends = events.filter(|event| event["type"] == "test" && event["event"] != "started");
    let verdict = |event: serde_json::Value| {
        format!("{} {}", event["name"].as_str().unwrap().rsplit("::").next().unwrap(), event["event"].as_str().unwrap())
    };
    let mut verdicts: Vec<_> = ends.map(verdict).collect();
    verdicts.sort();
    assert_eq!(
        verdicts.join(", "),
        "Calls ok, Doc strings ok, Expressions ok, Groups ok, Hooks ok, Literals ok, Slices ok, \
         Tables ok, Wrong on purpose failed",
        "{}",
        ran.stdout
    );
    assert!(!ran.stderr.contains("ended Left out"));
    ran.says("ended Wrong on purpose with 3").says("cleaned up");

    // The argument is the name of the test function, and must not choose scenarios.
    package.run(env!("CARGO"), &["test", "--test", "plain", "--", "features"]).exits(101).says("as asked");

    // What a filter leaves out is often not written yet.
    let unfinished = "Feature: F\nScenario: A\nGiven the lamp is on\n@later\nScenario: B\nGiven no such step\n";
    package.write("features/desk.feature", unfinished).tool(&[&["test", "--test", "bdd"]]).exits(0).says("1 passed");

    // A dry run also finds a group that needs an `Option` in a pattern that was written after the port.
    package.write("tests/bdd.rs", package.read("tests/bdd.rs").replace("saw (.*)$", "saw ?(.+)?$"));
    package
        .write("features/desk.feature", "Feature: F\n  Scenario: S\n    Given the lamp is on\n    Then the desk saw\n");
    let dry = package.tool(&[&["test", "--dry-run"]]).says("group 1 takes no part").says("features/desk.feature:4");
    assert!(dry.code != 0 && !dry.stderr.contains("desk.feature:3:"), "{}", dry.stderr);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_run_keeps_its_own_world_hooks_steps_and_flags() {
    let package = buildable("own_run", include_str!("own_run.rs.txt"));
    let feature = "Feature: F\nRule: R\nScenario: A\nGiven a pause\nAnd some tea\nThen the store has seed, some tea\n\
                   @wip\nScenario: B\nGiven a pause\nThen the bank is fine\n";
    package.write("f/a.feature", feature);
    let ported = port_and_build(&package).exits(0);
    assert!(!ported.stderr.contains("warning"), "{}", ported.stderr);
    let run = |flags: &[&str]| package.run(env!("CARGO"), &[&["test", "--test", "bdd", "--"], flags].concat());
    run(&["--nocapture"]).exits(0).says("A in Some(\"R\"): true");
    package.assert_has("shop.xml", "<testcase");
    run(&["--first-item", "salt"]).exits(101).says("salt, some tea").says("1 failed, 0 skipped");
    // That step is the other World's.
    run(&["-t", "@wip"]).exits(101).says("0 failed, 1 skipped");
}
