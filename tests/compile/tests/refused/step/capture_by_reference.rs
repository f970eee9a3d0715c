#[cwt::given("the file {string}")]
fn file(_: &std::path::Path) {}

fn main() {}
