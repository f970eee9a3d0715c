#[cwt::given("a {word}")]
fn fruit(_: &'static str) {}

fn main() {}
