use cwt::{given, then, when};

#[given("an order for {string}")]
fn order(_item: &str) {}

#[when("an action")]
fn action() {}

#[then("an outcome")]
fn outcome() {}
