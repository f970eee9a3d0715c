struct Basket<'a>(&'a str);

#[cwt::given("a basket")]
fn basket<'a>(_: &mut Basket<'a>) {}

fn main() {}
