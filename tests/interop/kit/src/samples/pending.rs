use cwt::given;

#[given("an implemented non-pending step")]
fn passes() {}

#[given("an implemented step that is skipped")]
fn never_called() {}

#[given("an unimplemented pending step")]
fn is_pending() {
    cwt::pending!();
}
