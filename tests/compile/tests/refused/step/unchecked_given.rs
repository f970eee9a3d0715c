#[cwt::given("a cart", unchecked)]
fn cart() {}

fn main() {
    cart();
}
