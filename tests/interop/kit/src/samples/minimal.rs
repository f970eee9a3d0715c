use cwt::given;

#[given("I have {int} cukes in my belly")]
fn cukes(_count: u32) {}
