#[cwt::given(expression = "an apple")]
fn apple() {}

fn main() {}
