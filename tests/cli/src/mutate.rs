//! Sound checks and weak ones on one cart, for `--mutate`.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use cwt::{DocString, Parameter, Step, Table, given, step, then, when};

use crate::journal::note;

#[derive(Default)]
struct Cart {
    items: Vec<(String, u32)>,
    is_paid: bool,
    first_asked: Option<Instant>,
    kept: Option<Table>,
}

impl Cart {
    fn total(&self) -> u32 {
        self.items.iter().map(|(_, price)| price).sum()
    }

    fn has(&self, name: &str) -> bool {
        self.items.iter().any(|(own, _)| own == name)
    }
}

#[derive(Parameter, Debug, PartialEq)]
enum Payment {
    Open,
    Paid,
}

#[given("I add {string} for {int}")]
fn add(cart: &mut Cart, name: String, price: u32) {
    note(&format!("add {name} {price}"));
    cart.items.push((name, price));
}

#[when("I remove {string}")]
fn remove(cart: &mut Cart, name: &str) {
    cart.items.retain(|(own, _)| own != name);
}

#[when("I pay")]
fn pay(cart: &mut Cart) {
    cart.is_paid = true;
}

mod sound {
    use super::*;

    #[then("the total is {int}")]
    fn total_is(cart: &Cart, total: u32) {
        assert_eq!(cart.total(), total);
    }

    #[then("the total is at least {int}")]
    fn at_least(cart: &Cart, least: u32) -> Result<(), &'static str> {
        if cart.total() >= least { Ok(()) } else { Err("too little") }
    }

    #[then("the total is about {float}")]
    fn about(cart: &Cart, total: f64) {
        cwt::check!((f64::from(cart.total()) - total).abs() < 5.0);
    }

    #[then("the total is within {int} of {int}")]
    fn near(cart: &Cart, tolerance: u32, total: u32) {
        assert!(cart.total().abs_diff(total) <= tolerance);
    }

    #[then("the total is {int} or {int}")]
    fn either(cart: &Cart, totals: &[u32]) {
        assert!(totals.contains(&cart.total()));
    }

    #[then("the total is not {int}")]
    fn is_not(cart: &Cart, total: u32) {
        assert_ne!(cart.total(), total);
    }

    #[then("the refunds are")]
    fn refunds_are(refunds: &DocString) {
        refunds.assert_json(&[0; 0]);
    }

    #[then("there is no {string}")]
    fn lacks(cart: &Cart, name: &str) {
        assert!(!cart.has(name));
    }

    #[then("there is a(n) {string}")]
    fn has(cart: &Cart, name: &str) {
        assert!(cart.has(name));
    }

    #[then("the payment is {payment}")]
    fn payment_is(cart: &Cart, payment: Payment) {
        assert_eq!(payment == Payment::Paid, cart.is_paid);
    }

    #[then(regex = "^the cart is (empty|filled)$")]
    fn fullness(cart: &Cart, word: &str) {
        assert_eq!(cart.items.is_empty(), word == "empty");
    }

    #[then("it is paid")]
    fn is_paid(cart: &Cart) {
        assert!(cart.is_paid);
    }

    #[then("nothing is paid")]
    fn is_not_paid(cart: &Cart) {
        assert!(!cart.is_paid);
    }

    #[then("the items are")]
    fn items_are(cart: &Cart, items: &Table) {
        let rows: Vec<_> = items.data_rows().iter().map(|row| (row[0].clone(), row[1].parse().unwrap())).collect();
        assert_eq!(rows, cart.items);
    }

    #[then("the receipt is")]
    fn receipt_is(cart: &Cart, receipt: DocString) {
        receipt.assert_json(&serde_json::json!({ "total": cart.total(), "paid": cart.is_paid }));
    }

    #[then("the total is soon {int}", within = 600)]
    fn soon(cart: &mut Cart, total: u32) {
        assert!(cart.first_asked.get_or_insert_with(Instant::now).elapsed() > Duration::from_millis(30));
        assert_eq!(cart.total(), total);
    }
}

mod weak {
    use super::*;

    #[then("{string} costs {int}")]
    fn costs(cart: &Cart, name: &str, _price: u32) {
        assert!(cart.has(name));
    }

    #[then("the sum is {int}")]
    fn discards(cart: &Cart, sum: u8) {
        let _ = cart.total() == u32::from(sum);
    }

