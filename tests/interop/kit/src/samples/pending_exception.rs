use cwt::given;

#[given("an unimplemented pending step")]
fn is_pending() {
    cwt::pending!("TODO");
}
