use cwt::given;

#[given("I skip a step")]
fn skips() {
    cwt::skip!("skipping");
}
