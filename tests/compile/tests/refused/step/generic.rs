#[cwt::given("{int} apples")]
fn apples<T: std::str::FromStr>(_: T) {}

fn main() {}
