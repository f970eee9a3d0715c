#[cwt::before(tags = "@web and")]
fn open() {}

fn main() {}
