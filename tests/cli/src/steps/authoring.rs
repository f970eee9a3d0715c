//! `within`, feature fixtures and `Scenario::failure`.

use std::path::Path;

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
