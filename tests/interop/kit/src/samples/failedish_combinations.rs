use cwt::given;

#[given("^a step$")]
fn passes() {}

#[given("^a skipped step$")]
fn skips() {
    cwt::skip!();
}

#[given("^a pending step$")]
fn is_pending() {
    cwt::pending!();
}

#[given("^an ambiguous (.*?)$")]
fn by_start(_rest: &str) {}

#[given("^(.*?) ambiguous step$")]
fn by_end(_rest: &str) {}

#[given("^a failing step$")]
fn fails() {
    panic!("whoops");
}
