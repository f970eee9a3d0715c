use cwt::given;

#[given("an implemented step")]
fn implemented() {}

#[given("a step that will be skipped")]
fn never_called() {}
