use cwt::given;

#[given("an order for {string}")]
fn order(_item: &str) {}