    #[then("the prices are")]
    fn prices_are(cart: &Cart, step: &Step) {
        for row in step.table().unwrap().data_rows() {
            assert!(cart.has(&row[0]));
            let _ = row[1].parse::<u32>().unwrap() == cart.total();
        }
    }

    #[then("the summary is")]
    fn summary_is(summary: &DocString) -> Result<(), serde_json::Error> {
        serde_json::from_str::<serde_json::Value>(summary).map(drop)
    }

    #[then("the receipt has the total")]
    fn receipt_has(cart: &Cart, receipt: &DocString) {
        assert!(receipt.contains(&format!("total: {}", cart.total())));
    }

    #[then("the state is {word}")]
    fn only_parses(cart: &Cart, state: &str) {
        let position = ["open", "paid"].iter().position(|known| *known == state).unwrap();
        let _ = usize::from(cart.is_paid) == position;
    }

    #[then("the first is {int}")]
    #[then("the two are {int} and {int}")]
    fn only_the_first(cart: &Cart, numbers: &[u32]) {
        assert_eq!(numbers[0], cart.total());
    }

    #[then("all is well")]
    fn compares_with_itself(cart: &Cart) {
        assert_eq!(cart.total(), cart.total());
    }

    #[then("it is fine")]
    fn empty() -> std::io::Result<()> {
        Ok(())
    }

    #[step("the list is")]
    fn unread_table(_list: Table) {
        note("called");
    }

    #[then("the text is")]
    fn unread_text(text: Option<&DocString>) {
        assert!(text.is_some());
    }
}

mod on_purpose {
    use super::*;

    #[then("I note {int}", unchecked)]
    fn notes(_number: u32, _table: Option<Table>) {}

    #[then("{string} is there, for {int}, as {word}", unchecked(_price))]
    fn is_there(cart: &Cart, name: &str, _price: u32, _: &str, _: Option<&Table>) {
        assert!(cart.has(name));
    }

    #[then("I keep")]
    fn keeps(cart: &mut Cart, table: Table) {
        cart.kept = Some(table);
    }
}

mod doubtful {
    use super::*;

    static CALLS: AtomicU32 = AtomicU32::new(0);
    static SHARED: Mutex<u32> = Mutex::new(1);

    /// Fails on the calls that `FAILING_CALLS` lists, counted from 1, whatever it is given.
    #[then("some calls fail for {int}")]
    fn flaky(_number: u32) {
        let call = CALLS.fetch_add(1, Ordering::SeqCst) + 1;
        assert!(!std::env::var("FAILING_CALLS").unwrap().split(' ').any(|it| it == call.to_string()));
    }

    #[then("the shared number is {int}")]
    fn poisons(number: u32) {
        assert_eq!(*SHARED.lock().unwrap(), number);
    }

    #[then("I wait for a total of {int}")]
    async fn waits(cart: &Cart, total: u32) {
        if cart.total() != total {
            std::future::pending::<()>().await;
        }
    }

    #[then("only {int} does not abort")]
    fn aborts(number: u32) {
        if number != 1 {
            std::process::abort();
        }
    }

    #[then("a hook checks {int}")]
    fn leaves_it_to_a_hook(_number: u32) {
        note("checked");
    }

    #[cwt::after_step(tags = "@checking")]
    fn checks_the_text(step: &Step) {
        assert!(step.text().ends_with(" 1"));
    }

    #[then("a thread checks {int}")]
    fn leaves_it_to_a_thread(number: u32) {
        let _ = std::thread::spawn(move || assert_eq!(number, 1)).join();
    }
}

mod surroundings {
    use super::*;

    struct Shelf;

    impl Drop for Shelf {
        fn drop(&mut self) {
            note("-shelf");
        }
    }

    #[cwt::fixture(scope = feature)]
    fn shelf() -> Shelf {
        note("+shelf");
        Shelf
    }

    #[cwt::before_all(tags = "@watched")]
    fn open() {
        note("+run");
    }

    #[cwt::after_all(tags = "@watched")]
    fn close() {
        note("-run");
    }

    #[cwt::before(tags = "@watched")]
    fn enter(_: &Shelf, scenario: &cwt::Scenario) {
        note(&format!("+{}", scenario.name()));
        std::thread::sleep(Duration::from_millis(5));
    }

    #[cwt::after(tags = "@watched")]
    fn leave(scenario: &cwt::Scenario) {
        note(&format!("-{}", scenario.name()));
    }
}
