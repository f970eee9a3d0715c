#[derive(cwt::Parameter)]
struct Fruit(String);

fn main() {}
