#[cwt::given(r"I have (\d+) apples")]
fn apples(_: u32) {}

fn main() {}
