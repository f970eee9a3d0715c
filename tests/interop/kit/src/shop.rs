//! The steps of the features in `page/features`, which between them put the HTML report in each of its states.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use cwt::{Attachment, Scenario, Step, Table, after_all, before, before_all, given, then, when};

const RECEIPT: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="1600" height="900" viewBox="0 0 1600 900">
<rect width="1600" height="900" fill="#fde9c8"/><text x="120" y="480" font-size="160">3 × tea: $7.50</text></svg>"##;

#[derive(Default)]
struct Basket {
    cents: u32,
}

#[before_all]
fn open_the_shop() {
    cwt::log("listening on port 4100");
}

#[before(tags = "@payments")]
fn start_the_bank() {}

#[after_all]
fn close_the_shop() {
    assert!(!std::path::Path::new("faults.feature").exists(), "the till does not balance");
}

#[given("the shop sells:")]
fn sell(_products: &Table) {}

#[given(regex = r"^(Ada|Bo) is signed in$")]
#[then("{word} is sent:")]
fn anything(_name: &str, _step: &Step) {}

#[when("she orders {int} x {string}")]
fn order(basket: &mut Basket, count: u32, product: &str) {
    std::thread::sleep(Duration::from_millis(count.into()));
    basket.cents += count * if product == "tea" { 250 } else { 105 };
}

#[then("she pays {int} cents")]
fn pay(basket: &mut Basket, cents: u32) {
    assert_eq!(basket.cents, cents);
}

#[then("her receipt is:")]
fn receipt(scenario: &Scenario, expected: &Table) {
    scenario.attach(Attachment::text(RECEIPT, "image/svg+xml"));
    scenario.attach(Attachment::text(
        r#"{"id":12345678901234567890,"lines":[{"note":"a, {b}"}],"vouchers":[]}"#,
        "application/json",
    ));
    scenario.attach(Attachment::link("https://example.com/orders/17"));
    let note = "Loose leaf, from the first flush of the spring harvest, packed by hand in a tin that can be refilled at any of our shops";
    expected.assert_raw([["product", "total", "note"], ["tea", "7.50", note], ["scone", "1.05", "Plain"]]);
}

#[then("the ledger has {int} rows, of which the last is wrong")]
fn ledger(rows: u32, expected: &Table) {
    let mut actual = expected.raw().to_vec();
    actual[rows as usize][1] = "wrong".into();
    expected.assert_raw(actual);
}

#[when("the till sends its state as bytes")]
fn till_state(scenario: &Scenario) {
    scenario.attach(Attachment::bytes(r#"{"drawer":"jammed"}"#.as_bytes(), "application/json"));
}

#[when("the warehouse is asked")]
fn ask_the_warehouse() -> Result<(), String> {
    println!("\x1b[32m INFO\x1b[0m asking the warehouse\n\x1b[1;31mERROR\x1b[0m no answer");
    Err("the warehouse refused the connection".into())
}

#[when("the bank is slow to answer")]
fn ask_the_bank() {
    static HAS_RUN: AtomicBool = AtomicBool::new(false);
    if !HAS_RUN.swap(true, Ordering::Relaxed) {
        std::thread::sleep(Duration::from_millis(40));
        panic!("gateway timeout");
    }
}

#[when("she pays by {word}")]
fn pay_by(_means: &str) {}

#[when("she pays by voucher")]
fn pay_by_voucher() {}

#[then("she is refunded")]
fn refund() {
    cwt::pending!("refunds are not built yet");
}

#[given("it is a holiday")]
fn holiday() {
    cwt::skip!("today is a working day");
}
