//! `within`, feature fixtures and `Scenario::failure`.

use std::path::Path;
use std::time::Duration;

use cwt::{Feature, Scenario, after, fixture, step};

use crate::journal::note;

#[step("the file {word} appears", within = 60)]
fn appears(name: &str) {
    note("looking");
    cwt::log(format!("looking for {name}"));
    assert!(Path::new(name).exists(), "it is not there");
}

#[step("the file {word} appears at once", within = 0.05)]
fn appears_at_once(name: &str) {
    appears(name);
}

struct Schema(String);

impl Drop for Schema {
    fn drop(&mut self) {
        note(&format!("drop {}", self.0));
        assert!(!Path::new("sticky").exists(), "the schema is in use");
    }
}

#[fixture(scope = feature)]
fn schema(feature: &Feature) -> Schema {
    let name = Path::new(feature.path()).file_stem().unwrap().display().to_string();
    note(&format!("create {name}"));
    Schema(name)
}

#[step("the feature's schema")]
fn uses_schema(schema: &Schema) {
    note(&format!("use {}", schema.0));
}

#[after(tags = "@curious")]
fn note_failure(scenario: &Scenario) {
    note(&format!("{:?}", scenario.failure()));
}

/// Goes wrong in the way that a tag such as `@fixture-blocks` names for this place.
async fn misbehave(place: &str, scenario: &Scenario) {
    match scenario.tags().find_map(|tag| tag[1..].strip_prefix(place)) {
        Some("-waits") => std::future::pending().await,
        Some("-blocks") => std::thread::sleep(Duration::from_secs(600)),
        // It returns after a limit of a second, and before it would count as blocked.
        Some("-dawdles") => std::thread::sleep(Duration::from_millis(1200)),
        Some("-checks") => cwt::check!(1 > 2),
        Some("-ignores") => cwt::ignore!(),
        _ => {}
    }
}

struct Moody;

#[fixture]
async fn moody(scenario: &Scenario) -> Moody {
    misbehave("fixture", scenario).await;
    Moody
}

#[cwt::before_step(tags = "@moody")]
async fn before_moody(scenario: &Scenario) {
    misbehave("before", scenario).await;
}

#[cwt::after_step(tags = "@moody")]
async fn after_moody(scenario: &Scenario) {
    misbehave("after", scenario).await;
}

#[step("a known bug")]
async fn known_bug(_: &Moody, scenario: &Scenario) {
    misbehave("function", scenario).await;
    panic!("it is not mended yet");
}
