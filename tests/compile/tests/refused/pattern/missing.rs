#[cwt::given]
fn apples() {}

fn main() {}
