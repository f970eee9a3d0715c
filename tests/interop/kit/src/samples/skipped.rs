use cwt::given;

#[given("a step that does not skip")]
fn passes() {}

#[given("a step that is skipped")]
fn never_called() {}

#[given("I skip a step")]
fn skips() {
    cwt::skip!();
}
