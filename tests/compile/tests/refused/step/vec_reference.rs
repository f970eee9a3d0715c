#[cwt::given("{int} or {int}")]
fn either(_: &Vec<u32>) {}

fn main() {}
