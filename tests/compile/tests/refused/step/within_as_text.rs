#[cwt::then("it is ready", within = "5s")]
fn ready() {}

fn main() {}
