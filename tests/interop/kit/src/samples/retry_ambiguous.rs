use cwt::given;

#[given("an ambiguous step")]
fn one() {}

#[given("an ambiguous step")]
fn other() {}
