#[cwt::before("@web")]
fn open() {}

fn main() {}
