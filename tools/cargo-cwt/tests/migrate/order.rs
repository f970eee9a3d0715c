//! The order in which cucumber-rs started the scenarios of a run that has `@serial` ones.

use crate::{MANIFEST, Package};

const SERIAL: &str = "@serial\nFeature: F\nScenario: S\nGiven a\n";
const STEP: &str = "#[cucumber::given(\"a\")] fn a(w: &mut W) {}";
const SETTINGS: &str = "[profile.default]\norder = \"cucumber-rs\"\n";

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_package_that_may_run_a_serial_scenario_keeps_its_order() {
    for (body, is_kept) in [
        ("W::run(\"f\").await;", true),
        ("W::run(root()).await;", true),
        (STEP, true),
        (&format!("W::run(\"g\").await; {STEP}"), false),
    ] {
        let package = Package::with_main(body);
        let ran = package.write("f/a.feature", SERIAL).write("f/b.feature", SERIAL).migrate().exits(0);
        assert_eq!(ran.stderr.matches("`@serial` scenarios first").count(), usize::from(is_kept), "{body}");
        let settings = std::fs::read_to_string(package.0.path().join(".config/cwt.toml")).ok();
        assert_eq!(settings.as_deref(), is_kept.then_some(SETTINGS), "{body}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn the_order_of_a_run_in_a_library_reaches_the_package_that_calls_it() {
    let package = Package::with_steps("fn main() { block_on(steps::run()) }\n");
    package.write("Cargo.toml", MANIFEST.replace("cucumber = \"0.21\"", "steps.path = \"steps\"") + "[workspace]\n");
    package.write("steps/Cargo.toml", "[package]\nname = \"steps\"\n[dependencies]\ncucumber = \"0.21\"\n");
    let library = "#[derive(cucumber::World)]\nstruct W;\npub async fn run() { W::run(\"f\").await; }\n";
    package.write("steps/src/lib.rs", library).write("steps/tests/own.rs", "");
    package.write("f/a.feature", SERIAL).migrate().exits(0);
    assert_eq!(package.read(".config/cwt.toml"), SETTINGS);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn an_order_that_is_not_kept_is_listed() {
    let package = Package::with_main("W::cucumber().which_scenario(|_, _, _| ScenarioType::Serial).run(\"f\").await;");
    package.migrate().exits(1).says("from the last to the first");
    package.assert_has("tests/bdd.rs", "--test-threads=1");

    let old = Package::with_main(STEP);
    old.write("Cargo.toml", MANIFEST.replace("0.21", "0.14")).write("f/a.feature", SERIAL);
    old.migrate().exits(1).says("a.feature:1: your cucumber-rs ignored `@serial`");
}
