#[cwt::given("a log")]
fn log(_: &mut dyn std::io::Write) {}

fn main() {}
