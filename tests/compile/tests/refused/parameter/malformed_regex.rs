#[derive(cwt::Parameter)]
#[param(regex = "[a-z")]
struct Fruit(String);

fn main() {}
