use cwt::{after, before, when};

#[before]
fn set_up() {}

#[when("a step passes")]
fn passes() {}

#[when("a step fails")]
fn fails() {
    panic!("Exception in step");
}

#[after]
fn clean_up() {}
