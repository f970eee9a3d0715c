use cwt::{after, before};

#[before]
fn set_up() {}

#[after]
fn clean_up() {}
