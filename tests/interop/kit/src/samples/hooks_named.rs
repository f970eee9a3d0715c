use cwt::{after, before, when};

#[before(name = "A named before hook")]
fn set_up() {}

#[when("a step passes")]
fn passes() {}

#[after(name = "A named after hook")]
fn clean_up() {}
