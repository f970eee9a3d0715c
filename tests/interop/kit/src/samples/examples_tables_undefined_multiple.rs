use cwt::{given, then, when};

#[derive(Default)]
struct Basket {
    cucumbers: i32,
}

#[given("there are {int} cucumbers")]
fn fill(basket: &mut Basket, count: i32) {
    basket.cucumbers = count;
}

#[when("I eat {int} cucumbers")]
fn eat(basket: &mut Basket, count: i32) {
    basket.cucumbers -= count;
}

#[then("I should have {int} cucumbers")]
fn left(basket: &Basket, count: i32) {
    assert_eq!(basket.cucumbers, count);
}
