#[cwt::given("a basket")]
struct Basket;

fn main() {}
