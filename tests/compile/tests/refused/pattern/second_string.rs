#[cwt::given("an apple", "a pear")]
fn fruit() {}

fn main() {}
