#[derive(Default)]
struct Cart(u32);

#[cwt::then("the total is {int}", unchecked(cart))]
fn total_is(cart: &Cart, total: u32) {
    assert_eq!(cart.0, total);
}

fn main() {
    total_is(&Cart::default(), 0);
}
