use cwt::{given, then, when};

#[derive(Default)]
struct Basket {
    cucumbers: i32,
    friends: i32,
}

#[given("there are {int} cucumbers")]
fn fill(basket: &mut Basket, count: i32) {
    basket.cucumbers = count;
}

#[given("there are {int} friends")]
fn invite(basket: &mut Basket, count: i32) {
    basket.friends = count;
}

#[when("I eat {int} cucumbers")]
fn eat(basket: &mut Basket, count: i32) {
    basket.cucumbers -= count;
}

#[then("I should have {int} cucumbers")]
fn left(basket: &Basket, count: i32) {
    assert!(basket.cucumbers == count, "Expected values to be strictly equal:\n\n{} !== {count}\n", basket.cucumbers);
}

#[then("each person can eat {int} cucumbers")]
fn share(basket: &Basket, count: i32) {
    assert_eq!(basket.cucumbers / (basket.friends + 1), count);
}
