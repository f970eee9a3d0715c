//! The smallest useful suite: `cargo run --example box`.

use cwt::{given, then, when};

#[derive(Default)]
struct Parcel {
    items: Vec<String>,
}

#[given("an empty box")]
fn empty(parcel: &mut Parcel) {
    parcel.items.clear();
}

#[when("I place {int} x {string} in it")]
fn place(parcel: &mut Parcel, count: usize, item: &str) {
    parcel.items.extend(std::iter::repeat_n(item.to_owned(), count));
}

#[then("the box contains {int} item(s)")]
fn contains(parcel: &Parcel, count: usize) {
    assert_eq!(parcel.items.len(), count);
}

cwt::main!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/box/features"));
