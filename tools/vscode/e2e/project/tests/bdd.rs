use std::sync::atomic::{AtomicBool, Ordering};

use cwt::{DocString, after_all, given, then, when};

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

#[then("the label says:")]
fn label(parcel: &Parcel, expected: &DocString) {
    expected.assert_text(&parcel.items.join("\n"));
}

#[when("the courier is late")]
fn late() {
    std::fs::write("waiting", std::process::id().to_string()).unwrap();
    // If the test fails before it cancels this run, the run ends when the package is removed.
    while std::fs::exists("waiting").unwrap() {
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
}

static IS_JAMMED: AtomicBool = AtomicBool::new(false);

#[when("the warehouse cannot be closed")]
fn jam() {
    IS_JAMMED.store(true, Ordering::Relaxed);
}

#[after_all]
fn close() {
    assert!(!IS_JAMMED.load(Ordering::Relaxed), "the door is jammed");
}

cwt::main!();
