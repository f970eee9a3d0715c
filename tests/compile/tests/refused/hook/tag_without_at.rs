#[cwt::before(tags = "web")]
fn open() {}

fn main() {}
