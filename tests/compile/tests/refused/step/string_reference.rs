#[cwt::given("a {word}")]
fn fruit(_: &String) {}

fn main() {}
