use cwt::{given, then, when};

#[derive(Default)]
struct Shop {
    cents: u32,
    has_stock: bool,
    has_sold: bool,
}

#[given("the customer has {int} cents")]
fn money(shop: &mut Shop, cents: u32) {
    shop.cents = cents;
}

#[given("there are chocolate bars in stock")]
fn stocked(shop: &mut Shop) {
    shop.has_stock = true;
}

#[given("there are no chocolate bars in stock")]
fn sold_out(shop: &mut Shop) {
    shop.has_stock = false;
}

#[when("the customer tries to buy a {int} cent chocolate bar")]
fn buy(shop: &mut Shop, price: u32) {
    shop.has_sold = shop.has_stock && shop.cents >= price;
}

#[then("the sale should not happen")]
fn not_sold(shop: &Shop) {
    assert!(!shop.has_sold);
}

#[then("the sale should happen")]
fn sold(shop: &Shop) {
    assert!(shop.has_sold);
}
