use cwt::given;

#[given("a pending step")]
fn is_pending() {
    cwt::pending!();
}
