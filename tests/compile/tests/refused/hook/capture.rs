#[cwt::before]
fn open(_: u32) {}

fn main() {}
