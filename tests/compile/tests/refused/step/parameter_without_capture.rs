#[cwt::given("{int} apples")]
fn fruit(_apples: u32, _pears: u64) {}

fn main() {}
