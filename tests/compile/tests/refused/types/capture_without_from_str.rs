struct Fruit;

#[cwt::given("a {word}")]
fn fruit(_: Fruit) {}

fn main() {}
