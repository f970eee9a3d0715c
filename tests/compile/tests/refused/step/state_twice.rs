#[derive(Default)]
struct Basket;

#[cwt::when("I pour")]
fn pour(_from: &mut Basket, _to: &Basket) {}

fn main() {}
