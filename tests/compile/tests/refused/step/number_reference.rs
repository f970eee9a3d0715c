#[cwt::given("{int} apples")]
#[cwt::given("{int} pears")]
fn fruit(_: &u32) {}

fn main() {}
