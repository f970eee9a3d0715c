#[cwt::given("{int} apples and {int} pears")]
fn fruit(_: u32) {}

fn main() {}
