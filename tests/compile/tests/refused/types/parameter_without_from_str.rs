#[derive(cwt::Parameter)]
#[param(regex = "[a-z]+")]
struct Fruit;

fn main() {}
