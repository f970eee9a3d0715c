#[derive(cwt::Parameter)]
enum Fruit {}

fn main() {}
