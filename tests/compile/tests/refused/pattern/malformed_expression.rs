#[cwt::given("I have {int apples")]
fn apples(_: u32) {}

fn main() {}
